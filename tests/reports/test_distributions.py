"""The report's plots, read back from their shapes."""

import numpy as np
import pytest

from workbench.draw.palette import BLUE
from workbench.draw.shapes import Polygon, Rect, Text, text_width
from workbench.game.metrics import Metric
from workbench.tools.compare.report.distributions import distribution, ticks


def drawn(metric, before, after):
    picture = distribution("m", metric, {"before": np.array(before), "after": np.array(after)})
    return picture, {shape.text: shape for shape in picture.shapes if isinstance(shape, Text)}


@pytest.mark.parametrize(
    ("span", "options", "expected"),
    [
        ((-0.5, 2.5), {"is_whole": True}, ["0", "1", "2"]),
        ((0, 0.3), {"is_share": True}, ["0%", "10%", "20%", "30%"]),
        ((999.97, 1000.03), {}, ["999.98", "1,000.00", "1,000.02"]),
        ((-1e5, 2.1e6), {}, ["0", "1M", "2M"]),
        ((1e40, 2.2e40), {}, ["1.0e40", "1.5e40", "2.0e40"]),
    ],
)
def test_ticks(span, options, expected):
    assert list(ticks(*span, 4, **options).values()) == expected


def test_a_step_stands_over_its_value_and_as_high_as_its_share():
    picture, texts = drawn(Metric("", "int32"), [1, 2, 3, 4, 5], [1, 3, 3, 3, 5])
    (after,) = (shape for shape in picture.shapes if isinstance(shape, Polygon) and shape.stroke == BLUE)
    top = [x for x, y in after.points if y == pytest.approx(texts["60%"].y)]
    assert len(top) == 2 and np.mean(top) == pytest.approx(texts["3"].x)


def test_a_bar_stands_over_its_name_and_a_rare_kind_is_not_none():
    picture, texts = drawn(Metric("", "bool"), [True] * 999 + [False], [True] * 200 + [False] * 800)
    no, yes = (shape for shape in picture.shapes if isinstance(shape, Rect) and shape.fill == BLUE and not shape.radius)
    assert no.y == pytest.approx(texts["80%"].y + 8, abs=8.1) and no.height == pytest.approx(4 * yes.height)
    assert abs(no.x - texts["no"].x) < 5 and {"<1%", ">99%"} <= texts.keys()


@pytest.mark.parametrize(
    ("metric", "before", "after"),
    [
        (Metric(""), [np.nan] * 3, [np.nan] * 3),
        (Metric(""), [7.0], [np.inf]),
        (Metric(""), [1e60, 3e61], [-1e-9, 0]),
        (Metric(""), [1e-9, 2e-9], [3e-9, 1e-9]),
        (Metric(""), [1e9 + 0.001, 1e9], [1e9, 1e9]),
        (Metric("", "int64"), [2**62] * 2, [2**62] * 2),
        (Metric("", "int32", tuple(f"{'火球' * 30}{n}" for n in range(9))), ["none"], ["none"]),
    ],
)
def test_every_label_stays_in_the_picture(metric, before, after):
    picture, texts = drawn(metric, before, after)
    for text in texts.values():
        width = text_width(text.text, text.size)
        left = text.x - width * {"left": 0, "center": 0.5, "right": 1}[text.align]
        assert -1e-6 <= left <= picture.width - width + 1e-6 and 0 < text.y < picture.height
