"""An error in the rules, told with its line, its seed and its moves."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from workbench.base.errors import SpecError
from workbench.base.plain import plain
from workbench.compiler.program import Endless
from workbench.compiler.refusals import Place
from workbench.turns.referee import Unending

_MOST_MOVES_SHOWN = 60
_IMAGINING = ("search_bot", "greedy_bot")


class RuleError(SpecError):
    """To see it, make `moves` in `wb.play(spec, seed)`. `what` is the error without them."""

    what: str
    bot: str
    seed: int
    moves: tuple[Any, ...]


@contextmanager
def explained(
    spec: Any, bot: str, run: Callable[[], tuple[Any, Any]], referee: Any = None, passes: Any = ()
) -> Iterator[None]:
    """`run` gives the seed and the moves, the failing one included. With a `referee`, they are its numbers."""
    try:
        yield
    except (RuleError, Warning, *passes):  # a warning is raised only where the user has asked for that
        raise
    except Exception as error:
        seed, line = run()
        if referee:
            error.args += (referee.last_asked(spec, seed, line),) if isinstance(error, Unending) else ()
            line = referee.board_moves(spec, seed, line)
        moves, what = tuple(plain(list(line))), _what_happened(error)
        shown = ", ".join(map(repr, moves[:_MOST_MOVES_SHOWN]))
        more = f" and {len(moves) - _MOST_MOVES_SHOWN:,} more" if len(moves) > _MOST_MOVES_SHOWN else ""
        played = f"Bot {bot}, seed" if bot else "Seed"
        told = RuleError(f"{spec.id}: {what}. {played} {seed}, moves [{shown}]{more}")
        told.what, told.bot, told.seed, told.moves = what, str(bot), int(seed), moves
        raise told from error


def _what_happened(error: Exception) -> str:
    if isinstance(error, Endless):
        return str(error)
    places = [Place(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    theirs = [place for place in places if not (place.is_ours or place.is_pythons)]
    is_plain = (places[-1].is_ours or isinstance(error, SpecError)) and str(error)
    text = str(error) if is_plain else f"{type(error).__name__}: {error}".removesuffix(": ")
    if places[-1].is_ours and "interpreted as an integer" in text:
        text = f"a move, a seat and a count must be whole numbers, and {text}"
        if "'str' object" in text:
            text += ". A move's number is its place in `moves`, from 0"
        elif "'NoneType' object" in text:
            text += ". A function that reaches its end without `return` gives None"
    where = f", at {theirs[-1]}" if theirs else ""
    imagined = ", in a game that a bot imagined" if any(each.code.co_name in _IMAGINING for each in places) else ""
    if imagined and " does not hold " in text:
        imagined += ". If the seat knows that the card is there, `show` it"
    return f"{text.rstrip('.')}{where}{imagined}"
