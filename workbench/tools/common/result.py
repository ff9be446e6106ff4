"""What every tool returns: a table, a plot, a plain finding, and what they were made from."""

import html
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from workbench.run.process_pool import ONE_CORE
from workbench.tools.common import layout
from workbench.tools.common.cautions import Method
from workbench.tools.common.provenance import Provenance
from workbench.widgets.bundle import WIDGET_VIEW, Bundle, is_for_page, widget_view
from workbench.widgets.cell import kernel_shell

if TYPE_CHECKING:
    from workbench.game.play import Play
    from workbench.widgets.charts import Chart
    from workbench.widgets.panel import Panel

_MOST_ROWS = 30

Games = dict[str, Callable[[], tuple["Play", str]]]


class Result(ABC):
    """`table` holds the numbers, `plot()` draws them, and `provenance` names each spec hash, bot and seeds.

    `notes` says what to know before trusting them.
    """

    tone: layout.Tone = ""
    """Whether the answer is good news, for a tool that judges."""
    shows_table = False
    """Whether the table stays open, though there is a picture."""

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

    def _beside(self) -> list[str]:
        return [note for note in self._lasting_notes() if not isinstance(note, Method)]

    def _method(self) -> list[str]:
        return [*(note for note in self.notes if isinstance(note, Method)), *self._sources()]

    def __repr__(self) -> str:
        rows, more = self._rows()
        with pd.option_context("display.unicode.east_asian_width", True):
            table = [rows.to_string(index=False)] if len(rows) else []
        return "\n".join([self.finding, *self._details(), *self._beside(), *table, *more, *self._method()])

    def _more_tables(self) -> dict[str, pd.DataFrame]:
        return {}

    def _games(self) -> Games:
        """By name, how to open a game that shows each problem, with what to look for in it."""
        return {}

    def _watcher(self) -> "Panel | None":
        from workbench.tools.common.watching import watch_buttons

        return watch_buttons(games) if (games := self._games()) else None

    def _picture(self) -> Bundle | None:
        return None if (figure := self.plot()) is None else figure._repr_mimebundle_()

    def _outputs(self) -> Iterator[Bundle]:
        """The answer, its buttons, its picture, and what is folded. The first holds all the text."""
        caveats = dict.fromkeys(f"The bot {each.bot} {each.caveat}." for each in self.provenance if each.caveat)
        answer = layout.answer(self.finding, self.tone, self._details(), [*caveats, *self._beside()])
        yield {"text/plain": repr(self), "text/html": answer}, {}
        if not is_for_page() and (watcher := self._watcher()):
            yield {WIDGET_VIEW: widget_view(watcher.root)}, {}
        # Its own output: nbval compares HTML to the letter, and pixels differ between machines.
        if picture := self._picture():
            yield picture
        rows, more = self._rows()
        tables = {"Table": layout.table(rows) + layout.small(more)}
        tables |= {name: layout.table(each) for name, each in self._more_tables().items()}
        opened = tables.pop("Table") if self.shows_table or not picture else ""
        yield {"text/html": layout.folds(tables | {"How it was measured": layout.small(self._method())}, opened)}, {}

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
