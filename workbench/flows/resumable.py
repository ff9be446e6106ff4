"""A generator that can be copied, which Python's own cannot. Its statements are written out as a plain function."""

import ast
import gc
import inspect
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from types import CellType, CodeType, FunctionType, GeneratorType
from typing import Any, NamedTuple

from workbench.compiler.asking import Blocks, prepared
from workbench.compiler.bytecode import CELLS, DEFAULTS, ENTRY, KEYWORD_DEFAULTS, Statement, read_blocks, source_name
from workbench.compiler.flow import PAUSES, flow_of
from workbench.compiler.primitives import ASKED
from workbench.compiler.program import Endless
from workbench.compiler.refusals import DEEPEST_ASKING, MOST_ROUNDS_UNASKED, CannotCompile, Loop, Place
from workbench.flows import context

_ENDED = object()
INNER = "_inner"


class Pause(NamedTuple):
    label: int
    line: int
    live: tuple[str, ...]
    held: dict[str, str]
    """The variables that machine code keeps too, each with its name in the rules. $ marks a passing copy."""


class Resumable:
    """`values` are its variables at `pause`."""

    def __init__(self, function: FunctionType, values: dict[str, Any]) -> None:
        self.function, self.values, self.pause = function, values, Pause(ENTRY, 0, (), {})

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        if self.pause is None:
            raise StopIteration
        code, constants = _written(self.function.__code__, self.function.__code__.co_filename)
        return FunctionType(code, self.function.__globals__)(self, constants)

    @property
    def place(self) -> Place:
        return Place(self.function.__code__, self.pause.line)

    def paused(self, pause: Pause, variables: dict[str, Any], item: Any) -> Any:
        self.pause, self.values = pause, {name: variables[name] for name in pause.live if name in variables}
        if item is ASKED and not self.place.is_ours:
            for name, value in self.variables():
                context.hold(name, value)
        return item

    def variables(self) -> Iterator[tuple[str, Any]]:
        for name, own_name in self.pause.held.items():
            with suppress(KeyError, ValueError):  # it is not set
                yield own_name, value.cell_contents if type(value := self.values[name]) is CellType else value

    def finish(self, value: Any) -> None:
        self.pause, self.values = None, {}  # type: ignore[assignment]
        raise StopIteration(value)


def resumable(value: Any) -> Any:
    """For a generator that has not begun. Anything else stays as it is."""
    if type(value) is not GeneratorType or inspect.getgeneratorstate(value) != inspect.GEN_CREATED:
        return value
    function = next(each for each in gc.get_referents(value) if getattr(each, "__code__", None) is value.gi_code)
    return Resumable(function, dict(inspect.getgeneratorlocals(value)))


def _next_of(inner: Iterator[Any]) -> tuple[Any, Any]:
    """The next item, or else _ENDED and what it returned."""
    is_counted = isinstance(inner, Resumable)
    if is_counted and context.step.nesting > DEEPEST_ASKING:
        raise RecursionError(f"parts of the rules that ask are over {DEEPEST_ASKING} calls deep")
    context.step.nesting += is_counted
    try:
        return next(inner), None
    except StopIteration as stop:
        return _ENDED, stop.value
    finally:
        context.step.nesting -= is_counted


def _posed(value: Any) -> Iterator[Any]:
    return resumable(value.posed()) if hasattr(type(value), "posed") else iter((value,))


class _Cycle:
    def __init__(self, items: Iterable[Any]) -> None:
        self._items, self._taken = list(items), 0

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        if not self._items:
            raise StopIteration
        self._taken += 1
        return self._items[(self._taken - 1) % len(self._items)]


def _chain(*sources: Iterable[Any]) -> Iterator[Any]:
    for source in sources:
        yield from source


_AT_ONCE = itertools.product, itertools.combinations, itertools.permutations, itertools.combinations_with_replacement
_COPYABLE: dict[Any, Callable[..., Any]] = {
    itertools.cycle: _Cycle,
    itertools.chain: _chain,
    itertools.count: lambda start=0, step=1: iter(range(start, start + step * 2**62, step)),
}


def _kept_call(function: Any, /, *given: Any, **named: Any) -> Any:
    """For a result that may be kept across a pause. What itertools makes cannot be copied."""
    if isinstance(function, type):
        if function in _AT_ONCE:
            return iter(list(function(*given, **named)))
        function = _COPYABLE.get(function, function)
    return resumable(function(*given, **named))


def _dropped(result: Any) -> None:
    if type(result) is GeneratorType:
        raise TypeError(f"{result.__name__} is called without `yield from`, so none of it happens")


def _unpacked(items: Iterable[Any], before: int, after: int | None = None) -> list[Any]:
    found = list(items)
    if len(found) != before if after is None else len(found) < before + after:
        raise ValueError(f"{len(found)} values cannot be unpacked into {before + (after or 0)} names")
    end = len(found) - (after or 0)
    return found if after is None else [*found[:before], found[before:end], *found[end:]]


