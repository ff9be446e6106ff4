"""The source that a module depends on, found without running it."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path


def with_imports(source: Path, module: str) -> list[bytes]:
    """The text of a module, and of all that it imports from its own package and from this one."""
    root = source.parents[module.count(".") + (source.name == "__init__.py")]
    found = [source]
    for file in found:
        found += [imported for imported in dict.fromkeys(_imported_files(file, root)) if imported not in found]
    return [_text(file) for file in found]


@cache
def _text(source: Path) -> bytes:
    """As first read: an edit made since then is not in the code that is running."""
    return source.read_bytes()


@cache
def _imported_files(source: Path, root: Path) -> list[Path]:
    ours = Path(__file__).parents[2]
    # In site-packages the root holds every library; only this package and ours are followed.
    package = source.relative_to(root).parts[0] if source.is_relative_to(root) else "workbench"
    found = []
    for level, names in _imports(ast.parse(_text(source))):
        top = names[0].partition(".")[0]
        if level:
            base = source.parents[level - 1]
        elif top == "workbench":
            base = ours
        elif top == package or (root / f"{top}.py").is_file():
            base = root
        else:
            continue
        stems = [base.joinpath(*name.split(".")) for name in names]
        files = [file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py")]
        found += [file for file in files if file.is_file()][:1]
    return found


def _imports(tree: ast.Module) -> Iterator[tuple[int, list[str]]]:
    """For each name imported at the top level: its relative level, and the modules it may be, likeliest first."""
    for node in tree.body:
        if isinstance(node, ast.Import):
            yield from ((0, [alias.name]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = node.module or ""
            yield from ((node.level, [f"{module}.{alias.name}", module]) for alias in node.names)
