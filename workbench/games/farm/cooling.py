"""`anneal`: the design's own search, with its convergence plot and a scrubber."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.core.errors import SpecError, brief, check_count
from workbench.core.seeds import check_seed
from workbench.core.shapes import Picture
from workbench.core.spec import Spec
from workbench.games.farm import field_view
from workbench.games.farm.annealing import SWAPS, Round, cool, frame_steps
from workbench.games.farm.optimum import Locks, Planting, puzzle_of, score_cells
from workbench.games.farm.proof import upper_bound
from workbench.games.farm.puzzle import Floats
from workbench.games.farm.spec import PLOTS, SEASONS, farm_spec
from workbench.lab.interrupts import keeping
from workbench.ui.bundle import Bundle, Still, bundle
from workbench.ui.progress import Progress

if TYPE_CHECKING:
    from workbench.ui.charts import Chart

_FRAMES = 60
_MOST_ITERS = 20_000_000  # a round cannot be interrupted
_STEPS_A_BATCH = 2_000_000
_MOST_PLOTTED = 100


def anneal(
    spec: Spec,
    season: str,
    plots: int = PLOTS,
    rounds: int = 40,
    iters: int = 12_000,
    seed: int = 1,
    *,
    locks: Locks = None,
    swaps: float = SWAPS,
) -> "Annealing":
    """The best field of `rounds` coolings, each of `iters` moves from a random field.

    `swaps` is the share of moves that exchange two plots; the rest replace one plot's crop.
    """
    spec = farm_spec(spec)
    puzzle, locked = puzzle_of(spec, season, plots, locks)
    rounds, iters = check_count("rounds", rounds, 1, 100_000), check_count("iters", iters, 1, _MOST_ITERS)
    seed = check_seed(seed)
    if isinstance(swaps, bool) or not isinstance(swaps, Real) or not 0 <= swaps <= 1:
        raise SpecError(f"swaps: must be a number from 0 to 1, not {brief(swaps)}")
    done: list[Round] = []

    def result() -> Annealing:
        # Rounded, so that the first of equally good rounds wins, and not the one with the kindest float error.
        winner = int(np.argmax([float(f"{found.value:.10g}") for found in done]))
        bound = upper_bound(puzzle) * spec.seasons[SEASONS.index(season)].crop_factor
        return Annealing(spec, season, plots, done[winner].cells, bound, False, done, winner, iters, locked=locked)

    batch = max(_STEPS_A_BATCH // iters, 1)
    with keeping(lambda: result() if done else None), Progress("anneal", rounds, " rounds") as progress:
        for first in range(0, rounds, batch):
            numbers = range(first, min(first + batch, rounds))
            done += cool(puzzle, seed, numbers, iters, float(swaps), min(_FRAMES, iters))
            progress.advance(len(numbers))
    return result()


@dataclass(frozen=True, repr=False, eq=False)
class Annealing(Planting):
    """Annealing proves nothing, so `proven` is false. In a notebook it shows as a scrubber over the best round."""

    rounds: list[Round]
    winner: int
    iters: int

    @cached_property
    def round_scores(self) -> Floats:
        """The best score of each round."""
        return np.array([score_cells(self.spec, found.cells, SEASONS.index(self.season)) for found in self.rounds])

    @property
    def hits(self) -> int:
        """How many rounds reached `score`."""
        return int(np.isclose(self.round_scores, self.score, rtol=1e-9).sum())

    @property
    def steps(self) -> list[int]:
        """The number of moves made at each recorded frame."""
        return [int(step) for step in frame_steps(self.iters, len(self.rounds[0].frames) - 1)]

    def trace(self, number: int) -> list[float]:
        """A round's score at each of `steps`."""
        return [score_cells(self.spec, cells, SEASONS.index(self.season)) for cells in self.rounds[number].frames]

    @property
    def heading(self) -> str:
        reached = f"reached by {self.hits} of {len(self.rounds)} rounds"
        return f"{self.season.title()}, {self.plots} plots: {self.score:.3f}, {reached}"

    def _frame(self, index: int) -> tuple[str, field_view.Shown]:
        """One past the last recorded frame is the best field that the round saw."""
        season, frames = SEASONS.index(self.season), self.rounds[self.winner].frames
        is_best = index == len(frames)
        cells = self.cells if is_best else frames[index]
        label = "The best it saw" if is_best else f"Move {self.steps[index]:,}"
        shown = field_view.Shown(self.spec, cells, season, self.plots, self.locked)
        return f"{label}: {score_cells(self.spec, cells, season):.1f}", shown

    def filmstrip(self) -> Still:
        """Six moments of the best round."""
        last = len(self.steps)
        frames = sorted({round(share * last) for share in (0, 0.1, 0.2, 0.35, 0.6, 1)})
        return Still(field_view.gallery([self._frame(index) for index in frames], repr(self), columns=3))

    def plot(self) -> "Chart":
        """The convergence plot: each round's score as it cools, and where the rounds ended."""
        from workbench.ui.charts import chart, title
        from workbench.ui.palette import BLUE, GREY, ORANGE

        figure, (cooling, ends) = chart(1, 2, width_ratios=[3, 2])
        for number in range(min(len(self.rounds), _MOST_PLOTTED)):
            cooling.plot(self.steps, self.trace(number), color=GREY, alpha=0.25, linewidth=0.7)
        cooling.plot(self.steps, self.trace(self.winner), color=BLUE, label="the best round")
        cooling.set(xlabel="moves", ylabel="score")
        cooling.legend(frameon=False, loc="lower right")
        title(cooling, f"Annealing the {self.season} field")
        numbers = np.arange(1, len(self.rounds) + 1)
        ends.step(numbers, np.maximum.accumulate(self.round_scores), where="post", color=ORANGE, label="best so far")
        ends.plot(numbers, self.round_scores, ".", color=BLUE)
        ends.set_xlabel("round")
        ends.ticklabel_format(useOffset=False)
        title(ends, "Each round's best, and the record")
        figure.caption = f"{self.heading}. The median round reached {np.median(self.round_scores):.3f}."
        return figure

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        import ipywidgets as widgets

        from workbench.ui.canvas import LiveCanvas
        from workbench.ui.panel import Panel

        def picture(index: int) -> Picture:
            return field_view.gallery([self._frame(index)], repr(self), columns=1)

        panel, last = Panel(), len(self.steps)
        canvas = LiveCanvas(panel, picture(last))
        slider = panel.own(widgets.IntSlider(last, max=last, readout=False, layout={"width": "330px"}))
        player = panel.own(widgets.Play(last, max=last, interval=120, show_repeat=False))
        player.observe(lambda change: setattr(slider, "value", change["new"]), "value")
        slider.observe(panel.guarded(lambda change: canvas.show(picture(change["new"]))), "value")
        player.observe(lambda _: setattr(player, "value", slider.value % last) if player.playing else None, "playing")
        panel.fill(panel.own(widgets.Label(self.heading)), canvas.widget, panel.row(player, slider))
        return bundle(repr(self), self.filmstrip().png(), panel.root)
