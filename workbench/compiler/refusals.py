"""Why code cannot be compiled, and where."""

import linecache
import os
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any

from workbench.inspection.libraries import is_library_file

_PACKAGE = Path(__file__).parents[1]
_OURS = tuple(f"{_PACKAGE / name}{os.sep}" for name in ("compiler", "state", "flows", "bots", "turns", "spec"))
_LIBRARY = f"{_PACKAGE / 'compiler'}{os.sep}"
_GENERATED = "__create_fn__."


def is_generated(function: Any) -> bool:
    """It is a method that `dataclass` wrote."""
    return hasattr(function, "__code__") and function.__code__.co_qualname.startswith(_GENERATED)


@dataclass(frozen=True)
class Place:
    code: CodeType
    line: int

    @property
    def is_ours(self) -> bool:
        """Such a line would mean nothing to a designer."""
        return self.code.co_filename.startswith(_OURS) or self.code.co_qualname.startswith(_GENERATED)

    @property
    def is_compilers(self) -> bool:
        return self.code.co_filename.startswith(_LIBRARY)

    @property
    def is_pythons(self) -> bool:
        """Or a library's."""
        return is_library_file(self.code.co_filename) and not self.code.co_filename.startswith(str(_PACKAGE))

    def __str__(self) -> str:
        names = [name for name in self.code.co_qualname.split(".") if not name.startswith("<")]
        source = linecache.getline(self.code.co_filename, self.line).strip()
        return f"line {self.line}" + (f" in {names[-1]}" if names else "") + (f" (`{source}`)" if source else "")


MOST_ROUNDS, MOST_ROUNDS_UNASKED = 100_000_000, 1_000_000  # chosen; the second is for a function that asks
DEEPEST_ASKING = 64  # chosen


@dataclass(frozen=True)
class Loop(Place):
    most: int = MOST_ROUNDS


class CannotCompile(Exception):
    """Its text completes the sentence "This line cannot be compiled, because ..."."""

    def __init__(self, reason: str, place: Place | None = None) -> None:
        super().__init__(reason)
        self.place = place
        self.is_about_operands = False
        """It arose within one operation, such as a call of the library, which another case of a union may get past."""


class Differs(CannotCompile):
    """It compiled, and then did not do what Python does. Its text says how."""


class DeadEnd(Exception):
    """Python would raise an error here, or never gets here. The machine code stops, and leaves the rest to Python."""
