"""Is this change real? The same seeds under two specs, two bots or two versions of the rules."""

from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import numpy as np
import pandas as pd

from workbench.base.errors import SpecError, brief, unknown
from workbench.base.paths import PathLike
from workbench.game.interface import Game, game_of, seeds_for
from workbench.game.loading.pinned import WantedRules, is_pinned, name_of_game, pinned, rules_from
from workbench.game.metrics import Columns
from workbench.run import Job, Workers, check_room
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, WantedSeeds
from workbench.tools.common.cautions import Fact, no_verdict
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.kept_runs import run_or_recall
from workbench.tools.common.measures import check_margins, measures_of, with_stat
from workbench.tools.common.phrases import listed
from workbench.tools.common.players import Players, usual_bot
from workbench.tools.common.result import Result
from workbench.tools.compare.changes import changes
from workbench.tools.compare.movements import finding
from workbench.tools.compare.paired_runs import PairedRuns, Side, shared_measures
from workbench.tools.history.recording import logged
from workbench.tools.playtests.comparison import SessionComparison, compare_sessions
from workbench.tools.playtests.sessions import Observed
from workbench.tools.simulate import bot_and_seeds
from workbench.widgets.board.notebook_play import ShownPlay
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart
    from workbench.widgets.panel import Panel

_Played = Spec | Game[Any, Any]

_MOST_CHANGES_NAMED = 8
_FIRST_BLOCK, _TRAINED_BLOCK = 16, 10_000  # chosen. Each training plays its share of a block by itself
_COPIES_HELD = 5  # both sides in blocks and whole, and the working arrays of their differences


