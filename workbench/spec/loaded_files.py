"""Which file or revision a spec was loaded from. It is kept beside the spec, since it is no part of its value."""

import weakref
from pathlib import Path

from workbench.base.paths import PathLike, as_path, shipped
from workbench.spec.model import Spec

_files: dict[int, Path] = {}
_revisions: dict[int, tuple[str, str]] = {}


def note_file(spec: Spec, path: PathLike) -> None:
    _files[id(spec)] = as_path(path).resolve()
    weakref.finalize(spec, _files.pop, id(spec), None)


def note_revision(spec: Spec, name: str, commit: str) -> None:
    _revisions[id(spec)] = name, commit
    weakref.finalize(spec, _revisions.pop, id(spec), None)


def noted_revision(spec: Spec) -> tuple[str, str]:
    """Its name for a reader, and its commit. Both are empty for a spec that came from no revision."""
    return _revisions.get(id(spec), ("", ""))


def one_file_notes(a: Spec, b: Spec) -> list[str]:
    """For two specs that were loaded apart, from one file, and so cannot show an edit to it."""
    file = _files.get(id(a))
    if file is None or a is b or file != _files.get(id(b)) or a.differences(b):
        return []
    is_shipped = file.parent == shipped("specs").resolve()
    name = f"specs/{file.name}, which is what the name {file.stem} means here" if is_shipped else file.name
    return [
        f"Both sides are one file, {name}, so an edit to it is on both. "
        "To measure an edit, make it in a copy of the file, and compare the original with that copy."
    ]
