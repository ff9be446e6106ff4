"""Any chart laid out again for a phone: its panels in one column, with their text at full size."""

import copy
import math
import textwrap
from itertools import pairwise
from typing import Any

from matplotlib.figure import Figure

from workbench.widgets.bundle import PHONE_WIDTH

INCHES = PHONE_WIDTH / 90
_TALLEST_SHARED_ROW = 2.3  # chosen, in inches: panels that stood side by side each take a row
_LONGEST_TICK = 22


def narrowed(wide: Figure) -> Figure:
    """A copy, so that the chart itself stays as it is."""
    figure: Any = copy.deepcopy(wide)
    panels = [axes for axes in figure.axes if axes.get_subplotspec() and axes.get_visible()]
    for axes in [axes for axes in panels if not (axes.axison or axes.has_data())]:
        panels.remove(axes)
        figure.delaxes(axes)
    heights = _stack(figure, panels)
    legends, figure.legends = figure.legends, []
    for axes in panels:
        if axes.legend_ and (len(panels) == 1 or axes.legend_._bbox_to_anchor is not None):
            legends.append(axes.legend_)
            axes.legend_ = None
    for old in legends:
        labels = [text.get_text() for text in old.texts]
        across = max(1, min(len(labels), 50 // (max(map(len, labels), default=0) + 5)))
        figure.legend(old.legend_handles, labels, loc="outside lower center", ncols=across, frameon=False, fontsize=9)
        heights += 0.2 * math.ceil(len(labels) / across)
    for text in figure.texts:
        _wrap(text, INCHES)
    figure.set_size_inches(INCHES, heights)
    for axes in panels:
        _wrap_names(axes.yaxis)
        for title in (axes.title, axes._left_title, axes._right_title):
            _wrap(title, INCHES - 0.2)
    figure.draw_without_rendering()
    for axes in panels:
        _fit_text(axes)
    figure.draw_without_rendering()
    for axes in panels:
        _thin(axes.texts if axes.images else [])
    return figure  # type: ignore[no-any-return]


def _stack(figure: Any, panels: list[Any]) -> float:
    """Returns the inches that the column needs. A panel gets the labels that it had left to its neighbour."""
    places = [axes.get_subplotspec() for axes in panels]
    heights = []
    for axes, place in zip(panels, places, strict=True):
        ratios = place.get_gridspec().get_height_ratios()
        height = figure.get_figheight() * sum(ratios[row] for row in place.rowspan) / sum(ratios)
        if len(place.colspan) < place.get_gridspec().ncols:
            height = max(min(height, _TALLEST_SHARED_ROW), 0.7 + 0.2 * len(axes.get_yticks()) * _is_named(axes.yaxis))
            first = axes.get_shared_y_axes().get_siblings(axes)
            axes.set_ylabel(max((each.get_ylabel() for each in first), key=len), fontsize=9)
            axes.tick_params(labelleft=True)
        if not axes.axison and axes.images:
            rows, columns, *_ = axes.images[0].get_array().shape
            height = INCHES * rows / columns
        heights.append(height)
    grid = figure.add_gridspec(len(panels), 1, height_ratios=heights)
    for row, axes in enumerate(panels):
        axes.set_subplotspec(grid[row])
    return float(sum(heights)) + 0.2


def _is_named(axis: Any) -> bool:
    return any(text[:1].isalpha() for text in axis.major.formatter.format_ticks(axis.get_majorticklocs()))


def _wrap_names(axis: Any) -> None:
    if _is_named(axis):
        names = axis.major.formatter.format_ticks(places := axis.get_majorticklocs())
        axis.set_ticks(places, [textwrap.fill(name, _LONGEST_TICK, max_lines=2, placeholder="…") for name in names])


def _wrap(text: Any, inches: float) -> None:
    words = text.get_text()
    if words and (width := text.get_window_extent().width / text.figure.dpi) > inches:
        longest = max(map(len, words.splitlines()))
        text.set_text(textwrap.fill(words, max(8, int(0.92 * longest * inches / width))))


def _thin(figures: list[Any]) -> None:
    """A heat map's figures shrink a little. One that still runs into another is left out, and its colour tells it."""
    boxes: list[Any] = []
    for text in figures:
        text.set_fontsize(min(text.get_fontsize(), 8))
        if (box := text.get_window_extent().padded(1)).count_overlaps(boxes):
            text.set_visible(False)
        else:
            boxes.append(box)


def _fit_text(axes: Any) -> None:
    """A title starts at the chart's edge, not at its panel's. Ticks that touch are slanted or, if numbers, thinned."""
    box, dpi = axes.bbox, axes.figure.dpi
    if axes._left_title.get_window_extent().x1 > INCHES * dpi - 10:
        axes._left_title.set_x((0.1 * dpi - box.x0) / box.width)
    _wrap(axes.xaxis.label, 2 * min(box.intervalx.mean() / dpi, INCHES - box.intervalx.mean() / dpi) - 0.1)
    _wrap(axes.yaxis.label, box.height / dpi)
    low, high = sorted(axes.get_xlim())
    shown = [label for label in axes.get_xticklabels() if label.get_text() and low <= label.get_position()[0] <= high]
    for every in range(1, len(shown)):
        boxes = [label.get_window_extent().padded(3) for label in shown[::every]]
        if not any(one.overlaps(other) for one, other in pairwise(boxes)):
            break
    else:
        every = 1
    if every > 1 and _is_named(axes.xaxis):
        for label in shown:
            label.set(rotation=45, ha="right", rotation_mode="anchor")
    elif every > 1:
        kept = shown[::every]
        axes.set_xticks([label.get_position()[0] for label in kept], [label.get_text() for label in kept])
