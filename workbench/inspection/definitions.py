"""Gathering from a notebook's cells the statements that define a name, as the text of one module."""

import ast
import dis
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from inspect import CO_OPTIMIZED
from types import CodeType

_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_CHANGERS = {"add", "append", "clear", "extend", "insert", "pop", "remove", "reverse", "setdefault", "sort", "update"}


@dataclass(frozen=True, eq=False)
class _Statement:
    """`reads` are all the globals that it uses, and `needs` those that must exist before it runs."""

    node: ast.stmt
    text: str
    binds: set[str]
    changes: set[str]
    reads: set[str]
    needs: set[str]

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def module_defining(name: str, cells: Iterable[str]) -> str:
    """The newest definition of `name`, and of all that it uses. `cells` are in the order in which they ran."""
    history = [statement for cell in cells for statement in _statements(cell)]
    making: dict[str, list[_Statement]] = {}
    for statement in history:
        for bound in statement.binds | statement.changes:
            earlier = making.get(bound, [])
            builds_on = bound in statement.changes | statement.needs and not isinstance(statement.node, _DEFINITIONS)
            adds_submodule = isinstance(statement.node, ast.Import) and all(each.is_import for each in earlier)
            making[bound] = [*earlier, statement] if builds_on or adds_submodule else [statement]

    wanted = [each for each in history if each.is_import and ("*" in each.text or "__future__" in each.text)]
    wanted += making.get(name, [])
    for statement in wanted:
        wanted += {each: 0 for read in sorted(statement.reads) for each in making.get(read, []) if each not in wanted}

    ordered: list[_Statement] = []
    begun: set[_Statement] = set()

    def place(statement: _Statement) -> None:
        if statement not in begun:
            begun.add(statement)
            for needed in sorted(statement.needs):
                steps = making.get(needed, [])
                for step in steps[: steps.index(statement)] if statement in steps else steps:
                    place(step)
            ordered.append(statement)

    for statement in sorted(wanted, key=history.index):
        place(statement)
    imports = sorted({each.text: 0 for each in ordered if each.is_import}, key=lambda text: "__future__" not in text)
    parts = ["\n".join(imports), *(each.text for each in ordered if not each.is_import)]
    return "\n\n\n".join(filter(None, parts)) + "\n"


def _statements(cell: str) -> Iterator[_Statement]:
    with suppress(SyntaxError):  # such a cell never ran
        for node in ast.parse(cell).body:
            code = compile(ast.Module([node], []), "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
            binds = {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}
            text = ast.get_source_segment(cell, node) or ""
            if isinstance(node, _DEFINITIONS):
                first = [*node.decorator_list, node][0].lineno
                text = "\n".join(cell.split("\n")[first - 1 : node.end_lineno])
            reads, needs = set(_globals(code, True)), set(_globals(code, False))
            yield _Statement(node, text, binds - {"__annotations__"}, set(_changed(node)), reads, needs)


def _globals(code: CodeType, in_functions: bool) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"))
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            runs_at_once = not inner.co_flags & CO_OPTIMIZED or inner.co_name.endswith(("comp>", "genexpr>"))
            if in_functions or runs_at_once:
                yield from _globals(inner, in_functions)


def _changed(statement: ast.stmt) -> Iterator[str]:
    """The names whose values it changes in place, as `DECK.append(3)` and `COSTS["axe"] = 2` do."""
    for node in () if isinstance(statement, _DEFINITIONS) else ast.walk(statement):
        is_stored = isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)
        if is_stored or (isinstance(node, ast.Attribute) and node.attr in _CHANGERS):
            while isinstance(node, ast.Attribute | ast.Subscript):
                node = node.value
            if isinstance(node, ast.Name):
                yield node.id
