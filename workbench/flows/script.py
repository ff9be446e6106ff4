"""What a game's code says before it is run: its mistakes in asking, and the fields that the kit adds to its state."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from inspect import CO_GENERATOR
from types import CodeType, FunctionType, ModuleType
from typing import Any

from workbench.base.errors import SpecError, unknown
from workbench.compiler.asking import ASKERS, called_name, makers_of
from workbench.compiler.bytecode import Statement, read_blocks, source_name
from workbench.compiler.flow import flow_of
from workbench.compiler.kinds import NONE, Layout
from workbench.compiler.refusals import CannotCompile, Place
from workbench.flows import questions
from workbench.inspection.bytecode import access_of
from workbench.inspection.uses import MISSING, Parts, Walk
from workbench.spec.fields import Rows
from workbench.state.card_containers import CardSet
from workbench.state.fields import Declared, Sizes, Slot, array_slot, pile_slot, rows_by_id, value_slot
from workbench.state.knowledge import MOST_ASIDE
from workbench.state.model import ASIDE, FRAMES, State, declarations, slot_of, subclass_of

FIRST_UNSHOWN = "_knowers"
"""This field and the later ones are no part of what a seat sees."""
_FRAME_WORDS, _MOST_HELD = 32_768, 48  # chosen


@dataclass(frozen=True, eq=False)
class Script:
    shows: bool = False
    asks_all: bool = False
    held: tuple[str, ...] = ()
    """The variables that are kept across questions."""
    fixed: dict[int, Any] = field(default_factory=dict)
    """By id, the objects outside the state that the rules can reach."""
    read: tuple[tuple[Mapping[str, Any], str, Any], ...] = ()
    catalogs: dict[Any, Any] = field(default_factory=dict)

    def is_current(self) -> bool:
        return all(names.get(name, MISSING) is value for names, name, value in self.read)


class _Reader(Walk):
    def __init__(self, package: str) -> None:
        super().__init__(package)
        self.functions: list[FunctionType] = []
        self.read: list[tuple[Mapping[str, Any], str, Any]] = []

    def look_up(self, names: dict[str, Any], name: str) -> Any:
        self.read.append((names, name, value := super().look_up(names, name)))
        return value

    def named(self, owner: Any, members: Mapping[str, Any]) -> Iterable[tuple[str, Any]]:
        self.read += [(vars(owner), *each) for each in members.items()] if isinstance(owner, type) else []
        return super().named(owner, members)

    def function_parts(self, function: FunctionType) -> Parts:
        self.functions.append(function)
        return super().function_parts(function)


def script_of(game: Any) -> Script:
    """It is read again when a cell has changed one of the game's functions."""
    kept = _kept_for(game)
    if not (kept and kept[-1].is_current()):
        kept[:] = [Script() if game.is_shipped or game.is_adapted else _read(game)]
    return kept[-1]


@lru_cache(maxsize=32)
def _kept_for(game: Any) -> list[Script]:
    return []


def _read(game: Any) -> Script:
    walk = _Reader(type(game).__module__)
    walk.digest(game)
    codes = {code: function for function in walk.functions for code in _inside(function.__code__)}
    shows, named = any("show" in access_of(code).attributes for code in codes), {n for c in codes for n in c.co_names}
    if not game._asks:
        return Script(shows, read=tuple(walk.read))
    generators = [code for code in codes if code.co_flags & CO_GENERATOR]
    _check_asking(codes, generators)
    held = set()
    for code in generators:
        with suppress(CannotCompile):
            held |= {source_name(name) for kept in flow_of(code).kept.values() for name in kept}
    names = sorted(name for name in held if name.isidentifier() and name[0] != "_" and not hasattr(State, name))
    fixed = {id(each): each for each in walk._queue}
    return Script(shows, "ask_all" in named, tuple(names[:_MOST_HELD]), fixed, tuple(walk.read))


def _inside(code: CodeType) -> Iterator[CodeType]:
    yield code
    yield from (each for inner in code.co_consts if isinstance(inner, CodeType) for each in _inside(inner))


