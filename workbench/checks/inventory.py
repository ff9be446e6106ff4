"""The files that there are to check, and which kind each is."""

from pathlib import Path
from typing import Literal

from workbench.base.errors import SpecError
from workbench.base.folders import json_files, workspace
from workbench.base.json_files import read_json
from workbench.games import is_manifest

Kind = Literal["spec", "manifest", "case", "replay", "answers", "check_report"]

_VERSIONED: tuple[Kind, ...] = ("answers", "case", "replay", "check_report")


def kind_at(path: Path) -> Kind:
    """The kind of an unreadable file is guessed from its name. The check that reads it then reports the error."""
    try:
        data = read_json(path) if path.is_file() else {}
    except SpecError:
        return "manifest" if path.match("*.manifest.json") else "spec"
    return next((kind for kind in _VERSIONED if f"{kind}_version" in data), "manifest" if is_manifest(data) else "spec")


def spec_folders() -> list[Path]:
    """The specs/ folders that hold something to check: the workspace's, and any beside a notebook."""
    root = workspace()
    folders = {folder.resolve(): folder for folder in (root / "specs", root / "notebooks" / "specs", Path("specs"))}
    return [folder for folder in folders.values() if files_in(folder)]


def files_in(folder: Path) -> list[Path]:
    """The folder's JSON files and those under its cases/, less the reports of earlier checks."""
    found = [*json_files(folder), *json_files(folder, "cases/**/*.json")]
    return [path for path in found if kind_at(path) != "check_report"]


def specs_in(folder: Path) -> list[Path]:
    return [path for path in sorted(json_files(folder), key=lambda path: path.stem) if kind_at(path) == "spec"]
