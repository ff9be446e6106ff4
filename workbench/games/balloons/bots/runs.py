"""Bots playing whole runs, and what a run measures."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.games.balloons.bots import choices
from workbench.games.balloons.engine import rules, supply
from workbench.games.balloons.engine.state import STATE, WORK, pack, slots_of
from workbench.games.balloons.spec import BalloonsSpec
from workbench.kit import Metric, Record, blank

METRICS = {
    "combo_rate": Metric("Share of gestures with 2 or more merges", share=True),
    "merges": Metric("Merges a gesture", title="number of merges a gesture"),
    "chain_length": Metric("Mean length of the player's chains"),
    "longest_chain": Metric("The player's longest chain", "int32"),
    "chains": Metric("Shortest legal chains to choose from, a gesture", title="number of chains on offer"),
    "rainbow_share": Metric("Share of gestures during a rainbow", share=True),
    "first_ten": Metric(
        "Gestures until a balloon first flew off; empty if none did", title="wait for the first balloon to fly"
    ),
    "tens": Metric("Balloons that flew off", "int32", title="number of balloons flown"),
    "longest_wait": Metric("Most gestures spent waiting for a balloon to fly off", "int32"),
    "rescue_rate": Metric(
        "Share of gestures followed by an automatic breeze", share=True, title="rate of automatic breezes"
    ),
    "fill": Metric("Mean share of the board that is covered", share=True, title="board fill"),
    "balloons": Metric("Mean number of balloons", title="number of balloons"),
    "mean_number": Metric("Mean number on the last board", title="number on a balloon"),
    "spread": Metric("Standard deviation of the numbers on the last board"),
    "highest": Metric("Highest balloon", "int32", title="highest balloon"),
    "score": Metric("Score", "int64"),
}
_GESTURES_A_CALL = 100  # a kernel cannot be interrupted
_NO_STATES = np.empty(0, STATE)


def measure(state: Record) -> dict[str, Any]:
    gestures = int(state["gestures"]) or math.nan
    by_merges, by_length, numbers = state["by_merges"], state["by_length"], state["number"][: state["count"]]
    return {
        "combo_rate": by_merges[2:].sum() / gestures,
        "merges": by_merges @ np.arange(len(by_merges)) / gestures,
        "chain_length": by_length @ np.arange(len(by_length)) / gestures,
        "longest_chain": np.flatnonzero(by_length).max(initial=0),
        "chains": state["chains_seen"] / gestures,
        "rainbow_share": state["rainbows"] / gestures,
        "first_ten": state["first_ten"] or math.nan,
        "tens": state["tens"],
        "longest_wait": state["longest_wait"],
        "rescue_rate": state["rescues"] / gestures,
        "fill": state["fill_seen"] / gestures,
        "balloons": state["balloons_seen"] / gestures,
        "mean_number": numbers.mean(),
        "spread": numbers.std(),
        "highest": state["highest"],
        "score": state["score"],
    }


def opening(packed: Record, work: Record, seed: int) -> Record:
    state = blank(STATE)
    rules.start(packed, state, work, seed)
    if not state["chains"]:
        supply.breeze(packed, state, work, 1)
    return state


class BotRunner:
    """A bot with its working space. One thread uses it at a time."""

    def __init__(self, spec: BalloonsSpec, bot: str) -> None:
        self.packed, self.work, self._bot = pack(spec), blank(WORK), list(choices.BOTS).index(bot)

    def opening(self, seed: int) -> Record:
        return opening(self.packed, self.work, seed)

    def run(self, seed: int, gestures: int) -> Record:
        state = self.opening(seed)
        self.play_on(state, seed, gestures)
        return state

    def states(self, seed: int, gestures: int) -> Iterator[NDArray[Any]]:
        """The opening, and the state after each gesture, some at a time."""
        state = self.opening(seed)
        yield np.array([state])
        for done in range(0, gestures, _GESTURES_A_CALL):
            states = np.empty(min(gestures - done, _GESTURES_A_CALL), STATE)
            self.play_on(state, seed, len(states), states)
            yield states

    def choose(self, state: Record, seed: int) -> Record:
        if self._bot == choices.LOOKAHEAD:
            choices.look_ahead(self.packed, state, self.work)
        else:
            choices.pick(self.packed, state, self.work, self._bot, seed)
        return self.work["chosen"][0]

    def play_on(self, state: Record, seed: int, gestures: int, states: NDArray[Any] = _NO_STATES) -> None:
        """`states`, if given, gets the state after each gesture. It may hold _GESTURES_A_CALL at most."""
        if self._bot == choices.LOOKAHEAD:
            for index in range(gestures):
                rules.gesture(self.packed, state, self.work, self.choose(state, seed))
                states[index : index + 1] = state
            return
        for done in range(0, gestures, _GESTURES_A_CALL):
            choices.play(self.packed, state, self.work, self._bot, seed, min(gestures - done, _GESTURES_A_CALL), states)


def bot_moves(spec: BalloonsSpec, state: Record, bot: str, seed: int) -> Iterator[list[int]]:
    """The game is endless, so a bot plays to the next multiple of `study.gestures`."""
    runner = BotRunner(spec, bot)
    for _ in range(spec.study.gestures - state["gestures"] % spec.study.gestures):
        chain = runner.choose(state, seed)
        yield state["id"][slots_of(chain)].tolist()
        rules.gesture(runner.packed, state, runner.work, chain)
