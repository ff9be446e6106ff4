"""One Python function as one of LLVM's: its variables, its blocks, and how it returns or yields."""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import partial
from types import FunctionType
from typing import Any

from workbench.compiler.assembly import NESTING, TOP
from workbench.compiler.bytecode import CELLS, DEFAULTS, ENTRY, KEYWORD_DEFAULTS, Statement, source_name
from workbench.compiler.emitter import Emitter, Named, flag
from workbench.compiler.flow import Variable, flow_of
from workbench.compiler.kinds import (
    ITEM,
    NEVER,
    NONE,
    CellAt,
    Closure,
    Const,
    Cursor,
    Generator,
    Kind,
    Site,
    TupleOf,
    Value,
    cases_of,
    constant,
    grouped,
    holds,
)
from workbench.compiler.library.intrinsics import ENDED
from workbench.compiler.operations import calls, natives, questions
from workbench.compiler.operations.attributes import get_attribute, load_field, size_of, store_field
from workbench.compiler.operations.classes import MISSING, class_of
from workbench.compiler.operations.equality import truth
from workbench.compiler.operations.iteration import advance
from workbench.compiler.operations.sequences import static_items
from workbench.compiler.primitives import ASKED
from workbench.compiler.refusals import DEEPEST_ASKING, MOST_ROUNDS, MOST_ROUNDS_UNASKED, CannotCompile, DeadEnd, Place
from workbench.compiler.sharing import can_keep_memory
from workbench.compiler.unit import Instance, Unit

_DEEPEST, _LARGEST_PROGRAM = 50, 20_000_000  # calls, and characters; chosen
_LONGEST_MERGED = 300  # lines; merging longer functions into their callers doubles the wait, and gains nothing
_PARTS_OF_A_CLOSURE = (CELLS, DEFAULTS, KEYWORD_DEFAULTS)
_RUNNING = "-2"


def instance_for(unit: Unit, callee: Kind, arguments: tuple[Kind, ...]) -> Instance:
    if (instance := unit.instances.get((callee, arguments))) is None:
        flow = flow_of(callee.code if isinstance(callee, Closure) else callee.value.__code__)  # type: ignore[attr-defined]
        unit.instances[callee, arguments] = instance = Instance(
            unit.new_name(flow.code.co_name), flow, callee, arguments
        )
    if instance.written_in_pass == unit.pass_number:
        unit.refusals += instance.refusals
    else:
        if len(unit.stack) > _DEEPEST or unit.size > _LARGEST_PROGRAM:
            unit.give_up()
        instance.written_in_pass, instance.refusals, known = unit.pass_number, [], len(unit.refusals)
        instance.called_as = instance.name
        unit.stack.append(instance)
        unit.places.append(Place(instance.flow.code, instance.flow.code.co_firstlineno))
        try:
            FunctionWriter(unit, instance).write()
        finally:
            del unit.stack[-1], unit.places[-1]
        if Place(instance.flow.code, 0).is_compilers:
            instance.refusals = [each for each in unit.refusals[known:] if each.is_about_operands][:1]
        else:
            for each in unit.refusals[known:]:
                each.is_about_operands = False
    return instance


class Caller(Emitter):
    """It can call functions, which is all that a program's entry does."""

    def invoke(self, callee: Value, arguments: Sequence[Value], named: Named | None = None) -> Value:
        return calls.invoke(self, callee, arguments, named or {})

    def instance_for(self, callee: Kind, arguments: tuple[Kind, ...]) -> Instance:
        return instance_for(self.unit, callee, arguments)

    def new_function(self) -> Emitter:
        return Caller(self.unit)

    def new_site(self, what: Hashable) -> Site:
        raise CannotCompile("a program's entry makes nothing")


