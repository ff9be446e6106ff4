"""Keeping the board of a designer's own game in step with the cells that define its rules."""

from types import FunctionType
from typing import Any

from workbench.core.errors import SpecError
from workbench.core.fingerprint import rules_fingerprint
from workbench.core.game import Game, game_of
from workbench.core.play import Play
from workbench.ui.cell import after_each_cell
from workbench.ui.panel import Panel


def follow_rules(panel: Panel, play: Play) -> None:
    """Replay the moves once a cell has changed the rules, and say when a change cannot reach the game."""
    rules, complaint = rules_fingerprint(play.game), ""

    def replay_if_changed() -> None:
        nonlocal rules
        game = game_of(play.spec)
        before, rules = rules, rules_fingerprint(game)
        if before != rules or game is not play.game:
            play.use(play.spec)
        if names := _replaced_functions(game):
            raise SpecError(f"{type(game).__name__} still uses the earlier {' and '.join(names)}. Run its cell again")

    def check() -> None:
        nonlocal complaint
        if panel.error.value == complaint:
            panel.error.value = ""
        try:
            replay_if_changed()
        except Exception as error:
            panel.report(error)
            complaint = panel.error.value

    if rules:
        check()
        panel.on_close(after_each_cell(check))


def _replaced_functions(game: Game[Any, Any]) -> list[str]:
    """Functions that the class holds, as in `reset = staticmethod(deal)`, and that a cell has since redefined."""
    held = [getattr(member, "__func__", member) for member in vars(type(game)).values()]
    names = []
    for function in (*held, *(bot.choose for bot in game.bots.values())):
        if isinstance(function, FunctionType) and function.__module__ == "__main__":
            newest = function.__globals__.get(function.__qualname__)
            if isinstance(newest, FunctionType) and newest.__code__ != function.__code__:
                names.append(function.__name__)
    return names
