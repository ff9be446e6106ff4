"""The lines of code in which two versions of a game's rules differ."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from importlib.util import decode_source
from itertools import islice
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import Game

MOST_LINES, _CONTEXT = 200, 2  # chosen


class Line(NamedTuple):
    """`mark` is + or -, a space for a line that both have, or @ for the heading of a passage."""

    mark: str
    text: str


class CodeChanges(NamedTuple):
    lines: list[Line]
    is_cut: bool


def code_changes(old: Game[Any, Any], new: Game[Any, Any]) -> CodeChanges:
    """It has no lines unless the rules differ, and both were loaded from files."""
    if rules_fingerprint(old) == rules_fingerprint(new) or not ((was := _files(old)) and (now := _files(new))):
        return CodeChanges([], False)
    lines = (
        line
        for module, (name, _) in (was | now).items()
        for line in _passages(name, *(files[module][1] if module in files else [] for files in (was, now)))
    )
    return CodeChanges(list(islice(lines, MOST_LINES)), next(lines, None) is not None)


def _files(game: Game[Any, Any]) -> dict[str, tuple[str, list[str]]]:
    """Each module's file name and lines, as they were loaded. The game's own file comes first, under no name."""
    methods = [member for kind in type(game).__mro__ for member in vars(kind).values()]
    homes = [method.__globals__ for method in methods if isinstance(method, FunctionType)]
    home = next((each for each in homes if each["__name__"] == type(game).__module__ and "__source__" in each), None)
    if home is None:
        return {}
    helpers = sorted(home["__game_modules__"].sources.items())
    files = {"": (home["__file__"], home["__source__"])} | {name: source[:2] for name, source in helpers}
    return {name: (Path(file).name, decode_source(text).splitlines()) for name, (file, text) in files.items() if file}


def _passages(name: str, before: list[str], after: list[str]) -> Iterator[Line]:
    for passage in SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT):
        yield Line("@", f"{name}, from line {passage[0][3] + 1}")
        for kind, start, end, new_start, new_end in passage:
            if kind != "equal":
                yield from (Line("-", text) for text in before[start:end])
            yield from (Line(" " if kind == "equal" else "+", text) for text in after[new_start:new_end])
