"""Each metric's difference in words, with what matters most first. The notebook, terminal and report all show these."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workbench.game.interface import game_of
from workbench.spec.model import Spec
from workbench.stats.paired import RATE_MARGIN, Difference
from workbench.tools.common import cautions
from workbench.tools.common.measures import Measure
from workbench.tools.common.number_format import format_difference, format_interval, format_pair
from workbench.tools.common.phrases import capitalised, counted, listed, stat_title

_UNSEEN = 1e-4  # Chosen: a relative change that four figures do not show.
_MOST_IN_FINDING = 3


@dataclass(frozen=True)
class Movement:
    """`unfinished` counts the runs that the bot left before the end, before and after the change."""

    measure: Measure
    found: Difference
    unfinished: tuple[int, int] = (0, 0)
    counts_finished: bool = False

    @property
    def name(self) -> str:
        return self.measure.name

    @property
    def heading(self) -> str:
        return self.measure.with_stat(self.measure.title)

    @property
    def title(self) -> str:
        return capitalised(self.heading)

    @property
    def verdict(self) -> str:
        return self.found.verdict

    @property
    def moved(self) -> bool:
        return self.found.moved

    @property
    def lacks_runs(self) -> bool:
        """It is a percentile, and the runs are too few to bound its difference."""
        is_unbounded = (self.found.low, self.found.high) == (-math.inf, math.inf)
        return bool(self.measure.percentile) and is_unbounded and not any(self.unfinished)

    @property
    def slight(self) -> bool:
        """It moved, but by too little to matter."""
        at_most = max(abs(self.found.low), abs(self.found.high))
        return self.moved and at_most <= max(self.found.margin, _UNSEEN * abs(self.found.a.value))

    def repeats(self, other: "Movement") -> bool:
        return (self.found.a, self.found.b) == (other.found.a, other.found.b)

    @property
    def sides(self) -> tuple[str, str]:
        a, b = self.found.a, self.found.b
        errors = [error for side in (a, b) if math.isfinite(error := side.error(self.measure.is_rate))]
        error = self.measure.coarsened(max(errors, default=math.nan), a.value, b.value)
        return format_pair(a.value, b.value, self.measure.is_share, error, apart=self.moved)

    @property
    def change(self) -> str:
        found = self.found
        if not found.diff:
            return "none"
        error = self.measure.coarsened((found.high - found.low) / 2, found.diff)
        text = format_difference(found.diff, self.measure.is_share, error=error)
        return f"{text} points" if self.measure.is_share and math.isfinite(found.diff) else text

    @property
    def interval(self) -> str:
        found = self.found
        if found.no_seed_differs and not (self.measure.is_rate and found.high):
            return "no seed differs"
        least = self.measure.coarsened(0, found.low, found.high)
        return format_interval(found.low, found.high, self.measure.is_share, of_difference=True, least_error=least)

    @property
    def remark(self) -> str:
        found, remarks = self.found, []
        if self.slight:
            remarks.append("too little to matter")
        if self.lacks_runs:
            remarks.append("too few runs lie beyond it" if self.measure.percentile != 0.5 else "too few runs")
        if any(self.unfinished) and found.verdict == "cannot tell" and not self.counts_finished:
            remarks.append("unfinished runs")
        if found.seeds_needed:
            remarks.append(f"try {found.seeds_needed:,} seeds")
        if found.no_seed_differs and found.a.is_constant and found.verdict == "cannot tell" and not remarks:
            remarks.append("it never varied")
        if found.a.missing or found.b.missing:
            remarks.append(f"no value in {found.a.missing:,} runs before and {found.b.missing:,} after")
        return "; ".join(remarks)

    @property
    def marks(self) -> tuple[float, ...]:
        """The margin, the interval's ends and the difference, on a scale from -1 to 1."""
        values = [self.found.margin, self.found.low, self.found.high, self.found.diff]
        reach = max((abs(value) for value in values if math.isfinite(value)), default=0) or 1
        return tuple(max(-1, min(value / reach, 1)) if value == value else 0 for value in values)

    @property
    def clause(self) -> str:
        """Such as "the win rate falls from 62.5% to 19.8%"."""
        before, after = self.sides
        text = f"{self.measure.subject} {'rises' if self.verdict == 'higher' else 'falls'} from {before} to {after}"
        return f"{text} among the runs that have one" if self.found.a.missing or self.found.b.missing else text


