"""Where a search keeps its trials."""

import os

import pytest

from workbench.core.errors import SpecError
from workbench.lab.search import open_study


@pytest.mark.parametrize("name", ["a%20b.db", "50% #1 试.db", *["why?.db"] * (os.name != "nt")])
def test_the_trials_go_into_the_file_that_was_named(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with open_study(tmp_path / name, "a question") as study:
        study.set_user_attr("kept", True)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    with open_study(tmp_path / name, "a question") as study:
        assert study.user_attrs["kept"]


def test_storage_must_be_a_path():
    with pytest.raises(SpecError, match="expected the path of a file, not True"), open_study(True, "a question"):
        pass
