"""A designer's edit reaches every cell of the shipped notebooks, and stops none of them."""

import ast
import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import workbench as wb
from workbench.games.farm.spec import crop_removed
from workbench.reports.notebooks import running as notebooks
from workbench.workspace import lay_out

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
OPENING = re.compile(r"^(play|studio) = wb\.\1\(wb\.load\(", re.MULTILINE)

FEWER_RUNS = {
    r"\b(1_000_000|100_000|10_000|2000)\b": "200",
    r"(seeds=|scattered_seeds\()1000\b": r"\g<1>20",
    r"\b(seeds|runs)=(20|60|100|120|300)\b": r"\1=3",
    r", (72|96|120|240)([,)])": r", 4\2",
    r"trials=\d+": "trials=2",
    r"gestures=1000": "gestures=20",
}
SLIDER_EDITS = {
    "cards": {"params.enemyAttack": 9},
    "racer": {"vehicles.van.top_speed": 35},
    "farm": {"economy.crop_price": 0.35},
    "balloons": {"chain.fly_at": 8},
    "auction": {"hand": 3},
}


def code_cells(path):
    return [cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


def nodes(path):
    return [node for source in code_cells(path) for node in ast.walk(ast.parse(source))]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_every_assert_has_a_message(path):
    assert [ast.unparse(node) for node in nodes(path) if isinstance(node, ast.Assert) and not node.msg] == []


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_a_notebook_names_its_spec_and_keeps_no_twin_of_it(path):
    (name,) = OPENING.findall("\n".join(code_cells(path)))
    assert f"`{name}.spec` is this notebook's spec" in path.read_text(encoding="utf-8")
    assigned = [node.id for node in nodes(path) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    assert assigned.count(name) == 1 and "spec" not in assigned


@pytest.mark.slow
def test_the_balancing_notebook_tests_the_designers_own_nerf_and_tunes_around_it(tmp_path):
    lay_out(tmp_path)
    opening, *rest = code_cells(path := tmp_path / "notebooks" / "03-balancing.ipynb")
    sources = [opening + '.edit({"cards.inferno.damage": 16, "cards.strike.damage": 7})', *rest]
    notebook = new_notebook(cells=[new_code_cell(with_fewer_runs(source)) for source in sources])
    notebooks.run(notebook, path, "the nerf stopped it")
    changed = re.findall("Changed: (.*)", words(notebook.cells))
    assert changed == ["strike's damage from 6 HP to 7 HP and inferno's damage from 22 HP to 16 HP."] * 2
    tuned = wb.load(tmp_path / "exports" / "emberdeck-tuned.json")
    assert (tuned.get("cards.inferno.damage"), tuned.get("cards.strike.damage")) == (16, 7)


def edit_the_files(folder):
    def edit(name, changes, spec=None):
        spec = spec or wb.load(name)
        targets = [target.model_copy(update={"runs": 3, "under": {}}) for target in spec.targets]
        spec.change({"targets": targets, **changes}).save(folder / f"{name}.json")

    # Too many orders to count, a script that runs out, and an opening card that cannot be paid for.
    edit("cards", {"params.enemyHp": 90, "cards.strike.count": 9, "cards.guard.count": 6, "cards.jab.cost": 4})
    edit("cards-rich", {"params.enemyHp": 900})
    edit("racer", {"track.zones": [], "track.landmarks": [], "race.laps": 1})
    # As in a text editor: the design's boards still name the crop that is gone.
    shipped = wb.load("farm")
    edit("farm", {"economy.hours": 1, "boards": shipped.boards}, crop_removed(shipped, "strawberry").spec)
    edit("balloons", {"chain.shortest": 4, "study.gestures": 10})


def with_fewer_runs(source):
    for pattern, fewer in FEWER_RUNS.items():
        source = re.sub(pattern, fewer, source)
    return source


def with_a_slider_moved(path):
    for source in map(with_fewer_runs, code_cells(path)):
        yield new_code_cell(source)
        if opening := OPENING.search(source):
            play = {"play": "play", "studio": "studio.play"}[opening[1]]
            edit = f"{play}.use({play}.spec.change({SLIDER_EDITS}[{play}.spec.game]))"
            yield new_code_cell(f"print({play}.spec.hash)\n{edit}\nprint({play}.spec.hash)", metadata={"edit": True})


def words(cells):
    outputs = [output for cell in cells for output in cell.outputs]
    return "\n".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)


@pytest.mark.slow
def test_every_notebook_runs_to_its_end_on_edited_files_and_follows_its_board(tmp_path):
    lay_out(tmp_path)
    edit_the_files(tmp_path / "specs")
    # In one kernel, since starting thirteen would take longer than their cells do.
    whole, parts = new_notebook(), {}
    for path in NOTEBOOKS:
        start = len(whole.cells)
        whole.cells += [*with_a_slider_moved(path), new_code_cell("%reset -f")]
        parts[path.stem] = slice(start, len(whole.cells))
    notebooks.run(whole, tmp_path / "notebooks" / "edited.ipynb", "an edit stopped its notebook")

    below = {}
    for name, part in parts.items():
        cells = whole.cells[part]
        edit = next(index for index, cell in enumerate(cells) if cell.metadata.get("edit"))
        before, after = words([cells[edit]]).split()
        below[name] = words(cells[edit + 1 :])
        assert before != after and (before not in below[name] or name == "03-balancing"), name  # it compares the two
        assert after in below[name] or name in ("01-anatomy", "04-racer", "04-racer-tracks", "06-balloons"), name
    for name, result in {
        "01-anatomy": "No. The design has",
        "02-variance": "no exact distribution",
        "03-balancing": "never crosses",
        "04-racer-balance": "has no shortcut",
        "05-farm-field": "Not measured: board-spring",
        "05-farm-economy": "Missed:",
        "06-balloons": "refuse the design's chain",
        "06-balloons-study": "gestures to the first 8",
    }.items():
        assert result in below[name], name
