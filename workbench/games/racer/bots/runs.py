"""Whole races: the bots driven to the end, and what is measured there."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.games.racer.engine import moves
from workbench.games.racer.engine.state import STATE, RaceState, Setup, pack
from workbench.games.racer.spec import RacerSpec
from workbench.kit import Metric

_COUNTS = {
    "rescues": "Returns to a checkpoint",
    "boosts": "Boosts fired",
    "rash_boosts": "Boosts that were burning on ice or in a sharp corner",
    "contacts": "Knocks taken from other cars",
    "crashes": "Knocks from barriers and obstacles",
    "train_hits": "Knocks from the train",
    "shortcuts": "Shortcuts taken",
}


def metrics(spec: RacerSpec) -> dict[str, Metric]:
    return {
        "winner": Metric("The vehicle that finished first", "int32", spec.ids),
        "finishers": Metric("Vehicles that finished", "int32", title="number of finishers"),
        "best_lap": Metric("The fastest lap of the race (s)", title="fastest lap"),
        "worst_lap": Metric("The slowest lap of the race (s)", title="slowest lap"),
        "margin": Metric("From first to second (s)", title="winning margin"),
        **{
            name: Metric(f"{about}, all cars together", "int32", title=f"number of {name.replace('_', ' ')}")
            for name, about in _COUNTS.items()
        },
        "fewest_boosts": Metric("Boosts of the car that fired fewest", "int32", title="lowest boost count of any car"),
    }


def measure(spec: RacerSpec, state: RaceState) -> dict[str, Any]:
    cars = state.cars
    laps = [lap for seat in range(len(cars)) for lap in state.lap_times(seat)]
    times = sorted(time for time in cars["finish_time"].tolist() if time)
    return {
        "winner": spec.ids[state.order()[0]] if times else None,
        "finishers": len(times),
        "best_lap": min(laps, default=math.nan),
        "worst_lap": max(laps, default=math.nan),
        "margin": times[1] - times[0] if len(times) > 1 else math.nan,
        **{name: int(cars[name].sum()) for name in _COUNTS},
        "fewest_boosts": int(cars["boosts"].min()),
    }


def opening(spec: RacerSpec, seed: int) -> RaceState:
    return moves.on_the_grid(pack(spec), seed)


def states(setup: Setup, seed: int) -> Iterator[NDArray[Any]]:
    """The grid, and the state after each of the bot's moves."""
    state = moves.on_the_grid(setup, seed)
    # As bytes, since NumPy copies a nested record one field at a time.
    records = [state.now.tobytes(), *(now.tobytes() for now in moves.bot_states(state))]
    yield np.frombuffer(b"".join(records), STATE)


def run_seed(spec: RacerSpec, setup: Setup, seed: int) -> dict[str, Any]:
    state = moves.on_the_grid(setup, seed)
    moves.hold(state, moves.TO_THE_END)
    return measure(spec, state)
