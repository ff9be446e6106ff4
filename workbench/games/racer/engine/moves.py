"""Moves: what they may hold, how they are applied, and the events that they give."""

from collections.abc import Iterator
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from workbench.games.racer.bots.choices import THINK_TICKS
from workbench.games.racer.engine import rules
from workbench.games.racer.engine.course import Array
from workbench.games.racer.engine.state import EVENT, EVENT_KINDS, SAMPLE, STATE, TICKS_PER_SECOND, RaceState, Setup
from workbench.games.racer.spec import RacerSpec
from workbench.kit import Event, IllegalMove, Move, Record, blank, brief, unknown

MAX_TICKS = 100_000_000
TO_THE_END = {"ticks": MAX_TICKS, "auto": True}

_RANGES = {"throttle": (0, 1), "brake": (0, 1), "steer": (-1, 1)}
_KEYS = ("ticks", *_RANGES, "boost", "auto", "vehicle")
_EXAMPLE = '{"ticks": 60, "throttle": 1, "steer": -0.5}, {"ticks": 60, "auto": True} or {"vehicle": "van"}'
_NO_LOG, _NO_TRACE = np.zeros(0, EVENT), np.zeros((0, 0), SAMPLE)


def on_the_grid(setup: Setup, seed: int) -> RaceState:
    state = RaceState(setup, blank(STATE))
    rules.start(setup.rules, setup.course.nodes, state.now, seed)
    return state


def check(spec: RacerSpec, state: RaceState, move: Any) -> None:
    if not isinstance(move, dict):
        raise IllegalMove(f"unknown move {brief(move)}. A move is like {_EXAMPLE}")
    for key in move.keys() - _KEYS:
        raise IllegalMove(unknown("control", key, _KEYS))
    if state.now["over"]:
        raise IllegalMove("the race is over")
    if "vehicle" in move:
        if len(move) > 1 or state.tick:
            raise IllegalMove("the vehicle is chosen in a move of its own, before the countdown begins")
        if move["vehicle"] not in spec.ids:
            raise IllegalMove(unknown("vehicle", move["vehicle"], spec.ids))
        return
    ticks = move.get("ticks", 1)
    if type(ticks) is not int or not 1 <= ticks <= MAX_TICKS:
        raise IllegalMove(f"ticks: must be a whole number from 1 to {MAX_TICKS:,}, not {brief(ticks)}")
    for key, (low, high) in _RANGES.items():
        value = move.get(key, 0)
        if not (isinstance(value, int | float) and isinstance(value, Real) and low <= value <= high):
            raise IllegalMove(f"{key}: must be a number from {low} to {high}, not {brief(value)}")
    for key in ("boost", "auto"):
        if not isinstance(value := move.get(key, False), int) or value not in (0, 1):
            raise IllegalMove(f"{key}: must be true or false, not {brief(value)}")
    if move.get("auto") and move.keys() - {"ticks", "auto"}:
        raise IllegalMove("auto leaves the controls to the bot, so it goes with ticks alone")


def ticks_of(move: Move) -> int:
    return 0 if "vehicle" in move else int(move.get("ticks", 1))


def hold(state: RaceState, move: Move, log: Array = _NO_LOG, trace: Array = _NO_TRACE) -> int:
    """Hold a checked move's controls for its ticks. Returns the number of events, which may overflow `log`."""
    get, setup = move.get, state.setup
    controls = (float(get("throttle", 0)), float(get("brake", 0)), float(get("steer", 0)), float(get("boost", 0)))
    return rules.run(setup.rules, setup.course.nodes, state.now, ticks_of(move), not get("auto"), controls, log, trace)


def logged(state: RaceState, move: Move) -> Array:
    """Hold a move, and return all its EVENT records."""
    before, log = state.copy(), np.empty(min(8 * ticks_of(move), 512), EVENT)
    count = hold(state, move, log)
    if count > len(log):
        hold(before, move, log := np.empty(count, EVENT))
    return log[:count]


def apply(spec: RacerSpec, state: RaceState, move: Any) -> list[Event]:
    check(spec, state, move)
    if "vehicle" in move:
        state.now["player"] = spec.seat(move["vehicle"])
        return [{"kind": "choose", "vehicle": move["vehicle"]}]
    return [
        {"kind": kind, "vehicle": spec.vehicles[seat].id, "tick": tick, "x": round(x, 2), "y": round(y, 2)}
        for x, y, tick, seat, kinds in logged(state, move).tolist()
        for bit, kind in enumerate(EVENT_KINDS)
        if kinds >> bit & 1
    ]


def suggested(state: RaceState) -> Move:
    """The controls that the bot would hold in the player's car until it next decides."""
    ahead = state.copy()
    hold(ahead, {"ticks": 1, "auto": True})
    car = ahead.cars[ahead.now["player"]]
    controls = {key: float(car[key]) for key in _RANGES}
    return {"ticks": THINK_TICKS - state.tick % THINK_TICKS, **controls, "boost": bool(car["boost"])}


def bot_line(state: RaceState) -> Iterator[Move]:
    """The bot's controls now, as a hint, and then autopilot."""
    if not state.now["over"]:
        hold(state, move := suggested(state))
        yield move
        yield from autopilot(state)


def autopilot(state: RaceState) -> Iterator[Move]:
    """A second at a time. Unlike recorded steering, it still gets round after a number is changed.

    For the same reason the last move runs to the end, however long that then takes.
    """
    while not state.now["over"]:
        hold(state, move := {"ticks": TICKS_PER_SECOND - state.tick % TICKS_PER_SECOND, "auto": True})
        yield dict(TO_THE_END) if state.now["over"] else move


def bot_states(state: RaceState) -> Iterator[Record]:
    """The state after each move of `bot_line`. Making the moves themselves would double the time."""
    yield from (state.now for _ in islice(bot_line(state), 2))
    race = (state.setup.rules, state.setup.course.nodes, state.now)
    while not state.now["over"]:
        rules.run(*race, TICKS_PER_SECOND, False, (0.0, 0.0, 0.0, 0.0), _NO_LOG, _NO_TRACE)
        yield state.now
