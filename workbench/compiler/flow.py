"""A function's statements in order, and the variables that they read and assign. No source is needed."""

import dis
import inspect
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from types import CellType, CodeType, FunctionType

from workbench.compiler.asking import Blocks, prepared
from workbench.compiler.bytecode import CELLS, DEFAULTS, ENTRY, KEYWORD_DEFAULTS, Statement, read_blocks, source_name
from workbench.compiler.refusals import CannotCompile, Place

PAUSES = ("yield", "delegate")


@dataclass(eq=False)
class Variable:
    """The assignments to one name that reach the same reads. A name that is used for two things is two variables."""

    assignments: int = 1
    may_be_unset: bool = False
    outlives_yield: bool = False
    is_carried: bool = False
    """A loop may go round between an assignment and a read."""
    merged_into: "Variable | None" = None

    @property
    def root(self) -> "Variable":
        return self.merged_into.root if self.merged_into else self

    @property
    def outlives_round(self) -> bool:
        """It may still hold what an earlier round of a loop made."""
        return (self.assignments > 1 and self.is_carried) or self.may_be_unset

    @property
    def needs_memory(self) -> bool:
        return self.assignments > 1 or self.may_be_unset or self.outlives_yield


class Flow:
    """`blocks` come in an order in which only loops jump back. Those that can only end in `raise` are left out."""

    def __init__(self, code: CodeType) -> None:
        self.code = code
        self.is_generator = bool(code.co_flags & inspect.CO_GENERATOR)
        cells = tuple(CellType() for _ in code.co_freevars)
        self.signature = inspect.signature(FunctionType(code, {}, closure=cells))
        _refuse_handlers(code)
        blocks = prepared(read_blocks(code))
        self.blocks = {label: blocks[label] for label in _in_order(blocks)}
        self.iterates_at_once = self.is_generator and _iterates_at_once(blocks[0])
        """From Python 3.15, a generator expression takes its first iterator as it is made."""
        _drop_annotations(self.blocks)
        _keep_arguments_apart(self._statements)
        self._before = _predecessors(self.blocks)
        self._jumps_back = _jumps_back(self.blocks)
        self._unbox_cells()
        self.kept: dict[Statement, dict[str, Variable]] = {
            each: {} for each in self._statements if each.operation in PAUSES
        }
        """At each pause, the variables that may be read after it."""
        self.targets = {each: Variable() for each in self._statements if each.target}
        reads = {each: [self._trace_back(each, name) for name in each.operands] for each in self._statements}
        self.targets = {each: variable.root for each, variable in self.targets.items()}
        self.reads = {each: [variable and variable.root for variable in found] for each, found in reads.items()}
        """For each operand. None is a name that has no value yet."""
        self.kept = {pause: {name: each.root for name, each in kept.items()} for pause, kept in self.kept.items()}
        self.unread = set(self.targets.values()).difference(*self.reads.values())

    @property
    def _statements(self) -> list[Statement]:
        return [statement for block in self.blocks.values() for statement in block]

    def _earlier(self, start: Statement, stops: Callable[[Statement], bool]) -> tuple[list[Statement], set[Statement]]:
        """Going back from `start`: the first statement on each way for which `stops` holds, and all on the way."""
        found, passed, pending = [], set[Statement](), list(self._before[start])
        while pending:
            if stops(statement := pending.pop()):
                found.append(statement)
            elif statement not in passed:
                passed.add(statement)
                pending += self._before[statement]
        return found, passed

    def _unbox_cells(self) -> None:
        """An inner function gets a plain copy of any variable that cannot change once it has been captured."""
        statements = self._statements
        for name in {each.target for each in statements if each.operation == "new_cell"}:
            own = [each for each in statements if name in (each.target, *each.operands)]
            stores = [each for each in own if each.operation == "store_cell"]
            if self._needs_cell(str(name), own, stores):
                continue
            for each in stores:
                each.operation, each.target, each.operands = "copy", name, each.operands[1:]
            for each in own:
                if each.operation == "new_cell":
                    each.operation = "copy" if each.operands else "unset"

    def _needs_cell(self, name: str, own: list[Statement], stores: list[Statement]) -> bool:
        captures = {each for each in own if each.operation == "copy" and name in each.operands}
        made = {each for each in own if each.operation == "new_cell"}
        is_stored_later = any(captures & self._earlier(each, made.__contains__)[1] for each in stores)
        reaching = (found for each in captures for found in self._earlier(each, {*stores, *made}.__contains__)[0])
        is_captured_empty = any(not each.operands for each in reaching)
        return is_stored_later or is_captured_empty or _is_nonlocal_inside(self.code, source_name(name))

    def _trace_back(self, reader: Statement, name: str) -> Variable | None:
        """Find the assignments that a read may see, and make them one variable."""
        found, passed = self._earlier(reader, lambda each: each.target == name)
        variables = list(dict.fromkeys(self.targets[each].root for each in found))
        if not variables:
            return None
        variable = variables[0]
        for other in variables[1:]:
            other.merged_into = variable
        variable.assignments = sum(each.assignments for each in variables)
        is_unset = self.blocks[ENTRY][0] in passed or any(each.operation == "unset" for each in found)
        variable.may_be_unset = is_unset or any(each.may_be_unset for each in variables)
        variable.is_carried = not self._jumps_back.isdisjoint([*found, *passed]) or any(v.is_carried for v in variables)
        for pause in (pauses := passed & self.kept.keys()):
            self.kept[pause][name] = variable
        variable.outlives_yield = bool(pauses) or any(each.outlives_yield for each in variables)
        return variable


