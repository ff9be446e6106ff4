import base64
import http.server
import io
import json
import threading
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as prose
from PIL import Image

import workbench as wb
from workbench.cli import main
from workbench.reports.notebooks import folder
from workbench.reports.notebooks import running as notebooks
from workbench.reports.notebooks.exporting import _page_names, _source_names

pytestmark = pytest.mark.slow

HOSTILE = "<script>alert(1)</script> =1+1 a$b$ a|b _x 火球"


def write(path, *cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells), metadata=metadata), path)
    return str(path)


def contents(site):
    return {path.name: path.read_bytes() for path in site.iterdir()}


@pytest.fixture(scope="module")
def elsewhere():
    """A server of our own that stands for the network, and lists what it is asked for."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.fixture(scope="module")
def site(tmp_path_factory, elsewhere):
    root, (far, _), dot = tmp_path_factory.mktemp("mine"), elsewhere, io.BytesIO()
    Image.new("RGB", (7, 5), "red").save(dot, "png")
    attached = {"a b.png": {"image/png": base64.b64encode(dot.getvalue()).decode()}}
    fetching = (
        f'<p style="background:url({far}/1)">kept</p><script src="{far}/2"></script><iframe src="{far}/3"></iframe>'
        f'<link rel="stylesheet" href="{far}/4"><style>@import "{far}/5";</style><svg><image href="{far}/6"/></svg>'
        f'<video poster="{far}/7"></video><meta http-equiv="refresh" content="0;url={far}/8"></div></div>'
    )
    first = write(
        root / "a" / "study.ipynb",
        prose(
            "# First\nOdds of $p^2 \\le 1$.\n\n$$\\begin{cases}1\\end{cases}$$\n\n"
            "[onward](../b/study.ipynb#The-end) [data](data.csv)\n\n"
            f"![near](<图 1.png>) ![](attachment:a%20b.png) ![far]({far}/0.png) ![gone](gone.png)",
            attachments=attached,
        ),
        code(
            "import matplotlib.pyplot as plt\nplt.plot([1, 2, 3], [4, 9, 5], label='gold')\n"
            "plt.title('Purse'); plt.xlabel('turn'); plt.ylabel('coins');"
        ),
        code(
            "import ipywidgets as w\n@w.interact(hp=7, bot=['shy', 'bold'])\n"
            "def bars(hp, bot):\n    plt.bar(['a', 'b'], [2, hp]); plt.show()"
        ),
        code(f"from IPython.display import HTML\nHTML({fetching!r})"),
        code(
            "import pandas as pd\nfrom workbench.draw.shapes import Picture\n"
            "from workbench.widgets.bundle import Still\n"
            f"name = {HOSTILE!r}\nprint(name)\ndisplay(pd.DataFrame([name[:45]]), Still(Picture(40, 30, name)))"
        ),
        code("1 / 0", metadata={"tags": ["raises-exception"], "jupyter": {"source_hidden": True}}),
        kernelspec={"name": "only-on-my-laptop", "display_name": "Mine", "language": "python"},
    )
    (root / "a" / "图 1.png").write_bytes(dot.getvalue())
    second = write(root / "b" / "study.ipynb", prose("# Second\n## The end"))
    before = Path(first).read_bytes()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        patch.setenv("MPLBACKEND", "Agg")
        assert main(["export", first, "b", second]) == 0
    assert Path(first).read_bytes() == before
    return root / "exports" / "site"


@pytest.fixture
def page(site):
    return BeautifulSoup((site / "a-study.html").read_bytes(), "html.parser")


def test_the_site_works_in_chromium_and_asks_for_nothing(site, elsewhere, visit):
    with visit(site / "index.html") as tab:
        assert tab.locator(".card h2").all_inner_texts() == ["First", "Second"]
        tab.click(".card >> nth=0")
        tab.wait_for_load_state()
        assert tab.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 5
        assert tab.locator(".code pre:visible").count() == 0
        tab.click("text=Show all code")
        assert tab.locator(".code pre:visible").count() == 5
        tab.click(".code summary >> nth=0")
        assert tab.locator(".code pre:visible").count() == 4
        tab.click("text=Fold all code")
        assert tab.locator(".code pre:visible").count() == 0 and tab.locator(".output img:visible").count() == 3
        assert HOSTILE in tab.locator("pre.stdout").all_inner_texts()
        tab.click("text=onward")
        assert tab.inner_text(":target") == "The end"
    assert elsewhere[1] == []


def test_every_picture_says_what_it_shows(page):
    assert [image["alt"] for image in page.select("img")] == [
        "near",
        "The picture a b.png",
        "Purse, coins against turn: line gold between 4 and 9.",
        "Plot: bars between 2 and 7.",
        HOSTILE,
    ]
    assert page.select_one(".prose svg")["aria-label"] == r"p^2 \le 1"


def test_what_cannot_be_shown_is_said(page):
    assert [control.text for control in page.select(".control")] == ["hp: 7", "bot: shy"]
    assert [note.text for note in page.select(".prose .absent")] == ["Not included: far", "Not included: gone"]
    assert [link.text for link in page.select(".prose a")] == ["onward", "Not included: far"]
    assert page.select_one(".tex").text == r"\begin{cases}1\end{cases}"
    assert page.select_one(".output p").text == "kept" and page.select_one("td").text == HOSTILE[:45]
    assert page.select_one(".stderr").text == "ZeroDivisionError: division by zero"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("class Board:\n    def _repr_png_(self): raise KeyError('paint')\nBoard()", "paint"),
        ("import ipywidgets as w\nw.interact(lambda hp: [][hp], hp=1)", "IndexError"),
        ("import os; os._exit(1)", "The kernel died"),
    ],
)
def test_a_failed_cell_is_named_and_leaves_the_site_whole(site, tmp_path, capsys, source, cause):
    before = contents(site)
    broken = write(tmp_path / "broken.ipynb", prose("# Broken"), code("ok = 1"), code(source), code("open('on', 'w')"))
    assert main(["export", broken, "--out", str(site)]) == 2
    message = capsys.readouterr().err
    assert f"broken.ipynb: cell 3 ({source.splitlines()[0]!r}) failed" in message and cause in message
    assert contents(site) == before and not (tmp_path / "on").exists()


def test_only_an_exports_own_pages_are_replaced_or_removed(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "mine.html").write_bytes(b"mine")
    folder.replace_site(tmp_path, {"index.html": "1", "old.html": "1"})
    folder.replace_site(tmp_path, {"index.html": "2"})
    assert {path.name for path in tmp_path.iterdir()} == {"notes", "mine.html", "index.html", folder.LISTING}
    with pytest.raises(wb.SpecError, match="mine.html: was not made by an export"):
        folder.replace_site(tmp_path, {"index.html": "3", "mine.html": "3"})
    assert [(tmp_path / name).read_bytes() for name in ("index.html", "mine.html")] == [b"2", b"mine"]
    (tmp_path / folder.LISTING).write_text(json.dumps({"site_version": 1, "pages": ["../mine.html"]}), "utf-8")
    with pytest.raises(wb.SpecError, match="in this folder"):
        folder.replace_site(tmp_path, {})


def test_a_full_disk_leaves_the_site_whole(tmp_path, monkeypatch):
    folder.replace_site(tmp_path, {"a.html": "1", "b.html": "1"})
    before, write_file = contents(tmp_path), folder.drafted

    def fills_up(path, content):
        if path.name == "b.html":
            raise OSError(28, "No space left on device")
        return write_file(path, content)

    monkeypatch.setattr(folder, "drafted", fills_up)
    with pytest.raises(wb.SpecError, match="No space left"):
        folder.replace_site(tmp_path, {"a.html": "2", "b.html": "2"})
    assert contents(tmp_path) == before


def test_pages_get_distinct_names(tmp_path):
    paths = [tmp_path / f"{name}.ipynb" for name in ("Index", "a/x", "b/x", "a-x", "y", "Y", "y-2")]
    names = [name.removesuffix(".html") for name in _page_names(_source_names(paths), {}).values()]
    assert names == ["Index-2", "a-x", "b-x", "a-x-2", "y", "Y-2", "y-2-2"]


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"{}", b"\xff\x00\x01", b'{"nbformat": 4, "metadata": {}, "cells": [{}]}']
)
def test_what_is_no_notebook_is_refused(tmp_path, content):
    (tmp_path / "x.ipynb").write_bytes(content)
    with pytest.raises(wb.SpecError, match="x.ipynb: "):
        notebooks.read(tmp_path / "x.ipynb")
