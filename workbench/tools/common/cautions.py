"""What a reader must know before trusting a mean, in the same words for every tool."""

from collections.abc import Iterable, Sequence

from workbench.game.interface import game_of
from workbench.game.metrics import Columns
from workbench.game.sides import Sides, Ties, ties_in
from workbench.spec.model import Spec
from workbench.spec.target import share_of
from workbench.stats.moments import Moments, unseen_share
from workbench.stats.percentiles import Percentile, runs_needed
from workbench.tools.common.measures import UNFINISHED, Measure, measures_of, unfinished_measure
from workbench.tools.common.phrases import listed, stat_title

NO_VERDICT = "No verdict on who wins"


class Method(str):
    """A note that leaves the answer as it is, so it is folded away. A plain note is a caution, and stands beside it."""


class Fact(str):
    """A note that is part of the answer."""


def caution_if(bears_on_answer: object, note: str) -> str:
    return note if bears_on_answer else Method(note)


def out_of(count: int, runs: int) -> str:
    share = count / runs
    return f"{count:,} of {runs:,} runs" + (f" ({share:.0%})" if 0.01 <= share <= 0.99 else "")


def no_value(name: str, how_many: str) -> str:
    return f"{name} has no value in {how_many}. Its figures describe only the other runs."


def unfinished(how_many: str) -> str:
    return (
        f"The bot stopped before the game had ended in {how_many}. "
        "These unfinished runs are counted as they stood, so they are not true outcomes. Try another bot."
    )


def could_miss(runs: int) -> str:
    odds = round(float(f"{1 / unseen_share(runs):.2g}"))
    return f"{runs:,} runs can miss an event as common as 1 run in {odds:,}, however large it is."


def one_value(names: Iterable[str], runs: int, where: str = "") -> str:
    return f"Every run{where} gave the same {listed(names)}, so no interval can be given. {could_miss(runs)}"


def few_runs(names: Iterable[str], where: str = "") -> str:
    return (
        f"The figures for {listed(names)} rest on a few rare runs{where}, which lie far from the rest. "
        "Other seeds could move them a long way, so play more."
    )


def too_few(stat: str, names: Iterable[str], runs: int, where: str = "") -> str:
    needed = runs_needed(share_of(stat) or 0.5)
    return (
        f"Cannot tell the {stat_title(stat)} of {listed(names)}{where}: "
        f"that takes at least {needed:,} runs with a value, and there are {runs:,}."
    )


def lacks_runs(found: Moments) -> bool:
    return isinstance(found, Percentile) and found.too_few


class Cell(dict[str, Moments]):
    """One spec's moments by measure, and under `UNFINISHED` those of unfinished runs."""

    sides: Sides
    ties: Ties | None


def moments_by_name(spec: Spec, columns: Columns, measures: Iterable[Measure]) -> Cell:
    """A column that this spec lacks, as that of a seat which is not in play, has no runs."""
    every = filter(None, [*measures, unfinished_measure(spec)])
    cell = Cell({each.name: each.summary(columns) if each.column in columns else Moments() for each in every})
    cell.sides = game_of(spec).sides_for(spec)
    cell.ties = ties_in(cell.sides, columns)
    return cell


def no_verdict(ties: Ties) -> str:
    return f"{NO_VERDICT}. {ties}"


def about_rows(spec: Spec, columns: Columns) -> list[str]:
    """For runs that are handed over as rows: those with no value, and those that did not finish."""
    floats = [measure for measure in measures_of(spec).values() if columns[measure.column].dtype.kind == "f"]
    return _left_out([moments_by_name(spec, columns, floats)], floats)


def about_means(spec: Spec, cells: Sequence[Cell], measures: Iterable[Measure], main: str = "") -> list[str]:
    """For the means of one setting or of several, as `moments_by_name` gives them. The answer may name only `main`."""
    shown = list(measures)
    notes = _left_out(cells, shown)
    quantities = [measure.name for measure in shown if not (measure.is_rate or measure.percentile)]
    if short := [(each, cell[each.name].count) for each in shown for cell in cells if lacks_runs(cell[each.name])]:
        names, fewest = dict.fromkeys(each.name for each, _ in short), min(count for _, count in short)
        notes.append(
            too_few(
                short[0][0].stat, names, fewest, " at some settings" if len(short) < len(names) * len(cells) else ""
            )
        )
    where = " of some settings" if len(cells) > 1 else ""
    if few := [name for name in quantities if any(cell[name].rests_on_few_runs for cell in cells)]:
        notes.append(caution_if(not main or main in few, few_runs(few, where)))
    constant = [(name, cell[name].count) for name in quantities for cell in cells if cell[name].is_constant]
    if constant:
        never_varies = [name for name in quantities if all(cell[name].is_constant for cell in cells)]
        note = one_value(dict(constant), min(count for _, count in constant), where)
        notes.append(caution_if(main in never_varies if main else never_varies, note))
    return notes


def ties_of(cells: Sequence[Cell]) -> Ties | None:
    """A draw at only some settings is the work of those settings."""
    found = [cell.ties for cell in cells if cell.sides.seats > 1]
    if found and all(found):
        return min(filter(None, found), key=lambda ties: ties.is_level)
    return next((ties for ties in found if ties and not ties.is_level), None)


def _left_out(cells: Sequence[Cell], measures: Iterable[Measure]) -> list[str]:
    def how_many(counts: list[int], runs: int) -> str:
        if len(counts) == 1:
            return out_of(counts[0], runs)
        return f"up to {out_of(max(counts), runs)}, at {sum(map(bool, counts)):,} of the {len(counts):,} settings"

    ties = ties_of(cells)
    notes = [str(ties)] if ties else []
    for name in (measure.name for measure in measures):
        if any(counts := [cell[name].missing for cell in cells]):
            notes.append(no_value(name, how_many(counts, max(cell[name].runs for cell in cells))))
    stopped = [cell[UNFINISHED] for cell in cells if UNFINISHED in cell and cell[UNFINISHED].count]
    if any(counts := [round(each.mean * each.count) for each in stopped]):
        notes.append(unfinished(how_many(counts, stopped[0].count)))
    return notes
