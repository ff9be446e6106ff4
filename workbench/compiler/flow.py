"""A function as blocks of simple statements. numba reads the bytecode, so no source is needed, in any Python."""

import dis
import inspect
import re
from dataclasses import dataclass, field
from functools import lru_cache
from types import CellType, CodeType, FunctionType
from typing import Any

from numba.core import bytecode, interpreter, ir

from workbench.compiler.refusals import CannotCompile, Place

LOOK_UP = object()
"""The value of every global that the code itself names. numba adds others, such as `bool`."""

_UNSUPPORTED = {
    "STORE_GLOBAL": "it changes a global: keep all that changes in the state",
    "IMPORT_NAME": "it imports inside a function",
    "BEFORE_WITH": "it uses `with`",
    "LOAD_SPECIAL": "it uses `with`",
    "PUSH_EXC_INFO": "it uses `try`",
    "UNPACK_EX": "it unpacks with a star",
    "GET_YIELD_FROM_ITER": "it uses `yield from`: write a loop that yields",
    "LOAD_BUILD_CLASS": "it defines a class",
    "MATCH_CLASS": "`match` compiles only with plain values",
    "MATCH_SEQUENCE": "`match` compiles only with plain values",
    "MATCH_MAPPING": "`match` compiles only with plain values",
}


@dataclass(eq=False)
class Variable:
    """The assignments to one name that reach the same reads. A name that is used for two things is two variables."""

    name: str
    assignments: int = 1
    may_be_unset: bool = False
    outlives_yield: bool = False
    merged_into: "Variable | None" = None

    @property
    def root(self) -> "Variable":
        return self.merged_into.root if self.merged_into else self

    @property
    def needs_memory(self) -> bool:
        return self.assignments > 1 or self.may_be_unset or self.outlives_yield


@dataclass(eq=False)
class Statement:
    node: Any
    """numba's."""
    before: list["Statement"] = field(default_factory=list)
    target: Variable | None = None
    reads: dict[str, Variable | None] = field(default_factory=dict)
    """None for a name that has no value yet."""
    alive: set[Variable] = field(default_factory=set)
    """Where it assigns to a name that an inner function uses: the variables that are read later."""
    is_needed: bool = False

    @property
    def source(self) -> Any:
        return self.node.value if isinstance(self.node, ir.Assign) else None

    @property
    def operation(self) -> str:
        return self.source.op if isinstance(self.source, ir.Expr) else ""

    @property
    def collects(self) -> bool:
        """It fetches the method by which a comprehension adds to its list or set."""
        return self.operation == "getattr" and "list_append" in self.node.target.name and self.source.attr == "append"


class Flow:
    """`blocks` come in an order in which only loops jump back. Those that can only end in `raise` are left out."""

    def __init__(self, code: CodeType) -> None:
        self.code = code
        self.is_generator = bool(code.co_flags & inspect.CO_GENERATOR)
        cells = tuple(CellType(None) for _ in code.co_freevars)
        function = FunctionType(_readable(code), dict.fromkeys(code.co_names, LOOK_UP), closure=cells)
        self.signature = inspect.signature(function)
        _refuse_unsupported(code)
        blocks = _read(function)
        self.entry = min(blocks)
        order = _in_order(blocks, self.entry)
        self.blocks = {label: [Statement(node) for node in blocks[label].body] for label in order}
        self._link()
        self._find_variables()

    def _link(self) -> None:
        for statements in self.blocks.values():
            for earlier, later in zip(statements, statements[1:], strict=False):  # noqa: RUF007
                later.before.append(earlier)
            for label in statements[-1].node.get_targets():
                if label in self.blocks:
                    self.blocks[label][0].before.append(statements[-1])
            for statement in statements:
                if isinstance(statement.node, ir.Assign):
                    statement.target = Variable(statement.node.target.name)

    def _find_variables(self) -> None:
        statements = [statement for block in self.blocks.values() for statement in block]
        # Python 3.12 saves and restores a comprehension's variable, set or not. Copies that nothing reads are dropped.
        pending = [each for each in statements if not (isinstance(each.source, ir.Var) or each.operation == "undef")]
        while pending:
            statement = pending.pop()
            if not statement.is_needed:
                statement.is_needed = True
                source = statement.source or statement.node
                for read in [source] if isinstance(source, ir.Var) else _names_read(source):
                    pending += self._trace_back(statement, read.name)
        for each in statements:
            each.target = each.target and each.target.root
            each.reads = {name: variable and variable.root for name, variable in each.reads.items()}
            each.alive = {variable.root for variable in each.alive}

    def _trace_back(self, reader: Statement, name: str) -> list[Statement]:
        """Find the assignments that a read may see, and make them one variable."""
        first = self.blocks[self.entry][0]
        found, passed, pending = [], set[Statement](), list(reader.before)
        while pending:
            statement = pending.pop()
            if statement.target and statement.target.name == name:
                found.append(statement)
            elif statement not in passed:
                passed.add(statement)
                pending += statement.before
        variables = list(dict.fromkeys(each.target.root for each in found if each.target))
        reader.reads[name] = variable = variables[0] if variables else None
        if variable:
            for other in variables[1:]:
                other.merged_into = variable
            variable.assignments = sum(each.assignments for each in variables)
            variable.may_be_unset = first in passed or any(each.may_be_unset for each in variables)
            yields = any(isinstance(each.source, ir.Yield) for each in passed)
            variable.outlives_yield = yields or any(each.outlives_yield for each in variables)
            for statement in passed:
                if statement.target and statement.target.name in self.code.co_cellvars:
                    statement.alive.add(variable)
        return found


