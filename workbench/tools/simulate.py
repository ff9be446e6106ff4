"""Playing many seeds."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from workbench.bots.names import cost_of
from workbench.game.bot import WantedBot
from workbench.game.interface import game_of, seeds_for
from workbench.game.metrics import Columns
from workbench.run import Job, Workers, run_jobs
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, WantedSeeds
from workbench.tools.common.cautions import about_rows
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.provenance import Provenance
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    import pandas as pd


def bot_and_seeds(spec: Spec, bot: WantedBot | None, seeds: WantedSeeds, share: float = 1) -> tuple[str, Seeds]:
    """Both checked, or the game's defaults. A tool that plays many cells takes a `share` of the default runs."""
    game = game_of(spec)
    name = game.check_bot(spec, bot)
    default = max(10, round(game.default_runs * share / (cost_of(name) if "mcts" in game.bots else 1)))
    return name, seeds_for(spec, default if seeds is None else seeds)


def simulate(
    spec: Spec, seeds: WantedSeeds = None, bot: WantedBot | None = None, workers: Workers = None
) -> "pd.DataFrame":
    """A row for each seed, in the order given. `attrs` records what the rows were made from, and `notes` on them."""
    job = Job(spec, *bot_and_seeds(spec, bot, seeds))
    total = len(job.seeds)
    with keeping(lambda: _table(job) if job.finished else None), Progress("simulate", total) as progress:
        list(run_jobs([job], total, workers, progress.advance))
    return _table(job)


def run_columns(spec: Spec, bot: str, seeds: Seeds, workers: Workers, report: Callable[[int], None]) -> Columns:
    """The raw columns of one job, for tools that show their own progress."""
    (job,) = run_jobs([Job(spec, bot, seeds)], len(seeds), workers, report)
    return job.columns


def _table(job: Job) -> "pd.DataFrame":
    import pandas as pd

    columns = job.rows(0, job.finished)
    source = Provenance.of(job.spec, job.bot, job.seeds[: job.finished], about_rows(job.spec, columns))
    for name, metric in job.game.metrics(job.spec).items():
        if metric.labels:
            columns[name] = pd.Categorical.from_codes(columns[name], metric.labels)
    table = pd.DataFrame(columns, copy=False)
    table.attrs = source.as_dict() | {"compiled": job.game.runs_compiled(job.spec, job.bot)}
    return table