def movements(
    spec: Spec, measures: Mapping[str, Measure], found: Mapping[str, Difference], unfinished: tuple[int, int] = (0, 0)
) -> list[Movement]:
    """Moved, then unsettled, then the same. Within each: lost values, percentiles, outcome, headline, then size."""
    outcome, headlined = game_of(spec).outcome_for(spec), game_of(spec).headline_for(spec)

    def rank(row: Movement) -> tuple[float, ...]:
        group = {"cannot tell": 1, "same": 2}.get(row.verdict, 0)
        column, margin = row.measure.column, row.found.margin
        size = (abs(row.found.diff) / margin if margin > 0 else math.inf) if row.moved else 0
        is_loss = row.moved and row.measure.counts_absences
        return (
            group,
            row.slight,
            not is_loss,
            not row.measure.percentile,
            column != outcome,
            column not in headlined,
            -size,
        )

    finished = game_of(spec).finished_metric
    rows = [Movement(measures[name], found[name], unfinished, measures[name].column == finished) for name in found]
    return sorted(rows, key=rank)


def headline(rows: Sequence[Movement], seeds: int, most: int = 1) -> str:
    """The `most` main moves, as a sentence with no full stop. Unfinished runs come first."""
    if not (rows and any(rows[0].unfinished)):
        return _main_moves(rows, seeds, most)
    before, after = rows[0].unfinished
    stopped = f"The bot leaves {before:,} of {counted(seeds, 'run')} unfinished before the change, and {after:,} after"
    others = [row for row in rows if not row.counts_finished]
    if any(row.moved and not row.slight for row in others) or max(before, after) <= RATE_MARGIN * seeds:
        return f"{stopped}. {_main_moves(others, seeds, most)}"
    return f"{stopped}, so it cannot tell how the outcome changes"


def _main_moves(rows: Sequence[Movement], seeds: int, most: int) -> str:
    leaders = {(row.measure.column, row.measure.counts_absences): row for row in reversed(rows)}.values()
    news = [row for row in rows if row.moved and not row.slight and row in leaders]
    # A score is often another metric under a second name.
    if clauses := [row.clause for n, row in enumerate(news) if not any(map(row.repeats, news[:n]))][:most]:
        return capitalised(", and ".join(filter(None, [", ".join(clauses[:-1]), clauses[-1]])))
    if thin := [row for row in rows if row.lacks_runs]:
        return f"Cannot tell a change in the {stat_title(thin[0].measure.stat)} from {counted(seeds, 'seed')}"
    if all(row.found.no_seed_differs and not row.found.seeds_needed for row in rows):
        return f"No difference showed in {counted(seeds, 'seed')}"
    if any(row.verdict == "cannot tell" for row in rows):
        return f"No clear change in {counted(seeds, 'seed')}"
    return "Nothing moved enough to matter"


def finding(rows: Sequence[Movement], seeds: int) -> str:
    return f"{headline(rows, seeds, _MOST_IN_FINDING)}."


def movement_cautions(rows: Sequence[Movement]) -> list[str]:
    """Runs with no value, means that rest on few runs, and events that the sample could have missed."""
    notes = []
    for row in rows:
        a, b = row.found.a, row.found.b
        if a.missing or b.missing:
            how_many = f"{cautions.out_of(a.missing, a.runs)} before and {cautions.out_of(b.missing, b.runs)} after"
            notes.append(cautions.no_value(row.name, how_many))
            if row.found.pairs < max(a.count, b.count):
                notes[-1] += f" Those are not the same runs on both sides, which alone can move the {row.measure.stat}."
    notes += too_few_runs(rows)
    quantities = [row for row in rows if not (row.measure.is_rate or row.measure.percentile)]
    # Once something has clearly moved, the answer is about that. Until then, it is about every metric.
    in_answer = {row.name for row in [row for row in rows if row.moved and not row.slight] or rows}
    if few := [row.name for row in quantities if _rests_on_few_runs(row.found)]:
        notes.append(cautions.caution_if(in_answer.intersection(few), cautions.few_runs(few)))
    if alike := [row for row in quantities if row.found.gaps.is_constant and row.found.low < row.found.high]:
        runs = min(row.found.gaps.count for row in alike)
        for verb, differs in (("No seed differs", False), ("Every seed differs by the same amount", True)):
            if names := [row.name for row in alike if differs != row.found.no_seed_differs]:
                note = f"{verb} in {listed(names)}, but {cautions.could_miss(runs)}"
                notes.append(cautions.caution_if(in_answer.intersection(names), note))
    return notes


def too_few_runs(rows: Sequence[Movement]) -> list[str]:
    if not (short := [row for row in rows if cautions.lacks_runs(row.found.a) or cautions.lacks_runs(row.found.b)]):
        return []
    fewest = min(side.count for row in short for side in (row.found.a, row.found.b))
    return [cautions.too_few(short[0].measure.stat, [row.name for row in short], fewest)]


def _rests_on_few_runs(found: Difference) -> bool:
    # The gaps of runs that have a value on one side only are far out by construction.
    paired = found.pairs == found.gaps.count
    return found.a.rests_on_few_runs or found.b.rests_on_few_runs or (paired and found.gaps.rests_on_few_runs)
