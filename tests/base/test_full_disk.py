"""With no room to write, each writer says so and leaves what was there."""

import errno
import os
import subprocess
import sys
import tempfile

import pytest

import workbench as wb

WRITERS = """
import pathlib, resource, signal, nbformat
import workbench as wb
from workbench.cli import main
from workbench.games import racer

spec, race = wb.load("cards"), wb.load("racer")
play, comparison = wb.play(spec).finish(), wb.compare(spec, spec.change({"params.enemyHp": 60}), 20)
writers = {
    "spec.json": spec.save,
    "tables.xlsx": spec.save_tables,
    "table.xlsx": lambda path: spec.save_table("cards", path),
    "table.csv": lambda path: spec.save_table("cards", path),
    "replay.json": play.save,
    "case.json": play.save_case,
    "report.html": comparison.report,
    "track.json": lambda path: racer.save_track(race, path),
}
for name, write in writers.items():
    write(name)
nbformat.write(nbformat.v4.new_notebook(), "empty.ipynb")
before = {path: path.read_bytes() for path in pathlib.Path().iterdir()}
resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
for name, write in writers.items():
    try:
        write(name)
    except wb.SpecError as error:
        print(error)
print(main(["simulate", "cards", "--seeds", "5", "--out", "tables.xlsx"]), main(["refresh", "empty.ipynb"]))
assert before == {path: path.read_bytes() for path in pathlib.Path().iterdir()}
"""


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_every_writer_names_the_file_and_the_cause(tmp_path):
    done = subprocess.run([sys.executable, "-B", "-c", WRITERS], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    cause = f": cannot be written: {os.strerror(errno.EFBIG)}"
    assert done.stdout.count(cause) == 8 and done.stdout.endswith("2 2\n")
    assert f"tables.xlsx{cause}" in done.stderr and "empty.ipynb: its kernel could not be started" in done.stderr


def test_a_workbook_names_a_temporary_folder_that_fails(ashdeck, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(wb.SpecError, match="deck.xlsx: cannot be written: .* in the temporary folder"):
        ashdeck.save_tables(tmp_path / "deck.xlsx")


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
def test_output_that_has_no_room_is_one_line():
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        command = [sys.executable, "-m", "workbench", "schema", "cards"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, f"workbench: cannot write: {os.strerror(errno.ENOSPC)}\n")
