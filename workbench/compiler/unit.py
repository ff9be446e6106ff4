"""All the functions of one program. They are written again, pass after pass, until nothing new is learnt."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from operator import is_
from typing import Any, NoReturn

import numpy as np

from workbench.compiler.assembly import FIRST_OWN_REASON, PRELUDE
from workbench.compiler.flow import Flow, Variable
from workbench.compiler.joining import Joiner
from workbench.compiler.kinds import NEVER, CellAt, Const, Cursor, Generator, Kind, Site, identity
from workbench.compiler.packing import Packer
from workbench.compiler.refusals import CannotCompile, Loop, Place

_LARGEST_KIND = 1_000  # chosen


@dataclass(eq=False)
class Instance:
    """A function, for arguments of certain kinds. It keeps what the passes have learnt."""

    name: str
    flow: Flow
    callee: Kind
    arguments: tuple[Kind, ...]
    sites: dict[Any, Site] = field(default_factory=dict)
    variables: dict[Variable, Kind] = field(default_factory=dict)
    result: Kind = NEVER
    """What it returns, or yields."""
    returned: Kind = NEVER
    """By a generator."""
    asks: bool = False
    kept: list[list[tuple[int, Kind, int]]] = field(default_factory=list)
    """By pause of a generator, what its frame holds: each offset and kind, and where it says if that is set, or 0."""
    rounds_at: int = 0
    keeps_memory: bool = False
    frame_words: int = 0
    is_recursive: bool = False
    written_in_pass: int = -1
    called_as: str = ""
    """Its name, or that of another instance with the very same code."""
    refusals: list[CannotCompile] = field(default_factory=list)
    """Of the library's, which each call of it must report."""

    @property
    def merges_calls(self) -> bool:
        return isinstance(self.callee, Const) and hasattr(self.callee.value, "__merges_calls__")


class _ConstantPacker(Packer):
    """What a constant points to becomes part of the program, which then holds no address of this process."""

    def __init__(self, unit: "Unit") -> None:
        super().__init__(unit.items_of)
        self._table = unit.table

    def _table_fields(self, table: Any) -> tuple[Any, ...]:
        return tuple(tuple(each) if isinstance(each, list) else each for each in super()._table_fields(table))

    def _kept(self, words: Any) -> Any:
        return f"ptrtoint (ptr {self._table(words)} to i64)"


