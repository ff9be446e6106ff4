"""The racer's spec: vehicles, race, physics, bots and train. The track's part is in track/model.py."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from workbench.games.racer.track.json_files import is_json, track_in
from workbench.games.racer.track.map_laps import map_points
from workbench.games.racer.track.model import Track
from workbench.games.racer.track.swapping import cleared_for
from workbench.kit import Id, Model, Number, Spec, SpecError, Switch, Table, brief, unknown

# Capacities of the kernel's arrays. The spec refuses anything that would not fit.
MAX_CARS = 8
MAX_LAPS = 10

# Beyond these a car that is merely slow would count as stuck, and be rescued again and again.
_LEAST_KW_A_TONNE = 15
_FASTEST_STUCK = 3

_PALEST_INK, _DARK_INK = 0.62, 0.4  # chosen, as luma


class Vehicle(Model):
    """The one vehicle model, then the style of the bot that drives it."""

    id: Id
    name: str = ""
    look: Literal["police", "convertible", "monster", "van"] = "convertible"
    colour: Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")] = "#2e8b62"
    mass: Annotated[float, Number(200, 20_000, "kg", "Slows acceleration, and wins contacts", (800, 5000))]
    power: Annotated[float, Number(10, 3000, "kW", "Engine power", (80, 600))]
    top_speed: Annotated[float, Number(10, 60, "m/s", "Top speed without boost", (22, 40))]
    grip: Annotated[float, Number(0.4, 3, "g", "The most that the tyres can pull on a dry road", (0.8, 1.8))]
    steering: Annotated[float, Number(15, 60, "degrees", "Full lock, which sets the turning circle", (20, 45))]
    oversteer: Annotated[float, Number(0, 1, "", "How far the tail steps out under power")] = 0
    sway: Annotated[float, Number(0, 1, "", "How far the body leans in corners, which costs grip")] = 0
    suspension: Annotated[float, Number(0, 1, "", "The share of bumps that it ignores")] = 0
    resistance: Annotated[
        float, Number(0, 1, "", "Collision resistance: it keeps speed and shoves harder", title="collision resistance")
    ] = 0
    boost_strength: Annotated[float, Number(0.01, 0.8, "", "Share of top speed that boost adds", (0.05, 0.7))]
    boost_duration: Annotated[float, Number(0.2, 10, "s", "How long a boost lasts", (0.5, 5))]
    boost_recharge: Annotated[float, Number(1, 120, "s", "From empty to full", (3, 40))]
    nerve: Annotated[
        float, Number(0.4, 1.1, "", "Bot: the share of its grip that it corners on", (0.6, 1), title="nerve in corners")
    ] = 0.85
    aggression: Annotated[float, Number(0, 1, "", "Bot: how often it rams a rival in place of passing")] = 0.2
    daring: Annotated[
        float, Number(0, 1, "", "Bot: the share of laps on which it takes shortcuts", title="use of shortcuts")
    ] = 0.5

    @property
    def title(self) -> str:
        return self.name or self.id

    @property
    def ink(self) -> str:
        """Its colour in plots, darkened if it would not show on white."""
        red, green, blue = channels = bytes.fromhex(self.colour[1:])
        luma = (0.2126 * red + 0.7152 * green + 0.0722 * blue) / 255
        return self.colour if luma <= _PALEST_INK else "#" + bytes(int(c * _DARK_INK / luma) for c in channels).hex()

    @model_validator(mode="after")
    def _can_move(self) -> Self:
        if self.power < (least := _LEAST_KW_A_TONNE * self.mass / 1000):
            raise ValueError(f"power: {self.power:g} kW cannot race a mass of {self.mass:g} kg. Give {least:g} or more")
        return self


class Race(Model):
    laps: Annotated[int, Number(1, MAX_LAPS, "laps", "Laps in a race")] = 3
    countdown: Annotated[int, Number(0, 10, "s", "The wait on the grid")] = 3
    stuck_seconds: Annotated[
        float, Number(1, 60, "s", "Stuck for this long, a car is rescued", (2, 10), title="wait before a rescue")
    ] = 4
    stuck_metres: Annotated[
        float, Number(1, 20, "m", "A car that gets no further than this is stuck", title="stuck distance")
    ] = 5
    slowest_pace: Annotated[float, Number(1, 30, "m/s", "The race is called off once this pace would finish")] = 4
    rubber_band: Annotated[bool, Switch("Bots ease off when ahead and push when behind")] = True
    rubber_strength: Annotated[
        float, Number(0, 0.3, "", "The most that rubber-banding changes a bot's pace", title="rubber-band strength")
    ] = 0.06
    rubber_reach: Annotated[
        float, Number(10, 1000, "m", "The gap at which it is at its strongest", (20, 300), title="rubber-band reach")
    ] = 120

    @model_validator(mode="after")
    def _stuck_is_slow(self) -> Self:
        if self.stuck_metres > _FASTEST_STUCK * self.stuck_seconds:
            raise ValueError(f"stuck_metres: must be at most {_FASTEST_STUCK} for each of the stuck_seconds")
        return self


class Physics(Model):
    ice_grip: Annotated[float, Number(0.15, 1, "", "The share of grip left on ice")] = 0.45
    bump_drag: Annotated[float, Number(0, 1, "1/s", "Speed lost on bumps, with no suspension")] = 0.4
    bump_grip: Annotated[
        float, Number(0, 0.7, "", "Grip lost on bumps, with no suspension", title="grip lost on bumps")
    ] = 0.25
    sway_grip: Annotated[float, Number(0, 0.5, "", "Grip lost at full lean", title="grip lost to sway")] = 0.15
    coasting: Annotated[float, Number(0, 10, "m/s²", "Slowing with no throttle", title="slowing when coasting")] = 2
    reverse_speed: Annotated[float, Number(2, 20, "m/s", "Top speed in reverse")] = 8
    boost_push: Annotated[float, Number(5, 200, "m/s²", "Thrust of a boost, per unit of strength", (20, 100))] = 50
    bounce: Annotated[
        float, Number(0, 1, "", "The share of closing speed that a contact gives back", title="bounce on contact")
    ] = 0.3
    scrape: Annotated[
        float, Number(0, 3, "", "Speed lost along a barrier, per unit of speed into it", title="speed lost on barriers")
    ] = 1.1


class Drivers(Model):
    """What all bots share."""

    form: Annotated[
        float, Number(0, 0.2, "", "How much a bot's pace varies between races", (0, 0.1), title="pace variation")
    ] = 0.04
    wobble: Annotated[
        float, Number(0, 0.4, "", "How much it misjudges a corner's speed", title="bots' error in corners")
    ] = 0.12
    wander: Annotated[
        float, Number(0, 5, "m", "How far it strays from the racing line", title="bots' drift off the line")
    ] = 1.2
    braking: Annotated[
        float, Number(0.2, 1, "", "The share of its grip that it plans to brake on", title="bots' braking")
    ] = 0.65
    sharp_radius: Annotated[
        float, Number(5, 500, "m", "A tighter corner is sharp: no boost into it", (20, 120), title="sharp-turn radius")
    ] = 50


class Train(Model):
    period: Annotated[float, Number(8, 600, "s", "Time between trains", (15, 90), title="time between trains")] = 37
    speed: Annotated[float, Number(5, 60, "m/s", "The train's speed", title="train speed")] = 22
    wagons: Annotated[int, Number(1, 12, "wagons", "Its length, engine included", title="train length")] = 4
    warning: Annotated[
        float, Number(1, 20, "s", "The lights flash for this long before it arrives", (1, 8), title="train warning")
    ] = 3.5
    knockback: Annotated[
        float, Number(5, 40, "m/s", "The speed at which it throws a car back", title="train knockback")
    ] = 18


WAGON_LENGTH = 11.0
_LEAST_OPEN_SECONDS = 3


class RacerSpec(Spec):
    game: Literal["racer"] = "racer"
    vehicles: Table[Vehicle]
    race: Race = Race()
    physics: Physics = Physics()
    drivers: Drivers = Drivers()
    train: Train = Train()
    track: Track

    @field_validator("vehicles")
    @classmethod
    def _fit(cls, vehicles: tuple[Vehicle, ...]) -> tuple[Vehicle, ...]:
        if not 1 <= len(vehicles) <= MAX_CARS:
            raise ValueError(f"must list 1 to {MAX_CARS} vehicles, not {len(vehicles)}")
        return vehicles

    @model_validator(mode="after")
    def _crossings_open(self) -> Self:
        train = self.train
        widest = max(point.w_tr_right_m + point.w_tr_left_m for point in self.track.points)
        shut = train.warning + (train.wagons * WAGON_LENGTH + widest) / train.speed
        if train.period < shut + _LEAST_OPEN_SECONDS and any(zone.kind == "crossing" for zone in self.track.zones):
            raise ValueError(
                f"train.period: a train shuts the crossing for {shut:.1f} s, so the period must be at least "
                f"{shut + _LEAST_OPEN_SECONDS:.1f} s, not {train.period:g}"
            )
        return self

    def _cleared_for(self, tables: Mapping[str, tuple[Any, ...]], name: str) -> tuple[Self, list[str]]:
        return cleared_for(self, tables, name)

    def _part_in(self, file: str, content: bytes) -> tuple[str, Any, list[str]] | None:
        if found := map_points(file, content):
            return "track.points", *found
        return ("track", track_in(file, content), []) if is_json(file, content) else None

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(vehicle.id for vehicle in self.vehicles)

    def seat(self, vehicle: object) -> int:
        """The index of a vehicle's id."""
        if vehicle not in self.ids:
            raise SpecError(unknown("vehicle", vehicle, self.ids))
        return self.ids.index(vehicle)


def racer_spec(spec: object) -> RacerSpec:
    if not isinstance(spec, RacerSpec):
        raise SpecError(f'expected a spec of the racer, such as wb.load("racer"), not {brief(spec)}')
    return spec
