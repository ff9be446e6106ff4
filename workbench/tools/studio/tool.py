"""The designer's loop on one screen: outcome plots, the board and the editor, each following the others."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from workbench.base.collector import collector_paused
from workbench.base.errors import SpecError, unknown
from workbench.draw.shapes import Picture
from workbench.game.bot import WantedBot
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import game_of
from workbench.game.metrics import Columns
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.tools.common.provenance import Provenance
from workbench.tools.curves.blocks import Followed
from workbench.tools.curves.subject import Subject as CurveSubject
from workbench.tools.curves.subject import checked_fields, optional_fields
from workbench.tools.simulate import bot_and_seeds, run_columns
from workbench.tools.studio import histograms
from workbench.tools.studio.histograms import Bar, Plots
from workbench.widgets.board.notebook_play import ShownPlay
from workbench.widgets.bundle import Bundle, bundle
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.tools.curves.curve import Curve

_MOST_PLOTS, _MOST_CURVES = 4, 3


def studio(
    spec: Spec,
    seeds: Iterable[int] | None = None,
    bot: str | None = None,
    workers: Workers = None,
    *,
    metrics: Iterable[str] | None = None,
    curves: str | Iterable[str] | None = None,
    by: str | None = None,
) -> "Studio":
    """Histograms over `seeds` above the board and the editor. A slider re-runs them; a bar opens a seed.

    `curves` and `by` add the plots of `wb.trace`.
    """
    return Studio(spec, seeds, bot, workers, metrics, optional_fields([spec], curves, by))


@dataclass(frozen=True)
class Subject:
    """All that the plots depend on. `rules` is the fingerprint of a designer's own game."""

    spec: Spec
    bot: str
    rules: str


@dataclass(frozen=True, eq=False)
class Plotted:
    """`unedited` holds the runs of the studio's first spec, by the same bot and rules.

    `curves` are that spec's, and then the edited one's. There are none unless they were asked for.
    """

    subject: Subject
    plots: Plots
    unedited: Columns
    is_edited: bool
    curves: tuple["Curve", ...]

    @property
    def labelled_curves(self) -> list["Curve"]:
        labels = ("before your edits", "now") if len(self.curves) > 1 else ("",)
        return [curve.labelled(label) for curve, label in zip(self.curves, labels, strict=False)]


