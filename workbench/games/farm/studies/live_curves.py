"""The economy's curves, following the spec of a board as it is edited."""

import html
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from workbench.draw.palette import INK
from workbench.game.interface import seeds_for
from workbench.games.farm.engine.describe import short
from workbench.games.farm.spec import FarmSpec, farm_play, farm_spec
from workbench.games.farm.studies.claims import DESIGN_SEEDS
from workbench.games.farm.studies.economy import income_study, plots_study
from workbench.games.farm.studies.history import (
    TRACK_INKS,
    History,
    draw_growth,
    draw_mix,
    history,
    hours_axis,
    plots_axis,
)
from workbench.kit import Play
from workbench.widgets.bundle import Bundle, bundle
from workbench.widgets.charts import Chart, chart, title

_FAINT: dict[str, Any] = {"linestyle": "--", "linewidth": 0.9, "alpha": 0.7}


def curves(play: Play, seeds: int | Iterable[int] = DESIGN_SEEDS, bot: str = "greedy") -> "Curves":
    """Income, its shares and the open plots under `play.spec`. In a notebook they follow its sliders."""
    return Curves(play, seeds, bot)


class Curves:
    def __init__(self, play: Play, seeds: int | Iterable[int], bot: str) -> None:
        self._play, self._bot = farm_play(play), bot
        self._seeds = seeds_for(play.spec, seeds)
        self._opening = self._newest = history(play.spec, self._seeds, bot)

    def plot(self) -> Chart:
        """The curves for the spec as it now is. Its caption has their key numbers."""
        return self._chart(self._current())

    def _current(self) -> History:
        if self._newest.spec is not self._play.spec:
            self._newest = history(self._play.spec, self._seeds, self._bot)
        return self._newest

    def _is_edited(self, runs: History) -> bool:
        return runs.spec.hash != self._opening.spec.hash

    def _lines(self, runs: History) -> list[str]:
        income, total = income_study(runs), short(runs.income([runs.end])[0])
        before = f" ({short(self._opening.income([self._opening.end])[0])} before)" if self._is_edited(runs) else ""
        totals = f"Coins a second at the end: {total}{before}. {plots_study(runs).finding}"
        return [income.finding, *income.notes, totals, str(runs.provenance)]

    def _chart(self, runs: History) -> Chart:
        figure, (growth, mix, plots) = chart(1, 3, height=2.1)
        draw_growth(growth, runs)
        draw_mix(mix, runs)
        plots.plot(runs.seconds / 3600, runs.plots(runs.seconds), color=INK, linewidth=1.2)
        if self._is_edited(runs):
            old = self._opening
            for rate, ink in zip(old.rates.T, TRACK_INKS, strict=True):
                growth.plot(old.years[1:] / 3600, np.where(rate > 0, rate, np.nan), color=ink, **_FAINT)
            mix.plot(old.years / 3600, old.shares.cumsum(axis=1)[:, :-1], color=INK, **_FAINT)
            plots.plot(old.seconds / 3600, old.plots(old.seconds), color=INK, label="before", **_FAINT)
        plots_axis(plots)
        title(plots, "Open plots")
        for axes in (growth, mix, plots):
            hours_axis(axes, runs.end, ticks=5)
        figure.legend(frameon=False, loc="outside right center", fontsize=9, reverse=True)
        figure.caption = "\n".join(self._lines(runs))
        return figure

    def __repr__(self) -> str:
        return "\n".join(self._lines(self._current()))

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        png = self.plot().png()
        return bundle(repr(self), png, self._live(png))

    def _live(self, png: bytes) -> Any:
        import ipywidgets as widgets

        from workbench.widgets.board.live_board import on_show
        from workbench.widgets.cell import after_each_cell
        from workbench.widgets.latest import Latest
        from workbench.widgets.panel import Panel

        panel = Panel()
        latest, wanted = Latest(panel), self._play.spec
        image = panel.own(widgets.Image(value=png, layout={"width": "100%", "max_width": "860px"}))
        words = panel.own(widgets.HTML(self._html(self._newest)))
        image.add_class("wb-farm-curves")

        def work(spec: FarmSpec, checkpoint: Callable[[], None]) -> tuple[History, bytes]:
            runs = History(spec, self._seeds, self._bot, checkpoint)
            return runs, self._chart(runs).png()

        def show(found: tuple[History, bytes]) -> None:
            self._newest, image.value = found
            words.value = self._html(self._newest)

        def follow_spec() -> None:
            nonlocal wanted
            if self._play.spec is not wanted:
                wanted = self._play.spec
                spec = farm_spec(wanted)
                panel.error.value = ""
                words.value = self._html(self._newest, stale=True)
                latest.request(lambda checkpoint: work(spec, checkpoint), show)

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

    def _html(self, runs: History, stale: bool = False) -> str:
        *lines, source = map(html.escape, self._lines(runs))
        footer = "<b>Simulating… These are the numbers from before that edit.</b>" if stale else source
        return f'{"<br>".join(lines)}<br><small class="wb-quiet">{footer}</small>'
