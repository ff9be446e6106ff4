"""Copying a starter's game.py, tables and notebook.ipynb under a designer's own name for the game."""

import ast
import json
import os
import re
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from workbench.base.errors import SpecError, brief, unknown
from workbench.base.paths import shipped
from workbench.inspection.libraries import is_library_spec

_LONGEST_NAME = 40
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def starters() -> dict[str, Path]:
    """Each starter's folder, by the name of its game."""
    return {file.parent.name.replace("_", "-"): file.parent for file in sorted(Path(__file__).parent.glob("*/game.py"))}


def summary_of(folder: Path) -> str:
    return (ast.get_docstring(ast.parse((folder / "game.py").read_bytes())) or "").partition("\n")[0]


def copy_starter(starter: str, name: str, into: Path) -> list[Path]:
    """Write all of the files or none. Returns the game's file, the notebook, and then the tables."""
    known, old = starters(), starter.replace("_", "-")
    if old not in known:
        raise SpecError(unknown("starter", starter, known))
    _check_name(name)
    renames = {"game.py": f"{name}.py", "notebook.ipynb": f"{name}.ipynb"}
    renames |= {table.name: f"{name}-{table.name}" for table in sorted(known[old].glob("*.csv"))}
    if taken := [str(into / new) for new in renames.values() if os.path.lexists(into / new)]:
        verb = "exists" if len(taken) == 1 else "exist"
        raise SpecError(f"{', '.join(taken)} already {verb}, so nothing was written. Choose another name")
    files = {into / new: _content(known[old] / file, old, name, renames) for file, new in renames.items()}
    _write_new(files)
    return list(files)


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[^\W\d_][\w-]*", name) or len(name) > _LONGEST_NAME:
        raise SpecError(
            f"{brief(name)} cannot name a game. Start with a letter, and use up to {_LONGEST_NAME} letters, digits, "
            "- and _, as in my-game. To write in another folder, give --into"
        )
    if (shipped("specs") / f"{name}.json").is_file():
        raise SpecError(f"{name!r} is the name of a shipped spec. Choose another, such as my-{name}")
    if _WINDOWS_DEVICES.fullmatch(name):
        raise SpecError(f"Windows cannot have a file called {name}.py. Choose another name, such as my-{name}")
    if (
        name == "workbench"
        or name in sys.stdlib_module_names
        or ((found := find_spec(name)) and is_library_spec(found))
    ):
        raise SpecError(f"{name}.py would hide Python's own module {name}. Choose another name, such as my-{name}")


def _content(source: Path, old: str, name: str, renames: dict[str, str]) -> bytes:
    def renamed(text: str) -> str:
        game = rf"""(game: str = "|wb\.load\("|workbench [a-z]+ ){re.escape(old)}(?![\w.-])"""
        file = rf"(?<![\w/-])({'|'.join(map(re.escape, renames))})\b"
        return re.sub(f"{game}|{file}", lambda found: found[1] + name if found[1] else renames[found[2]], text)

    if source.suffix == ".csv":
        return source.read_bytes()
    text = source.read_text(encoding="utf-8")
    if source.suffix == ".py":
        return renamed(text).encode()
    notebook = json.loads(text)
    for cell in notebook["cells"]:
        cell["source"] = renamed("".join(cell["source"])).splitlines(keepends=True)
        if cell["cell_type"] == "code":  # the saved outputs name the starter's game
            cell.update(outputs=[], execution_count=None)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _write_new(files: dict[Path, bytes]) -> None:
    made = []
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                made.append(path)
                file.write(content)
    except BaseException as error:
        for each in made:
            with suppress(OSError):
                each.unlink()
        if isinstance(error, OSError):
            raise SpecError(f"{path}: cannot be written, so nothing was: {error.strerror}") from None
        raise
