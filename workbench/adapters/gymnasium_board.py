"""An environment's own text if it has one, or else a gauge for each number that it shows."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from workbench.adapters.gymnasium_known import Known
from workbench.adapters.text_board import ACCENT, FAINT, MARGIN, WIDTH, TextBoard
from workbench.kit import Picture, Rect, Text, shortened

_MOST_GAUGES, _ROW, _LEFT = 16, 26, 230
_WIDEST = 1e6
"""Gymnasium writes a missing bound as a huge one."""


def board(heading: str, text: str, observation: Any, space: Any, known: Known, moves: Mapping[int, str]) -> Picture:
    page = TextBoard(heading)
    if text:
        # Gymnasium's own text names the last action on a line that comes and goes.
        lines = [line for line in text.split("\n") if not (known.actions and line.strip().startswith("("))]
        page.write("\n".join(lines), tiles=known.tiles)
        page.write(known.legend)
        return page.with_buttons(moves)
    numbers = list(islice(_numbers(observation, space, ""), _MOST_GAUGES + 1))
    for index, (name, value, low, high) in enumerate(numbers[:_MOST_GAUGES]):
        _gauge(page, known.observations[index] if known.observations else name or "observation", value, low, high)
    if len(numbers) > _MOST_GAUGES:
        page.write("The rest is in play.state.observation.")
    return page.with_buttons(moves)


def _numbers(value: Any, space: Any, name: str) -> Iterator[tuple[str, Any, float, float]]:
    if inner := getattr(space, "spaces", None):
        for key in inner if isinstance(inner, Mapping) else range(len(inner)):
            yield from _numbers(value[key], inner[key], f"{name}.{key}".lstrip("."))
    elif hasattr(space, "low"):
        for index, each in enumerate(np.ravel(value)):
            label = f"{name}.{index}".lstrip(".") if np.size(value) > 1 else name
            yield label, each.item(), float(space.low.flat[index]), float(space.high.flat[index])
    elif hasattr(space, "start") and np.ndim(value) == 0:
        yield name, int(value), int(space.start), int(space.start + space.n - 1)
    else:
        yield name, value, -np.inf, np.inf


def _gauge(page: TextBoard, name: str, value: Any, low: float, high: float) -> None:
    y, length = page.advance(_ROW) + _ROW / 2, WIDTH - MARGIN - _LEFT
    shown = f"{value:.3g}" if isinstance(value, float) else str(value)
    page.caption.append(f"{name} {shown}")
    page.shapes.append(Text(MARGIN, y, shortened(name, 130, 13), align="left"))
    if -_WIDEST < low < high < _WIDEST:
        x = _LEFT + length * float(np.clip((value - low) / (high - low), 0, 1))
        page.shapes += [Rect(_LEFT, y - 3, length, 6, 3, fill=FAINT), Rect(x - 3, y - 9, 6, 18, 3, fill=ACCENT)]
    page.shapes.append(
        Text(MARGIN + 140, y, shortened(shown, 64 if high < _WIDEST else 380, 13), align="left", bold=True)
    )
