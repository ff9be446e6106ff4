"""Twelve hex digits that identify the rules of a designer's own game."""

import inspect
import re
from collections.abc import Iterable, Mapping
from types import FunctionType
from typing import Any, NamedTuple

from workbench.game.bot import Bot, given_with
from workbench.game.interface import Game
from workbench.inspection.bytecode import access_of
from workbench.inspection.scratch import Scratch
from workbench.inspection.source_digest import source_digest
from workbench.inspection.uses import MISSING, CodeDigest, Parts, Walk, digest_of

_PRESENTATION = {"draw", "card_name", "is_secret", "narrate", "exhibits", "live_board", "headline", "default_runs"}
_PRESENTATION |= {"card_face", "options_are"}
_CALLED_UNNAMED = {"__call__", "__getitem__", "__missing__", "__contains__", "__next__"}
_MOST_WALKS = 5


class Fingerprint(NamedTuple):
    digest: str
    writes_outside_state: bool = False
    """To a memo, a counter or a buffer."""
    hides_data: bool = False
    """In those, in a cache or in a library's object, where the digest would miss a change."""


def rules_fingerprint(game: Game[Any, Any]) -> str:
    """It follows all the code and values that the rules use. A shipped game's rules never change, and it has none."""
    return _fingerprint(game, (), is_copy=False).digest


def copy_fingerprint(game: Game[Any, Any], bot: str = "") -> Fingerprint:
    """One that a pickled copy of the game and of the bots given with `bot` shares, in the same version of Python."""
    return _fingerprint(game, tuple(given_with(bot).values()), is_copy=True)


def _fingerprint(game: Game[Any, Any], bots: tuple[Bot, ...], is_copy: bool) -> Fingerprint:
    if game.is_external:
        return Fingerprint(game.outside_rules())
    root, home = (game, *bots) if bots else game, type(game).__module__
    if game.is_shipped or game.is_adapted:
        root, home = bots if game.is_shipped else (game.outside_rules(), *bots), "__main__"
        if not root:
            return Fingerprint("")
    # A walk learns what to leave out, which it may have passed already.
    scratch, called = Scratch(), _CALLED_UNNAMED | (set(dir(Game)) - _PRESENTATION - set(dir(object)))
    for _ in range(_MOST_WALKS):
        walk = _RulesWalk(home, None if is_copy else source_digest, scratch, called)  # a copy has no source
        lines = list(walk.lines(root))
        if walk.is_settled():
            break
    if is_copy:  # it may hold two of an object that the original shares
        lines = sorted({re.sub(r"(?<![^ (,])#\d+", "#", line) for line in lines})
    return Fingerprint(digest_of(lines)[:12], bool(scratch), bool(scratch) or not walk.is_complete)


class _RulesWalk(Walk):
    """Leaves out how the game is shown, and whatever playing it writes to."""

    def __init__(self, module: str, code_digest: CodeDigest | None, scratch: Scratch, called: set[str]) -> None:
        super().__init__(module, code_digest)
        self._scratch, self._called = scratch, called
        self._known = len(scratch)
        self._uncalled: set[str] = set()

    def is_settled(self) -> bool:
        return len(self._scratch) == self._known and not self._uncalled & self._called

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