class Unit:
    def __init__(self) -> None:
        self.kinds = Joiner(self.learn)
        self.packer = _ConstantPacker(self)
        self.instances: dict[Any, Instance] = {}
        self.objects: dict[Any, Any] = {}
        """What compiling has made, and must be the same in every pass."""
        self.unchanged: dict[Any, Callable[[], bool]] = {}
        """A test for each thing from outside that the machine code has taken as fixed."""
        self.pass_number, self.is_hopeless = -1, False
        self.spec: Any = None
        self.step: Any = None
        """The kinds of the spec, and of the state and the generator that the rules play on."""
        self.listener: Kind = NEVER
        """Of the list in which a bot is given a question's options."""
        self._numbers = count()
        self._known_movers: set[str] = set()
        self._tables: dict[tuple[int, ...], str] = {}
        self.begin_pass()

    def begin_pass(self) -> None:
        self.pass_number += 1
        self.is_settled = True
        self.refusals: list[CannotCompile] = []
        self.reasons: list[Loop | CannotCompile] = []
        """Why the code may stop: a loop that does not end, or a case of a union that could not be compiled."""
        self.memos: dict[Instance, int] = {}
        """Where the results of each cached function start."""
        self.memo_words = 0
        self.kernels: dict[int, int] = {}
        """The place of each kernel's address in the context's list. The text holds no address, so it can be kept."""
        self.movers: set[str] = set()
        """The functions that freeze and thaw generators. Each name starts with its generator's."""
        self.stack: list[Instance] = []
        self.places: list[Place] = []
        self._lines = {PRELUDE: None}
        self._names: dict[str, str] = {}
        self.size = 0

    def end_pass(self) -> None:
        self.is_settled &= self.movers <= self._known_movers
        self._known_movers |= self.movers

    def learn(self) -> None:
        self.is_settled = False

    def new_name(self, hint: str) -> str:
        return f'@"{hint.encode("ascii", "ignore").decode()}.{next(self._numbers)}"'

    def add(self, text: str) -> None:
        self._lines[text] = None

    def define(self, instance: Instance, text: str) -> None:
        """Each dict has its own instances of the library's functions, and LLVM need not compile them all."""
        self.size += len(text)
        if not instance.is_recursive:
            instance.called_as = self._names.setdefault(text.replace(instance.name, ""), instance.name)
        if instance.called_as == instance.name:
            self.add(text)

    def text(self) -> str:
        tables = (
            f"{name} = private constant [{len(words)} x i64] [{', '.join(f'i64 {word}' for word in words)}]"
            for words, name in self._tables.items()
        )
        return "\n".join([*self._lines, *tables])

    def table(self, words: list[int]) -> str:
        return self._tables.setdefault(tuple(words), f"@table.{len(self._tables)}")

    def escape(self, kind: Kind, owner: Instance | None = None) -> None:
        """The iterators and cells that it holds must outlive their stack: all of them, or those of `owner`."""
        for size, each in enumerate(kind.walk()):
            if size > _LARGEST_KIND:
                self.give_up()
            if isinstance(each, Cursor | Generator | CellAt) and owner in (None, each.site.owner):
                self.is_settled &= each.site.root.escapes
                each.site.root.escapes = True

    def keep_across_yield(self, kind: Kind, holder: Instance) -> None:
        """The iterators and cells that a generator made must then be in its frame."""
        for each in kind.walk():
            if isinstance(each, CellAt) or (isinstance(each, Cursor | Generator) and each.site.owner is holder):
                self.is_settled &= each.site.root.outlives_yield
                each.site.root.outlives_yield = True

    def may_move(self, generator: Instance) -> bool:
        """Whether its frame may be frozen into a state, and thawed elsewhere."""
        return any(name.startswith(f"{generator.name[:-1]}.") for name in self._known_movers)

    def give_up(self) -> NoReturn:
        """Another pass would only take longer."""
        self.is_hopeless = True
        raise CannotCompile("its values nest without end, as when an iterator is wrapped in another again and again")

    @property
    def place(self) -> Place:
        """The designer's line that is being compiled."""
        theirs = (place for place in reversed(self.places) if not (place.is_ours or place.is_pythons))
        return next(theirs, next((place for place in reversed(self.places) if not place.is_ours), self.places[-1]))

    def refuse(self, refusal: CannotCompile) -> None:
        if refusal.place is None or refusal.place.is_ours:
            refusal.place = self.place if self.places else refusal.place
        refusal.is_about_operands = bool(self.places) and self.places[-1].is_compilers
        self.refusals.append(refusal)

    def reason(self, cause: Loop | CannotCompile) -> int:
        self.reasons.append(cause)
        return FIRST_OWN_REASON + len(self.reasons) - 1

    def watched(self, owner: Any, name: Any, read: Callable[[], Any]) -> Any:
        value = read()

        def is_unchanged() -> bool:
            now = read()
            return now is value or identity(now) == identity(value)

        self.unchanged[id(owner), name] = is_unchanged
        return value

    def attribute(self, owner: Any, name: str, default: Any = None) -> Any:
        return self.watched(owner, name, lambda: getattr(owner, name, default))

    def items_of(self, container: Any) -> list[Any]:
        items = list(container)
        if isinstance(container, np.ndarray):
            content = container.shape, container.tobytes()
            self.unchanged[id(container), "items"] = lambda: (container.shape, container.tobytes()) == content
        elif not isinstance(container, tuple | frozenset | range | str):
            self.unchanged[id(container), "items"] = lambda: _are_the_same(container, items)
        return items


def _are_the_same(container: Any, items: list[Any]) -> bool:
    if len(container) != len(items):
        return False
    return all(map(is_, container, items)) or identity(tuple(container)) == identity(tuple(items))
