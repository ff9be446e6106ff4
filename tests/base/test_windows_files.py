"""How Windows treats files and folders, acted out on any system."""

import ast
import errno
import io
import os
import stat
import tempfile
from pathlib import Path

import pytest

import workbench
from workbench.base import atomic
from workbench.base.store import can_be_written
from workbench.reports.notebooks.folder import replace_site


def test_a_page_is_never_made_in_a_folder_that_only_its_owner_can_read(tmp_path, monkeypatch):
    """There a file takes its folder's access list when it is made, and keeps it when it is moved."""
    (site := tmp_path / "site").mkdir()
    site.chmod(0o755)
    made_under, replace = {}, os.replace

    def noting(draft, target):
        made_under[Path(target).name] = stat.S_IMODE(Path(draft).parent.stat().st_mode)
        replace(draft, target)

    monkeypatch.setattr(os, "replace", noting)
    replace_site(site, {"a.html": "A", "index.html": "I"})
    assert made_under == dict.fromkeys(os.listdir(site), stat.S_IMODE(site.stat().st_mode))  # noqa: PTH208
    assert (site / "a.html").read_bytes() == b"A"


def test_a_denied_folder_is_tried_once(tmp_path, monkeypatch):
    """There `os.access` calls it writable, so `tempfile` tries name after name."""
    tries = []

    def denied(path, *_, **__):
        tries.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    class WindowsOs:
        name, open, mkdir = "nt", staticmethod(denied), staticmethod(denied)

        def __getattr__(self, name):
            return getattr(os, name)

    monkeypatch.setenv("WORKBENCH_CACHE_DIR", str(tmp_path))
    assert can_be_written() and list(tmp_path.iterdir()) == []
    monkeypatch.setattr(tempfile, "_os", WindowsOs())
    monkeypatch.setattr(tempfile, "_O_TMPFILE_WORKS", False, raising=False)
    monkeypatch.setattr(tempfile, "TMP_MAX", 50)
    monkeypatch.setattr(io, "open", denied)
    assert not can_be_written() and len(tries) == 1
    with pytest.raises(workbench.SpecError, match="cannot be written: Access is denied"):
        replace_site(tmp_path, {"index.html": ""})
    assert len(tries) == 2


def test_tempfile_is_used_only_in_the_systems_own_folder():
    """Python has tried that one already. Anywhere else, `atomic.drafted` serves."""
    sources = [path.read_bytes() for path in Path(workbench.__file__).parent.rglob("*.py")]
    nodes = [node for source in sources if b"tempfile" in source for node in ast.walk(ast.parse(source))]
    calls = [node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("tempfile.")]
    assert calls and not [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module == "tempfile"]
    assert [ast.unparse(call) for call in calls if call.args or "dir" in {word.arg for word in call.keywords}] == []


@pytest.mark.parametrize(("refusals", "content"), [(2, b"new"), (99, b"old")])
def test_a_file_that_another_program_holds_is_waited_for_and_then_named(tmp_path, monkeypatch, refusals, content):
    path, replace, left = atomic.write_atomically(tmp_path / "deck.xlsx", b"old"), os.replace, iter(range(refusals))

    def held(draft, target):
        if next(left, None) is not None:
            error = PermissionError(errno.EACCES, "Access is denied")
            error.winerror = 5
            raise error
        replace(draft, target)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr(atomic, "_IN_USE_PAUSES", (0, 0, 0))
    if content == b"new":
        atomic.write_atomically(path, b"new")
    else:
        with pytest.raises(workbench.SpecError, match="If deck.xlsx is open in another program, close it"):
            atomic.write_atomically(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (content, [path])
