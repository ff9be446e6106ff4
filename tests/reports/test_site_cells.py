"""A cell's Markdown and its hiding tags, on the page. No kernel is run."""

import ipywidgets as widgets
import nbformat
import pytest
from bs4 import BeautifulSoup
from ipywidgets.embed import dependency_state
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from workbench.reports.notebooks.exporting import _linked
from workbench.reports.notebooks.page import page_html
from workbench.widgets.bundle import WIDGET_VIEW


def page_of(tmp_path, *cells, **metadata):
    path, notebook = tmp_path / "n.ipynb", nbformat.v4.new_notebook()
    notebook.update(cells=list(cells), metadata=metadata)
    return _linked({"n.html": page_html(notebook, path, path.name, {path.resolve(): "n.html"}, print)})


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


def test_words_for_a_live_notebook_are_left_out(tmp_path):
    text = prose(tmp_path, 'A duel. <span class="live-only">**Run** the next\ncell.</span> Who wins?').text
    assert "A duel." in text and "Who wins?" in text and "Run" not in text and "cell." not in text


@pytest.mark.parametrize(
    ("metadata", "shown", "folded"),
    [
        ({}, "PRINTED WARNED PROSE", "SOURCE"),
        ({"tags": ["remove-cell"]}, "", ""),
        ({"tags": ["remove_cell"]}, "", ""),
        ({"tags": ["remove-input"]}, "PRINTED WARNED", ""),
        ({"tags": ["remove-output"]}, "PROSE", "SOURCE"),
        ({"tags": ["remove-stderr"]}, "PRINTED PROSE", "SOURCE"),
        ({"tags": ["remove-stdout", "hide-input"]}, "WARNED", "SOURCE PROSE"),
        ({"tags": ["hide-output"]}, "PROSE", "SOURCE PRINTED WARNED"),
        ({"jupyter": {"outputs_hidden": True}}, "PROSE", "SOURCE PRINTED WARNED"),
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


def outputs_of(tmp_path, *outputs, **metadata):
    html = page_of(tmp_path, new_code_cell("x", outputs=list(outputs)), **metadata)["n.html"]
    return BeautifulSoup(html, "html.parser").select(".output")


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ({"text/plain": "<b>1</b> & {{ 2 }}"}, "<b>1</b> & {{ 2 }}"),
        ({"text/plain": "no", "text/html": "<b>yes</b><script>no</script>"}, "yes"),
        ({"text/plain": "no", "text/markdown": "*yes*"}, "yes"),
        ({"application/json": {"火": "<i>"}}, '{\n  "火": "<i>"\n}'),
        (
            {"text/html": "<div></div><script>plot()</script>"},
            "Not included: an output that needs a script or a kernel",
        ),
        ({"text/plain": "Seat 0 (you)", WIDGET_VIEW: {"model_id": "gone"}}, "Seat 0 (you)"),
        (
            {"text/plain": "Map()", WIDGET_VIEW: {"model_id": "a"}},
            "Not included: a Widget widget, which needs a kernel",
        ),
    ],
)
def test_an_output_shows_its_best_form_that_needs_no_kernel(tmp_path, data, text):
    assert [each.text.strip() for each in outputs_of(tmp_path, new_output("display_data", data))] == [text]


def test_printing_is_joined_and_a_progress_bar_shows_its_last_state(tmp_path):
    outputs = [new_output("stream", text=text) for text in ("a\n 1%", "\r\x1b[31m99%\x1b[0m\n")]
    assert [each.pre.text for each in outputs_of(tmp_path, *outputs, new_output("display_data", {}))] == ["a\n99%"]


def test_controls_show_their_settings_as_text(tmp_path):
    controls = [
        widgets.SelectMultiple(options=["<a>", "b", "c"], value=["<a>", "c"], description="<i>"),
        widgets.Dropdown(description="none"),
        widgets.FloatSlider(0.1 + 0.2),
        widgets.Checkbox(False),
        widgets.Password("secret"),
        widgets.HTML("<u>rich</u>"),
        widgets.Image(value=b"GIF", format="gif"),
    ]
    tabs = widgets.Tab(controls, titles=["<first>"])
    state = {"application/vnd.jupyter.widget-state+json": {"state": dependency_state([tabs], drop_defaults=False)}}
    (page,) = outputs_of(
        tmp_path, new_output("display_data", {WIDGET_VIEW: {"model_id": tabs.model_id}}), widgets=state
    )
    assert [each.text for each in page.select(".control")] == ["<i>: <a>, c", "none", "0.3", "False"]
    assert (page.b.text, page.u.text, page.img["src"]) == ("<first>", "rich", "data:image/gif;base64,R0lG")


def test_metadata_that_only_jupyterlab_takes_is_no_obstacle(tmp_path):
    cell = new_markdown_cell("# Kept")
    cell.metadata.update(tags=["a,b", "a,b", 3], name="")
    assert "<h2>Kept</h2>" in page_of(tmp_path, cell, kernelspec={"name": "python3"})["index.html"]
