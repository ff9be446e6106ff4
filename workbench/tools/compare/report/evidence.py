"""What both forms of the report say."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.tools.common.cautions import NO_VERDICT
from workbench.tools.common.kept_runs import keeping_runs
from workbench.tools.common.provenance import Provenance
from workbench.tools.compare.changes import Change, changes
from workbench.tools.compare.movements import Movement
from workbench.tools.compare.paired_runs import PairedRuns
from workbench.tools.compare.report.recipe import command
from workbench.tools.compare.report.target_changes import TargetChange, target_changes
from workbench.tools.compare.report.verdict import Verdict, verdict


@dataclass(frozen=True)
class Evidence:
    title: str
    verdict: Verdict
    changes: list[Change]
    movements: list[Movement]
    target_changes: list[TargetChange]
    flips: str
    cautions: list[str]
    second_opinion: str
    """Empty if there is none, or it is among the cautions."""
    sources: list[Provenance]
    command: str
    command_needs_page: bool


def gather(runs: PairedRuns, page: Path, spec_files: Iterable[str], options: Iterable[str] = ()) -> Evidence:
    old, new = runs.sides
    with keeping_runs() as kept:
        for side, columns in zip(runs.sides, runs.columns, strict=True):
            kept.offer(side.spec, side.bot, columns)
        moved, targets = runs.movements, target_changes(old.spec, new.spec, runs.workers)
    second = runs.second_opinion
    found = verdict(moved, targets, len(runs.seeds), second.clause if second else "")
    return Evidence(
        " → ".join(dict.fromkeys([old.spec.id, new.spec.id])),
        replace(found, headline=NO_VERDICT, tone="warning") if runs.has_no_verdict else found,
        changes(old, new),
        moved,
        targets,
        runs.describe_flips(),
        runs.cautions,
        second.summary if second and not second.caution else "",
        list(runs.sources),
        *command(runs, page, spec_files, options),
    )
