"""What a flow is given for one step, from a question to the next. Machine code keeps the same in its context."""

import threading
from enum import Enum
from typing import Any

from workbench.compiler.packing import LARGEST
from workbench.compiler.primitives import native

NO_ANSWER = -1
"""The flow only puts its question again."""


class _Step(threading.local):
    s: Any
    rng: Any
    rules: Any
    row_numbers: dict[int, int]
    answer: int
    options: list[Any]
    text: str
    nesting: int


step = _Step()


@native("enter_flow")
def enter_flow(game: Any, spec: Any, s: Any, rng: Any, place: int, options: Any) -> None:
    step.s, step.rng, step.rules, step.answer, step.options, step.nesting = s, rng, game, place, [], 0
    step.row_numbers = {id(row): number for number, row in enumerate(s._sizes.rows_in(spec), 1)}
    vars(s._held).update(dict.fromkeys(s._held._slots, 0))


@native("stepping")
def stepping() -> Any:
    return step.s


@native("answer")
def answer() -> int:
    """The place of the option that was chosen."""
    return step.answer


@native("listener")
def listener() -> list[Any] | None:
    """The list that wants the next question's options."""
    return step.options


@native("catalog")
def catalog() -> Any:
    return step.rules.catalog.words


def worded(text: Any) -> Any:
    """An f-string may arrive as (its fixed words, a pattern, *values)."""
    return text[1].format(*text[2:]) if isinstance(text, tuple) else text


@native("unmodelled")
def note_text(text: Any) -> None:
    step.text = worded(text)


@native("held_word")
def held_word(value: Any) -> int:
    """A variable as a trained bot reads it. A row is its number among those that piles hold, from 1."""
    if isinstance(value, Enum):
        return 1 + list(type(value).__members__).index(value.name)
    if type(value) in (int, bool):
        return int(value) if abs(value) <= LARGEST else 0
    return step.row_numbers.get(id(value), 0)


def hold(name: str, value: Any) -> None:
    if name in step.s._held._slots:
        vars(step.s._held)[name] = held_word(value)
