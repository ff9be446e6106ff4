"""A program written against a release keeps working."""

import hashlib
from pathlib import Path

import pytest

from tests.promises import promises
from tests.promises.surface import surface

# Each release's list is kept as it shipped. The digest is here so that no tool can rewrite one unnoticed.
RELEASES = {"released-0.1.txt": "0f41f088234862fa"}


@pytest.mark.parametrize(("name", "digest"), RELEASES.items())
def test_the_list_only_grows(name, digest):
    released = Path(__file__).with_name(name)
    assert hashlib.sha256(released.read_bytes()).hexdigest().startswith(digest)
    assert set(promises.read(released)) <= set(promises.read())


def test_every_promised_call_still_binds():
    assert promises.broken(promises.read(), list(surface())) == []


def test_no_name_becomes_public_by_accident():
    unlisted = set(map(promises.name_of, surface())) - set(map(promises.name_of, promises.read()))
    assert not unlisted, "run `python -m tests.promises` to keep these for good, or add them to surface.INTERNAL"


@pytest.mark.parametrize(
    ("offered", "cause"),
    [
        ("f(a, b=1, *, c=2)", ""),
        ("f(a, b=1, new=0, *, c=2, other=None)", ""),
        ("f(a=0, b=1, c=2)", ""),
        ("g(a, b=1, *, c=2)", "is gone"),
        ("f", "is no longer called"),
        ("f(a, b=1)", "has lost the argument c"),
        ("f(a, renamed=1, *, c=2)", "has lost the argument b"),
        ("f(a, new=0, b=1, *, c=2)", "has moved the argument b"),
        ("f(a, *, b=1, c=2)", "has moved the argument b"),
        ("f(a, /, b=1, *, c=2)", "no longer takes a by name"),
        ("f(a, b, *, c=2)", "has changed the default of b"),
        ("f(a, b=1, *, c=3)", "has changed the default of c"),
        ("f(a, b=1, *, c=2, new)", "now requires new"),
    ],
)
def test_what_counts_as_a_break(offered, cause):
    assert promises.broken(["f(a, b=1, *, c=2)"], [offered]) == ([f"f {cause}"] if cause else [])


def test_regenerating_the_list_cannot_hide_a_removal():
    assert promises.grown(["f(a)"], ["g", "f(a, b=1)"]) == ["f(a)", "g", "f(a, b=1)"]
    with pytest.raises(SystemExit, match="workbench check --game is gone"):
        promises.grown(["f(*rest)", "workbench check --game"], ["f(*rest)"])
