"""Which games may set records: those played by hand on a board, from the opening, under the shipped rules."""

from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from workbench.base.json_files import read_json
from workbench.base.paths import shipped
from workbench.games.balloons.spec import BalloonsSpec
from workbench.kit import Move, Play, Spec

_RULES = BalloonsSpec.model_fields.keys() - Spec.model_fields.keys() - {"feel", "study"}

_Tree = dict[str, Any]
"""Each move that was made from some position, with the tree of those made after it."""


class HandPlay:
    """Remembers every move made by hand. A game that holds any other sets no records, until that is undone."""

    def __init__(self) -> None:
        self._by_hand: dict[int, _Tree] = {}

    def add(self, play: Play, move: Move) -> None:
        """Record that the player is about to make `move` by hand."""
        if (tree := self._made_from_here(play)) is not None:
            tree.setdefault(repr(move), {})

    def _made_from_here(self, play: Play) -> _Tree | None:
        """None if some move on the way here was not made by hand."""
        tree = self._by_hand.setdefault(play.seed, {})
        for move in play.moves:
            if repr(move) not in tree:
                return None
            tree = tree[repr(move)]
        return tree

    def why_no_records(self, play: Play) -> str:
        """Why this game sets no records, if it doesn't."""
        if play.state["arranged"]:
            return "A position set up by hand sets no records"
        if any(value != getattr(_shipped_spec(), name) for name, value in play.spec if name in _RULES):
            return "Edited rules set no records"
        if self._made_from_here(play) is None:
            return "No records: a bot or code moved in this game"
        return ""


_hand_plays: WeakKeyDictionary[Play, HandPlay] = WeakKeyDictionary()


def hand_play_of(play: Play) -> HandPlay:
    """All the boards of a play share one, so that running a cell again does not forget who made the moves."""
    return _hand_plays.setdefault(play, HandPlay())


@cache
def _shipped_spec() -> BalloonsSpec:
    return BalloonsSpec.from_data(read_json(shipped("specs") / "balloons.json"))
