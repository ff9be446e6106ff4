"""The text of one LLVM function, as it is written."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count

from workbench.compiler.kinds import NEVER, Kind, Layout, Value
from workbench.compiler.refusals import DeadEnd

# Every function gets %context, which holds these words, and returns whether it stopped short.
BASE, TOP, END, REASON, DEPTH, MEMO, KERNELS, SPEC = range(8)
# Those of the move that is being made: its state and generator, the watch on its cards, and how its flow stands.
STATE, RNG, WATCHED, ANSWER, LISTENER, NESTING, FRAME_AT, FRAME_END, SHARED, WATCH = range(8, 18)
SHARED_AT, MOST_SHARED = WATCH + 80, 200
CONTEXT_WORDS = SHARED_AT + MOST_SHARED

# The reasons for stopping that any line may have. After a FAULT, Python raises the error.
FAULT, OVERFLOW, NO_MEMORY, FIRST_OWN_REASON = range(4)

PRELUDE = """
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.assume(i1)
!0 = !{!"branch_weights", i32 1, i32 100000}
!1 = !{}
"""


class Assembly:
    """A generator keeps its variables in %frame, and any other function on the stack."""

    def __init__(self, is_generator: bool = False) -> None:
        self._is_generator, self._numbers = is_generator, count()
        self._blocks: dict[str, list[str]] = {"entry": []}
        self._of_entry: set[str] = set()
        self.frame_words = 0
        self.allocates = False
        self.start = self.here = self.new_block()

    @property
    def line_count(self) -> int:
        return sum(map(len, self._blocks.values()))

    def new_block(self) -> str:
        self._blocks[label := f"b{next(self._numbers)}"] = []
        return label

    @contextmanager
    def writing_in(self, label: str) -> Iterator[None]:
        here, self.here = self.here, label
        try:
            yield
        finally:
            self.here = here

    def do(self, text: str) -> None:
        self._blocks[self.here].append(text)

    def op(self, text: str) -> str:
        self.do(f"{(name := f'%v{next(self._numbers)}')} = {text}")
        if self.here == "entry":
            self._of_entry.add(name)
        return name

    def is_known_everywhere(self, part: str) -> bool:
        return part in self._of_entry or not part.startswith("%")

    def jump(self, label: str) -> None:
        self.do(f"br label %{label}")

    def branch(self, condition: str, yes: str, no: str) -> None:
        self.do(f"br i1 {condition}, label %{yes}, label %{no}")

    def select(self, condition: str, yes: str, no: str, llvm: str = "i64") -> str:
        return self.op(f"select i1 {condition}, {llvm} {yes}, {llvm} {no}")

    def stop_block(self, reason: int = FAULT) -> str:
        if (label := f"stop{reason}") not in self._blocks:
            self._blocks[label] = []
            with self.writing_in(label):
                if reason != FAULT:  # which must not replace the reason that a callee gave
                    self.set_word("%context", REASON, str(reason))
                self.do("ret i1 true")
        return label

    def stop_if(self, condition: str, reason: int = FAULT) -> None:
        onward = self.new_block()
        self.do(f"br i1 {condition}, label %{self.stop_block(reason)}, label %{onward}, !prof !0")
        self.here = onward

    def stop_unless(self, condition: str, reason: int = FAULT) -> None:
        self.stop_if(self.op(f"xor i1 {condition}, true"), reason)

    def repeat(self, count: str, write_round: Callable[[str], None]) -> None:
        position, test, body, after = self.scratch(1), self.new_block(), self.new_block(), self.new_block()
        self.set_word(position, 0, "0")
        self.jump(test)
        self.here = test
        self.branch(self.op(f"icmp slt i64 {(index := self.word(position))}, {count}"), body, after)
        self.here = body
        with suppress(DeadEnd):
            write_round(index)
            self.set_word(position, 0, self.op(f"add nsw i64 {index}, 1"))
            self.jump(test)
        self.here = after

    def scratch(self, words: int) -> str:
        """Memory that lasts until the next `yield`."""
        with self.writing_in("entry"):
            return self.op(f"alloca [{max(words, 1)} x i64]")

    def reserve(self, words: int) -> str:
        """Memory that lasts as long as this call does."""
        if not self._is_generator:
            return self.scratch(words)
        self.frame_words += words
        with self.writing_in("entry"):
            return self.offset("%frame", self.frame_words - words)

    def allocate(self, words: str | int) -> str:
        """Memory that outlasts it. It is all freed at once, by the first caller that cannot be holding any."""
        self.allocates = True
        top = self.word("%context", TOP, "ptr")
        bytes_left = self.op(f"sub i64 {self.word('%context', END)}, {self.op(f'ptrtoint ptr {top} to i64')}")
        self.stop_if(self.op(f"icmp ugt i64 {words}, {self.op(f'lshr i64 {bytes_left}, 3')}"), NO_MEMORY)
        self.set_word("%context", TOP, self.offset(top, words), "ptr")
        return top

    def offset(self, address: str, words: str | int) -> str:
        return self.op(f"getelementptr inbounds i64, ptr {address}, i64 {words}") if words else address

    def word(self, address: str, index: str | int = 0, llvm: str = "i64", is_fixed: bool = False) -> str:
        if llvm == "i1":
            return self.op(f"icmp ne i64 {self.word(address, index, is_fixed=is_fixed)}, 0")
        return self.op(f"load {llvm}, ptr {self.offset(address, index)}" + (", !invariant.load !1" if is_fixed else ""))

    def set_word(self, address: str, index: str | int, part: str, llvm: str = "i64") -> None:
        if llvm == "i1":
            part, llvm = self.op(f"zext i1 {part} to i64"), "i64"
        self.do(f"store {llvm} {part}, ptr {self.offset(address, index)}")

    def copy_words(self, into: str, source: str, words: str | int) -> None:
        size = self.op(f"mul i64 {words}, 8")
        self.do(f"call void @llvm.memmove.p0.p0.i64(ptr align 8 {into}, ptr align 8 {source}, i64 {size}, i1 false)")

    def load(self, kind: Kind, address: str, is_fixed: bool = False) -> Value:
        if kind == NEVER:
            raise DeadEnd
        return Value(kind, tuple(self.word(address, index, llvm, is_fixed) for index, llvm in enumerate(kind.parts)))

    def load_laid_out(self, layout: Layout, address: str, is_fixed: bool = False) -> Value:
        if bounds := layout.bounds:
            within = f"!range !{{i64 {bounds.start}, i64 {bounds.stop}}}"
            return Value(layout.kind, (self.op(f"load i64, ptr {address}, !invariant.load !1, {within}"),))
        if not layout.inline:
            return self.load(layout.kind, address, is_fixed)
        return Value(layout.kind, (address,) if layout.size is None else (address, str(layout.size)))

    def store(self, value: Value, address: str) -> None:
        for index, (llvm, part) in enumerate(zip(value.kind.parts, value.parts, strict=True)):
            self.set_word(address, index, part, llvm)

    def text(self, header: str) -> str:
        """A block that was left open is a dead end."""
        with self.writing_in("entry"):
            self.jump(self.start)
        lines = [f"define {header} {{"]
        for label, body in self._blocks.items():
            is_closed = body and body[-1].startswith(("br ", "ret ", "switch "))
            lines += [f"{label}:", *body, *([] if is_closed else ["ret i1 true"])]
        return "\n".join([*lines, "}"])
