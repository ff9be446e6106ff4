"""What both forms of the report say."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from workbench.lab.paired_runs import PairedRuns
from workbench.lab.provenance import Provenance
from workbench.lab.report.changes import Change, changes
from workbench.lab.report.metrics import Movement, movements
from workbench.lab.report.recipe import command
from workbench.lab.report.targets import Standing, standings
from workbench.lab.report.verdict import Verdict, verdict


@dataclass(frozen=True)
class Evidence:
    title: str
    verdict: Verdict
    changes: list[Change]
    movements: list[Movement]
    standings: list[Standing]
    flips: str
    sources: list[Provenance]
    command: str
    command_needs_page: bool


def gather(runs: PairedRuns, table: pd.DataFrame, page: Path, spec_files: Iterable[str]) -> Evidence:
    old, new = runs.sides
    moved, targets = movements(runs, table), standings(old.spec, new.spec, runs.workers)
    return Evidence(
        " → ".join(dict.fromkeys([old.spec.id, new.spec.id])),
        verdict(moved, targets, len(runs.seeds)),
        changes(old, new),
        moved,
        targets,
        runs.describe_flips(),
        [Provenance.of(side.spec, side.bot, runs.seeds) for side in runs.sides],
        *command(runs, page, spec_files),
    )
