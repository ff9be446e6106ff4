"""A game that was typed into cells, gathered into a file."""

import nbformat
import pytest

from workbench.base.paths import shipped
from workbench.inspection.definitions import module_defining
from workbench.reports.notebooks import running as notebooks


def test_only_the_newest_definitions_that_are_used_are_gathered_in_an_order_that_runs():
    cells = [
        "import functools, json\nimport this_is_unused\nBONUS = 1\nCOSTS = {}\nspec = 1 / 0",
        "@functools.cache\ndef cost(spec):\n    return COSTS[spec] + BONUS  # why",
        "class Base:\n    size = 1",
        "class Shop(Base):\n    price = staticmethod(cost)\nprint(1 / 0)",
        "def broken(:",
        "for name in 'ab':\n    COSTS[name] = 10\nBONUS += 2",
        "class Base:\n    size = 7",
    ]
    text, names = module_defining("Shop", cells), {}
    exec(text, names)
    assert (names["Shop"].price("b"), names["Shop"].size) == (13, 7)
    assert "# why" in text and text.count("class Base") == 1


@pytest.mark.slow
def test_a_saved_game_replaces_no_other_file_and_is_kept_only_with_the_same_rules(tmp_path):
    cells = nbformat.read(shipped("notebooks") / "08-your-own-game.ipynb", 4).cells
    rules = cells[3].source.replace("wb.check_game(Auction, seeds=2)", "").replace("randint(1, 6)", "randint(1, TOP)")
    saving = """def save(name):
    try:
        print(wb.save_game(Auction, name))
    except wb.SpecError as error:
        print(error)
save("mine.py"); save("mine.py"); save("theirs.py")
globals()["TOP"] = 9
save("other.py")"""
    sources = [cells[1].source, "TOP = 6", rules, saving]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    (tmp_path / "theirs.py").write_bytes(b"# mine")
    notebooks.run(notebook, tmp_path / "a.ipynb", "")
    first, again, theirs, other = "".join(output.text for output in notebook.cells[-1].outputs).splitlines()
    assert first == again == "mine.py" and "exists already" in theirs and "not have the same rules" in other
    assert (tmp_path / "theirs.py").read_bytes() == b"# mine" and not (tmp_path / "other.py").exists()