def _matched(value: Any, kind: type, names: tuple[str, ...], count: int) -> tuple[Any, ...] | None:
    if not isinstance(value, kind):
        return None
    placed = [getattr(value, name) for name in kind.__match_args__[:count]] if hasattr(kind, "__match_args__") else None
    return (*([value] * count if placed is None else placed), *(getattr(value, name) for name in names))


def new_function(code: CodeType, names: dict[str, Any], cells: Any = None, *defaults: Any) -> FunctionType:
    made = FunctionType(code, names, closure=cells or tuple(CellType() for _ in code.co_freevars))
    made.__defaults__, made.__kwdefaults__ = defaults or (None, None)
    return made


def _attached(function: Any, value: Any, part: int) -> FunctionType:
    parts = {CELLS: function.__closure__, DEFAULTS: function.__defaults__, KEYWORD_DEFAULTS: function.__kwdefaults__}
    cells, *defaults = list((parts | {part: value}).values())[:3]
    return new_function(function.__code__, function.__globals__, cells, *defaults)


def _refuse(reason: str) -> None:
    raise TypeError(
        f"a part of the rules that asks cannot be paused, because {reason}. Move that into a plain function"
    )


_NAMED: dict[str, Callable[..., Any]] = {
    "list_to_tuple": tuple,
    "new_tuple": lambda *items: items,
    "new_list": lambda *items: list(items),
    "new_set": lambda *items: set(items),
    "new_dict": lambda *items: dict(zip(items[::2], items[1::2], strict=True)),
    "merge_dict": operator.ior,
    "unpacked": _unpacked,
    "match_sequence": lambda value: isinstance(value, Sequence) and not isinstance(value, str | bytes),
    "match_class": _matched,
    "converted": lambda value, how: (str, repr, ascii)[how - 1](value),
    "formatted": format,
    "joined_text": lambda *pieces: "".join(pieces),
    "present": lambda value: value,
}


@lru_cache(maxsize=1024)
def _written(code: CodeType, _filename: str) -> tuple[CodeType, list[Any]]:
    try:
        return _Writer(code).written()
    except CannotCompile as refusal:
        raise TypeError(
            f"{refusal.place} cannot be paused, because {refusal}. Move that into a plain function"
        ) from None


