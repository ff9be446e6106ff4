"""The call that holds a board's edits in its cell's code: `studio.edit({"cards.inferno.damage": 16})`."""

import ast
import json
import re
from collections.abc import Mapping
from typing import Any

_LINE_WIDTH = 80
_MAGIC = re.compile(r"^([ \t]*)(?:%+[A-Za-z]|![^=]).*", re.MULTILINE)


def edit_call(edits: Mapping[str, Any], bot: str | None) -> str:
    """Empty if there is nothing to keep. `edits` are JSON data."""
    changes = _literal(edits) if edits else ""
    if len(changes) > _LINE_WIDTH:
        changes = "{\n" + "".join(f"    {_literal(path)}: {_literal(value)},\n" for path, value in edits.items()) + "}"
    arguments = ", ".join(filter(None, [changes, bot and f"bot={_literal(bot)}"]))
    return arguments and f".edit({arguments})"


def _literal(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def expression_showing(board: object, source: str, variables: Mapping[str, Any], is_result: bool) -> str | None:
    """The code by which a cell shows `board`, less its edits. `is_result` says that it is the cell's own value."""
    shown = [_unedited(node) for node in _shown(source)]
    for node in shown[-1:] if is_result else [node for node in shown if _named(node, variables) is board]:
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call):
            return ast.unparse(node)
    return None


def with_call(source: str, expression: str, call: str) -> str | None:
    """`source` with `call` in place of the edits that follow `expression`. None if it no longer shows that."""
    node = next((node for node in reversed(_shown(source)) if ast.unparse(_unedited(node)) == expression), None)
    if node is None:
        return None
    lines = source.encode().splitlines(keepends=True)  # ast counts columns in bytes

    def offset(line: int | None, column: int | None) -> int:
        return sum(map(len, lines[: (line or 1) - 1])) + (column or 0)

    text, bare = b"".join(lines), _unedited(node)
    start, end = offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)
    kept = text[offset(bare.lineno, bare.col_offset) : offset(bare.end_lineno, bare.end_col_offset)]
    return (text[:start] + kept + call.encode() + text[end:]).decode()


def _shown(source: str) -> list[ast.expr]:
    """The cell's own expressions, with the arguments of `display` in place of that call."""
    try:
        statements = ast.parse(_MAGIC.sub(r"\1pass", source)).body
    except SyntaxError:
        return []
    found: list[ast.expr] = []
    for node in (statement.value for statement in statements if isinstance(statement, ast.Expr)):
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "display":
            found += node.args
        else:
            found.append(node)
    return found


def _unedited(node: ast.expr) -> ast.expr:
    """A call that computes its edits is the designer's own code, and stays."""
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "edit"):
        return node
    try:
        for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
            ast.literal_eval(argument)
    except ValueError:
        return node
    return node.func.value


def _named(node: ast.expr, variables: Mapping[str, Any]) -> object:
    if isinstance(node, ast.Attribute):
        return getattr(_named(node.value, variables), node.attr, None)
    return variables.get(node.id) if isinstance(node, ast.Name) else None
