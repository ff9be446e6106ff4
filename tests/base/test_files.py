"""Writing a file harms nothing that is there."""

import os
import stat

import pytest

import workbench as wb
from workbench.base.atomic import write_atomically
from workbench.base.errors import SpecError
from workbench.base.json_files import write_json
from workbench.base.paths import path_from

posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes, pipes, links or long paths by default")


@pytest.fixture
def old(tmp_path):
    return write_atomically(tmp_path / "old.json", b"old")


@posix
def test_a_replaced_file_keeps_its_permissions_and_its_links(old, tmp_path):
    old.chmod(0o600)
    (link := tmp_path / "link.json").symlink_to(old)
    write_atomically(link, b"new")
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode), link.is_symlink()) == (b"new", 0o600, True)


def test_a_read_only_file_is_refused(old):
    old.chmod(0o444)
    with pytest.raises(SpecError, match="old.json: cannot be written: it is read-only"):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"


@posix
def test_what_is_no_plain_file_is_refused(old, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    (loop := tmp_path / "loop").symlink_to(loop)
    for path in (pipe, loop, tmp_path, old / "inside", tmp_path / ("a" * 300)):
        with pytest.raises(SpecError, match="cannot be written"):
            write_atomically(path, b"new")
    assert pipe.is_fifo() and sorted(tmp_path.iterdir()) == [loop, old, pipe]


@posix
def test_the_longest_name_can_be_written(tmp_path):
    assert write_atomically(tmp_path / ("a" * 255), b"new").read_bytes() == b"new"


@pytest.mark.parametrize("name", ["farm.XLSX", "deck.csv", "pig.py", "study.ipynb"])
def test_json_never_replaces_another_kind_of_work(tmp_path, ashdeck, name):
    path = write_atomically(tmp_path / name, b"old")
    with pytest.raises(SpecError, match="End the name in .json"):
        ashdeck.save(path)
    assert path.read_bytes() == b"old"


def test_half_a_character_is_refused(old):
    with pytest.raises(SpecError, match=r"'\\ud800' is not a Unicode character"):
        write_json(old, {"about": "a\ud800"})
    assert old.read_bytes() == b"old"


def test_one_file_names_another_from_its_own_folder(tmp_path, monkeypatch):
    assert path_from(tmp_path / "specs" / "cases" / "a.json", tmp_path / "specs" / "b.json") == "../b.json"

    def across_drives(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    with monkeypatch.context() as patch, pytest.raises(SpecError, match="b.json: must be on the same drive as a.json"):
        patch.setattr(os.path, "relpath", across_drives)
        path_from("a.json", "b.json")


@posix
def test_a_case_finds_its_spec_through_a_link(tmp_path, ashdeck):
    spec_file = ashdeck.save(tmp_path / "specs" / "mine.json")
    case = wb.play(ashdeck).finish().save_case(tmp_path / "specs" / "cases" / "a.json", spec_file=spec_file)
    (link := tmp_path / "link.json").symlink_to(case)
    assert wb.replay(link).spec == ashdeck