class _Writer:
    """In the function, `_g` is the Resumable, `_c` its constants, and `_at` the label of the block to run."""

    def __init__(self, code: CodeType) -> None:
        self._code, self._held = code, {pause.target: kept for pause, kept in flow_of(code).kept.items()}
        self._blocks = prepared(read_blocks(code))
        self._statements = [each for block in self._blocks.values() for each in block]
        self._live, self._read = (
            _live_after(self._blocks),
            {name for each in self._statements for name in each.operands},
        )
        self._kept = self._may_be_kept()
        self._names: dict[str, str] = {}
        self._constants: list[Any] = []
        self._lines: list[tuple[int, str]] = []
        self._labels = itertools.count(min(self._blocks) - 1, -1)
        self._done: set[int] = set()

    def _may_be_kept(self) -> set[str]:
        """The names that live across a pause, what they are copies of, and all that their loops go through."""
        kept, looped = set[str]().union(*self._live.values()), set[str]()
        for each in self._statements[::-1] * 3:
            if each.target in looped or (each.target in kept and each.detail is iter):
                looped.update(each.operands)
            elif each.target in kept and each.operation == "copy":
                kept.update(each.operands)
        return kept | looped

    def _name(self, name: str) -> str:
        own = source_name(name)
        is_free = own.isidentifier() and own[0] != "_" and own not in (*self._code.co_names, *self._names.values())
        return self._names.setdefault(name, own if is_free else f"_{len(self._names)}")

    def _constant(self, value: Any) -> str:
        self._constants.append(value)
        return f"_c[{len(self._constants) - 1}]"

    def _call(self, function: Callable[..., Any], *arguments: str) -> str:
        return f"{self._constant(function)}({', '.join(arguments)})"

    def written(self) -> tuple[CodeType, list[Any]]:
        self._lines += [(0, "def run(_g, _c):"), (0, " _at, _rounds = _g.pause.label, 0"), (0, " while True:")]
        for label in sorted(self._blocks, key=lambda label: (label != ENTRY, label < 0, label)):
            self._done.add(label)
            self._lines.append((0, f"  if _at == {label}:"))
            for each in self._blocks[label]:
                self._lines += [(each.line, line if line[0] == " " else f"   {line}") for line in self._lines_of(each)]
        tree, first = ast.parse("\n".join(text for _, text in self._lines)), self._code.co_firstlineno
        for node in ast.walk(tree):
            if isinstance(node, ast.stmt | ast.expr | ast.arg | ast.keyword):
                node.lineno = node.end_lineno = self._lines[node.lineno - 1][0] or first
                node.col_offset = node.end_col_offset = 0
        code = next(each for each in compile(tree, self._code.co_filename, "exec").co_consts if type(each) is CodeType)
        return code.replace(co_name=self._code.co_name, co_qualname=self._code.co_qualname), self._constants

    def _lines_of(self, each: Statement) -> Iterator[str]:
        given, target = list(map(self._name, each.operands)), each.target and self._name(each.target)
        match each.operation:
            case "yield" | "delegate":
                yield from self._pause(each, given[0], str(target))
            case "jump" | "branch":
                yield f"_at = {each.exits[0]}" + (f" if {given[0]} else {each.exits[1]}" if given else "")
                if any(label >= 0 and label in self._done for label in each.exits):
                    yield f"if (_rounds := _rounds + 1) > {MOST_ROUNDS_UNASKED}:"
                    loop = self._constant(Loop(self._code, each.line, MOST_ROUNDS_UNASKED))
                    yield f"    raise {self._call(Endless, loop)}"
            case "next":
                yield f"{target} = {self._call(next, given[0], ended := self._constant(_ENDED))}"
                yield f"_at = {each.exits[1]} if {target} is {ended} else {each.exits[0]}"
            case "return":
                yield f"_g.finish({given[0]})"
            case "raise":
                yield f"raise {' from '.join(given)}"
            case "refuse":
                yield self._call(_refuse, repr(each.detail.partition(":")[0]))
            case "unset":
                yield f"{target} = None; del {target}"
            case "store_cell":
                yield f"{given[0]}.cell_contents = {given[1]}"
            case _:
                yield f"{target} = {self._value(each, given)}"

    def _pause(self, each: Statement, source: str, target: str) -> Iterator[str]:
        live, again, resume = tuple(map(self._name, sorted(self._live[each]))), next(self._labels), next(self._labels)
        held = {self._name(name): self._own_name(name) for name in self._held.get(each.target, ())}
        pause = self._constant(Pause(resume, each.line, (*live, INNER), held))
        yield f"{INNER}, _at = {self._call(_posed if each.operation == 'yield' else resumable, source)}, {again}"
        yield f"  if _at == {resume}:"
        yield from (f"if {name!r} in _g.values: {name} = _g.values[{name!r}]" for name in (*live, INNER))
        yield f"_at, _rounds = {again}, 0"
        yield f"  if _at == {again}:"
        yield f"_item, {target} = {self._call(_next_of, INNER)}"
        yield f"if _item is not {self._constant(_ENDED)}: return _g.paused({pause}, {self._call(locals)}, _item)"

    def _own_name(self, name: str) -> str:
        if name[0] != "$":
            return "$" * ("@" in name) + source_name(name)
        copied = (each.operands[0] for each in self._statements if (each.operation, each.target) == ("copy", name))
        return f"${source_name(next(copied, ''))}"

    def _value(self, each: Statement, given: list[str]) -> str:
        detail = each.detail
        match each.operation:
            case "constant":
                return self._constant(detail)
            case "apply":
                return self._call(_NAMED.get(detail, detail), *given)
            case "call" | "call_spread":
                marks = ["*", "**"] if detail is None else [""] * (len(given) - 1 - len(detail))
                marks += [f"{name}=" for name in detail or ()]
                listed = list(map(operator.add, marks, given[1:]))
                if each.target in self._kept:
                    return self._call(_kept_call, given[0], *listed)
                call = f"{given[0]}({', '.join(listed)})"
                return call if each.target in self._read else self._call(_dropped, call)
            case "function" | "attach":
                function, last = (
                    (new_function, "_g.function.__globals__") if detail is None else (_attached, str(detail))
                )
                return self._call(function, *given, last)
            case "new_cell":
                return self._call(CellType, *given)
            case "argument":
                return f"_g.values[{self._code.co_varnames[detail]!r}]"
            case "poll":
                return f"{given[0]}.poll({self._call(context.listener)})"
        first = "".join(given[:1])
        return {
            "copy": first,
            "add": (adding := f"{first}.{detail}({''.join(given[1:])})"),
            "collect": adding,
            "item": f"{first}[{detail}]",
            "global": str(detail),
            "enclosed": f"_g.function.__closure__[{detail}]",
            "load_cell": f"{first}.cell_contents",
            "worded": f"(*{detail!r}, {', '.join(given)})",
            "start": "None",
        }[each.operation]


def _live_after(blocks: Blocks) -> dict[Statement, set[str]]:
    """For each pause, the names that may yet be read."""
    at_start, found, has_grown = {label: set[str]() for label in blocks}, {}, True
    while has_grown:
        has_grown = False
        for label, block in reversed(blocks.items()):
            live = set[str]().union(*(at_start[each] for each in block[-1].exits))
            for each in reversed(block):
                live.discard(str(each.target))
                if each.operation in PAUSES:
                    found[each] = set(live)
                live.update(each.operands)
            has_grown, at_start[label] = has_grown or live != at_start[label], live
    return found