@lru_cache(maxsize=2048)
def _flow(code: CodeType, _filename: str, _name: str) -> Flow:
    return Flow(code)


def flow_of(code: CodeType) -> Flow:
    return _flow(code, code.co_filename, code.co_qualname)  # equal code may come from two files


def _names_read(node: Any) -> list[Any]:
    return node.list_vars() if hasattr(node, "list_vars") else []


def _readable(code: CodeType) -> CodeType:
    """With the instructions replaced that numba cannot read, or misreads."""
    patched = bytearray(code.co_code)
    for each in dis.get_instructions(code):
        name, argument = each.opname, each.arg or 0
        if name == "FORMAT_WITH_SPEC" or (name == "FORMAT_VALUE" and argument & 4):
            # Text is never compiled, but a `raise` may hold some. This also takes two values, and gives no text.
            name, argument = "BUILD_SLICE", 2
        elif name in ("FORMAT_VALUE", "CONVERT_VALUE"):
            name, argument = "NOP" if name == "CONVERT_VALUE" else name, 0
        elif name == "SET_ADD":  # numba would add to the wrong thing. `Statement.collects` tells of this
            name = "LIST_APPEND"
        else:
            continue
        patched[each.offset : each.offset + 2] = dis.opmap[name], argument
    return code.replace(co_code=bytes(patched))


class _Reader(interpreter.Interpreter):  # type: ignore[misc]
    def _remove_unused_temporaries(self) -> None:
        """numba's would drop the value of `(name := ...)`, which is used twice."""


def _refuse_unsupported(code: CodeType) -> None:
    line = code.co_firstlineno
    for instruction in dis.get_instructions(code):
        line = (instruction.positions and instruction.positions.lineno) or line
        if instruction.opname in _UNSUPPORTED:
            raise CannotCompile(_UNSUPPORTED[instruction.opname], Place(code, line))
        if instruction.opname == "STORE_DEREF" and instruction.argval in code.co_freevars:
            raise CannotCompile(f"it changes `{instruction.argval}`, of the function around it", Place(code, line))


def _read(function: FunctionType) -> dict[int, Any]:
    code = function.__code__
    try:
        identity = bytecode.FunctionIdentity.from_function(function)
        instructions = bytecode.ByteCode(identity)
        instructions.exception_entries = ()  # Python 3.12 adds some to comprehensions, to tidy up after an error
        return dict(_Reader(identity).interpret(instructions).blocks)
    except Exception as error:
        where = re.search(r"\((\d+)(:\d+)?\)|line (\d+)", str(error))
        line = int(where[1] or where[3]) if where else code.co_firstlineno
        raise CannotCompile("it uses syntax that the compiler does not know", Place(code, line)) from None


def _in_order(blocks: dict[int, Any], entry: int) -> list[int]:
    targets = {label: block.terminator.get_targets() for label, block in blocks.items()}
    doomed = {label for label, block in blocks.items() if not targets[label] and not _returns(block)}
    for label in sorted(blocks, reverse=True):
        yields = any(isinstance(getattr(node, "value", None), ir.Yield) for node in blocks[label].body)
        if targets[label] and doomed.issuperset(targets[label]) and not yields:
            doomed.add(label)
    order, seen = [], {entry}
    path = [] if entry in doomed else [(entry, iter(targets[entry][::-1]))]
    while path:
        following = next((label for label in path[-1][1] if label not in seen and label not in doomed), None)
        if following is None:
            order.append(path.pop()[0])
        else:
            seen.add(following)
            path.append((following, iter(targets[following][::-1])))
    return order[::-1]


def _returns(block: Any) -> bool:
    return isinstance(block.terminator, ir.Return) or any(
        isinstance(getattr(node, "value", None), ir.Yield) for node in block.body
    )
