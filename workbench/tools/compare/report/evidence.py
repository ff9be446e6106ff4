"""What both forms of the report say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.tools.common.cautions import NO_VERDICT, Method
from workbench.tools.common.kept_runs import keeping_runs
from workbench.tools.common.phrases import capitalised, counted, listed
from workbench.tools.common.provenance import Provenance
from workbench.tools.compare.changes import Change, changes
from workbench.tools.compare.movements import Movement, headline
from workbench.tools.compare.paired_runs import PairedRuns
from workbench.tools.compare.report.recipe import command
from workbench.tools.compare.report.target_changes import TargetChange, target_changes
from workbench.tools.curves.blocks import Followed

_MOST_NAMED, _LONGEST_CHANGE = 5, 90


@dataclass(frozen=True)
class Evidence:
    title: str
    change: str
    """What was changed, in a few words."""
    headline: str
    tone: str
    """Good, warning, bad or plain. It judges what the change does to the targets: higher is not better."""
    about_metrics: str
    about_targets: str
    changes: list[Change]
    movements: list[Movement]
    target_changes: list[TargetChange]
    flips: str
    cautions: list[str]
    methods: list[str]
    second_opinion: str
    """Empty if there is none, or it is among the cautions."""
    sources: list[Provenance]
    command: str
    command_needs_page: bool


def gather(runs: PairedRuns, page: Path, spec_files: Iterable[str], curves: Followed | None = None) -> Evidence:
    old, new = runs.sides
    with keeping_runs() as kept:
        for side, columns in zip(runs.sides, runs.columns, strict=True):
            if not runs.players.learn:
                kept.offer(side.spec, side.bot, columns)
        moved, targets = runs.movements, target_changes(old.spec, new.spec, old.bot, runs.workers)
    second, changed = runs.second_opinion, changes(old, new)
    heading = _heading(headline(moved, len(runs.seeds)), targets, second.clause if second else "")
    return Evidence(
        " → ".join(dict.fromkeys([old.spec.id, new.spec.id])),
        _in_brief(changed),
        *((NO_VERDICT, "warning") if runs.has_no_verdict else heading),
        _about_metrics(moved, len(runs.seeds)) + runs.who_played,
        _about_targets(targets),
        changed,
        moved,
        targets,
        runs.describe_flips(),
        [note for note in runs.cautions if not isinstance(note, Method)],
        [note for note in runs.cautions if isinstance(note, Method)],
        second.summary if second and not second.caution else "",
        list(runs.sources),
        *command(runs, page, spec_files, curves),
    )


def _in_brief(changed: Sequence[Change]) -> str:
    named = ["new rules" if change.path == "rules" else str(change) for change in changed]
    if len(named) > 2 or len("".join(named)) > _LONGEST_CHANGE:
        first = named[0] if len(named[0]) <= _LONGEST_CHANGE else f"a change to {changed[0].title or changed[0].path}"
        named = [first, *([counted(len(named) - 1, "more change")] if named[1:] else [])]
    text = " and ".join(named) or "no change"
    return text if changed and text.startswith(changed[0].path) and "." in changed[0].path else capitalised(text)


def _heading(heading: str, target_changes: Sequence[TargetChange], disagreement: str) -> tuple[str, str]:
    """The headline with what happens to the targets and how a second opinion disagrees, and its tone."""
    if broken := sum(row.status == "broken" for row in target_changes):
        heading += f", and {counted(broken, 'target')} {'breaks' if broken == 1 else 'break'}"
    elif mended := sum(row.status == "now met" for row in target_changes):
        heading += f", and {counted(mended, 'more target')} {'is' if mended == 1 else 'are'} met"
    tones = {row.tone for row in target_changes if row.status not in ("met", "still missed")}
    tones |= {"warning" for row in target_changes if row.edited}
    if disagreement:
        heading, tones = f"{heading}. But {disagreement}", tones | {"warning"}
    return heading, next((tone for tone in ("bad", "warning", "good") if tone in tones), "plain")


def _about_targets(target_changes: Sequence[TargetChange]) -> str:
    if not target_changes:
        return "Neither spec states any targets."
    stated = [row for row in target_changes if row.status != "removed"]
    sentences = [f"The new spec meets {sum(row.tone == 'good' for row in stated)} of {counted(len(stated), 'target')}."]
    groups: dict[str, list[str]] = {}
    for row in target_changes:
        name = row.id if row.hard else f"{row.id} (soft)"
        if row.status != "met":
            groups.setdefault(row.status, []).append(name)
        if row.edited:
            groups.setdefault("edited", []).append(name)
    sentences += [f"{group.capitalize()}: {listed(names, _MOST_NAMED)}." for group, names in groups.items()]
    return " ".join(sentences)


def _about_metrics(rows: Sequence[Movement], seeds: int) -> str:
    moved, unsettled = sum(row.moved for row in rows), sum(bool(row.found.seeds_needed) for row in rows)
    text = f"{moved} of {counted(len(rows), 'metric')} really moved over {counted(seeds, 'seed')}"
    return (
        f"{text}; {unsettled} {'needs' if unsettled == 1 else 'need'} more seeds to tell." if unsettled else f"{text}."
    )
