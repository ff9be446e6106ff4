"""What a function reads and writes outside itself, found in its bytecode without running it."""

import dis
import hashlib
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType
from typing import Any, Literal, NamedTuple

ANY_ITEM = object()
"""A key that is known only when the function runs."""


class Step(NamedTuple):
    """`.key`, or `[key]`."""

    is_attribute: bool
    key: Any


class Reference(NamedTuple):
    """An expression such as `helpers.COSTS["wood"]`. An import's name starts with its dots, if it is relative."""

    scope: Literal["global", "variable", "import"]
    name: str
    steps: tuple[Step, ...] = ()

    def then(self, step: Step) -> "Reference":
        return self._replace(steps=(*self.steps, step))


@dataclass
class Access:
    reads: set[Reference] = field(default_factory=set)
    """Names, each with the attributes that directly follow it."""
    writes: set[Reference] = field(default_factory=set)
    """What is assigned to or deleted."""
    calls: set[tuple[Reference, tuple[Reference | None, ...]]] = field(default_factory=set)
    """What is called, and with which arguments. A call that names any is left out."""
    attributes: set[str] = field(default_factory=set)
    """Of any object."""


@lru_cache(maxsize=8192)
def access_of(code: CodeType) -> Access:
    """Of the code and of the functions inside it."""
    access = _Reader(code).access
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            theirs, hidden = access_of(inner), {*inner.co_varnames, *inner.co_cellvars} - set(inner.co_freevars)

            def is_outer(reference: Reference | None, hidden: set[str] = hidden) -> bool:
                return reference is not None and not (reference.scope == "variable" and reference.name in hidden)

            access.reads |= set(filter(is_outer, theirs.reads))
            access.writes |= set(filter(is_outer, theirs.writes))
            access.attributes |= theirs.attributes
            for called, arguments in theirs.calls:
                if is_outer(called):
                    access.calls.add((called, tuple(each if is_outer(each) else None for each in arguments)))
    return access


@lru_cache(maxsize=8192)
def bytecode_digest(code: CodeType) -> str:
    """The same wherever the code stands in its file, but only in one version of Python."""
    arguments = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount
    names = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    parts = arguments, names, code.co_code, code.co_exceptiontable, _constant(code.co_consts)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _constant(value: Any) -> str:
    if isinstance(value, CodeType):
        return bytecode_digest(value)
    if isinstance(value, frozenset):
        return f"{{{','.join(sorted(map(_constant, value)))}}}"
    return f"({','.join(map(_constant, value))})" if isinstance(value, tuple) else ascii(value)


class _Constant(NamedTuple):
    value: Any


_ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD")
_NEVER_FALLS_THROUGH = ("JUMP_FORWARD", "JUMP_BACKWARD", "RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE")
_LEAVES_THE_TOP = ("POP_", "JUMP", "STORE_", "DELETE_", "NOP", "NOT_TAKEN", "KW_NAMES", "PRECALL", "EXTENDED_ARG")


