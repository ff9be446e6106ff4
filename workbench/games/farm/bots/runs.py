"""Whole economies: a bot played to the end, and what is measured there."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.games.farm.bots import choices
from workbench.games.farm.constants import PLOTS, SEASONS
from workbench.games.farm.engine import rules
from workbench.games.farm.engine.layouts import Cells
from workbench.games.farm.engine.state import CLICKS, MOVE, STATE, pack, per_spec
from workbench.games.farm.solvers.best_field import annealed
from workbench.games.farm.solvers.puzzle import Floats, Integers, Puzzle
from workbench.games.farm.spec import TRACKS, FarmSpec
from workbench.kit import Metric, Record, blank, kernel, put

METRICS = {
    "plots": Metric("Open plots at the end", "int32", title="number of open plots"),
    "plots_1h": Metric("Open plots after an hour", "int32", title="number of plots after an hour"),
    "earned": Metric("Coins earned in all", title="total of coins earned"),
    "income": Metric("Coins a second at the end, as a mean over the four seasons"),
    "facilities": Metric("Facilities owned at the end", "int32", title="number of facilities"),
    "prestiges": Metric("Prestige resets", "int32", title="number of prestiges"),
    **{
        f"share_{track}": Metric(f"The share of that income from {track}", share=True, title=f"share from {track}")
        for track in TRACKS
    },
    **{
        season: Metric(f"Income in {season}, over the year's mean", title=f"relative {season} income")
        for season in SEASONS
    },
    "autumn_lead": Metric("Autumn's income over the best other season's"),
}

_PLAN_ROUNDS, _PLAN_ITERS_A_PLOT = 8, 500
_LINE = 20_000  # moves to a kernel call, which cannot be interrupted
_STATES_AT_ONCE = 1024
_NO_MARKS = np.empty(0, np.int64)


@lru_cache(maxsize=8192)
def plan(puzzle: Puzzle) -> Cells:
    """Annealed, because a run needs about a hundred fields, and exact search is slow once animal bonuses count."""
    return annealed(puzzle, _PLAN_ROUNDS, _PLAN_ITERS_A_PLOT * len(puzzle.free))


@per_spec
def _plans_made(spec: FarmSpec) -> dict[tuple[int, int, int, int], Cells]:
    """So that a new runner need not stop for each. No two share a table, which one might read as another writes."""
    return {}


def opening(spec: FarmSpec, seed: int) -> Record:
    state = blank(STATE)
    rules.start(pack(spec), state, seed)
    return state


@kernel
def _replay(packed: Record, state: Record, moves: NDArray[Any], states: NDArray[Any]) -> None:
    for index in range(len(moves)):
        rules.step(packed, state, moves[index])
        put(states, index, state)


class BotRunner:
    """One bot on one spec. It plans each field when first it needs it, and is for one thread at a time."""

    def __init__(self, spec: FarmSpec, bot: str) -> None:
        self._spec, self._rules, self._bot = spec, pack(spec), list(choices.BOTS).index(bot)
        shape = (len(spec.crops) + 1, len(SEASONS), PLOTS + 1, choices.TILTS, PLOTS)
        self._plans = np.full(shape, choices.UNPLANNED, np.uint8)
        for key, cells in _plans_made(spec).copy().items():
            self._plans[key] = cells
        self._line = np.zeros(_LINE, MOVE)
        self.end = 3600 * spec.economy.hours
        self.mean_clicks = spec.player.click_rate * choices.clicking_share(self._rules, self._bot)

    def moves(self, state: Record, until: int) -> Iterator[Record]:
        """The bot's moves from a running state, which is left as it is."""
        for line in self._play(np.array([state], STATE), until, _NO_MARKS):
            yield from line.copy()

    def advanced(self, state: Record, until: int, marks: Integers = _NO_MARKS) -> NDArray[Any]:
        """The state at the time `until`, and then at each of `marks`, which ascend."""
        states = np.zeros(1 + len(marks), STATE)
        states[0] = state
        for _ in self._play(states, until, marks):
            pass
        states[1:][marks >= until] = states[0]
        return states

    def begun(self, seed: int) -> Record:
        state = opening(self._spec, seed)
        rules.begin(self._rules, state)
        return state

    def run(self, seed: int, marks: Integers) -> NDArray[Any]:
        """The last state of a whole run, and then the state at each of `marks`."""
        return self.advanced(self.begun(seed), self.end, marks)

    def states(self, seed: int) -> Iterator[NDArray[Any]]:
        """The opening, and the state after each move of a whole run, some at a time."""
        last = self.begun(seed)
        yield np.array([opening(self._spec, seed), last], STATE)
        for line in self._play(np.array([last], STATE), self.end, _NO_MARKS):
            for start in range(0, len(line), _STATES_AT_ONCE):
                moves = line[start : start + _STATES_AT_ONCE]
                _replay(self._rules, last, moves, states := np.empty(len(moves), STATE))
                yield states

    def year(self, state: Record) -> Floats:
        """Coins a second by season and track, if the bot bought nothing more and only replanted."""
        state, move, income = state.copy(), blank(MOVE), np.empty((len(SEASONS), len(TRACKS)))
        for season in range(len(SEASONS)):
            state["season"] = season
            rules.rescore(self._rules, state)
            while not choices.wanted_field(self._rules, state, self._plans, self._bot, move):
                self._plan(state)
            rules.step(self._rules, state, move)
            income[season, :CLICKS], income[season, CLICKS] = state["income"], self.mean_clicks * state["click"]
        return income

    def measure(self, seed: int) -> dict[str, float]:
        last, first_hour = self.run(seed, np.array([3600], np.int64))
        return self.metrics_of(last, first_hour)

    def metrics_of(self, last: Record, first_hour: Record) -> dict[str, float]:
        year = self.year(last)
        seasons, mean = year.sum(axis=1), year.sum() / len(SEASONS)
        spring, summer, autumn, winter = seasons
        with np.errstate(divide="ignore", invalid="ignore"):
            values = (
                *(last["plots"], first_hour["plots"], last["earned"].sum(), mean),
                *(last["owned"][: len(self._spec.facilities)].sum(), last["prestiges"]),
                *year.mean(axis=0) / mean,
                *seasons / mean,
                autumn / max(spring, summer, winter),
            )
        return dict(zip(METRICS, values, strict=True))

    def _play(self, states: NDArray[Any], until: int, marks: Integers) -> Iterator[NDArray[Any]]:
        state = states[0]
        while state["time"] < until:
            length = choices.play(self._rules, states, self._plans, self._bot, until, self._line, marks)
            yield self._line[:length]
            if length < _LINE and state["time"] < until:
                self._plan(state)

    def _plan(self, state: Record) -> None:
        key = _, season, plots, tilt = choices.plan_key(self._rules, state, self._bot)
        animals = choices.TILT_STEP**tilt * self._rules["crop_factor"][season] if tilt else 0
        made = _plans_made(self._spec)
        made[key] = plan(Puzzle.of(self._rules, season, plots, (), animals, state["time"] // 60))
        self._plans[key] = made[key]
