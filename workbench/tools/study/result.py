"""The result of a study, and running one in parts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from string import Formatter
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from workbench.spec.model import Spec
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

Part = TypeVar("Part")
Whole = TypeVar("Whole")

Format = str | Callable[[Any], str]
"""A format such as ".1%" or a function, for the column of its name. Or a template of the row: "{low} to {high}"."""

_NO_VALUE = "no value"


class Study(Result):
    """`formats` has a format for each column that is shown, or one for all. Further keywords become attributes.

    `source` is the runs' provenance, or the spec if nothing was played.
    """

    def __init__(
        self,
        finding: str,
        table: pd.DataFrame,
        formats: str | Mapping[Any, Format],
        draw: Callable[[], "Chart"],
        source: Spec | Sequence[Provenance],
        notes: Sequence[str] = (),
        **members: Any,
    ) -> None:
        super().__init__(table, [Provenance.of(source, None, "")] if isinstance(source, Spec) else source, notes)
        self._finding, self._draw = finding, draw
        self._formats = dict.fromkeys(table.columns, formats) if isinstance(formats, str) else formats
        vars(self).update(members)

    @property
    def finding(self) -> str:
        return self._finding

    def _chart(self) -> "Chart":
        return self._draw()

    def _readable(self) -> pd.DataFrame:
        rows = self.table.to_dict("records")
        text = {name: [_cell(row, name, style) for row in rows] for name, style in self._formats.items()}
        return pd.DataFrame(text, self.table.index).reset_index(drop=not any(self.table.index.names))


def _cell(row: Mapping[Any, Any], name: Any, style: Format) -> str:
    if callable(style) or "{" not in style:
        return formatted(row[name], style)
    values = [row[field] for _, field, _, _ in Formatter().parse(style) if field]
    return _NO_VALUE if any(map(pd.isna, values)) else style.format_map(row)


def formatted(value: Any, style: Format) -> str:
    if pd.isna(value):
        return _NO_VALUE
    return style(value) if callable(style) else format(value, style)


def in_parts(label: str, total: int, unit: str, parts: Iterable[Part], whole: Callable[[list[Part]], Whole]) -> Whole:
    """Work through `parts` under a progress bar. An interrupt keeps the `whole` of those that were finished."""
    done: list[Part] = []
    with keeping(lambda: whole(done) if done else None), Progress(label, total, f" {unit}") as progress:
        progress.advance(0)
        for part in parts:
            done.append(part)
            progress.advance(1)
    return whole(done)
