"""A new program plays beside Python before it is trusted. Python's part has a fixed budget of the rules' lines."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from workbench.bots.rules import Terms
from workbench.compiler.program import Stopped
from workbench.state.model import leaf_at
from workbench.turns.lines import OutOfLines, lines_of
from workbench.turns.referee import Plan, Sheets

# Chosen.
MOST_PLAYOUTS = 4
_MOST_LINES = 50_000
_SEEDS = (1, 2, 3)
_MOST_MOVES = 200
_MOST_WORDS = 200_000

_UNWRITTEN = -0x5EED_5EED_5EED_5EED
Player = Callable[[Plan, Sheets], Any]


def _raises(function: Callable[..., Any], *arguments: Any) -> bool:
    """Running out of lines, or of Python's stack, shows nothing."""
    try:
        with suppress(OutOfLines, RecursionError):
            lines_of(function, *arguments, most=_MOST_LINES, counts_ours=False)
    except Exception:
        return True
    return False


def _blank_sheets(plan: Plan, terms: Terms) -> Sheets:
    def blank(count: int) -> Any:
        return np.full(count, _UNWRITTEN)

    rows, width = len(_SEEDS), 2 + len(plan.fields)
    scores, steps = blank(rows * terms.players).view(np.float64), blank(rows * (plan.most_moves + 1) * width)
    progress, line = np.zeros(4, np.int64), blank(plan.most_moves)
    return Sheets(np.array(_SEEDS), progress, line, blank(rows * width), scores, steps, np.empty(0), np.empty(0))


def difference_in_runs(
    game: Any, terms: Terms, seats: list[tuple[int, int]], networks: Any, compiled: Player, python: Player
) -> str:
    """Each seat is its bot's number and its playouts. Every word of every state must agree, as far as both got."""
    words = game.state_type._fixed_words()
    choosers, budgets = np.array(seats, np.int64).T.copy()
    moves = max(1, min(_MOST_MOVES, game.game.max_moves, _MOST_WORDS // (words * len(_SEEDS))))
    plan = Plan(choosers, np.minimum(budgets, MOST_PLAYOUTS), np.arange(words), moves, True, True, False, networks)
    ours, pythons = _blank_sheets(plan, terms), _blank_sheets(plan, terms)
    has_raised = _raises(python, plan, pythons)
    with suppress(Stopped):
        compiled(plan, ours)
    for name in ("steps", "ends", "scores"):
        first, second = (getattr(sheets, name).view(np.int64) for sheets in (ours, pythons))
        if has_raised and np.any((first != _UNWRITTEN) & (second == _UNWRITTEN)):
            return "it went on where Python raised an error"
        if len(wrong := np.flatnonzero((first != second) & (first != _UNWRITTEN) & (second != _UNWRITTEN))):
            what = _word_named(game, int(wrong[0]) % (2 + words)) if name == "steps" else "the result"
            return f"{what} was not the same as in Python"
    return ""


def _word_named(game: Any, column: int) -> str:
    if column < 2:
        return ("the seat to move", "a bot's move")[column]
    return f"`{leaf_at(game.state_type, column - 2).name}`"


def difference_in_choice(compiled: Callable[[], int], python: Callable[[], Any]) -> str:
    chosen: list[Any] = []
    has_raised = _raises(lambda: chosen.append(python()))
    with suppress(Stopped):
        move = compiled()
        if has_raised or chosen not in ([], [move]):
            return "a bot's move was not the same as in Python"
    return ""
