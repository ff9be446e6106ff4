"""The designer's loop on one screen: outcome plots, the board and the editor, each following the others."""

import html
from collections.abc import Callable, Iterable
from typing import Any

from workbench.core.batch import Workers
from workbench.core.errors import SpecError, unknown
from workbench.core.game import Columns, game_of
from workbench.core.shapes import Picture
from workbench.core.spec import Spec
from workbench.lab import histograms
from workbench.lab.histograms import Bar, Histogram
from workbench.lab.provenance import Provenance
from workbench.lab.simulate import bot_and_seeds, run_columns
from workbench.ui.bundle import Bundle, bundle
from workbench.ui.progress import Progress
from workbench.ui.shown import ShownPlay

_MOST_PLOTS = 4


def studio(
    spec: Spec,
    seeds: Iterable[int] | None = None,
    bot: str | None = None,
    workers: Workers = None,
    *,
    metrics: Iterable[str] | None = None,
) -> "Studio":
    """Histograms over `seeds` above the board and the editor. A slider re-runs them; a bar opens a seed."""
    return Studio(spec, seeds, bot, workers, metrics)


class Studio:
    """`play` is the game on the board, and `spec` is the spec as it has been edited."""

    def __init__(
        self, spec: Spec, seeds: Iterable[int] | None, bot: str | None, workers: Workers, metrics: Iterable[str] | None
    ) -> None:
        game = game_of(spec)
        (self._bot, self._seeds), self._workers = bot_and_seeds(spec, bot, seeds), workers
        names = (game.outcome, *game.headline) if metrics is None else metrics
        self._metrics = [names] if isinstance(names, str) else list(names)
        for name in self._metrics:
            if name not in game.metrics(spec):
                raise SpecError(unknown("metric", name, game.metrics(spec)))
        if not 1 <= len(self._metrics) <= _MOST_PLOTS:
            raise SpecError(f"metrics: name 1 to {_MOST_PLOTS}, not {len(self._metrics)}")
        with Progress("studio", len(self._seeds)) as progress:
            self._original = self._run(spec, progress.advance)
        self._plotted, self._histograms = spec, self._bin(spec, self._original)
        self._picked: Bar | None = None
        self.play = ShownPlay(spec)

    @property
    def spec(self) -> Spec:
        return self.play.spec

    def open_bar(self, bar: Bar) -> None:
        """Put one of a bar's seeds on the board, played out by the bot. The same bar again gives the next."""
        again = bar == self._picked and self.play.seed in bar.seeds
        self._picked = bar
        self.play.restart(bar.seeds[(bar.seeds.index(self.play.seed) + 1) % len(bar.seeds) if again else 0])
        self.play.finish(self._bot)

    def plots(self) -> Picture:
        """The histograms for the spec as it now is. Each region's value is a bar."""
        if self.spec is not self._plotted:
            self._plotted, self._histograms = self.spec, self._bin(self.spec, self._run(self.spec, lambda _: None))
        return self._drawn()

    def _drawn(self) -> Picture:
        footer = f"{len(self._seeds):,} runs: {Provenance.of(self._plotted, self._bot, self._seeds)}"
        return histograms.draw(self._histograms, footer, self._picked)

    def _run(self, spec: Spec, report: Callable[[int], None]) -> Columns:
        columns = run_columns(spec, self._bot, self._seeds, self._workers, report)
        return {name: columns[name] for name in ("seed", *self._metrics)}

    def _bin(self, spec: Spec, runs: Columns) -> list[Histogram]:
        metrics = game_of(spec).metrics(spec)
        return [histograms.histogram(name, metrics[name], runs, self._original) for name in self._metrics]

    def __repr__(self) -> str:
        return f"{self.plots().caption}\n{self.play!r}"

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        from workbench.ui.png import picture_png

        return bundle(repr(self), picture_png(self.plots(), self.play.picture()), self._live())

    def _live(self) -> Any:
        import ipywidgets as widgets

        from workbench.ui.board import board_widget
        from workbench.ui.canvas import LiveCanvas
        from workbench.ui.editor import Editor
        from workbench.ui.latest import Latest
        from workbench.ui.panel import Panel

        panel = Panel()
        latest, wanted = Latest(panel), self.spec
        advice = "Click a bar to open one of its seeds on the board."
        status = panel.own(widgets.HTML(advice))

        def pick(bar: Bar) -> None:
            if self.spec is self._plotted:
                self.open_bar(bar)
                canvas.show(self._drawn())
                found = f"Seed {self.play.seed}: {bar.metric} {bar.label}, like {bar.share:.2%} of runs."
                status.value = f"{html.escape(found)} Click again for another; Restart and Next step through it."

        def follow_spec() -> None:
            nonlocal wanted
            if self.spec is wanted:
                return
            spec = wanted = self.spec
            status.value = "Simulating…"

            def show(found: list[Histogram]) -> None:
                self._plotted, self._histograms, self._picked = spec, found, None
                canvas.show(self._drawn())
                status.value = f"{advice} The outline is the spec before your edits."

            latest.request(lambda checkpoint: self._bin(spec, self._run(spec, lambda _: checkpoint())), show)

        canvas = LiveCanvas(panel, self.plots(), pick)
        panel.on_close(self.play.watch(follow_spec))
        below = panel.row(board_widget(panel, self.play, self._bot), Editor(panel, self.play).widget)
        panel.fill(canvas.widget, status, below)
        return panel.root
