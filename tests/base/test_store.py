"""The cache on disk."""

import os
import time

import pytest

from workbench.base.store import Store


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_CACHE_DIR", str(tmp_path))
    return tmp_path


def age(folder, days):
    for file in folder.iterdir():
        os.utime(file, (file.stat().st_mtime - days * 86_400,) * 2)


def test_an_entry_is_found_by_its_kind_and_key():
    Store("bots", 9).put("a/../b\ud800", b"weights")
    assert Store("bots", 9).get("a/../b\ud800") == b"weights"
    assert Store("bots", 9).get("b") is Store("runs", 9).get("a/../b\ud800") is None


@pytest.mark.parametrize("damage", [lambda saved: b"", lambda saved: saved[:-1], lambda saved: saved[:-1] + b"z"])
def test_a_damaged_entry_is_a_miss_until_it_is_put_again(home, damage):
    (store := Store("bots", 9)).put("a", b"weights")
    (file,) = home.glob("bots/*")
    file.write_bytes(damage(file.read_bytes()))
    assert store.get("a") is None
    store.put("a", b"weights")
    assert store.get("a") == b"weights"


def test_a_folder_that_cannot_be_made_is_a_miss(home):
    (home / "bots").touch()
    Store("bots", 9).put("a", b"weights")
    assert Store("bots", 9).get("a") is None


def test_those_used_last_are_kept(home):
    store = Store("bots", 2)
    for key in "ab":
        store.put(key, key.encode())
        age(home / "bots", 1)
    store.get("a")
    store.put("c", b"c")
    assert [store.get(key) for key in "abc"] == [b"a", None, b"c"]


def test_entries_of_any_kind_go_after_thirty_days_and_nothing_else_does(home):
    entry = f"{0:032x}.entry"
    for name, days in {f"old/{entry}": 31, f"recent/{entry}": 29, "notes/diary.entry": 99}.items():
        (home / name).parent.mkdir()
        (home / name).touch()
        os.utime(home / name, (time.time() - days * 86_400,) * 2)
    (home / "empty").mkdir()
    Store("bots", 9).put("a", b"")
    assert {path.name for path in home.iterdir()} == {"bots", "empty", "notes", "recent"}
