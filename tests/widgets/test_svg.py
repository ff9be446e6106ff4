"""The SVG painter, against the PNG painter and a browser's parser."""

import io
import math

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from tests.reports.conftest import visit  # noqa: F401
from workbench.draw.png import picture_png
from workbench.draw.shapes import Ellipse, Picture, Polygon, Rect, Text
from workbench.draw.svg import SvgPainter

HOSTILE = '</text></svg><script>alert("1")</script> & &amp; 火球'


def dots(first=0):
    return [Ellipse(10 + 7 * (n % 20), 10 + 7 * (n // 20), 3, 2, fill="#2f6fb3") for n in range(first, 200)]


def test_text_is_never_markup():
    page = BeautifulSoup(SvgPainter()(Picture(9, 9, "", [Text(0, 0, f"{HOSTILE}\n\0")]), HOSTILE), "html.parser")
    assert page.svg["aria-label"] == HOSTILE and page.find("text").text == f"{HOSTILE}  " and not page.script


@pytest.mark.parametrize("colour", ['red" onload="alert(1)', "url(elsewhere.svg#a)", "#fff\n"])
def test_a_colour_is_only_a_colour(colour):
    with pytest.raises(ValueError, match="Invalid"):
        SvgPainter()(Picture(9, 9, "", [Rect(0, 0, 1, 1, fill=colour)]), "")


def test_a_picture_repeats_little_of_an_earlier_one():
    paint = SvgPainter()
    first, second = (paint(Picture(160, 90, "", dots(start)), "") for start in (0, 1))
    assert first.count("<ellipse") == 200 and second.count("<ellipse") < 30


@pytest.mark.slow
def test_a_browser_shows_what_the_png_shows(visit, tmp_path):  # noqa: F811
    shapes = [
        *dots(),
        Rect(170, 10, 60, 40, 99, fill="tab:orange", stroke="#000", line=8, alpha=0.5),
        Rect(290, 50, -40, -30, fill="green"),
        Rect(280, 60, 90, 20, fill="#c5372f"),  # past the edge
        Polygon([(170, 60), (200, 90.5), (230, 60)], False, stroke="#000", line=6),
        Polygon([(240, 60), (270, 90), (240, 90)], stroke="#000", line=4),
        *(Text(150, 105 + 22 * n, "a   b", 20, align=side, bold=not n) for n, side in enumerate(("left", "right"))),
    ]
    nowhere = [Rect(math.nan, 0, 5, 5, fill="#000"), Text(math.inf, 0, "x"), Polygon([], fill="#000")]
    paint, page = SvgPainter(), tmp_path / "page.html"
    hidden, shown = (paint(Picture(300, 140, "", [*extra, *shapes]), "") for extra in ([], nowhere))
    assert "<use" in shown
    page.write_text(f'<body style="margin: 0; background: #000"><div hidden>{hidden}</div>{shown}', "utf-8")
    with visit(page) as tab:
        seen = Image.open(io.BytesIO(tab.screenshot(clip={"x": 0, "y": 0, "width": 400, "height": 140}))).convert("RGB")
    assert not np.array(seen)[:, 300:].any()
    wanted = Image.open(io.BytesIO(picture_png(Picture(300, 140, "", shapes)))).convert("RGB")
    blurred = np.array(seen.crop((0, 0, 300, 140)).reduce(5), int), np.array(wanted.reduce(10), int)
    assert np.abs(blurred[0] - blurred[1]).max() < 60
