"""A cell's Markdown and its hiding tags, on the page. No kernel is run."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from workbench.reports.notebooks.exporting import _rendered
from workbench.reports.notebooks.page import PageMaker


def page_of(tmp_path, *cells):
    path = tmp_path / "n.ipynb"
    page = PageMaker(path, path.name, {path.resolve(): "n.html"}, print).make(
        nbformat.v4.new_notebook(cells=list(cells))
    )
    return _rendered([page], {})


def prose(tmp_path, source):
    return BeautifulSoup(page_of(tmp_path, new_markdown_cell(source))["n.html"], "html.parser").select_one(".prose")


@pytest.mark.parametrize(
    ("source", "text", "formulas"),
    [
        (r"A hoe costs \\$40 and a pail \\$15.", "A hoe costs $40 and a pail $15.", []),
        (r"\$40 and <b>\$15</b>", "$40 and $15", []),
        ("$40 and **$15**, or $5-$10", "$40 and $15, or $5-$10", []),
        ("Pay $5 for $n$ or $2 n$, $ x $.", "Pay $5 for  or , .", ["n", "2 n", "x"]),
        (r"$a*b*c$ \\(d_1\\) \\[e_2\\]", "", ["a*b*c", "d_1", "e_2"]),
        ("$$\nx\n- y\n$$", "", ["x\n- y"]),
        (r"`$a$ \\$` run.py", r"$a$ \\$ run.py", []),
        ("```python\nf('$a$')\n```\n\n    $b$ < c", "f('$a$')\n\n$b$ < c", []),
    ],
)
def test_prices_stay_prices_and_formulas_are_drawn(tmp_path, source, text, formulas):
    shown = prose(tmp_path, source)
    assert shown.text.strip() == text and not shown.a
    assert [svg["aria-label"] for svg in shown.select("svg")] == formulas


@pytest.mark.parametrize(
    "source",
    [
        "| Good | Price | Note |\n|---|---|---|\n| hoe | $40 |\n| pail | $15 | leaks |",
        "Prices:\nGood | Price | Note\n-|-:|-\nhoe | $40\npail | $15 | leaks | extra",
        "- Prices\n\n  |Good|Price|Note|\n  |-|-|-|\n  |hoe|$40||\n  |pail|$15|leaks",
        "> |Good|Price|Note|\n> |-|-|-|\n> |hoe|$40|$|x|$|\n> |pail|$15|leaks|",
    ],
)
def test_a_table_is_a_table_though_its_rows_are_ragged(tmp_path, source):
    rows = [[cell.text for cell in row.select("th, td")] for row in prose(tmp_path, source).select("tr")]
    assert rows == [["Good", "Price", "Note"], ["hoe", "$40", ""], ["pail", "$15", "leaks"]]


@pytest.mark.parametrize(
    ("metadata", "shown", "folded"),
    [
        ({}, "SOURCE PRINTED WARNED PROSE", ""),
        ({"tags": ["remove-cell"]}, "", ""),
        ({"tags": ["remove_cell"]}, "", ""),
        ({"tags": ["remove-input"]}, "PRINTED WARNED", ""),
        ({"tags": ["remove-output"]}, "SOURCE PROSE", ""),
        ({"tags": ["remove-stderr"]}, "SOURCE PRINTED PROSE", ""),
        ({"tags": ["remove-stdout", "hide-input"]}, "WARNED", "SOURCE PROSE"),
        ({"tags": ["hide-output"]}, "SOURCE PROSE", "PRINTED WARNED"),
        ({"jupyter": {"outputs_hidden": True}}, "SOURCE PROSE", "PRINTED WARNED"),
        ({"tags": ["hide-cell"]}, "", "SOURCE PRINTED WARNED PROSE"),
    ],
)
def test_hiding_tags(tmp_path, metadata, shown, folded):
    outputs = [
        new_output("stream", name=name, text=text) for name, text in (("stdout", "PRINTED"), ("stderr", "WARNED"))
    ]
    files = page_of(
        tmp_path,
        new_code_cell("SOURCE", outputs=outputs, metadata=metadata),
        new_markdown_cell("PROSE", metadata=metadata),
    )
    page = BeautifulSoup(files["n.html"], "html.parser")

    def words(text):
        return " ".join(word for word in ("SOURCE", "PRINTED", "WARNED", "PROSE") if word in text)

    assert set(words("".join(files.values())).split()) == {*shown.split(), *folded.split()}
    assert words("".join(part.extract().text for part in page.select("details:not([open])"))) == folded
    assert words(page.main.text) == shown
