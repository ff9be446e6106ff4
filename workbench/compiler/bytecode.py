"""Bytecode as blocks of statements on named values. Only the instructions that are listed here can be compiled."""

import dis
import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType
from typing import Any, NamedTuple

ENTRY = -1
DEFAULTS, KEYWORD_DEFAULTS, CELLS = 1, 2, 8
"""The parts of an inner function, as the bytecode numbers them. Any other part is its annotations."""

_ARITHMETIC = {
    "+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", "**": "pow",
    "<<": "lshift", ">>": "rshift", "&": "and", "|": "or", "^": "xor", "@": "matmul",
}  # fmt: skip
_OPERATORS = {
    **{sign: getattr(operator, f"__{name}__") for sign, name in _ARITHMETIC.items()},
    **{f"{sign}=": getattr(operator, f"__i{name}__") for sign, name in _ARITHMETIC.items()},
    "<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne, ">": operator.gt, ">=": operator.ge,
    "[]": operator.getitem,
}  # fmt: skip
_OF_ONE: dict[str, Any] = {
    "UNARY_NEGATIVE": operator.neg,
    "UNARY_POSITIVE": operator.pos,
    "INTRINSIC_UNARY_POSITIVE": operator.pos,
    "UNARY_INVERT": operator.invert,
    "UNARY_NOT": operator.not_,
    "TO_BOOL": bool,
    "LIST_TO_TUPLE": "list_to_tuple",
    "INTRINSIC_LIST_TO_TUPLE": "list_to_tuple",
}
_BUILT: dict[str, Any] = {"TUPLE": "new_tuple", "LIST": "new_list", "SET": "new_set", "SLICE": slice}
_ADDING = {"LIST_APPEND": "append", "LIST_EXTEND": "extend", "SET_ADD": "add", "SET_UPDATE": "update"}
_IDLE = {"NOP", "RESUME", "PRECALL", "EXTENDED_ARG", "COPY_FREE_VARS", "NOT_TAKEN"}
_TEXT = {"FORMAT_SIMPLE": "formatted", "FORMAT_WITH_SPEC": "formatted", "BUILD_STRING": "joined_text"}
_WHY_NOT = {
    "STORE_GLOBAL": "it changes a global: keep all that changes in the state",
    "IMPORT_NAME": "it imports inside a function",
    "BEFORE_WITH": "it uses `with`",
    "LOAD_SPECIAL": "it uses `with`",
    "LOAD_BUILD_CLASS": "it defines a class",
    "MATCH_MAPPING": "it uses `match` on a dict",
    "DICT_MERGE": "it spreads a dict with **",
}


@dataclass(eq=False)
class Statement:
    """`target = operation(*operands)`. The last of a block has `exits`, unless it leaves the function."""

    operation: str
    line: int
    target: str | None = None
    operands: tuple[str, ...] = ()
    detail: Any = None
    exits: tuple[int, ...] = ()


class _Shadowed(NamedTuple):
    """On the stack while a comprehension borrows a variable's slot. The borrowed one gets a name of its own."""

    slot: int
    offset: int


Stack = list[Any]
"""Names, `_Shadowed`, and None where Python keeps an empty place."""


def slot_names(code: CodeType) -> list[str]:
    cells = [name for name in code.co_cellvars if name not in code.co_varnames]
    return [f"{name}#{slot}" for slot, name in enumerate((*code.co_varnames, *cells, *code.co_freevars))]


def source_name(name: str) -> str:
    return name.partition("#")[0]


def read_blocks(code: CodeType) -> dict[int, list[Statement]]:
    """All that can be reached from ENTRY. Names that start with $ are places on Python's stack."""
    instructions = list(dis.get_instructions(code))
    positions = {each.offset: index for index, each in enumerate(instructions)}
    starts = {each.argval for each in instructions if each.opcode in dis.hasjrel}
    blocks: dict[int, _Block] = {}
    arrivals: dict[int, dict[int, Stack]] = {0: {ENTRY: []}}
    pending = {0}
    while pending:
        pending.remove(label := min(pending))
        stack = _merged(label, [*arrivals[label].values(), *([blocks[label].opening] if label in blocks else [])])
        if label not in blocks or stack != blocks[label].opening:
            blocks[label] = block = _Block(code, stack)
            block.read(instructions, positions[label], starts)
            for target, left in zip(block.statements[-1].exits, block.stacks, strict=True):
                arrivals.setdefault(target, {})[label] = left
                pending.add(target)
    found = {ENTRY: _prologue(code)} | {label: block.statements for label, block in blocks.items()}
    for block in blocks.values():
        last = block.statements[-1]
        last.exits = tuple(
            _edge(found, last.line, left, blocks[target].opening, target)
            for target, left in zip(last.exits, block.stacks, strict=True)
        )
    return found


