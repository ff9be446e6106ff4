"""The economy's curves, following the spec of a board as it is edited."""

import html
from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets

from workbench.games.farm.engine.describe import short
from workbench.games.farm.spec import farm_play, farm_spec
from workbench.games.farm.studies.claims import DESIGN_SEEDS
from workbench.games.farm.studies.economy import curves_chart, income_study, plots_study
from workbench.games.farm.studies.history import History, histories
from workbench.kit import Play
from workbench.widgets.board.live_board import on_show
from workbench.widgets.bundle import Bundle, bundle
from workbench.widgets.cell import after_each_cell
from workbench.widgets.charts import Chart
from workbench.widgets.latest import Checkpoint, Latest
from workbench.widgets.panel import Panel


def curves(play: Play, seeds: int | Iterable[int] = DESIGN_SEEDS, bot: str = "greedy") -> "Curves":
    """Income, its shares and the open plots under `play.spec`. In a notebook they follow its sliders."""
    return Curves(play, *histories(farm_play(play).spec, seeds, bot))


class Curves:
    def __init__(self, play: Play, opening: History) -> None:
        self._play, self._opening, self._newest = play, opening, opening

    def plot(self) -> Chart:
        """The curves for the spec as it now is. Its caption has their key numbers."""
        return self._chart(self._current())

    def _current(self) -> History:
        if self._newest.spec is not self._play.spec:
            (self._newest,) = histories(self._play.spec, self._opening.seeds, self._opening.bot)
        return self._newest

    def _before(self, runs: History) -> History | None:
        return self._opening if runs.spec.hash != self._opening.spec.hash else None

    def _lines(self, runs: History) -> list[str]:
        income, old = income_study(runs), self._before(runs)
        before = f" ({short(old.income.iloc[-1])} before)" if old else ""
        totals = f"Coins a second at the end: {short(runs.income.iloc[-1])}{before}. {plots_study(runs).finding}"
        return [income.finding, *income.notes, totals, str(runs.provenance)]

    def _chart(self, runs: History) -> Chart:
        figure = curves_chart(runs, self._before(runs), height=3.3)
        figure.caption = "\n".join(self._lines(runs))
        return figure

    def __repr__(self) -> str:
        return "\n".join(self._lines(self._current()))

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        figure = self.plot()
        return bundle(figure.caption, png := figure.png(), self._live(png), figure.narrow_png)

    def _live(self, png: bytes) -> Any:
        panel = Panel()
        latest, wanted = Latest(panel), self._play.spec
        image = panel.own(widgets.Image(value=png, layout={"width": "100%", "max_width": "756px"}))
        words = panel.own(widgets.HTML(self._html()))
        image.add_class("wb-farm-curves")

        def work(checkpoint: Checkpoint) -> tuple[History, bytes]:
            runs = History(farm_spec(wanted), self._opening.seeds, self._opening.bot, checkpoint)
            return runs, self._chart(runs).png()

        def show(found: tuple[History, bytes]) -> None:
            self._newest, image.value = found
            words.value = self._html()

        def follow_spec() -> None:
            nonlocal wanted
            if self._play.spec is not wanted:
                wanted, panel.error.value, words.value = self._play.spec, "", self._html(stale=True)
                latest.request(work, show)

        stop_watching = self._play.watch(follow_spec)

        def follow_board() -> None:
            nonlocal stop_watching
            if (shown := on_show(self._play)) and shown is not self._play:
                stop_watching()
                self._play, stop_watching = shown, shown.watch(follow_spec)
                follow_spec()

        panel.on_close(lambda: stop_watching())
        panel.on_close(after_each_cell(follow_board))
        panel.fill(image, words)
        return panel.root

    def _html(self, stale: bool = False) -> str:
        *lines, source = map(html.escape, self._lines(self._newest))
        footer = "<b>Simulating… These are the numbers from before that edit.</b>" if stale else source
        return f'{"<br>".join(lines)}<br><small class="wb-quiet">{footer}</small>'
