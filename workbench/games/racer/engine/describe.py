"""A race in plain data and in words."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from workbench.games.racer.engine.course import Array
from workbench.games.racer.engine.state import CAR, SECTORS, TICKS_PER_SECOND, RaceState, ranked
from workbench.games.racer.spec import RacerSpec
from workbench.kit import Event, Reader, reader


def lap_of(spec: RacerSpec, state: RaceState, seat: int) -> int:
    """The lap that a car is on, from 1."""
    return min(int(state.cars["gates"][seat]) // SECTORS + 1, spec.race.laps)


def snapshot(spec: RacerSpec, state: RaceState) -> dict[str, Any]:
    order, cars = state.order(), {}
    for seat, car in enumerate(state.cars):
        laps = state.lap_times(seat)
        cars[spec.ids[seat]] = dict(zip(car.dtype.names, car.tolist(), strict=True)) | {
            "position": order.index(seat) + 1,
            "lap": lap_of(spec, state, seat),
            "lap_times": laps,
            "best_lap": min(laps, default=None),
            "splits": state.splits(seat).tolist(),
            "speed": math.sqrt(car.vx * car.vx + car.vy * car.vy),
            "finish_time": float(car.finish_time) or None,
        }
    return {
        "tick": state.tick,
        "time": state.clock,
        "over": bool(state.now["over"]),
        "player": spec.ids[state.now["player"]],
        "order": [spec.ids[seat] for seat in order],
        "train_phase": float(state.now["train_phase"]),
        "cars": cars,
    }


def readers(spec: RacerSpec) -> dict[str, Reader]:
    """The snapshot's numbers that can be read from many states at once, for curves."""
    found: dict[str, Reader] = {name: reader(name) for name in ("tick", "over", "train_phase")}
    found["time"] = lambda states: (states["tick"] - spec.race.countdown * TICKS_PER_SECOND) / TICKS_PER_SECOND
    for seat, vehicle in enumerate(spec.ids):
        found |= {f"cars.{vehicle}.{name}": reader("cars", seat, name) for name in CAR.names or ()}
        for name in ("position", "lap", "speed", "finish_time"):
            found[f"cars.{vehicle}.{name}"] = partial(_worked_out, spec, seat, name)
    return found


def _worked_out(spec: RacerSpec, seat: int, name: str, states: Array) -> Any:
    car = states["cars"][:, seat]
    if name == "position":
        return np.argmax(ranked(states["cars"][:, : len(spec.ids)]) == seat, axis=1) + 1
    if name == "lap":
        return np.minimum(car["gates"] // SECTORS + 1, spec.race.laps)
    if name == "speed":
        return np.sqrt(car["vx"] * car["vx"] + car["vy"] * car["vy"])
    return np.where(car["finish_time"] > 0, car["finish_time"], np.nan)


def clock_text(seconds: float | None) -> str:
    if seconds is None:
        return "-:--.--"
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def ordinal(place: int) -> str:
    return f"{place}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(place, 'th') }"


def caption(spec: RacerSpec, state: RaceState, seat: int, names: Sequence[str] = ()) -> str:
    """The vehicles go by their `names`, or else by their ids."""
    cars, order, names = state.cars, state.order(), names or spec.ids
    if state.now["over"]:
        times = [f"{time:.1f} s" if time else "did not finish" for time in cars["finish_time"]]
        return "Finished: " + ", ".join(f"{names[seat]} {times[seat]}" for seat in order) + "."
    if state.clock <= 0:
        yours = f" You drive {names[seat]}." if seat == state.now["player"] else ""
        return f"On the grid: {', '.join(names[seat] for seat in order)}.{yours}"
    car = cars[seat]
    return (
        f"{state.clock:.1f} s: {names[seat]} is {ordinal(order.index(seat) + 1)} on lap {lap_of(spec, state, seat)}"
        f" of {spec.race.laps}, at {3.6 * math.hypot(car.vx, car.vy):.0f} km/h with {car.charge:.0%} boost."
    )


def narrate(events: list[Event]) -> str:
    return ", ".join(f"{event['vehicle']}: {event['kind']}" for event in events[-8:])
