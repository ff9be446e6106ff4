"""All the functions of one program. They are written again, pass after pass, until nothing new is learnt."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from workbench.compiler.assembly import PRELUDE
from workbench.compiler.flow import Flow, Variable
from workbench.compiler.joining import Joiner
from workbench.compiler.kinds import NEVER, Const, Contents, Kind, identity
from workbench.compiler.packing import Packer
from workbench.compiler.refusals import CannotCompile, Place


@dataclass(eq=False)
class Instance:
    """A function, for arguments of certain kinds. It keeps what the passes have learnt."""

    name: str
    flow: Flow
    callee: Kind
    arguments: tuple[Kind, ...]
    lists: dict[Any, Contents]
    variables: dict[Variable, Kind] = field(default_factory=dict)
    result: Kind = NEVER
    """What it returns, or yields."""
    keeps_memory: bool = False
    frame_words: int = 0
    is_recursive: bool = False
    written_in_pass: int = -1

    @property
    def merges_calls(self) -> bool:
        return isinstance(self.callee, Const) and hasattr(self.callee.value, "__merges_calls__")


class _ConstantPacker(Packer):
    """What a constant points to becomes part of the program, which then holds no address of this process."""

    def __init__(self, unit: "Unit") -> None:
        super().__init__(unit.items_of)
        self._table = unit.table

    def _kept(self, words: Any) -> Any:
        return f"ptrtoint (ptr {self._table(words)} to i64)"


class Unit:
    def __init__(self) -> None:
        self.kinds = Joiner(self.learn)
        self.packer = _ConstantPacker(self)
        self.instances: dict[Any, Instance] = {}
        self.objects: dict[Any, Any] = {}
        """Constants that compiling has made, which must be the same in every pass."""
        self.pass_number = -1
        self._numbers = count()
        self.begin_pass()

    def begin_pass(self) -> None:
        self.pass_number += 1
        self.is_settled = True
        self.refusals: list[CannotCompile] = []
        self.endless_loops: list[Place] = []
        self.unchanged: dict[Any, Callable[[], bool]] = {}
        """A test for each thing from outside that the machine code has taken as fixed."""
        self.stack: list[Instance] = []
        self.places: list[Place] = []
        self._lines = {PRELUDE: None}
        self._tables: dict[tuple[int, ...], str] = {}

    def learn(self) -> None:
        self.is_settled = False

    def new_name(self, hint: str) -> str:
        return f'@"{hint.encode("ascii", "ignore").decode()}.{next(self._numbers)}"'

    def add(self, text: str) -> None:
        self._lines[text] = None

    def text(self) -> str:
        return "\n".join(self._lines)

    def table(self, words: list[int]) -> str:
        if (key := tuple(words)) not in self._tables:
            self._tables[key] = name = self.new_name("table")
            self.add(f"{name} = private constant [{len(words)} x i64] [{', '.join(f'i64 {word}' for word in words)}]")
        return self._tables[key]

    @property
    def place(self) -> Place:
        """The designer's line that is being compiled."""
        return next((place for place in reversed(self.places) if not place.is_ours), self.places[-1])

    def refuse(self, refusal: CannotCompile) -> None:
        if refusal.place is None or refusal.place.is_ours:
            refusal.place = self.place if self.places else refusal.place
        self.refusals.append(refusal)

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
        if isinstance(container, np.ndarray):
            self._watch_array(container)
        elif not isinstance(container, tuple | frozenset | range):
            return list(self.watched(container, "items", lambda: tuple(container)))
        return list(container)

    def _watch_array(self, array: Any) -> None:
        content = array.tobytes()
        self.unchanged[id(array), "items"] = lambda: array.tobytes() == content