@overload
def compare(a: Observed, b: _Played | Observed | None = None, *arguments: Any, **options: Any) -> SessionComparison: ...
@overload
def compare(a: _Played, b: Observed, *arguments: Any, **options: Any) -> SessionComparison: ...
@overload
def compare(a: _Played, b: _Played | None = None, *arguments: Any, **options: Any) -> "Comparison": ...
@logged
def compare(
    a: _Played | Observed,
    b: _Played | Observed | None = None,
    seeds: WantedSeeds = None,
    bot: str | tuple[str, str] | None = None,
    workers: Workers = None,
    *,
    metrics: Iterable[str] | None = None,
    margins: Mapping[str, float] | None = None,
    rules: tuple[WantedRules, WantedRules] | None = None,
    stat: str = "mean",
    effort: float = 1,
) -> "Comparison | SessionComparison":
    """Play the same seeds on both sides, and judge each metric's difference, after minus before.

    Give two specs, or two bots as `bot=("greedy", "lookahead")`, or both. `margins` says, by metric,
    how small a difference counts as "same". `stat="p99"` or "median" compares that in place of a quantity's mean.
    With no `bot`, a game of turns that has none of its own is played by bots that are trained for each side.
    Otherwise another bot plays a few of the seeds too, and the finding says if it disagrees. `effort`
    multiplies the work of any training.

    `rules=("old.py", "new.py")` plays the spec's numbers under two versions of a game. Two games in place of the
    specs, as `wb.load_game` returns them, each play their own defaults.

    Either side may be recorded sessions, from `wb.observed`. With no `bot`, the one that plays most like them is used.
    The sessions of an A/B test, given alone, compare its two arms.
    """
    if isinstance(a, Observed) or isinstance(b, Observed):
        if rules is not None:
            raise SpecError("recorded sessions are compared with a spec or with other sessions, and take no `rules`")
        if isinstance(a, Observed) and b is None:
            a, b = a._arms()
        first, second = (side if isinstance(side, Observed) else _as_spec(side) for side in (a, b))
        return compare_sessions(first, second, seeds, bot, workers, metrics, margins or {}, stat)
    sides = _sides(*_specs(a, b, rules), bot)
    checked, measures = _fair_to_both(sides, seeds), with_stat(measures_of(sides[0].spec, metrics), stat)
    shared_measures(sides, measures)
    limits = check_margins(margins or {}, measures)
    check_room(sides[0].spec, len(checked), _COPIES_HELD)
    players = Players([side.spec for side in sides], [side.bot for side in sides], len(checked), workers, effort=effort)
    # The sides take turns by blocks, so that an interrupt leaves whole pairs.
    blocks = _blocks(checked, sides, _TRAINED_BLOCK if players.learn else _FIRST_BLOCK)
    jobs = (Job(side.spec, side.bot, block) for block in blocks for side in sides)
    done: list[Columns] = []

    def result(wants_second_opinion: bool = False) -> Comparison:
        paired = done[: len(done) // 2 * 2]
        runs = [{name: np.concatenate([b[name] for b in paired[n::2]]) for name in done[n]} for n in (0, 1)]
        played = checked[: len(runs[0]["seed"])]
        sources = [players.provenance(side.spec, side.bot, played) for side in sides]
        asked = measures, limits, workers, wants_second_opinion
        return Comparison(PairedRuns(sides, players, runs, played, sources, *asked))

    total = 2 * len(checked)
    with keeping(lambda: result() if len(done) > 1 else None):
        with Progress("compare", total) as progress:
            for job in players.run(jobs, total, progress.advance, run_or_recall):
                done.append(job.columns)
        return result(bot is None)


def _blocks(seeds: Seeds, sides: tuple[Side, Side], least: int) -> Iterator[Seeds]:
    """Each is an eighth of all before it, so there are few, and an interrupt loses a ninth of the work at most."""
    start = 0
    while start < len(seeds):
        batches = [side.game.seeds_a_batch(side.bot) for side in sides if side.game.is_external]
        stop = start + max(least, start // 8, min(batches, default=0))
        yield seeds[start:stop]
        start = stop


def _specs(a: Any, b: Any, rules: Any) -> tuple[Spec, Spec | None]:
    if rules is None:
        return _as_spec(a), None if b is None else _as_spec(b)
    if not isinstance(rules, tuple | list) or len(rules) != 2:
        raise SpecError(f'rules: must be a pair, such as ("old.py", "new.py"), not {brief(rules)}')
    specs = _as_spec(a), _as_spec(a if b is None else b)
    games = [rules_from(each) for each in rules]
    for spec in specs:
        if spec.game not in (names := dict.fromkeys(map(name_of_game, games))):
            raise SpecError(f"rules: they are those of {' and '.join(names)}, and {spec.id} is a spec of {spec.game}")
    old, new = (
        pinned(game, spec.to_data(), f"{spec.id}, under the {age} rules", type(spec))
        for game, spec, age in zip(games, specs, ("old", "new"), strict=True)
    )
    return old, new


def _as_spec(side: Any) -> Spec:
    if isinstance(side, Game) or (isinstance(side, type) and issubclass(side, Game)):
        return pinned(rules_from(side), {})
    if isinstance(side, pd.DataFrame):
        raise SpecError("to compare the rows of a DataFrame, give wb.observed(frame)")
    if not isinstance(side, Spec):
        raise SpecError(f"expected a spec, as `wb.load(...)` returns, not {brief(side)}")
    return side


def _sides(a: Spec, b: Spec | None, bot: str | tuple[str, str] | None) -> tuple[Side, Side]:
    game = game_of(a)
    specs = [a] if b is None else [a, b]
    if isinstance(bot, tuple | list):
        bots = tuple(usual_bot(each, *specs) for each in bot)
    else:
        bots = (game.check_bot(a, usual_bot(bot, *specs)),) * 2
    if len(bots) != 2:
        raise SpecError(f"bot: must be one bot or a pair of them, not {brief(bot)}")
    if b is None and not isinstance(bot, tuple | list):
        raise SpecError("nothing to compare: give a second spec, two bots as bot=(first, second), or two `rules`")
    b = a if b is None else b
    if a.game != b.game and not (is_pinned(a) and is_pinned(b)):
        raise SpecError(f"cannot compare specs of different games: {a.id} is {a.game}, and {b.id} is {b.game}")
    first = Side(a, game.check_bot(a, bots[0]))
    try:
        return first, Side(b, game_of(b).check_bot(b, bots[1]))
    except SpecError as error:
        if game_of(b) is game:
            raise
        raise SpecError(f"the new rules: {error}") from None


def _fair_to_both(sides: tuple[Side, Side], seeds: WantedSeeds) -> Seeds:
    """One version of the rules may scramble its seed, and the other not."""
    old, new = sides
    _, checked = bot_and_seeds(old.spec, old.bot, seeds)
    is_count = seeds is None or isinstance(seeds, Integral)
    if is_count and new.game is not old.game and new.game.seeds_warning(new.spec, checked):
        return seeds_for(new.spec, len(checked))
    return checked


class Comparison(Result):
    """`table` has a row a metric, `changes` a row a differing parameter, `flips` a row a flipped seed.

    In `table`, `margin` is by default 1 percentage point for a rate, and else 2% of a standard deviation (chosen).
    `seeds_needed` would give a verdict nine times in ten. `pairs` counts the seeds with a value on both sides. If the
    outcome is a quantity, `flips` has the 20 seeds that moved most.
    """

    def __init__(self, runs: PairedRuns) -> None:
        sides, self._runs = runs.sides, runs
        self._sides = dict(zip(("before", "after"), sides, strict=True))
        table = pd.DataFrame.from_dict({name: each.as_row() for name, each in runs.differences.items()}, "index")
        if runs.stat != "mean":
            table["stat"] = [measure.stat for measure in runs.judged.values()]
        differences = sides[0].spec.differences(sides[1].spec)
        self.changes = pd.DataFrame(differences.values(), pd.Index(differences, name="path"), ["a", "b"], object)
        self.flips = runs.flips()
        changed = listed(map(str, changes(*sides)), _MOST_CHANGES_NAMED)
        notes = [Fact(f"Changed: {changed or 'nothing'}."), runs.describe_flips(), *runs.cautions]
        notes = [note for note in notes if note not in self.finding]
        super().__init__(table.rename_axis("metric").astype({"seeds_needed": "Int64"}), runs.sources, notes)

    def replay(self, seed: int, side: str = "after") -> ShownPlay:
        """A seed as it went "before" or "after" (the columns `a` and `b`), at its end. `undo` and `seek` go back."""
        side = {"a": "before", "b": "after"}.get(side, side)
        if side not in self._sides:
            raise SpecError(unknown("side", side, self._sides))
        self._runs.check_rules()
        return ShownPlay(self._sides[side].spec, seed).finish(self._runs.bot_for(self._sides[side], seed))

    def report(
        self,
        path: PathLike,
        *,
        spec_files: Iterable[PathLike] = (),
        curves: str | Iterable[str] | None = None,
        by: str | None = None,
    ) -> Path:
        """Write one self-contained page for a reviewer, and beside it a short `.md` for a pull request.

        The command that reproduces it names the specs by `spec_files`, where those hold them. `curves` and `by`
        add the plots of `wb.trace`, for both sides.
        """
        from workbench.tools.compare.report.writing import write_report
        from workbench.tools.curves.subject import optional_fields

        wanted = optional_fields([side.spec for side in self._runs.sides], curves, by)
        return write_report(self._runs, path, map(str, spec_files), wanted)

    @property
    def finding(self) -> str:
        if self._runs.ties and self._runs.has_no_verdict:
            return no_verdict(self._runs.ties)
        text, second = finding(self._runs.movements, len(self._runs.seeds)), self._runs.second_opinion
        text = f"{text} But {second.clause}." if second and second.clause else text
        return f"{text} {self._runs.about_even_shares}".rstrip() + self._runs.who_played

    def _sources(self) -> list[str]:
        sides = [f"{side}: {source}" for side, source in zip(("Before", "After"), self.provenance, strict=True)]
        second = self._runs.second_opinion
        return [
            *filter(None, [second.summary if second and not second.caution else "", self._seeds_to_watch()]),
            *sides,
        ]

    def _readable(self) -> pd.DataFrame:
        rows = [
            (
                row.title,
                *row.sides,
                row.change,
                row.interval,
                ": ".join(filter(None, [row.verdict, row.remark])),
                row.name,
            )
            for row in self._runs.movements
        ]
        return pd.DataFrame(rows, columns=["metric", "before", "after", "change", "95% interval", "verdict", "name"])

    def _chart(self) -> "Chart":
        from workbench.tools.compare.plot import differences

        return differences(self._runs.movements)

    def _seeds_to_watch(self) -> str:
        """A line that offers the first flips. Empty when there are none that show the change."""
        if self.flips.empty or self._runs.pairing_is_lost:
            return ""
        kind = "Seeds that moved most" if self._runs.outcome_is_quantity else "Flipped seeds"
        first = ", ".join(map(str, self.flips["seed"].head(10)))
        return f"{kind}, to replay: {first}{', ...' if len(self.flips) > 10 else ''}"

    def _watcher(self) -> "Panel | None":
        from workbench.tools.compare.flip_picker import flip_picker

        return (
            flip_picker(self.flips, self._runs)
            if self._seeds_to_watch() and not self._runs.is_played_elsewhere
            else None
        )