class _Reader:
    """Follows the interpreter's stack, on which it keeps references and constants, and None for all else."""

    def __init__(self, code: CodeType) -> None:
        self.access = Access()
        self._free = code.co_freevars
        self._stack: list[Any] = []
        self._aliases: dict[str, Reference | None] = {}
        self._reading: Reference | None = None
        self._last = ""
        at_target: dict[int, list[Any]] = {}
        for instruction in dis.get_instructions(code):
            if instruction.opname == "EXTENDED_ARG":
                self._stack = at_target.pop(instruction.offset, self._stack)
                continue
            if instruction.offset in at_target:
                self._join(at_target.pop(instruction.offset))
            if instruction.opcode in dis.hasjrel:
                effect = dis.stack_effect(instruction.opcode, instruction.arg, jump=True)
                at_target[instruction.argval] = (self._stack + [None] * effect)[: max(0, len(self._stack) + effect)]
            self._note_reads(instruction)
            self._run(instruction)
            if instruction.opname in _NEVER_FALLS_THROUGH:
                self._stack = []

    def _join(self, other: list[Any]) -> None:
        """Two branches meet."""
        if len(other) == len(self._stack):
            other = [ours if ours is theirs else None for ours, theirs in zip(self._stack, other, strict=True)]
        self._stack = other

    def _note_reads(self, instruction: dis.Instruction) -> None:
        operation, name = instruction.opname, instruction.argval
        if operation in _ATTRIBUTE:
            self.access.attributes.add(name)
            self._reading = self._reading and self._reading.then(Step(True, name))
            return
        if self._reading:
            self.access.reads.add(self._reading)
        self._reading = None
        if operation in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"):
            self._reading = Reference("global", name)
        elif operation in ("LOAD_DEREF", "LOAD_CLASSDEREF", "LOAD_FROM_DICT_OR_DEREF"):
            self._reading = Reference("variable", name)
        elif operation == "IMPORT_NAME":
            level, names = (getattr(self._peek(depth), "value", None) for depth in (2, 1))
            module = Reference("import", "." * (level or 0) + name)
            self.access.reads |= {module.then(Step(True, each)) for each in names} if names else {module}

    def _run(self, instruction: dis.Instruction) -> None:
        operation, argument = instruction.opname, instruction.argval
        # An older Python takes a call's arguments off the stack one instruction early.
        if operation == ("PRECALL" if "PRECALL" in dis.opmap else "CALL") and self._last != "KW_NAMES":
            self._note_call(argument)
        self._last = operation
        top: Any = None
        if "_FAST" in operation and not operation.startswith("DELETE"):
            return self._run_locals(operation, argument if isinstance(argument, tuple) else (argument,))
        if operation == "SWAP" and len(self._stack) >= argument:
            self._stack[-1], self._stack[-argument] = self._stack[-argument], self._stack[-1]
            return None
        if operation == "COPY":
            top = self._peek(argument)
        elif operation in ("LOAD_CONST", "LOAD_SMALL_INT"):
            top = _Constant(argument)
        elif operation in ("LOAD_GLOBAL", "LOAD_DEREF"):
            top = self._reading
        elif operation in _ATTRIBUTE:
            top = self._extended(1, Step(True, argument))
        elif operation == "BINARY_SUBSCR" or (operation == "BINARY_OP" and instruction.argrepr == "[]"):
            top = self._extended(2, self._item())
        elif written := self._written(operation, argument):
            self.access.writes.add(written)
        effect = dis.stack_effect(instruction.opcode, instruction.arg, jump=False)
        self._stack = (self._stack + [None] * effect)[: max(0, len(self._stack) + effect)]
        if self._stack and not operation.startswith(_LEAVES_THE_TOP) and operation != "PUSH_NULL":
            # What is about to be called takes two places.
            places = {"LOAD_GLOBAL": effect, "LOAD_ATTR": effect + 1, "LOAD_METHOD": 2}.get(operation, 1)
            self._stack[-places:] = [top] * places
        return None

    def _run_locals(self, operation: str, names: tuple[str, ...]) -> None:
        """A newer Python joins two such instructions in one, as in STORE_FAST_LOAD_FAST."""
        verbs = [word for word in operation.split("_") if word in ("LOAD", "STORE")]
        for verb, name in zip(verbs, names, strict=False):
            if verb == "LOAD":
                self._stack.append(self._aliases.get(name, Reference("variable", name)))
                continue
            stored = self._stack.pop() if self._stack else None
            # An item may be a slice, which is a copy.
            is_alias = isinstance(stored, Reference) and all(step.is_attribute for step in stored.steps)
            self._aliases[name] = stored if is_alias else None

    def _written(self, operation: str, name: Any) -> Reference | None:
        verb, _, target = operation.partition("_")
        if verb not in ("STORE", "DELETE"):
            return None
        if target == "GLOBAL":
            return Reference("global", name)
        if target == "DEREF" and name in self._free:
            return Reference("variable", name)
        if target == "ATTR":
            return self._extended(1, Step(True, name))
        if target == "SLICE":
            return self._extended(3, Step(False, ANY_ITEM))
        return self._extended(2, self._item()) if target == "SUBSCR" else None

    def _note_call(self, count: int) -> None:
        places = [self._peek(depth) for depth in range(count + 2, 0, -1)]
        references = [each if isinstance(each, Reference) else None for each in places]
        if called := max(filter(None, references[:2]), key=lambda each: len(each.steps), default=None):
            self.access.calls.add((called, tuple(references[2:])))

    def _peek(self, depth: int) -> Any:
        return self._stack[-depth] if len(self._stack) >= depth else None

    def _extended(self, depth: int, step: Step) -> Reference | None:
        owner = self._peek(depth)
        return owner.then(step) if isinstance(owner, Reference) else None

    def _item(self) -> Step:
        key = self._peek(1)
        return Step(False, key.value if isinstance(key, _Constant) and isinstance(key.value, str | int) else ANY_ITEM)
