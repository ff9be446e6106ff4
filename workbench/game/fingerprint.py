"""Twelve hex digits that identify the rules of a designer's own game."""

import inspect
import re
from collections.abc import Iterable, Mapping
from types import FunctionType
from typing import Any

from workbench.game.bot import Bot
from workbench.game.external import Adapted, PlayedElsewhere
from workbench.game.interface import Game
from workbench.inspection.bytecode import access_of, bytecode_digest
from workbench.inspection.scratch import Scratch
from workbench.inspection.source_digest import source_digest
from workbench.inspection.uses import MISSING, Parts, Walk
from workbench.spec.model import is_shipped_class

_PRESENTATION = {"draw", "card_name", "is_secret", "narrate", "exhibits", "live_board", "headline", "default_runs"}
_CALLED_UNNAMED = {"__call__", "__getitem__", "__missing__", "__contains__", "__next__"}
_MOST_WALKS = 5


def rules_fingerprint(game: Game[Any, Any]) -> str:
    """It follows all the code and values that the rules use. A shipped game's rules never change, and it has none."""
    return _fingerprint(game, _RulesWalk)[0]


def running_fingerprint(game: Game[Any, Any], *bots: Bot) -> str:
    """One that a pickled copy of the game shares, in the same version of Python."""
    return _fingerprint(game, _CopyWalk, *bots)[0]


def writes_outside_state(game: Game[Any, Any], *bots: Bot) -> bool:
    """Whether they write to a memo, a counter or a buffer."""
    return len(_fingerprint(game, _CopyWalk, *bots)[1]) > 0


def _fingerprint(game: Game[Any, Any], walk_class: "type[_RulesWalk]", *bots: Bot) -> tuple[str, Scratch]:
    if isinstance(game, PlayedElsewhere):
        return game.fingerprint(), Scratch()
    is_shipped = is_shipped_class(type(game))
    if is_shipped and not bots:
        return "", Scratch()
    root = bots if is_shipped else (game, *bots) if bots else game
    home = "__main__" if is_shipped else type(game).__module__
    if isinstance(game, Adapted):
        root, home = (game.outside_rules(), *bots), "__main__"
    # A walk learns what to leave out, which it may have passed already.
    scratch, called = Scratch(), _CALLED_UNNAMED | (set(dir(Game)) - _PRESENTATION - set(dir(object)))
    for _ in range(_MOST_WALKS):
        walk = walk_class(home, scratch, called)
        digest = walk.digest(root)
        if walk.is_settled():
            break
    return digest[:12], scratch


class _RulesWalk(Walk):
    """Leaves out how the game is shown, and whatever playing it writes to."""

    def __init__(self, module: str, scratch: Scratch, called: set[str]) -> None:
        super().__init__(module)
        self._scratch, self._called = scratch, called
        self._known = len(scratch)
        self._uncalled: set[str] = set()

    def is_settled(self) -> bool:
        return len(self._scratch) == self._known and not self._uncalled & self._called

    def code_digest(self, function: FunctionType) -> str:
        return source_digest(function)

    def function_parts(self, function: FunctionType) -> Parts:
        access = access_of(function.__code__)
        # `state.draw` may be a pile of cards, but `self.draw` is the picture.
        self._called |= access.attributes - _PRESENTATION
        self._called |= {called.steps[0].key for called, _ in access.calls if called.name == "self" and called.steps}
        self._scratch.add_writes(function)
        return super().function_parts(function)

    def variables(self, function: FunctionType) -> dict[str, Any]:
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        written = {name for name, cell in cells if self._scratch.holds(cell)}
        return {name: value for name, value in super().variables(function).items() if name not in written}

    def look_up(self, names: dict[str, Any], name: str) -> Any:
        return MISSING if self._scratch.holds(names, name) else super().look_up(names, name)

    def named(self, owner: Any, members: Mapping[str, Any]) -> Iterable[tuple[str, Any]]:
        left_out = set()
        if isinstance(owner, type):
            self._add_writes_of_methods(owner, members, classmethod)
            if issubclass(owner, Game):
                left_out = {name for name in _PRESENTATION if not self._is_called(name)}
        elif isinstance(owner, Bot):
            left_out = {"about", "caveat"} | (set() if owner.sees_all else {"sees_all"})
        kept = super().named(owner, members)
        return [(name, value) for name, value in kept if name not in left_out and not self._scratch.holds(owner, name)]

    def items(self, mapping: Mapping[Any, Any]) -> Iterable[tuple[Any, Any]]:
        return [(key, value) for key, value in super().items(mapping) if not self._scratch.holds(mapping, key)]

    def instance_parts(self, value: Any) -> Parts:
        for kind in filter(self.is_own, type(value).__mro__):
            self._add_writes_of_methods(value, vars(kind), FunctionType | property)
        return iter(()) if self._scratch.holds(value) else super().instance_parts(value)

    def content(self, value: Any) -> Parts:
        return iter(()) if self._scratch.holds(value) else super().content(value)

    def _add_writes_of_methods(self, owner: Any, members: Mapping[str, Any], kind: Any) -> None:
        """Only of those that the rules call: `__init__`, or a setter that a cell calls, does write rules."""
        for name, member in members.items():
            if isinstance(member, kind) and name != "__init__":
                function = inspect.unwrap(getattr(member, "fget", member))
                if isinstance(function, FunctionType) and self._is_called(name):
                    self._scratch.add_writes(function, owner)

    def _is_called(self, name: str) -> bool:
        if name not in self._called:
            self._uncalled.add(name)
        return name in self._called


class _CopyWalk(_RulesWalk):
    """A copy has no source, and may hold two of an object that the original shares."""

    def code_digest(self, function: FunctionType) -> str:
        return bytecode_digest(function.__code__)

    def lines(self, root: Any) -> Iterable[str]:
        return sorted({re.sub(r"(?<![^ (,])#\d+", "#", line) for line in super().lines(root)})
