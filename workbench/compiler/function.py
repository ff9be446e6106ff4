"""One Python function as one of LLVM's: its variables, its blocks, and how it returns or yields."""

from collections.abc import Sequence
from types import FunctionType
from typing import Any

from numba.core import ir

from workbench.compiler import calls, operators
from workbench.compiler.assembly import NO_MEMORY, TOP
from workbench.compiler.attributes import get_attribute
from workbench.compiler.emitter import Emitter, flag
from workbench.compiler.expressions import evaluate, perform
from workbench.compiler.flow import LOOK_UP, Statement, Variable, flow_of
from workbench.compiler.kinds import (
    NEVER,
    NONE,
    Closure,
    Const,
    Contents,
    Cursor,
    Generator,
    Kind,
    ListOf,
    TupleOf,
    Value,
    constant,
    grouped,
    holds,
)
from workbench.compiler.refusals import CannotCompile, DeadEnd, Place
from workbench.compiler.sequences import flavour_of
from workbench.compiler.unit import Instance, Unit

MOST_ROUNDS = 100_000_000
FIRST_ENDLESS_LOOP = NO_MEMORY + 1
_DEEPEST = 40
_LONGEST_MERGED = 300  # lines; merging longer functions into their callers doubles the wait, and gains nothing
_MISSING = object()


def instance_for(unit: Unit, callee: Kind, arguments: tuple[Kind, ...]) -> Instance:
    if (instance := unit.instances.get((callee, arguments))) is None:
        flow = flow_of(callee.code if isinstance(callee, Closure) else callee.value.__code__)  # type: ignore[attr-defined]
        # Each depth of a recursion would otherwise have lists of a new kind, and so need new code, without end.
        outer = [each for each in unit.stack if each.flow is flow and not Place(flow.code, 0).is_ours]
        instance = Instance(unit.new_name(flow.code.co_name), flow, callee, arguments, outer[0].lists if outer else {})
        unit.instances[callee, arguments] = instance
    if instance.written_in_pass != unit.pass_number:
        if len(unit.stack) > _DEEPEST:
            raise CannotCompile("its calls are nested too deeply")
        instance.written_in_pass = unit.pass_number
        unit.stack.append(instance)
        unit.places.append(Place(instance.flow.code, instance.flow.code.co_firstlineno))
        try:
            FunctionWriter(unit, instance).write()
        finally:
            del unit.stack[-1], unit.places[-1]
    return instance


class Caller(Emitter):
    """It can call functions, which is all that a program's entry does."""

    def invoke(self, callee: Value, arguments: Sequence[Value], named: dict[str, Value] | None = None) -> Value:
        return calls.invoke(self, callee, arguments, named or {})

    def instance_for(self, callee: Kind, arguments: tuple[Kind, ...]) -> Instance:
        return instance_for(self.unit, callee, arguments)

    def new_list_kind(self) -> ListOf:
        raise CannotCompile("a program's entry makes no list")

    def endless(self) -> int:
        self.unit.endless_loops.append(self.unit.place)
        return FIRST_ENDLESS_LOOP + len(self.unit.endless_loops) - 1