def _merged(label: int, stacks: list[Stack]) -> Stack:
    places = enumerate(zip(*stacks, strict=True))
    return [names[0] if len(set(names)) == 1 else f"$join{label}.{depth}" for depth, names in places]


def _edge(blocks: dict[int, list[Statement]], line: int, left: Stack, wanted: Stack, target: int) -> int:
    """Where ways join with different values on the stack, each way copies its own."""
    copies = [Statement("copy", line, new, (old,)) for old, new in zip(left, wanted, strict=True) if old != new]
    if not copies:
        return target
    blocks[label := min(blocks) - 1] = [*copies, Statement("jump", line, exits=(target,))]
    return label


def _prologue(code: CodeType) -> list[Statement]:
    names, line = slot_names(code), code.co_firstlineno
    given = [Statement("argument", line, names[slot], detail=slot) for slot in range(_parameter_count(code))]
    free = enumerate(names[len(names) - len(code.co_freevars) :])
    enclosed = [Statement("enclosed", line, name, detail=index) for index, name in free]
    return [*given, *enclosed, Statement("jump", line, exits=(0,))]


def _parameter_count(code: CodeType) -> int:
    return code.co_argcount + code.co_kwonlyargcount + (code.co_flags & 0b1100).bit_count()


class _Block:
    """It follows the instructions from one jump to the next, with names on the stack in place of values."""

    def __init__(self, code: CodeType, opening: Stack) -> None:
        self.opening, self.statements, self.stacks = opening, list[Statement](), list[Stack]()
        self._code, self._stack, self._slots = code, list(opening), slot_names(code)
        self._line, self._is_closed = code.co_firstlineno, False
        self._keywords: tuple[str, ...] = ()

    def read(self, instructions: list[dis.Instruction], first: int, starts: set[int]) -> None:
        for index in range(first, len(instructions)):
            self._now = now = instructions[index]
            if index > first and now.offset in starts:
                return self._close("jump", exits={now.offset: self._stack})
            self._line = (now.positions and now.positions.lineno) or self._line
            self._next = instructions[min(index + 1, len(instructions) - 1)].offset
            self._follow(now.opname, now.arg or 0)
            if self._is_closed:
                break
        return None

    def _do(self, operation: str, *operands: str, detail: Any = None, target: str | None = None) -> str:
        target = target or f"${self._now.offset}.{len(self.statements)}"
        self.statements.append(Statement(operation, self._line, target, operands, detail))
        return target

    def _apply(self, function: Callable[..., Any] | str, *operands: str) -> str:
        """Of a builtin, or of the native of that name."""
        return self._do("apply", *operands, detail=function)

    def _constant(self, value: Any) -> str:
        return self._do("constant", detail=value)

    def _close(self, operation: str, *operands: str, exits: dict[int, Stack] | None = None, **more: Any) -> None:
        self.statements.append(Statement(operation, self._line, operands=operands, exits=tuple(exits or ()), **more))
        self.stacks, self._is_closed = list((exits or {}).values()), True

    def _take(self, count: int) -> Stack:
        taken = self._stack[len(self._stack) - count :]
        del self._stack[len(self._stack) - count :]
        return taken

    def _push(self, name: Any, places: int = 1) -> None:
        self._stack += [name, *[None] * (places - 1)]

    @property
    def _effect(self) -> int:
        return dis.stack_effect(self._now.opcode, self._now.arg)

    def _variable(self, slot: int) -> str:
        borrowers = [each.offset for each in self._stack if isinstance(each, _Shadowed) and each.slot == slot]
        return self._slots[slot] + (f"@{max(borrowers)}" if borrowers else "")

    def _follow(self, name: str, number: int) -> None:
        if name == "CALL_INTRINSIC_1":
            name = self._now.argrepr
        if name in _IDLE:
            return
        families = self._variables, self._shuffling, self._operating, self._building, self._calling, self._jumping
        if all(follow(name, number) is NotImplemented for follow in families):
            self._close("refuse", detail=_WHY_NOT.get(name, "it uses syntax that the compiler does not know"))

    def _variables(self, name: str, number: int) -> Any:
        match name.replace("_BORROW", "").replace("_CHECK", ""):
            case "LOAD_FAST" | "LOAD_CLOSURE":
                self._push(self._do("copy", self._variable(number)))
            case "STORE_FAST":
                if not isinstance(value := self._stack.pop(), _Shadowed):
                    self._do("copy", value, target=self._variable(number))
            case "LOAD_FAST_LOAD_FAST" | "STORE_FAST_LOAD_FAST" | "STORE_FAST_STORE_FAST" as both:
                first, second = both.split("_FAST_")
                self._variables(f"{first}_FAST", number >> 4)
                self._variables(second, number & 15)
            case "LOAD_FAST_AND_CLEAR":
                self._push(_Shadowed(number, self._now.offset))
                self._do("unset", target=self._variable(number))
            case "DELETE_FAST":
                self._do("copy", self._variable(number))
                self._do("unset", target=self._variable(number))
            case "MAKE_CELL":
                is_given = number < _parameter_count(self._code) and "@" not in self._variable(number)
                self._do("new_cell", *[self._variable(number)] * is_given, target=self._variable(number))
            case "LOAD_DEREF":
                self._push(self._do("load_cell", self._variable(number)))
            case "STORE_DEREF":
                self._do("store_cell", self._variable(number), self._stack.pop())
            case "LOAD_GLOBAL":
                self._stack += [*[None] * (self._effect - 1), self._do("global", detail=self._now.argval)]
            case "LOAD_CONST" | "LOAD_SMALL_INT":
                self._push(self._constant(self._now.argval))
            case "LOAD_COMMON_CONSTANT":
                self._push(self._constant(vars(dis)["_common_constants"][number]))
            case "LOAD_ASSERTION_ERROR":
                self._push(self._constant(AssertionError))
            case _:
                return NotImplemented
        return None

    def _shuffling(self, name: str, number: int) -> Any:
        match name:
            case "POP_TOP" | "POP_ITER" | "END_FOR":
                self._take(-self._effect)
            case "END_SEND":
                self._push(self._take(1 - self._effect)[-1])
            case "PUSH_NULL":
                self._push(None)
            case "RETURN_GENERATOR":
                self._do("start")
                self._push(None)
            case "COPY":
                self._push(self._stack[-number])
            case "SWAP":
                self._stack[-1], self._stack[-number] = self._stack[-number], self._stack[-1]
            case _:
                return NotImplemented
        return None

    def _operating(self, name: str, number: int) -> Any:
        match name:
            case _ if name in _OF_ONE:
                self._push(self._apply(_OF_ONE[name], self._stack.pop()))
            case "BINARY_OP" | "COMPARE_OP":
                sign = self._now.argrepr.removeprefix("bool(").removesuffix(")")
                result = self._apply(_OPERATORS[sign], *self._take(2))
                self._push(result if sign == self._now.argrepr else self._apply(bool, result))
            case "IS_OP":
                self._push(self._apply(operator.is_not if number else operator.is_, *self._take(2)))
            case "CONTAINS_OP":
                result = self._apply(operator.contains, *self._take(2)[::-1])
                self._push(self._apply(operator.not_, result) if number else result)
            case "BINARY_SLICE" | "STORE_SLICE":
                self._push(self._apply(slice, *self._take(2)))
                self._operating(name.replace("SLICE", "SUBSCR"), 0)
            case "BINARY_SUBSCR":
                self._push(self._apply(operator.getitem, *self._take(2)))
            case "STORE_SUBSCR":
                value, container, index = self._take(3)
                self._apply(operator.setitem, container, index, value)
            case "DELETE_SUBSCR":
                self._apply(operator.delitem, *self._take(2))
            case "LOAD_ATTR" | "LOAD_METHOD":
                self._push(self._apply(getattr, self._stack.pop(), self._constant(self._now.argval)), 1 + self._effect)
            case "LOAD_SUPER_ATTR":
                parent = self._do("call", *self._take(3), detail=())
                self._push(self._apply(getattr, parent, self._constant(self._now.argval)), 3 + self._effect)
            case "STORE_ATTR":
                value, owner = self._take(2)
                self._apply(setattr, owner, self._constant(self._now.argval), value)
            case "GET_ITER" | "GET_YIELD_FROM_ITER":
                self._push(self._apply(iter, self._stack.pop()), 1 + self._effect)
            case "GET_LEN" | "MATCH_SEQUENCE":
                self._push(self._apply(len if name == "GET_LEN" else "match_sequence", self._stack[-1]))
            case "MATCH_CLASS":
                self._push(self._apply("match_class", *self._take(3), self._constant(number)))
            case "UNPACK_SEQUENCE" | "UNPACK_EX":
                counts = (number,) if name == "UNPACK_SEQUENCE" else (number & 255, number >> 8)
                items = self._apply("unpacked", self._stack.pop(), *map(self._constant, counts))
                self._stack += [self._do("item", items, detail=index) for index in range(self._effect, -1, -1)]
            case _:
                return NotImplemented
        return None

    def _building(self, name: str, number: int) -> Any:
        match name:
            case "BUILD_TUPLE" | "BUILD_LIST" | "BUILD_SET" | "BUILD_SLICE":
                self._push(self._apply(_BUILT[name.removeprefix("BUILD_")], *self._take(number)))
            case "BUILD_MAP":
                self._push(self._apply("new_dict", *self._take(2 * number)))
            case "BUILD_CONST_KEY_MAP":
                *values, keys = self._take(number + 1)
                pairs = [(self._do("item", keys, detail=index), value) for index, value in enumerate(values)]
                self._push(self._apply("new_dict", *(each for pair in pairs for each in pair)))
            case _ if name in _ADDING:
                item = self._stack.pop()
                self._do("add" if number == 1 else "collect", self._stack[-number], item, detail=_ADDING[name])
            case "DICT_UPDATE":
                item = self._stack.pop()
                self._apply("merge_dict", self._stack[-number], item)
            case "MAP_ADD":
                pair = self._take(2)
                self._apply(operator.setitem, self._stack[-number], *pair)
            case _ if name in _TEXT:
                self._push(self._apply(_TEXT[name], *self._take(1 - self._effect)))
            case "FORMAT_VALUE" | "CONVERT_VALUE":
                value, *style = self._take(1 - self._effect)
                value = self._apply("converted", value, self._constant(number & 3)) if number & 3 else value
                self._push(self._apply("formatted", value, *style) if name == "FORMAT_VALUE" else value)
            case "MAKE_FUNCTION":
                self._push(self._do("function", self._stack.pop()))
                for part in (8, 4, 2, 1):
                    if number & part:
                        self._building("SET_FUNCTION_ATTRIBUTE", part)
            case "SET_FUNCTION_ATTRIBUTE":
                self._push(self._do("attach", *self._take(2)[::-1], detail=number))
            case _:
                return NotImplemented
        return None

    def _calling(self, name: str, number: int) -> Any:
        match name:
            case "KW_NAMES":
                self._keywords = self._code.co_consts[number]
            case "CALL" | "CALL_KW":
                if name == "CALL_KW":
                    self._stack.pop()
                    self._keywords = self.statements.pop().detail
                given = list(filter(None, self._take(number + 2)))
                self._push(self._do("call", *given, *self._implied(given), detail=self._keywords))
                self._keywords = ()
            case "CALL_FUNCTION_EX":
                self._push(self._do("call_spread", *filter(None, self._take(1 - self._effect))))
            case "YIELD_VALUE":
                self._push(self._do("yield", self._stack.pop()))
            case _:
                return NotImplemented
        return None

    def _implied(self, given: Stack) -> list[str]:
        """The arguments of a bare `super()`."""
        code, last = self._code, self.statements[-1] if self.statements else None
        is_bare = last and given == [last.target] and (last.operation, last.detail) == ("global", "super")
        if not (is_bare and "__class__" in code.co_freevars and code.co_argcount):
            return []
        own = self._do("load_cell", self._slots[code.co_freevars.index("__class__") - len(code.co_freevars)])
        return [own, self._do("load_cell" if code.co_varnames[0] in code.co_cellvars else "copy", self._slots[0])]

    def _jumping(self, name: str, number: int) -> Any:
        far, stack = self._now.argval, self._stack
        match name.replace("_FORWARD", "").replace("_BACKWARD", "").replace("_NO_INTERRUPT", ""):
            case "JUMP":
                self._close("jump", exits={far: stack})
            case "POP_JUMP_IF_TRUE" | "POP_JUMP_IF_FALSE":
                self._branch(stack.pop(), name.endswith("TRUE"), stack, stack)
            case "POP_JUMP_IF_NONE" | "POP_JUMP_IF_NOT_NONE":
                is_none = self._apply(operator.is_, stack.pop(), self._constant(None))
                self._branch(is_none, "NOT" not in name, stack, stack)
            case "JUMP_IF_TRUE_OR_POP" | "JUMP_IF_FALSE_OR_POP":
                self._branch(stack[-1], "TRUE" in name, stack, stack[:-1])
            case "SEND":
                stack.pop()
                result = self._do("delegate", next(filter(None, reversed(stack))))
                self._close("jump", exits={far: [*(stack[:-1] if sys.version_info < (3, 12) else stack), result]})
            case "FOR_ITER":
                after = stack[:-1] if sys.version_info < (3, 12) else [*stack, None]
                item, iterator = f"$item{self._now.offset}", next(filter(None, reversed(stack)))
                self._close("next", iterator, exits={self._next: [*stack, item], far: after}, target=item)
            case "RETURN_VALUE":
                self._close("return", stack.pop())
            case "RETURN_CONST":
                self._close("return", self._constant(far))
            case "RAISE_VARARGS":
                self._close("raise", *self._take(number))
            case _:
                return NotImplemented
        return None

    def _branch(self, condition: str, jumps_if: bool, jumping: Stack, staying: Stack) -> None:
        if self._now.argval == self._next:
            self._apply(bool, condition)
            return self._close("jump", exits={self._next: staying})
        ways = [(self._now.argval, jumping), (self._next, staying)]
        return self._close("branch", condition, exits=dict(ways if jumps_if else ways[::-1]))
