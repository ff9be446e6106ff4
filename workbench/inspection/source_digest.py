"""A digest of a function's source that is the same in every version of Python."""

import __future__

import ast
import hashlib
import linecache
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from workbench.inspection.bytecode import bytecode_digest

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_NO_EFFECT = ("annotation", "returns", "type_comment", "type_params", "kind", "ctx")


def source_digest(function: FunctionType) -> str:
    """Layout, comments and annotations don't count. Without a source that gives the running code, its bytecode does."""
    return _digest(function.__code__, function.__code__.co_filename, function.__globals__.get("__source__"))


@lru_cache(maxsize=8192)
def _digest(code: CodeType, filename: str, loaded_from: bytes | None) -> str:
    for source in _sources(filename, loaded_from):
        with suppress(SyntaxError, ValueError):
            if definition := _definition(code, source):
                # Defaults and decorators have been run, and count by their values.
                parameters = [_text(getattr(definition.args, kind)) for kind in ("posonlyargs", "args", "kwonlyargs")]
                rest = _text([definition.args.vararg, definition.args.kwarg, definition.body])
                return hashlib.sha256(f"{parameters}{rest}".encode()).hexdigest()
    return bytecode_digest(code)


def _sources(filename: str, loaded_from: bytes | None) -> Iterator[str | bytes]:
    if loaded_from:
        yield loaded_from
    yield "".join(linecache.getlines(filename))  # IPython keeps its cells there
    with suppress(OSError):
        yield Path(filename).read_bytes()


def _definition(code: CodeType, source: str | bytes) -> _Definition | None:
    compiled, definitions = _compiled(source, code.co_flags & __future__.annotations.compiler_flag)
    if code not in compiled:
        return None
    found = definitions.get((code.co_name, code.co_firstlineno), [])
    if len(found) > 1:  # lambdas on one line: the innermost whose body holds the code's first expression
        spans = [((line, start), (last, end)) for line, last, start, end in code.co_positions() if end]
        found = [node for node in found if spans and isinstance(node, ast.Lambda) and _holds(node.body, *spans[0])]
    return found[-1] if found else None


def _holds(node: ast.expr, start: Any, end: Any) -> bool:
    return bool((node.lineno, node.col_offset) <= start and end <= (node.end_lineno, node.end_col_offset))


@lru_cache(maxsize=32)
def _compiled(source: str | bytes, flags: int) -> tuple[set[CodeType], dict[tuple[str, int], list[_Definition]]]:
    """All the code that a source gives, and its functions by name and first line, outer before inner."""
    flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    with warnings.catch_warnings(action="ignore"):  # they were given when it was run
        tree = ast.parse(source)
        # A notebook compiles each statement alone, which gives other bytecode.
        modules = [tree, *(ast.Module([statement], []) for statement in tree.body)]
        codes = [compile(module, "", "exec", flags, dont_inherit=True) for module in modules]
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    definitions: dict[tuple[str, int], list[_Definition]] = {}
    for node in ast.walk(tree):
        if isinstance(node, _Definition):
            first = [*getattr(node, "decorator_list", ()), node][0]
            definitions.setdefault((getattr(node, "name", "<lambda>"), first.lineno), []).append(node)
    return set(codes), definitions


def _text(node: Any) -> str:
    """Like `ast.dump`, less the empty fields and strings in which versions differ."""
    if isinstance(node, list):
        return f"[{','.join(_text(item) for item in node if not _is_docstring(item))}]"
    if isinstance(node, ast.JoinedStr):
        return "f" + _text([part for part in node.values if not (isinstance(part, ast.Constant) and part.value == "")])
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = [(name, value) for name, value in ast.iter_fields(node) if name not in _NO_EFFECT]
    given = sorted(f"{name}={_text(value)}" for name, value in fields if value is not None and value != [])
    return f"{type(node).__name__}({','.join(given)})"


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
