"""What every tool returns: a table, a plot, a plain finding, and what they were made from."""

import html
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from workbench.run.process_pool import ONE_CORE
from workbench.tools.common.provenance import Provenance
from workbench.widgets.bundle import WIDGET_VIEW, Bundle, bundle, widget_view
from workbench.widgets.cell import kernel_shell

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_MOST_ROWS = 30


class Result(ABC):
    """`table` holds the numbers, `plot()` draws them, and `provenance` names each spec hash, bot and seeds.

    `notes` says what to know before trusting them.
    """

    shows_table = True

    def __init__(self, table: pd.DataFrame, provenance: Sequence[Provenance], notes: Sequence[str] = ()) -> None:
        self.table, self.provenance = table, tuple(provenance)
        self.notes = list(dict.fromkeys([*notes, *(note for source in provenance for note in source.notes)]))
        table.attrs = {"provenance": [source.as_dict() for source in self.provenance]}

    @property
    @abstractmethod
    def finding(self) -> str:
        """The answer, in a sentence."""

    @abstractmethod
    def _chart(self) -> "Chart | None": ...

    @abstractmethod
    def _readable(self) -> pd.DataFrame:
        """The table as it is shown: text, with no index."""

    def plot(self) -> "Chart | None":
        """A matplotlib figure, or None when only a table makes sense."""
        return self._captioned(self._chart())

    def _captioned(self, figure: "Chart | None") -> "Chart | None":
        if figure is not None:
            figure.caption = figure.caption or self.finding
        return figure

    def _details(self) -> list[str]:
        """A list that belongs with the finding, above the notes."""
        return []

    def _sources(self) -> list[str]:
        return [str(source) for source in self.provenance]

    def _rows(self) -> tuple[pd.DataFrame, list[str]]:
        rows = self._readable()
        hidden = len(rows) - _MOST_ROWS
        return rows.head(_MOST_ROWS), [f"{hidden:,} more rows are in .table"] if hidden > 0 else []

    def _lasting_notes(self) -> list[str]:
        """Whether a run had to do without workers depends on the clock, so no saved notebook may hold that note."""
        return [note for note in self.notes if not (ONE_CORE in note and kernel_shell())]

    def __repr__(self) -> str:
        rows, more = self._rows()
        with pd.option_context("display.unicode.east_asian_width", True):
            table = [rows.to_string(index=False)] if len(rows) else []
        return "\n".join([self.finding, *self._details(), *self._lasting_notes(), *table, *more, *self._sources()])

    def _html(self) -> str:
        rows, more = self._rows()
        notes = "".join(f"<br>{html.escape(note)}" for note in [*self._details(), *self._lasting_notes()])
        table = rows.to_html(index=False, border=0) if len(rows) else ""
        if table and not self.shows_table:
            table = f"<details><summary>Table</summary>{table}</details>"
        sources = "<br>".join(html.escape(line) for line in [*more, *self._sources()])
        # The classes keep MathJax away from names with a dollar sign.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{html.escape(self.finding)}</b>{notes}</p>'
            f"{table}<small>{sources}</small></div>"
        )

    def _outputs(self) -> Iterator[Bundle]:
        yield {"text/plain": repr(self), "text/html": self._html()}, {}
        # Its own output: nbval compares HTML to the letter, and pixels differ between machines.
        if (figure := self.plot()) is not None:
            yield bundle(figure.caption, figure.png())

    def _ipython_display_(self) -> None:
        from IPython.display import publish_display_data

        for data, metadata in self._outputs():
            publish_display_data(data, metadata)
        if passing := [note for note in self.notes if note not in self._lasting_notes()]:
            from ipywidgets import HTML

            from workbench.widgets.panel import Panel

            panel = Panel()
            panel.fill(panel.own(HTML("<br>".join(map(html.escape, passing)))))
            publish_display_data({WIDGET_VIEW: widget_view(panel.root)})  # with no text, so nbval passes it over
