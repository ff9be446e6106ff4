"""An environment's own text if it has one, or else a gauge for each number that it shows."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from workbench.adapters.gymnasium_documented import Documented
from workbench.adapters.text_board import cells_of, items_in, text_item
from workbench.draw.default_board.scene import Cell, Item
from workbench.draw.faces import text_of

_MOST_GAUGES = 16  # chosen
_WIDEST = 1e6
"""Gymnasium writes a missing bound as a huge one."""


def items_shown(text: str, observation: Any, space: Any, documented: Documented) -> Iterator[tuple[str, Item]]:
    if text:
        # Gymnasium's own text names the last action on a line that comes and goes.
        lines = [line for line in text.split("\n") if not (documented.actions and line.strip().startswith("("))]
        yield from items_in(cells_of("\n".join([*lines, documented.legend]), documented.tiles))
        return
    numbers = list(islice(_numbers(observation, space, ""), _MOST_GAUGES + 1))
    for index, (name, value, low, high) in enumerate(numbers[:_MOST_GAUGES]):
        gauge = float(np.clip((value - low) / (high - low), 0, 1)) if -_WIDEST < low < high < _WIDEST else None
        label = documented.observations[index] if documented.observations else name or "observation"
        yield label, Item("value", [[Cell(text_of(value))]], gauge=gauge)
    if len(numbers) > _MOST_GAUGES:
        yield "the rest", text_item(["The rest is in play.state.observation."])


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
