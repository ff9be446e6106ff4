"""Exporting into a site that is there already, and reading its tables on a phone."""

import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as prose

from tests.reports.test_site import write
from workbench.base.json_files import write_json
from workbench.cli import main
from workbench.reports.notebooks import running as notebooks
from workbench.reports.notebooks.folder import LISTING

SITE = Path("exports", "site")
DOT = "![a dot](data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAA=)"


@pytest.fixture
def export(tmp_path, monkeypatch, capsys):
    """Exports three notebooks of prose, and gives a function that exports again and returns what was said."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(notebooks, "run", lambda *_: None)
    for name in "acd":
        write(Path("notebooks", f"{name}.ipynb"), prose(f"# Title {name}\nAbout <b>{name}</b> & co.\n\n{DOT}"))

    def run(*arguments):
        assert main(["export", *arguments]) == 0
        return capsys.readouterr().out

    run()
    return run


def read(name):
    return BeautifulSoup((SITE / name).read_bytes(), "html.parser")


def index():
    cards = {card["href"]: card.h2.text for card in read("index.html").select(".card")}
    assert {path.name for path in SITE.glob("*.html")} == {"index.html", *cards}
    return cards


@pytest.mark.parametrize("first_release", [False, True])
def test_exporting_one_notebook_keeps_the_others_and_their_entries(export, first_release):
    if first_release:
        write_json(SITE / LISTING, {"site_version": 1, "pages": ["a.html", "c.html", "d.html", "index.html"]})
    before = {name: (SITE / name).read_bytes() for name in ("index.html", "a.html", "d.html")}
    assert "Kept from earlier exports: a.html, d.html" in export("notebooks/c.ipynb")
    assert {name: (SITE / name).read_bytes() for name in before} == before
    export(write(Path("notebooks/b.ipynb"), prose("# New\n[on](d.ipynb)")))
    assert list(index().values()) == ["Title a", "New", "Title c", "Title d"]
    assert (
        read("a.html").select_one("[rel=next]")["href"] == read("c.html").select_one("[rel=prev]")["href"] == "b.html"
    )
    # The first release did not record which notebook a page came from.
    assert [link["href"] for link in read("b.html").select(".prose a")] == ([] if first_release else ["d.html"])


def test_a_page_is_removed_only_for_a_reason_that_is_said(export):
    export(write(Path("elsewhere/e.ipynb"), prose("# Far")))
    Path("notebooks/c.ipynb").unlink()
    assert "Removed" not in export("notebooks/a.ipynb") and "c.html" in index()
    assert f"Removed {SITE / 'c.html'}: c.ipynb has gone" in export()
    assert list(index()) == ["a.html", "d.html", "e.html"]
    assert read("a.html").select_one("[rel=next]")["href"] == "d.html"
    (SITE / "e.html").unlink()
    assert f"Removed {SITE / 'd.html'}: it is not in this export" in export("notebooks/a.ipynb", "--only")
    assert list(index()) == ["a.html"]


def test_a_namesake_takes_no_other_notebooks_page_and_a_moved_one_takes_its_own(export):
    export(write(Path("other/a.ipynb"), prose("# Namesake")))
    export("notebooks/a.ipynb")
    export(shutil.move("notebooks/c.ipynb", "other"))
    assert index() == {"a.html": "Title a", "c.html": "Title c", "d.html": "Title d", "other-a.html": "Namesake"}


def test_an_order_that_was_given_is_kept(export):
    export("notebooks/d.ipynb", "notebooks/c.ipynb", "--only")
    export("notebooks/a.ipynb", "notebooks/d.ipynb")
    assert list(index()) == ["d.html", "c.html", "a.html"]


TABLES = """import pandas as pd, workbench as wb
spec = wb.load("cards")
display(wb.check(spec), wb.compare(spec, spec.change({"params.enemyAttack": 9}), 200))
rows = pd.MultiIndex.from_product([["north"], ["ice", "mud"]], names=["side", "ground"])
columns = pd.MultiIndex.from_product([["before", "after"], ["low", "middle", "high"]])
display(pd.DataFrame(1234567, rows, columns), pd.DataFrame({"n": [1]}))"""
CELLS = """cells => cells.map(cell => ({
    text: cell.innerText, right: cell.getBoundingClientRect().right, label: getComputedStyle(cell, "::before").content,
}))"""


@pytest.mark.slow
def test_every_cell_of_a_table_shows_on_a_phone(tmp_path, visit):
    assert main(["export", write(tmp_path / "t.ipynb", code(TABLES)), "--out", str(tmp_path / "site")]) == 0
    with visit(tmp_path / "site" / "t.html") as tab:
        for fold in tab.locator("summary:text-is('Table')").all():
            fold.click()
        tables = tab.locator("table")
        wide = tables.all_inner_texts()
        assert tab.locator("thead tr:visible").count() == tab.locator("thead tr").count()
        tab.set_viewport_size({"width": 390, "height": 844})
        tab.wait_for_selector("table:not(.fits)")
        targets, compared, spanned, small = (
            table.locator("tbody tr > *").evaluate_all(CELLS) for table in tables.all()
        )
        assert max(cell["right"] for cell in [*targets, *compared, *spanned, *small]) <= 390
        assert tab.evaluate(
            "[...document.querySelectorAll('html, .output')].every(e => e.scrollWidth <= e.clientWidth)"
        )
        assert {cell["text"] for cell in targets if cell["label"] == '"status"'} == {"met"}
        assert "lower" in {cell["text"] for cell in compared if cell["label"] == '"verdict"'}
        labelled = [(cell["label"].strip('"'), cell["text"]) for cell in spanned[8:]]
        assert labelled[:3] == [("side", "north"), ("ground", "mud"), ("before low", "1234567")]
        assert labelled[-1] == ("after high", "1234567") and {cell["label"] for cell in small} == {"none"}
        tab.set_viewport_size({"width": 1280, "height": 720})
        assert tables.all_inner_texts() == wide