class Studio:
    """`play` is the game on the board, and `spec` is the spec as it has been edited."""

    def __init__(
        self,
        spec: Spec,
        seeds: Iterable[int] | None,
        bot: str | None,
        workers: Workers,
        metrics: Iterable[str] | None,
        followed: Followed | None = None,
    ) -> None:
        game = game_of(spec)
        (bot, self._seeds), self._workers = bot_and_seeds(spec, bot, seeds), workers
        names = (game.outcome_for(spec), *game.headline_for(spec)) if metrics is None else metrics
        self._metrics = [names] if isinstance(names, str) else list(names)
        self._check_metrics(spec)
        if not 1 <= len(self._metrics) <= _MOST_PLOTS:
            raise SpecError(f"metrics: name 1 to {_MOST_PLOTS}, not {len(self._metrics)}")
        if followed and len(followed.fields) > _MOST_CURVES:
            raise SpecError(f"curves: name up to {_MOST_CURVES}, not {len(followed.fields)}")
        self._followed = followed
        self._original, self.play = spec, ShownPlay(spec)
        self.play.choose_bot(bot)
        self._opened: tuple[Bar, int, Subject] | None = None
        self.play.watch(self._forget_bar)
        with Progress("studio", len(self._seeds) * (2 if followed else 1)) as progress:
            runs = run_columns(spec, bot, self._seeds, workers, progress.advance)
            curves = self._curves(spec, bot, progress.advance)
        self.plotted = self._plot(self.subject(), runs, runs, curves)

    @property
    def spec(self) -> Spec:
        return self.play.spec

    @property
    def unedited(self) -> Spec:
        """The spec that the studio opened with, which the plots outline."""
        return self._original

    def edit(self, changes: Mapping[str, Any] | None = None, *, bot: WantedBot | None = None) -> Self:
        """Change the spec, and the bot in the menu, as the board would. A board writes this call into its cell."""
        self.play.edit(changes, bot=bot)
        return self

    @property
    def picked(self) -> tuple[Bar, int] | None:
        """The bar whose seed is on the board, and that seed."""
        return self._opened[:2] if self._opened and self._opened[2] == self.plotted.subject else None

    def open_bar(self, bar: Bar) -> None:
        """Put one of a bar's seeds on the board, played out by the bot. The same bar again gives the next."""
        again = self.picked == (bar, self.play.seed)
        seed = bar.seeds[(bar.seeds.index(self.play.seed) + 1) % len(bar.seeds) if again else 0]
        with self.play.as_one_change():
            self.play.restart(seed)
            self.play.finish(self.play.bot)
            self._opened = bar, seed, self.subject()

    def plots(self) -> Picture:
        """The histograms for the spec, the bot and the rules as they now are. Each region's value is a bar."""
        if (subject := self.subject()) != self.plotted.subject:
            self.plotted = self.run(subject, lambda: None)
        return self.drawn()

    def subject(self) -> Subject:
        return Subject(self.spec, self.play.bot, rules_fingerprint(game_of(self.spec)))

    def run(self, subject: Subject, checkpoint: Callable[[], None]) -> Plotted:
        """Changes nothing, so another thread may call it."""

        def report(_: int) -> None:
            checkpoint()

        def columns(spec: Spec) -> Columns:
            self._check_metrics(spec)
            return run_columns(spec, subject.bot, self._seeds, self._workers, report)

        last = self.plotted
        is_comparable = (last.subject.bot, last.subject.rules) == (subject.bot, subject.rules)
        unedited = last.unedited if is_comparable else columns(self._original)
        curves = last.curves[:1] if is_comparable else self._curves(self._original, subject.bot, report)
        if subject.spec.hash != self._original.hash:
            curves += self._curves(subject.spec, subject.bot, report)
        runs = unedited if subject.spec is self._original else columns(subject.spec)
        return self._plot(subject, runs, unedited, curves)

    def _curves(self, spec: Spec, bot: str, report: Callable[[int], None]) -> tuple["Curve", ...]:
        if self._followed is None:
            return ()
        from workbench.tools.curves.trace import curve_of  # it needs pandas, which is slow to import

        columns = checked_fields(spec, self._followed.fields, self._followed.by, "curves")
        return (curve_of(CurveSubject.of(spec, bot, columns), self._seeds, self._workers, report),)

    def drawn(self) -> Picture:
        return histograms.draw(self.plotted.plots, self.picked[0] if self.picked else None)

    def _forget_bar(self) -> None:
        if self._opened and self._opened[1] != self.play.seed:
            self._opened = None

    def _check_metrics(self, spec: Spec) -> None:
        known = game_of(spec).metrics(spec)
        for name in self._metrics:
            if name not in known:
                raise SpecError(unknown("metric", name, known))

    def _plot(self, subject: Subject, runs: Columns, unedited: Columns, curves: tuple["Curve", ...]) -> Plotted:
        spec = subject.spec
        source = Provenance.of(spec, subject.bot, self._seeds)
        plots = histograms.outcome_plots(spec, self._metrics, runs, unedited, source)
        return Plotted(subject, plots, unedited, spec.hash != self._original.hash, curves)

    def __repr__(self) -> str:
        lines = [self.plots().caption]
        if curves := self.plotted.labelled_curves:
            from workbench.tools.curves.trace import Trace

            lines.append(Trace(curves).finding)
        return "\n".join([*lines, repr(self.play)])

    @collector_paused()
    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        from workbench.draw.png import picture_png, stacked
        from workbench.tools.studio.view import StudioView

        view = StudioView(self)
        if view.picker:
            png = stacked(picture_png(self.plots()), view.picker.chart.widget.png, self.play.png())
        else:
            png = picture_png(self.plots(), self.play.picture())
        return bundle(repr(self), png, view.panel.root, self._narrow_png)

    def _narrow_png(self) -> bytes:
        from workbench.draw.png import picture_png, stacked
        from workbench.tools.curves.plots import bands

        curves = [bands(found).narrow_png()] if (found := self.plotted.labelled_curves) else []
        return stacked(picture_png(*histograms.draw_narrow(self.plotted.plots)), *curves, self.play.png(), fit=True)
