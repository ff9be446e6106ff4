"""Keeping the board of a designer's own game in step with the cells or the file that define its rules."""

from types import FunctionType
from typing import Any

from workbench.base.errors import SpecError
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import Game, game_of
from workbench.game.loading.game_file import edited_files, file_of, run_game_file
from workbench.game.loading.pinned import is_pinned
from workbench.game.play import Play
from workbench.widgets.cell import after_each_cell, running_cell
from workbench.widgets.panel import Panel

_OLD_NUMBERS = "This board has any new rules. For new numbers or rows, run the cell that makes the spec again."


def follow_rules(panel: Panel, play: Play) -> str:
    """Replay the moves once a cell has changed the rules, and say when a change cannot reach the game.

    A cell that shows a board first loads the game's file again, if that has been edited. Returns a notice of that.
    """
    rules, complaint, failure, notice = rules_fingerprint(play.game), "", "", ""

    def load_if_edited() -> None:
        nonlocal failure, notice
        if (names := _edited(play)) and (file := file_of(game_of(play.spec))):
            try:
                run_game_file(file)
            except SpecError as error:
                failure = f"\n{error}"
            else:
                notice = f"Loaded your edits to {names}. {_OLD_NUMBERS}"

    def replay_if_changed() -> None:
        nonlocal rules
        game = game_of(play.spec)
        before, rules = rules, rules_fingerprint(game)
        if before != rules or game is not play.game:
            play.use(play.spec)
        if names := _replaced_functions(game):
            raise SpecError(f"{type(game).__name__} still uses the earlier {' and '.join(names)}. Run its cell again")
        if edited := _edited(play):
            raise SpecError(f"This board lacks your edits to {edited}. Run its cell again to load them.{failure}")

    def check(is_opening: bool = False) -> None:
        nonlocal complaint
        if panel.error.value == complaint:
            panel.error.value = ""
        try:
            if is_opening and running_cell():
                load_if_edited()
            replay_if_changed()
        except Exception as error:
            panel.report(error)
            complaint = panel.error.value

    if rules:
        check(is_opening=True)
        panel.on_close(after_each_cell(check))
    return notice


def _edited(play: Play) -> str:
    return "" if is_pinned(play.spec) else " and ".join(file.name for file in edited_files(game_of(play.spec)))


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
