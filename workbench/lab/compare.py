"""Is this change real? The same seeds under two specs or two bots."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from workbench.core.batch import Job, Workers, run_jobs
from workbench.core.errors import SpecError, brief, unknown
from workbench.core.files import PathLike
from workbench.core.game import Columns, game_of
from workbench.core.seeds import Seeds, WantedSeeds
from workbench.core.spec import Spec
from workbench.lab.interrupts import keeping
from workbench.lab.measures import Measure, measures_of
from workbench.lab.paired import paired_difference
from workbench.lab.paired_runs import PairedRuns, Side
from workbench.lab.provenance import Provenance
from workbench.lab.result import Result
from workbench.lab.simulate import bot_and_seeds
from workbench.ui.bundle import Bundle, bundle
from workbench.ui.progress import Progress
from workbench.ui.shown import ShownPlay

if TYPE_CHECKING:
    from workbench.ui.charts import Chart

_MOST_CHANGES_NAMED = 8


def compare(
    a: Spec,
    b: Spec | None = None,
    seeds: WantedSeeds = None,
    bot: str | tuple[str, str] | None = None,
    workers: Workers = None,
    *,
    metrics: Iterable[str] | None = None,
    margins: Mapping[str, float] | None = None,
) -> "Comparison":
    """Play the same seeds on both sides, and judge each metric's difference, b minus a.

    Give two specs, or two bots as `bot=("greedy", "lookahead")`, or both. `margins` says, by metric,
    how small a difference counts as "same".
    """
    sides = _sides(a, b, bot)
    (_, checked), measures = bot_and_seeds(a, sides[0].bot, seeds), measures_of(a, metrics)
    limits = _check_margins(margins or {}, measures)
    # The sides take turns by blocks, so that an interrupt leaves whole pairs.
    jobs = (Job(side.spec, side.bot, block) for block in _blocks(checked) for side in sides)
    done: list[Columns] = []

    def result() -> Comparison:
        paired = done[: len(done) // 2 * 2]
        runs = [{name: np.concatenate([b[name] for b in paired[n::2]]) for name in done[n]} for n in (0, 1)]
        return Comparison(PairedRuns(sides, runs, checked[: len(runs[0]["seed"])], measures, limits, workers))

    total = 2 * len(checked)
    with keeping(lambda: result() if len(done) > 1 else None), Progress("compare", total) as progress:
        for job in run_jobs(jobs, total, workers, progress.advance):
            done.append(job.columns)
    return result()


def _blocks(seeds: Seeds) -> Iterator[Seeds]:
    """Each is an eighth of all before it, so there are few, and an interrupt loses a ninth of the work at most."""
    start = 0
    while start < len(seeds):
        stop = start + max(16, start // 8)
        yield seeds[start:stop]
        start = stop


def _sides(a: Spec, b: Spec | None, bot: str | tuple[str, str] | None) -> tuple[Side, Side]:
    game = game_of(a)
    bots = tuple(bot) if isinstance(bot, tuple | list) else (game.check_bot(a, bot),) * 2
    if len(bots) != 2:
        raise SpecError(f"bot: must be one bot or a pair of them, not {brief(bot)}")
    if b is None and not isinstance(bot, tuple | list):
        raise SpecError("nothing to compare: give a second spec, or two bots as bot=(first, second)")
    b = a if b is None else b
    if game_of(b) is not game:
        raise SpecError(f"cannot compare specs of different games: {a.id} is {a.game}, and {b.id} is {b.game}")
    return Side(a, game.check_bot(a, bots[0])), Side(b, game.check_bot(b, bots[1]))


def _check_margins(margins: Mapping[str, float], measures: Mapping[str, Measure]) -> Mapping[str, float]:
    for name, margin in margins.items():
        if name not in measures:
            raise SpecError(f"margins: {unknown('metric', name, measures)}")
        if not (isinstance(margin, Real) and margin > 0):
            raise SpecError(f"margins: {name}: must be a number above 0, not {brief(margin)}")
    return margins


class Comparison(Result):
    """`table` has a row a metric, `changes` a row a differing parameter, `flips` a row a flipped seed."""

    def __init__(self, runs: PairedRuns) -> None:
        sides, self._runs = runs.sides, runs
        self._sides = dict(zip("ab", sides, strict=True))
        on_b = measures_of(sides[1].spec)
        self._measures = {name: measure for name, measure in runs.measures.items() if name in on_b}
        sources = [Provenance.of(side.spec, side.bot, runs.seeds) for side in sides]
        identical = (sources[0].spec_hash, sources[0].bot) == (sources[1].spec_hash, sources[1].bot)
        rows = {
            name: paired_difference(*runs.values(name), len(self._measures), runs.margins.get(name), identical)
            for name in self._measures
        }
        if not rows:
            raise SpecError(f"metrics: {', '.join(runs.measures)} exists on side a only")
        table = pd.DataFrame([asdict(row) for row in rows.values()], pd.Index(list(rows), name="metric"))
        differences = sides[0].spec.differences(sides[1].spec)
        self.changes = pd.DataFrame(differences.values(), pd.Index(differences, name="path"), ["a", "b"], object)
        self.flips = runs.flips()
        notes = [self._describe_changes(), runs.describe_flips()]
        super().__init__(table.astype({"seeds_needed": "Int64"}), sources, notes)

    def replay(self, seed: int, side: Literal["a", "b"] = "b") -> ShownPlay:
        """A seed as one side played it, at its end. `undo` and `seek` go back through it."""
        if side not in self._sides:
            raise SpecError(unknown("side", side, self._sides))
        return ShownPlay(self._sides[side].spec, seed).finish(self._sides[side].bot)

    def report(self, path: PathLike, *, spec_files: Iterable[PathLike] = ()) -> Path:
        """Write one self-contained page for a reviewer, and beside it a short `.md` for a pull request.

        The command that reproduces it names the specs by `spec_files`, where those hold them.
        """
        from workbench.lab.report.writing import write_report

        return write_report(self._runs, self.table, path, map(str, spec_files))

    @property
    def finding(self) -> str:
        found = self.table.groupby("verdict").groups
        order = ("higher", "lower", "cannot tell", "same")
        return "From a to b, " + "; ".join(f"{v}: {', '.join(found[v])}" for v in order if v in found) + "."

    def _describe_changes(self) -> str:
        a, b = self._sides.values()
        named = [f"bot {a.bot} → {b.bot}"] * (a.bot != b.bot)
        named += [f"{path} {brief(old)} → {brief(new)}" for path, old, new in self.changes.itertuples()]
        if len(named) > _MOST_CHANGES_NAMED:
            named[_MOST_CHANGES_NAMED:] = [f"and {len(named) - _MOST_CHANGES_NAMED} more in .changes"]
        return f"Changed: {', '.join(named) or 'nothing'}."

    def _sources(self) -> list[str]:
        return [f"{side}: {source}" for side, source in zip("ab", self.provenance, strict=True)]

    def _readable(self) -> pd.DataFrame:
        rows = []
        for row in self.table.itertuples():
            text = self._measures[row.Index].format
            interval = f"{text(row.low, True)} to {text(row.high, True)}"
            verdict = row.verdict + ("" if pd.isna(row.seeds_needed) else f": try {row.seeds_needed:,} seeds")
            rows.append((row.Index, text(row.a), text(row.b), text(row.diff, True), interval, verdict))
        return pd.DataFrame(rows, columns=["metric", "a", "b", "diff", "95% interval", "verdict"])

    def _chart(self) -> "Chart":
        from workbench.lab.plots import differences

        return differences(self.table, self._measures)

    def _outputs(self) -> Iterator[Bundle]:
        yield from super()._outputs()
        if len(self.flips):
            from workbench.lab.flips import flip_picker

            first = ", ".join(map(str, self.flips["seed"].head(10)))
            kind = "Seeds that moved most" if self._runs.outcome_is_quantity else "Flipped seeds"
            text = f"{kind}, for .replay(seed): {first}" + ", ..." * (len(self.flips) > 10)
            yield bundle(text, widget=flip_picker(self.flips, self._sides).root)