@lru_cache(maxsize=2048)
def _flow(code: CodeType, _filename: str, _name: str) -> Flow:
    return Flow(code)


def flow_of(code: CodeType) -> Flow:
    return _flow(code, code.co_filename, code.co_qualname)  # equal code may come from two files


def _refuse_handlers(code: CodeType) -> None:
    """No jump leads to them, so reading the blocks would never meet them."""
    if code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        raise CannotCompile("it is `async`", Place(code, code.co_firstlineno))
    instructions = list(dis.get_instructions(code))
    names = [each.opname for each in instructions]
    if "PUSH_EXC_INFO" in names:
        lines = [each.positions.lineno if each.positions else None for each in instructions]
        line = next(filter(None, lines[names.index("PUSH_EXC_INFO") :]), code.co_firstlineno)
        raise CannotCompile(f"it uses `{'with' if 'WITH_EXCEPT_START' in names else 'try'}`", Place(code, line))


def _is_nonlocal_inside(code: CodeType, name: str) -> bool:
    users = [each for each in code.co_consts if isinstance(each, CodeType) and name in each.co_freevars]
    steps = (step for each in users for step in dis.get_instructions(each))
    is_stored = any(step.opname == "STORE_DEREF" and step.argval == name for step in steps)
    return is_stored or any(_is_nonlocal_inside(each, name) for each in users)


def _iterates_at_once(first: list[Statement]) -> bool:
    return any(each.detail is iter for each in first[: [each.operation for each in first].index("start")])


def _drop_annotations(blocks: Blocks) -> None:
    """Those of an inner function, such as `list[int]`, which nothing reads."""
    statements = [statement for block in blocks.values() for statement in block]
    makers, dropped = {each.target: each for each in statements}, set()
    for each in statements:
        if each.operation == "attach" and each.detail not in (DEFAULTS, KEYWORD_DEFAULTS, CELLS):
            pending = [each.operands[1]]
            each.operation, each.operands = "copy", each.operands[:1]
            while pending:
                if (name := pending.pop()).startswith("$") and not name.startswith("$join"):
                    dropped.add(makers[name])
                    pending += makers[name].operands
    for block in blocks.values():
        block[:] = [each for each in block if each not in dropped]


def _keep_arguments_apart(statements: list[Statement]) -> None:
    """Python gathers `(a, *rest)` in a list, and named arguments in a dict. That would blur their kinds."""
    makers = {each.target: each for each in statements}
    uses = Counter(name for each in statements for name in each.operands)
    for each in statements:
        if each.operation == "apply" and each.detail == "list_to_tuple":
            _as_tuples(each, makers[each.operands[0]], statements)
        has_names = len(each.operands) == 3 if each.operation == "call_spread" else each.operation == "attach"
        if has_names and each.detail in (None, KEYWORD_DEFAULTS):
            maker = makers[each.operands[-1]]
            if maker.operation == "apply" and maker.detail == "new_dict" and uses[each.operands[-1]] == 1:
                maker.detail = "new_keywords"


def _as_tuples(last: Statement, maker: Statement, statements: Iterable[Statement]) -> None:
    pieces = [each for each in statements if each.operands[:1] == last.operands and each is not last]
    if maker.operation == "apply" and all(each.operation == "add" for each in pieces):
        for each in pieces:
            each.operation, each.operands = "apply", each.operands[1:]
            each.detail = "new_tuple" if each.detail == "append" else tuple
        maker.detail, last.detail = "new_tuple", "joined_tuples"
        last.operands += tuple(str(each.target) for each in pieces)


def _predecessors(blocks: Blocks) -> dict[Statement, list[Statement]]:
    before: dict[Statement, list[Statement]] = {}
    for block in blocks.values():
        before |= {each: block[index - 1 : index] if index else [] for index, each in enumerate(block)}
    for block in blocks.values():
        for label in filter(blocks.__contains__, block[-1].exits):
            before[blocks[label][0]].append(block[-1])
    return before


def _jumps_back(blocks: Blocks) -> set[Statement]:
    labels = list(blocks)
    return {block[-1] for at, block in enumerate(blocks.values()) if set(block[-1].exits) & {*labels[: at + 1]}}


def _in_order(blocks: Blocks) -> list[int]:
    exits = {label: block[-1].exits for label, block in blocks.items()}
    silent = [label for label, block in blocks.items() if all(each.operation not in PAUSES for each in block)]
    doomed = {label for label in silent if blocks[label][-1].operation == "raise"}
    while more := {label for label in silent if exits[label] and doomed.issuperset(exits[label])} - doomed - {ENTRY}:
        doomed |= more
    order, seen, path = [], {ENTRY}, [(ENTRY, iter(exits[ENTRY]))]
    while path:
        following = next((label for label in path[-1][1] if label not in seen and label not in doomed), None)
        if following is None:
            order.append(path.pop()[0])
        else:
            seen.add(following)
            path.append((following, iter(exits[following][::-1])))
    return order[::-1]
