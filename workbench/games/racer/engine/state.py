"""The kernel's records: a race's state, and the spec packed as numbers."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.games.racer.engine.course import PROP, Array, Course, course_of
from workbench.games.racer.spec import (
    MAX_CARS,
    MAX_LAPS,
    WAGON_LENGTH,
    Drivers,
    Physics,
    Race,
    RacerSpec,
    Train,
    Vehicle,
)
from workbench.games.racer.track.parts import MAX_ZONES
from workbench.kit import Model, Record, blank, record

TICKS_PER_SECOND = 60
DT = 1 / TICKS_PER_SECOND
SECTORS = 3
GRAVITY = 9.81
_WHEELBASE = 3.0

EVENT_KINDS = ("boost", "contact", "barrier", "obstacle", "train", "rescue", "shortcut", "lap", "finish")
BOOST, CONTACT, BARRIER, OBSTACLE, TRAIN, RESCUE, SHORTCUT, LAP, FINISH = (1 << n for n in range(len(EVENT_KINDS)))

# `hx, hy` is the heading as a unit vector: the rules need no trigonometry, which differs between platforms.
# `distance` is signed progress from the start line, so driving backwards takes it away again.
# `gates` counts the sector lines passed, each for the first time. `events` holds this tick's bits.
CAR = record(
    {
        "x y z vx vy hx hy spin wheel roll roll_rate slip offset distance charge": float,
        "throttle brake steer checkpoint_distance anchor stuck stuck_x stuck_y finish_time": float,
        "form judgement lane drift": float,  # the bot's
        "aim_x aim_y surge": float,  # the camera's
        "boost boosting node checkpoint fresh gates on_ice on_bumps in_shortcut events bruised grid": int,
        "boosts rash_boosts rash contacts crashes train_hits rescues shortcuts": int,
        "rng daring ramming planned_lap reversing": int,  # the bot's
    }
)
STATE = record(
    {
        "train_phase": float,
        "tick player finished over": int,
        "cars": (CAR, MAX_CARS),
        "splits": (float, (MAX_CARS, MAX_LAPS * SECTORS)),
    }
)

_VEHICLE_NUMBERS = [name for name, field in Vehicle.model_fields.items() if field.annotation is float]
_PARTS: dict[str, type[Model]] = {"race": Race, "physics": Physics, "drivers": Drivers, "train": Train}
RULES = record(
    {
        "length train_length": float,
        "cars green last_tick obstacle_count crossing_count": int,
        **{name: record(dict.fromkeys(model.model_fields, float)) for name, model in _PARTS.items()},
        "vehicles": (record(dict.fromkeys([*_VEHICLE_NUMBERS, "turning_radius"], float)), MAX_CARS),
        "obstacles crossings": (PROP, MAX_ZONES),
    }
)

EVENT = record({"x y": float, "tick car kinds": int})
SAMPLE = record({"x y z hx hy speed slip charge distance": np.float32})


@dataclass(frozen=True, eq=False)
class Setup:
    """All that the kernel reads. Numbers are data, so changing one never recompiles."""

    rules: Record
    course: Course


def pack(spec: RacerSpec) -> Setup:
    course, rules = course_of(spec.track), blank(RULES)
    rules.length, rules.train_length = course.length, spec.train.wagons * WAGON_LENGTH
    rules.cars, rules.green = len(spec.vehicles), spec.race.countdown * TICKS_PER_SECOND
    rules.last_tick = rules.green + int(spec.race.laps * course.length / spec.race.slowest_pace * TICKS_PER_SECOND)
    for name in _PARTS:
        rules[name] = tuple(value for _, value in getattr(spec, name))
    for seat, vehicle in enumerate(spec.vehicles):
        radius = round(_WHEELBASE / math.tan(math.radians(vehicle.steering)), 6)
        rules["vehicles"][seat] = (*(getattr(vehicle, name) for name in _VEHICLE_NUMBERS), radius)
    rules.obstacle_count, rules.crossing_count = len(course.obstacles), len(course.crossings)
    rules["obstacles"][: len(course.obstacles)] = course.obstacles
    rules["crossings"][: len(course.crossings)] = course.crossings
    return Setup(rules, course)


@dataclass(frozen=True, eq=False)
class RaceState:
    """A race at one tick: `now` is its STATE record."""

    setup: Setup
    now: Record

    def copy(self) -> "RaceState":
        return RaceState(self.setup, self.now.copy())

    @property
    def tick(self) -> int:
        return int(self.now["tick"])

    @property
    def cars(self) -> Array:
        return self.now["cars"][: self.setup.rules["cars"]]  # type: ignore[no-any-return]

    @property
    def clock(self) -> float:
        """Seconds since the start: negative in the countdown."""
        return float((self.tick - self.setup.rules["green"]) / TICKS_PER_SECOND)

    def splits(self, seat: int) -> Array:
        """The clock at each sector line that a car has passed."""
        return self.now["splits"][seat, : self.cars["gates"][seat]]  # type: ignore[no-any-return]

    def lap_times(self, seat: int) -> list[float]:
        return np.diff(self.splits(seat)[SECTORS - 1 :: SECTORS], prepend=0).tolist()  # type: ignore[no-any-return]

    def order(self) -> list[int]:
        return ranked(self.cars).tolist()  # type: ignore[no-any-return]


def ranked(cars: Array) -> Array:
    """Seats from first to last: finishers by the moment they crossed the line, then the rest by distance."""
    times = np.where(cars["finish_time"] > 0, cars["finish_time"], np.inf)
    return np.lexsort((-cars["distance"], times))