class _Calls:
    """A function's calls of `kit.ask`, and of the rules' own functions, each with where its result goes."""

    def __init__(self, code: CodeType, names: dict[str, Any]) -> None:
        blocks, self._readers = read_blocks(code), defaultdict[str, list[Statement]](list)
        self._makers, statements = makers_of(blocks), [each for block in blocks.values() for each in block]
        for each in statements:
            for name in each.operands:
                self._readers[name].append(each)
        named = ((each, called_name(each, self._makers)) for each in statements)
        self.calls = [(each, name, self._uses(each, set())) for each, name in named if self._counts(each, name, names)]

    def _counts(self, call: Statement, name: str, names: dict[str, Any]) -> bool:
        if not name:
            return False
        if (maker := self._makers[call.operands[0]]).detail is not getattr:
            return name not in ASKERS or names.get(name) is getattr(questions, name)
        owner = self._makers.get(maker.operands[0], maker)
        if owner.operation == "global" and isinstance(module := names.get(owner.detail), ModuleType):
            return name not in ASKERS or getattr(module, name, None) is getattr(questions, name)
        return name not in ASKERS and "".join(owner.operands).startswith("self#")

    def _uses(self, made: Statement, seen: set[str]) -> set[str]:
        found = set()
        for each in self._readers[str(made.target)]:
            if each.operation == "copy" or each.detail is iter:
                is_new = each.target not in seen
                seen.add(str(each.target))
                found |= self._uses(each, seen) if is_new else set()
            else:
                is_passed = each.operation in ("call", "add") or each.detail in ("new_list", "new_tuple")
                found.add("passed" if is_passed and not seen else each.operation)
        return found


def _check_asking(codes: dict[CodeType, FunctionType], generators: list[CodeType]) -> None:
    calls = {code: _Calls(code, function.__globals__).calls for code, function in codes.items()}
    asking = set(ASKERS)
    for code in generators * len(generators):
        asking |= {code.co_name} if any(name in asking for _, name, _ in calls[code]) else set()
    asking -= {code.co_name for code in codes if code not in generators} - set(ASKERS)  # two have that name
    for code, found in calls.items():
        for call, name, uses in found:
            if name in ASKERS and not uses & {"yield", "return"}:
                wrong = "`yield from`, where it needs `yield`" if "delegate" in uses else "no `yield`"
                raise SpecError(f"kit.{name} has {wrong}, so nobody is asked, at {Place(code, call.line)}")
            if name in asking and name not in ASKERS and not uses & {"delegate", "return", "passed"}:
                raise SpecError(f"{name} asks, so it must be called with `yield from`, at {Place(code, call.line)}")


def state_type_for(declared: Any, spec: Any, seats: int, script: Script, has_flow: bool) -> type[State]:
    found = _declarations(declared, declared._types)
    tables, first = [], 0
    for name in sorted({each.of for each in found if each.of}):
        if not isinstance(getattr(spec, name, None), Rows):
            known = [name for name, value in spec if isinstance(value, Rows) and name != "targets"]
            raise SpecError(f"{declared.__name__}: of={name!r}: {unknown('table', name, known)}")
        rows = rows_by_id(spec, name)
        tables.append(CardSet(seats, name, tuple(row.id for row in rows), first, type(rows[0]) if rows else Rows))
        first += len(rows)
    is_tracked = any(each.capacity and each.seen_by != "all" for each in found) and (
        has_flow or script.shows or bool(tables)
    )
    if not (has_flow or is_tracked or script.shows or tables or any(each.per_seat for each in found)):
        return declared  # type: ignore[no-any-return]
    sizes = Sizes(seats, tuple(tables), is_tracked or script.shows, first)
    return _made(declared, declared._types, sizes, is_tracked, script.asks_all, script.held if has_flow else None)


@lru_cache(maxsize=256)
def _declarations(declared: type[State], _types: Any) -> list[Declared]:
    return list(declarations(declared))


@lru_cache(maxsize=256)
def _made(
    declared: type[State], _types: Any, sizes: Sizes, is_tracked: bool, asks_all: bool, held: tuple[str, ...] | None
) -> type[State]:
    def values(**kinds: type) -> dict[str, Slot]:
        return {name: value_slot(kind, False, None, name) for name, kind in kinds.items()}

    unseen = Declared(seen_by="nobody")
    added = {
        ASIDE + each.of: replace(pile_slot(MOST_ASIDE, each), declared=unseen) for each in sizes.tables * is_tracked
    }
    if held is not None:
        answers = array_slot(value_slot(int, False, 0, ""), sizes.seats)
        added["_answers"] = replace(answers, declared=Declared(seen_by="owner" if asks_all else "all"))
        added |= values(_asked=int, _text=str)
    added |= values(_sights=int, _knowers=int)
    if held is not None:
        added |= values(_wording=int, _offered=int, _is_together=bool, _offers_cards=bool)
        added["_held"] = slot_of(type("Variables", (State,), {"__annotations__": dict.fromkeys(held, int)}))
        added["_paused"] = Slot(Layout(NONE), lambda _: None, lambda value, _: value)
        added[FRAMES] = pile_slot(_FRAME_WORDS, is_open_ended=True)
    return subclass_of(declared, sizes, _added=added, _is_tracked=is_tracked)