class FunctionWriter(Caller):
    """A generator's function runs to its next `yield`. Its frame starts with where to go on, and its arguments."""

    def __init__(self, unit: Unit, instance: Instance) -> None:
        super().__init__(unit, instance.flow.is_generator)
        self._instance, self._flow = instance, instance.flow
        self._passed = TupleOf((instance.callee, *instance.arguments))
        self._values: dict[Variable, Value] = {}
        self._memory: dict[tuple[Any, Kind | None], str] = {}
        self._read_as: dict[Variable, Kind] = {}
        self._labels = {self._flow.entry: self.new_block()}
        self._exits: list[tuple[str, Value]] = []
        self._resumes = [self.start]
        self._statement: Any = None
        self._lists_made = 0
        if self._flow.is_generator:
            self.reserve(1 + len(self._passed.parts))

    def write(self) -> None:
        order = list(self._flow.blocks)
        for position, label in enumerate(order):
            if label in self._labels:
                self.here = self._labels[label]
                self._write_block(self._flow.blocks[label], set(order[: position + 1]))
        with self.writing_in(self.start):
            self.jump(self._labels[self._flow.entry])
        self._finish()

    def _write_block(self, statements: list[Statement], earlier: set[int]) -> None:
        for self._statement in filter(lambda each: each.is_needed, statements):
            node, self._lists_made = self._statement.node, 0
            self.unit.places[-1] = Place(self._flow.code, node.loc.line or self.unit.places[-1].line)
            try:
                if isinstance(node, ir.Assign):
                    self._assign(self._source(node.value))
                elif node.is_terminator:
                    self._leave(node, earlier)
                else:
                    perform(self, node, self._read)
            except CannotCompile as refusal:
                self.unit.refuse(refusal)  # a later pass may know better
                return
            except DeadEnd:
                return
            except Exception as error:  # a gap in the compiler must not cost the designer a game that Python can play
                self.unit.refuse(CannotCompile(f"the compiler fails on it with {type(error).__name__}"))
                return

    def new_list_kind(self) -> ListOf:
        self._lists_made += 1
        return ListOf(self._instance.lists.setdefault((self._statement, self._lists_made), Contents()))

    def _arguments(self) -> list[Value]:
        if self._flow.is_generator:
            return self.load(self._passed, self.offset("%frame", 1)).inner()
        return Value(self._passed, tuple(f"%a{index}" for index in range(len(self._passed.parts)))).inner()

    @property
    def _outer(self) -> FunctionType:
        callee: Any = self._instance.callee
        return callee.outer if isinstance(callee, Closure) else callee.value

    def _source(self, node: Any) -> Value:
        if isinstance(node, ir.Var):
            return self._read(node)
        if isinstance(node, ir.Arg):
            return self._arguments()[1 + int(node.index)]
        if isinstance(node, ir.FreeVar):
            return self._enclosed(node.name)
        if isinstance(node, ir.Global | ir.Const):
            return self._global(node.name) if node.value is LOOK_UP else constant(node.value)
        if isinstance(node, ir.Yield):
            return self._yield(self._read(node.value))
        if self._statement.collects and flavour_of((made := self._read(node.value)).kind) == "set":
            return get_attribute(self, made, "add")
        if node.op == "make_function":
            parts = [self._read(part) if part else constant(()) for part in (node.closure, node.defaults)]
            return grouped(Closure, parts, node.code, self._outer)
        if node.op == "call" and not node.args and self._read(node.func).kind == Const(super):
            owner, receiver = self._enclosed("__class__").kind, self._arguments()[1].kind
            if isinstance(owner, Const) and isinstance(receiver, Const):
                return constant(self.unit.objects.setdefault((owner, receiver), super(owner.value, receiver.value)))
        return evaluate(self, node, self._read)

    def _global(self, name: str) -> Value:
        names, builtins = self._outer.__globals__, self._outer.__builtins__  # type: ignore[attr-defined, unused-ignore]
        value = self.unit.watched(names, name, lambda: names[name] if name in names else builtins.get(name, _MISSING))
        if value is _MISSING:
            raise CannotCompile(f"`{name}` is not defined")
        return constant(value)

    def _enclosed(self, name: str) -> Value:
        index = self._flow.code.co_freevars.index(name)
        if isinstance(self._instance.callee, Closure):
            return self._arguments()[0].inner()[0].inner()[index]
        cell = (self._outer.__closure__ or ())[index]
        try:
            return constant(self.unit.attribute(cell, "cell_contents"))
        except ValueError:
            raise CannotCompile(f"`{name}` has no value yet") from None

    def _address(self, key: Any, kind: Kind | None = None) -> str:
        """Without a kind, of a word that starts at 0."""
        if (key, kind) not in self._memory:
            self._memory[key, kind] = address = self.reserve(1 if kind is None else len(kind.parts))
            if kind is None:
                with self.writing_in(self.start):
                    self.set_word(address, 0, "0")
        return self._memory[key, kind]

    def _read(self, name: Any) -> Value:
        if (variable := self._statement.reads[name.name]) is None:
            raise CannotCompile(f"`{name.unversioned_name}` is used before it has a value")
        if not variable.needs_memory:
            return self._values[variable]
        kind = self._instance.variables.get(variable, NEVER)
        self._read_as.setdefault(variable, kind)
        if variable.may_be_unset:
            self.stop_unless(self.word(self._address(variable), 0, "i1"))
        return self.load(kind, self._address(variable, kind))

    def _assign(self, value: Value) -> None:
        variable, known = self._statement.target, self._instance.variables
        self._check_closures(variable.name)
        if not variable.needs_memory:
            self._values[variable] = value
            return
        kind = before = known.get(variable, NEVER)
        if variable.assignments == 1:
            kind = value.kind
        elif value.kind != NEVER:
            kind = self.unit.kinds.join(before, value.kind)
        if kind != before and (variable in self._read_as or (variable, before) in self._memory):
            self.unit.learn()
        known[variable] = kind
        self.store(self.convert(value, kind), self._address(variable, kind))
        if variable.may_be_unset:
            self.set_word(self._address(variable), 0, "1")

    def _check_closures(self, name: str) -> None:
        """A closure holds its variables' values, so it would miss a later one."""
        for variable in self._statement.alive:
            kind = self._values[variable].kind if variable in self._values else self._instance.variables.get(variable)
            if kind and any(isinstance(each, Closure) and name in each.code.co_freevars for each in kind.walk()):
                raise CannotCompile(f"`{name}` changes while an inner function still uses it: pass it as an argument")

    def _label(self, target: int, earlier: set[int]) -> str:
        if target not in self._flow.blocks:
            return self.stop_block()
        if target not in self._labels:
            self._labels[target] = self.new_block()
        is_for_loop = any(each.operation == "iternext" for each in self._flow.blocks[target])
        if target not in earlier or is_for_loop or self.unit.places[-1].is_ours:
            return self._labels[target]
        with self.writing_in(counting := self.new_block()):
            rounds = self.op(f"add i64 {self.word(address := self._address('rounds'))}, 1")
            self.set_word(address, 0, rounds)
            self.stop_if(self.op(f"icmp ugt i64 {rounds}, {MOST_ROUNDS}"), self.endless())
            self.jump(self._labels[target])
        return counting

    def _leave(self, node: Any, earlier: set[int]) -> None:
        if isinstance(node, ir.Jump):
            self.jump(self._label(node.target, earlier))
        elif isinstance(node, ir.Branch):
            answer = operators.truth(self, self._read(node.cond))
            if isinstance(answer.kind, Const):
                self.jump(self._label(node.truebr if answer.kind.value else node.falsebr, earlier))
            else:
                self.branch(answer.only, self._label(node.truebr, earlier), self._label(node.falsebr, earlier))
        elif isinstance(node, ir.Return) and self._flow.is_generator:
            self.jump(self._finished())
        elif isinstance(node, ir.Return):
            self._exit(self._read(node.value))

    def _exit(self, value: Value) -> None:
        if holds(value.kind, Cursor, Generator):
            raise CannotCompile("it returns a generator: return a list, or use `yield`")
        self._exits.append((self.here, value))

    def _yield(self, value: Value) -> Value:
        self.set_word("%frame", 0, str(len(self._resumes)))
        self._exit(value)
        self.here = self.new_block()
        self._resumes.append(self.here)
        return Value(NONE)

    def _finished(self) -> str:
        with self.writing_in(label := self.new_block()):
            self.set_word("%frame", 0, "-1")
            self.store(flag("false"), "%out")
            self.do("ret i1 false")
        return label

    def _finish(self) -> None:
        instance, is_generator = self._instance, self._flow.is_generator
        result = instance.result if instance.is_recursive else NEVER
        try:
            result = self.unit.kinds.join(result, self.joined(value for _, value in self._exits))
            # What it allocated is dead on return, unless the result or an argument can hold on to it.
            can_free = not (is_generator or "ptr" in result.parts or holds(self._passed, ListOf, Generator))
            with self.writing_in("entry"):
                top = self.word("%context", TOP, "ptr")
            for label, value in self._exits:
                self.here = label
                value = self.convert(value, result)
                self.store(grouped(TupleOf, [flag("true"), value]) if is_generator else value, "%out")
                if self.allocates and can_free:
                    self.set_word("%context", TOP, top, "ptr")
                self.do("ret i1 false")
            instance.keeps_memory = self.allocates and not can_free
        except CannotCompile as refusal:
            self.unit.refuse(refusal)
        if instance.is_recursive and result != instance.result:
            self.unit.learn()
        instance.result, instance.frame_words = result, self.frame_words
        self.unit.add(self.text(self._header()))

    def _header(self) -> str:
        parameters = "".join(f", {llvm} %a{index}" for index, llvm in enumerate(self._passed.parts))
        if self._flow.is_generator:
            parameters = ", ptr %frame"
            self.start = self.here = self.new_block()
            cases = " ".join(f"i64 {index}, label %{label}" for index, label in enumerate(self._resumes))
            self.do(f"switch i64 {self.word('%frame')}, label %{self._finished()} [{cases}]")
        # An iterator's position can stay in a register only if all that touches it is in one function.
        is_merged = self._flow.is_generator or holds(self._passed, Cursor, Generator, Closure)
        hint = " alwaysinline" if is_merged and not self._instance.is_recursive else ""
        if not hint and self.line_count > _LONGEST_MERGED:
            hint = " noinline"
        return f"internal i1 {self._instance.name}(ptr noalias %context, ptr %out{parameters}) nounwind{hint}"
