"""`anneal`: the design's own search, with its convergence plot and a scrubber."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.draw.palette import BLUE, GREEN, GREY, INK, ORANGE
from workbench.games.farm.constants import PLOTS, SEASONS
from workbench.games.farm.engine.layouts import place_of
from workbench.games.farm.solvers.annealing import SWAPS, Round, anneal_rounds, frame_steps
from workbench.games.farm.solvers.exact_search import upper_bound
from workbench.games.farm.solvers.optimum import Locks, Planting, best, puzzle_of, score_cells
from workbench.games.farm.solvers.puzzle import Floats
from workbench.games.farm.spec import farm_play, farm_spec
from workbench.games.farm.view import field
from workbench.kit import Move, Play, Spec, SpecError, Text, brief, check_count, shortened
from workbench.spec.seeds import check_seed
from workbench.tools.common.interrupts import keeping
from workbench.widgets.bundle import Bundle, Still, bundle
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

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
    play: Play | None = None,
) -> "Annealing":
    """The best field of `rounds` rounds of annealing, each of `iters` moves from a random field.

    `swaps` is the share of moves that exchange two plots; the rest replace one plot's crop. In a notebook, a
    button plants the field on the board of `play`, or else on a new one.
    """
    spec = farm_spec(spec)
    puzzle, locked = puzzle_of(spec, season, plots, locks)
    rounds, iters = check_count("rounds", rounds, 1, 100_000), check_count("iters", iters, 1, _MOST_ITERS)
    seed = check_seed(seed)
    if isinstance(swaps, bool) or not isinstance(swaps, Real) or not 0 <= swaps <= 1:
        raise SpecError(f"swaps: must be a number from 0 to 1, not {brief(swaps)}")
    if play is not None:
        farm_play(play)
    done: list[Round] = []

    def result() -> Annealing:
        # Rounded, so that the first of equally good rounds wins, whatever their floating-point errors.
        winner = int(np.argmax([float(f"{found.value:.10g}") for found in done]))
        bound = upper_bound(puzzle) * spec.seasons[SEASONS.index(season)].crop_factor
        cells = done[winner].cells
        return Annealing(spec, season, plots, cells, bound, False, done, winner, iters, play, locked=locked)

    batch = max(_STEPS_A_BATCH // iters, 1)
    with keeping(lambda: result() if done else None), Progress("anneal", rounds, " rounds") as progress:
        for first in range(0, rounds, batch):
            numbers = range(first, min(first + batch, rounds))
            done += anneal_rounds(puzzle, seed, numbers, iters, float(swaps), min(_FRAMES, iters))
            progress.advance(len(numbers))
    return result()


@dataclass(frozen=True, repr=False, eq=False)
class Annealing(Planting):
    """Annealing proves nothing, so `proven` is false. In a notebook it shows as a scrubber over the best round."""

    rounds: list[Round]
    winner: int
    iters: int
    play: Play | None

    @cached_property
    def best(self) -> Planting:
        """What `farm.best` gives for the same plots and locks."""
        layout = self.layout
        locks = {(row, column): layout[row][column] for row, column in map(place_of, self.locked)}
        return best(self.spec, self.season, self.plots, locks=locks)

    @property
    def gap(self) -> float:
        """How far `score` is below the proven best. Where none is proven, the most that it can be below."""
        return 0.0 if np.isclose(self.score, self.best.bound, rtol=1e-9, atol=0) else self.best.bound - self.score

    @property
    def verdict(self) -> str:
        """The best and the gap, in a sentence."""
        best, gap = self.best, self.gap
        size = f"{gap:.3f} ({gap / best.bound:.2%})" if gap and best.bound > 0 else f"{gap:.3g}"
        if best.proven:
            return f"The proven best is {best.score:.3f}, so the gap is {size}."
        return (
            f"There are too many crops to prove the best. It is from {max(best.score, self.score):.3f} to "
            f"{best.bound:.3f}, so the gap is at most {size}."
        )

    def plant(self, play: Play) -> int:
        """Put the field on a board, in its season and on its plots. Returns how many moves that took.

        If the board refuses it, nothing changes. In the economy, the season and the plots stay as they are.
        """
        farm_play(play)
        now = play.snapshot()
        setting = {} if play.state["running"] else {"season": self.season, "plots": self.plots}
        moves: list[Move] = [[name, value] for name, value in setting.items() if now[name] != value]
        moves.append(["layout", self.layout])
        trial = play.game.copy(play.state)
        for move in moves:
            play.game.step(play.spec, trial, move)
        with play.as_one_change():
            for move in moves:
                play.act(move)
        return len(moves)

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

    def frame(self, index: int) -> tuple[str, field.FieldView]:
        """One past the last recorded frame is the best field that the round saw."""
        season, frames = SEASONS.index(self.season), self.rounds[self.winner].frames
        is_best = index == len(frames)
        cells = self.cells if is_best else frames[index]
        label = "The best it saw" if is_best else f"Move {self.steps[index]:,}"
        view = field.FieldView(self.spec, cells, season, self.plots, self.locked)
        return f"{label}: {score_cells(self.spec, cells, season):.1f}", view

    def filmstrip(self) -> Still:
        """Six moments of the best round, above the best and the gap."""
        last = len(self.steps)
        frames = sorted({round(share * last) for share in (0, 0.1, 0.2, 0.35, 0.6, 1)})
        picture = field.gallery([self.frame(index) for index in frames], repr(self), columns=3)
        words = shortened(self.verdict, picture.width - 4, 11)
        picture.add(Text(2, picture.height + 14, words, 11, INK, "left"))
        picture.height += 26
        return Still(picture)

    def plot(self) -> "Chart":
        """The convergence plot: each round's score as it cools, and where the rounds ended."""
        from workbench.widgets.charts import chart, title

        figure, (traces, ends) = chart(1, 2, width_ratios=[3, 2])
        for number in range(min(len(self.rounds), _MOST_PLOTTED)):
            traces.plot(self.steps, self.trace(number), color=GREY, alpha=0.25, linewidth=0.7)
        traces.plot(self.steps, self.trace(self.winner), color=BLUE, label="the best round")
        traces.set(xlabel="moves", ylabel="score")
        title(traces, f"Annealing the {self.season} field")
        numbers = np.arange(1, len(self.rounds) + 1)
        ends.step(numbers, np.maximum.accumulate(self.round_scores), where="post", color=ORANGE, label="best so far")
        ends.plot(numbers, self.round_scores, ".", color=BLUE)
        if self.best.proven:
            for axes in (traces, ends):
                axes.axhline(self.best.score, color=GREEN, linestyle="--", linewidth=1, label="the proven best")
        traces.legend(frameon=False, loc="lower right")
        ends.set_xlabel("round")
        ends.ticklabel_format(useOffset=False)
        title(ends, "Each round's best, and the record")
        figure.caption = f"{self.heading}. The median round reached {np.median(self.round_scores):.3f}. {self.verdict}"
        return figure

    def __repr__(self) -> str:
        return "\n".join([self.heading, self.verdict, *self.rows])

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        from workbench.games.farm.studies.annealing_scrubber import scrubber

        return bundle(repr(self), self.filmstrip().png(), scrubber(self))
