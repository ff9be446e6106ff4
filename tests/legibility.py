"""Whether a picture's words can be read, judged by the font's own outlines and not by the views' estimates."""

from functools import cache
from itertools import combinations

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath
from matplotlib.transforms import Bbox

from workbench.draw.fonts import families_for
from workbench.draw.shapes import Rect, Text

_SMALLEST = 6.5


@cache
def _ink(text, bold):
    font = FontProperties(family=families_for([text]), weight="bold" if bold else "normal")
    corners = TextPath((0, 0), text.replace("$", r"\$"), size=1, prop=font).vertices
    return *corners.min(axis=0), *corners.max(axis=0)


def box(text):
    left, bottom, right, top = (edge * text.size for edge in _ink(text.text, text.bold))
    x = text.x - right * {"left": 0, "center": 0.5, "right": 1}[text.align]
    y = text.y + text.baseline
    return Bbox.from_extents(x + left, y - top, x + right, y - bottom).padded(-0.4)


def words(picture):
    return [shape for shape in picture.shapes if isinstance(shape, Text) and shape.text.strip()]


def words_in(picture, region):
    """The texts that lie wholly in a region."""
    frame = Bbox.from_bounds(region.x, region.y, region.width, region.height).padded(3)
    return [text.text for text in words(picture) if frame.count_contains(box(text).corners()) == 4]


def unreadable(picture):
    """Each text that is too small, leaves the picture, runs into another, or lies under a later rectangle."""
    texts, frame = words(picture), Bbox.from_bounds(0, 0, picture.width, picture.height)
    boxes = {text: box(text) for text in texts}
    found = [f"{text.text!r} is {text.size} px high" for text in texts if text.size < _SMALLEST]
    found += [f"{text.text!r} is cut off" for text in texts if frame.count_contains(boxes[text].corners()) < 4]
    found += [
        f"{a.text!r} runs into {b.text!r}"
        for a, b in combinations(texts, 2)
        if boxes[a].overlaps(boxes[b]) and not _is_shadow(a, b)
    ]
    earlier = []
    for shape in picture.shapes:
        if isinstance(shape, Text) and shape in boxes:
            earlier.append(shape)
        elif isinstance(shape, Rect) and shape.fill and shape.alpha == 1:
            cover = Bbox.from_bounds(shape.x, shape.y, shape.width, shape.height)
            found += [f"{text.text!r} is covered" for text in earlier if cover.overlaps(boxes[text])]
    return found


def _is_shadow(a, b):
    return a.text == b.text and a.fill != b.fill and 0 < b.size / 16 == a.x - b.x