class FunctionWriter(Caller):
    """A generator's function runs to its next `yield`. Its frame starts with where to go on, and its arguments."""

    def __init__(self, unit: Unit, instance: Instance) -> None:
        super().__init__(unit, instance.flow.is_generator)
        self._instance, self._flow = instance, instance.flow
        self._passed = TupleOf((instance.callee, *instance.arguments))
        self._is_compilers = Place(self._flow.code, 0).is_compilers
        self._values: dict[Variable, Value] = {}
        self._memory: dict[tuple[Any, Kind | None], str] = {}
        self._unstored: dict[Variable, dict[int, str]] = {}
        """The parts of a generator's variables that each resumption has anyway. LLVM cannot keep a frame in registers
        if it holds its own address."""
        self._read_as: dict[Variable, Kind] = {}
        self._labels = {ENTRY: self.new_block()}
        self._written: set[int] = set()
        self._exits: list[tuple[str, Value]] = []
        self._returns: list[tuple[str, Value]] = []
        self._resumes = [self.start]
        self._pauses: list[tuple[Statement, Kind]] = []
        """Each with the kind of the iterator that it waits for."""
        self._offsets: dict[tuple[Any, Kind | None], int] = {}
        self._statement = self._flow.blocks[ENTRY][0]
        self._sites_made = Counter[Hashable]()
        if self._flow.is_generator:
            self.reserve(1 + len(self._passed.parts))

    def write(self) -> None:
        for label, statements in self._flow.blocks.items():
            self._written.add(label)
            if label in self._labels:
                self.here = self._labels[label]
                self._write_block(statements)
        with self.writing_in(self.start):
            self.jump(self._labels[ENTRY])
        self._finish()

    def _write_block(self, statements: list[Statement]) -> None:
        for self._statement in statements:
            self._sites_made.clear()
            self.unit.places[-1] = Place(self._flow.code, self._statement.line)
            try:
                operands = list(map(self._read, self._statement.operands, self._flow.reads[self._statement]))
                if self._statement is statements[-1]:
                    self._leave(*operands)
                elif (value := self._evaluate(*operands)) is not None:
                    self._assign(value)
            except CannotCompile as refusal:
                self.unit.refuse(refusal)  # a later pass may know better
                self.jump(self.stop_block(self.unit.reason(refusal)))
                return
            except DeadEnd:
                return
            except Exception as error:  # a gap in the compiler must not cost the designer a game that Python can play
                self.unit.refuse(failure := CannotCompile(f"the compiler fails on it with {type(error).__name__}"))
                failure.__cause__ = error
                return

    def new_site(self, what: Hashable) -> Site:
        self._sites_made[what] += 1
        return self._instance.sites.setdefault((self._statement, what, self._sites_made[what]), Site(self._instance))

    def _arguments(self) -> list[Value]:
        if self._flow.is_generator:
            with self.writing_in("entry"):
                return self.load(self._passed, self.offset("%frame", 1)).inner()
        return Value(self._passed, tuple(f"%a{index}" for index in range(len(self._passed.parts)))).inner()

    @property
    def _outer(self) -> FunctionType:
        callee: Any = self._instance.callee
        return callee.outer if isinstance(callee, Closure) else callee.value

    def _evaluate(self, *operands: Value) -> Value | None:
        detail = self._statement.detail
        match self._statement.operation:
            case "copy":
                return operands[0]
            case "constant":
                return constant(detail)
            case "apply":
                return natives.NATIVES[detail](self, *operands)
            case "call":
                return self._call(operands[0], operands[1:], detail)
            case "call_spread":
                return calls.invoke_spread(self, *operands)
            case "add" | "collect":
                return self.invoke(get_attribute(self, operands[0], detail), operands[1:])
            case "item":
                return (static_items(operands[0]) or [])[int(detail)]
            case "global":
                return self._global(detail)
            case "argument":
                return self._arguments()[1 + int(detail)]
            case "enclosed":
                return self._enclosed(detail)
            case "yield":
                return self.cases(operands[0], self._yield) if _is_question(operands[0]) else self._yield(operands[0])
            case "delegate":
                return self._delegate(operands[0])
            case "poll":
                return self.invoke(get_attribute(self, operands[0], "poll"), [questions.listener(self)])
            case "worded":
                return grouped(TupleOf, [*map(constant, detail), *operands])
            case "unset" if (variable := self._flow.targets[self._statement]).may_be_unset:
                self.set_word(self._address(variable), 0, "0")
            case "function" | "attach":
                return self._closure(*operands)
            case "new_cell" | "load_cell" | "store_cell" as operation:
                return self._of_cell(operation, *operands)
        return None

    def _call(self, callee: Value, given: Sequence[Value], keywords: tuple[str, ...]) -> Value:
        count = len(given) - len(keywords)
        result = self.invoke(callee, given[:count], dict(zip(keywords, given[count:], strict=True)))
        if self._flow.is_generator and self._flow.targets[self._statement] in self._flow.unread:
            return self.cases(result, _unless_dropped)
        return result

    def _closure(self, function: Any, part: Value | None = None) -> Value:
        if part is None:
            return grouped(Closure, [constant(())] * 3, function.kind.value, self._outer)
        parts = function.inner()
        parts[_PARTS_OF_A_CLOSURE.index(self._statement.detail)] = part
        return grouped(Closure, parts, function.kind.code, self._outer)

    def _of_cell(self, operation: str, *operands: Value) -> Value | None:
        if operation == "new_cell":
            kind = CellAt(self.new_site(CellAt))
            cell = Value(kind, (self.memory_for(kind.site, size_of(kind)),))
            self.set_word(cell.only, 0, "0")
            for value in operands:
                store_field(self, cell, ITEM, value)
            return cell
        if operation == "load_cell":
            return load_field(self, operands[0], ITEM) if isinstance(operands[0].kind, CellAt) else operands[0]
        if not isinstance(operands[0].kind, CellAt):
            name = source_name(self._statement.operands[0])
            raise CannotCompile(f"it changes `{name}`, which is outside the state: keep all that changes in the state")
        store_field(self, operands[0], ITEM, operands[1])
        return None

    def _global(self, name: str) -> Value:
        names, builtins = self._outer.__globals__, self._outer.__builtins__  # type: ignore[attr-defined, unused-ignore]

        def read() -> Any:
            return names[name] if name in names else builtins.get(name, MISSING)

        if (value := read() if self._is_compilers else self.unit.watched(names, name, read)) is MISSING:
            raise CannotCompile(f"`{name}` is not defined")
        return constant(value)

    def _enclosed(self, index: int) -> Value:
        if isinstance(self._instance.callee, Closure):
            return self._arguments()[0].inner()[0].inner()[index]
        cell = (self._outer.__closure__ or ())[index]
        try:
            return constant(self.unit.attribute(cell, "cell_contents"))
        except ValueError:
            raise CannotCompile(f"`{self._flow.code.co_freevars[index]}` has no value yet") from None

    def _address(self, key: Any, kind: Kind | None = None) -> str:
        """Without a kind, of a word that starts at 0."""
        if (key, kind) not in self._memory:
            self._offsets[key, kind] = self.frame_words
            self._memory[key, kind] = address = self.reserve(1 if kind is None else len(kind.parts))
            if kind is None:
                with self.writing_in(self.start):
                    self.set_word(address, 0, "0")
        return self._memory[key, kind]

    def _read(self, name: str, variable: Variable | None) -> Value:
        if variable is None:
            raise CannotCompile(f"`{source_name(name)}` is used before it has a value")
        if not variable.needs_memory:
            return self._values[variable]
        kind = self._instance.variables.get(variable, NEVER)
        self._read_as.setdefault(variable, kind)
        if variable.may_be_unset:
            self.stop_unless(self.word(self._address(variable), 0, "i1"))
        stored, unstored = self.load(kind, self._address(variable, kind)), self._unstored.get(variable, {})
        return Value(kind, tuple(unstored.get(*each) for each in enumerate(stored.parts)))

    def _assign(self, value: Value) -> None:
        variable, known = self._flow.targets[self._statement], self._instance.variables
        if not variable.needs_memory:
            self._values[variable] = value
            return
        if variable.outlives_round:
            self.unit.escape(value.kind)
        if variable.outlives_yield:
            self.unit.keep_across_yield(value.kind, self._instance)
        kind = before = known.get(variable, NEVER)
        if variable.assignments == 1:
            kind = value.kind
        elif value.kind != NEVER:
            kind = self.unit.kinds.join(before, value.kind)
        if kind != before and (variable in self._read_as or (variable, before) in self._memory):
            self.unit.learn()
        known[variable] = kind
        parts = self.convert(value, kind).parts
        if variable.assignments == 1 and not (variable.may_be_unset or self.unit.may_move(self._instance)):
            known_parts = self._unstored[variable] = {n: p for n, p in enumerate(parts) if self.is_known_everywhere(p)}
            parts = tuple("undef" if n in known_parts else part for n, part in enumerate(parts))
        self.store(Value(kind, parts), self._address(variable, kind))
        if variable.may_be_unset:
            self.set_word(self._address(variable), 0, "1")

    def _label(self, target: int) -> str:
        if target not in self._flow.blocks:
            return self.stop_block()
        if target not in self._labels:
            self._labels[target] = self.new_block()
        is_for_loop = self._flow.blocks[target][-1].operation == "next" and len(self._flow.blocks[target]) <= 2
        if target not in self._written or is_for_loop or self.unit.places[-1].is_ours:
            return self._labels[target]
        with self.writing_in(counting := self.new_block()):
            rounds = self.op(f"add i64 {self.word(address := self._address('rounds'))}, 1")
            self.set_word(address, 0, rounds)
            most = MOST_ROUNDS_UNASKED if self._instance.asks else MOST_ROUNDS
            self.stop_if(self.op(f"icmp ugt i64 {rounds}, {most}"), self.endless(most))
            self.jump(self._labels[target])
        return counting

    def _leave(self, *operands: Value) -> None:
        exits = self._statement.exits
        match self._statement.operation:
            case "jump":
                self.jump(self._label(exits[0]))
            case "branch":
                answer = truth(self, operands[0])
                if isinstance(answer.kind, Const):
                    self.jump(self._label(exits[not answer.kind.value]))
                else:
                    self.branch(answer.only, *map(self._label, exits))
            case "next":
                self._assign(advance(self, operands[0], self._label(exits[1])))
                self.jump(self._label(exits[0]))
            case "return" if self._flow.is_generator:
                self.unit.escape(operands[0].kind, self._instance)
                self._returns.append((self.here, operands[0]))
            case "return":
                self._exit(operands[0])
            case "refuse":
                raise CannotCompile(self._statement.detail)

    def _exit(self, value: Value) -> None:
        self.unit.escape(value.kind, self._instance)
        self._exits.append((self.here, value))

    def _delegate(self, source: Value) -> Value:
        """`yield from`."""
        address, again, ends = self._address(self._statement, source.kind), self.new_block(), []
        self.unit.keep_across_yield(source.kind, self._instance)
        self.store(source, address)
        self.jump(again)
        self.here, nesting = again, None
        source, is_counted = self.load(source.kind, address), self.unit.step is not None

        def come_back() -> None:
            if is_counted:
                self.set_word("%context", NESTING, str(nesting))

        def returns(value: Value) -> None:
            come_back()
            self.jump(label := self.new_block())
            ends.append((label, value))
            self.here = self.new_block()

        if is_counted:
            self.stop_if(self.op(f"icmp sgt i64 {(nesting := self.word('%context', NESTING))}, {DEEPEST_ASKING}"))
            self.set_word("%context", NESTING, self.op(f"add i64 {nesting}, 1"))
        with suppress(DeadEnd):
            item = advance(self, source, self.stop_block(), returns)
            come_back()
            self._yield(item, source.kind)
            self.jump(again)
        return self.merged(ends)

    def _yield(self, value: Value, waits_for: Kind = NONE) -> Value:
        if waits_for == NONE and hasattr(class_of(value.kind), "posed"):
            return self._delegate(self.invoke(get_attribute(self, value, "posed"), []))
        if value.kind == Const(ASKED):
            self._hold_variables()
        self._pauses.append((self._statement, waits_for))
        if value.kind == Const(ENDED):
            self._pause(str(len(self._resumes)))
        else:
            self.set_word("%frame", 0, str(len(self._resumes)))
            self._exit(value)
        self.here = self.new_block()
        self._resumes.append(self.here)
        return Value(NONE)

    def _hold_variables(self) -> None:
        if not self._instance.asks:
            self._instance.asks = True
            self.unit.learn()
        for name, variable in {} if self.unit.places[-1].is_ours else self._flow.kept[self._statement].items():
            if "@" not in name and variable in self._instance.variables:
                is_set = self.word(self._address(variable), 0, "i1") if variable.may_be_unset else "true"
                hold = partial(questions.hold, self, source_name(name), partial(self._read, name, variable))
                self.first_of([(is_set, hold), ("true", partial(Value, NONE))])

    def _kept_at(self, pause: Statement, waits_for: Kind) -> list[tuple[int, Kind, int]]:
        kinds, offsets = self._instance.variables, self._offsets
        held = [(pause, waits_for), *((each, kinds.get(each, NEVER)) for each in self._flow.kept[pause].values())]
        return [(offsets[each], each[1], offsets.get((each[0], None), 0)) for each in held if each in offsets]

    def _finish_returns(self) -> None:
        """Of a generator."""
        instance = self._instance
        kind = instance.returned if instance.is_recursive else NEVER
        kind = self.unit.kinds.join(kind, self.joined(value for _, value in self._returns))
        for label, value in self._returns:
            self.here = label
            self.store(self.convert(value, kind), self.offset("%out", 1))
            self._pause("-1")
        if instance.is_recursive and kind != instance.returned:
            self.unit.learn()
        instance.returned, instance.rounds_at = kind, self._offsets.get(("rounds", None), 0)
        instance.kept = [[(1, self._passed, 0)], *(self._kept_at(*pause) for pause in self._pauses)]

    def _pause(self, resume: str) -> None:
        """With no item."""
        self.set_word("%frame", 0, resume)
        self.store(flag("false"), "%out")
        self.do("ret i1 false")

    def _finish(self) -> None:
        instance, is_generator = self._instance, self._flow.is_generator
        result = instance.result if instance.is_recursive else NEVER
        try:
            if is_generator:
                self._finish_returns()
            result = self.unit.kinds.join(result, self.joined(value for _, value in self._exits))
            # What it allocated is dead on return, unless the result or an argument can hold on to it.
            can_free = not (is_generator or "ptr" in result.parts or can_keep_memory(self._passed))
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
        if instance.is_recursive and (result, self.frame_words) != (instance.result, instance.frame_words):
            self.unit.learn()
        instance.result, instance.frame_words = result, self.frame_words
        self.unit.define(instance, self.text(self._header()))

    def _header(self) -> str:
        parameters = "".join(f", {llvm} %a{index}" for index, llvm in enumerate(self._passed.parts))
        if self._flow.is_generator:
            parameters = ", ptr %frame"
            self.start = self.here = self.new_block()
            cases = " ".join(f"i64 {index}, label %{label}" for index, label in enumerate(self._resumes))
            with self.writing_in(finished := self.new_block()):
                if not self._instance.returned.parts:  # else Python says what it returns a second time
                    self._pause("-1")
            resume = self.word("%frame")
            self.set_word("%frame", 0, _RUNNING)
            self.do(f"switch i64 {resume}, label %{self.stop_block()} [i64 -1, label %{finished} {cases}]")
        # An iterator's position can stay in a register only if all that touches it is in one function.
        is_merged = self._flow.is_generator or holds(self._passed, Cursor, Generator, Closure)
        hint = " alwaysinline" if is_merged and not self._instance.is_recursive else ""
        if self._instance.asks:
            hint = ""
        elif not hint and self.line_count > _LONGEST_MERGED:
            hint = " noinline"
        return f"internal i1 {self._instance.name}(ptr noalias %context, ptr %out{parameters}) nounwind{hint}"


def _is_question(value: Value) -> bool:
    return any(hasattr(class_of(case), "posed") for case in cases_of(value.kind))


def _unless_dropped(result: Value) -> Value:
    """Python says that `yield from` is missing."""
    if isinstance(result.kind, Generator):
        raise DeadEnd
    return Value(NONE)
