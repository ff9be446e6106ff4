"""Each side's design targets, measured and set side by side."""

import math
from dataclasses import dataclass

from workbench.game.interface import game_of
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.target import Target
from workbench.tools.check.readings import Reading
from workbench.tools.check.tool import measurable_readings
from workbench.tools.common.players import TRAINED

_ORDER = ("broken", "missed", "cannot be measured", "cannot tell", "still missed", "removed", "now met", "met")
_SLOW_RUNS = 500  # chosen: a game that plays no more than this by default has slow runs


@dataclass(frozen=True)
class TargetChange:
    """`status` is one of `_ORDER`. `edited` is true when the target itself was changed."""

    id: str
    about: str
    hard: bool
    wanted: str
    before: str
    after: str
    status: str
    edited: bool
    remark: str
    part: str
    """Such as "25 of 100", if `before` is from only the first of its runs."""

    @property
    def tone(self) -> str:
        if self.status in ("met", "now met"):
            return "good"
        return "bad" if self.hard and self.status in _ORDER[:3] else "warning"

    @property
    def is_news(self) -> bool:
        return self.status != "met" or self.edited


def target_changes(old: Spec, new: Spec, bot: str, workers: Workers) -> list[TargetChange]:
    """Each spec answers to its own targets, on their own bots and seeds, as under `wb.check`. `bot` played `old`."""
    after = measurable_readings(new, new.targets, workers)
    alike = game_of(old) is game_of(new) and (old.hash, old.targets) == (new.hash, new.targets)
    before = after if alike else _readings_before(old, bot, after, workers)
    stated = [{target.id: target for target in spec.targets} for spec in (old, new)]
    rows = [
        _change_of(stated[0].get(name), stated[1].get(name), target, before.get(name), after.get(name))
        for name, target in (stated[0] | stated[1]).items()
    ]
    return sorted(rows, key=lambda row: (_ORDER.index(row.status), not row.edited, not row.hard))


def _readings_before(spec: Spec, bot: str, after: dict[str, Reading], workers: Workers) -> dict[str, Reading]:
    """Where runs are slow, targets play a quarter of theirs, then half, and all only if a status is still open."""
    slow = [
        target
        for target in spec.targets
        if game_of(spec).default_runs <= _SLOW_RUNS
        and (now := after.get(target.id))
        and (now.target, target.tool) == (target, None)
        and (target.under or now.provenance.bot != bot)  # or else the comparison has played its runs
        and not (now.provenance.bot or TRAINED).startswith(TRAINED)
    ]
    found: dict[str, Reading] = {}
    for part in (1 / 4, 1 / 2):
        fewer = [each.model_copy(update={"runs": math.ceil(part * each.runs)}) for each in slow if each.id not in found]
        early = measurable_readings(spec, fewer, workers)
        going_on = {reading.provenance for name, reading in early.items() if not _is_settled(reading, after[name])}
        found |= {name: reading for name, reading in early.items() if reading.provenance not in going_on}
    return found | measurable_readings(spec, [each for each in spec.targets if each.id not in found], workers)


def _is_settled(before: Reading, after: Reading) -> bool:
    """With a mean's interval clear of the limits, all the runs give another status under 2 times in 100.

    A later run could still miss a `min` or a `max`, but the verdict is "met" either way if it is met after.
    """
    if before.target.stat in ("min", "max"):
        return before.met and after.met
    is_bounded = math.isfinite(before.high - before.low)
    return before.target.stat == "mean" and is_bounded and not (before.close or before.missing)


def _change_of(
    old: Target | None, new: Target | None, target: Target, before: Reading | None, after: Reading | None
) -> TargetChange:
    if new is None:
        status = "removed"
    elif after is None:
        status = "cannot be measured"
    elif after.cannot_tell:
        status = "cannot tell"
    elif before is None or before.cannot_tell:
        status = "met" if after.met else "missed"
    else:
        status = (("still missed", "now met"), ("broken", "met"))[before.met][after.met]
    edits = [f"{key} {value} → {getattr(new, key)}" for key, value in old or () if new and getattr(new, key) != value]
    edits = [edit for edit in edits if not edit.startswith("about ")]
    remarks = ["a new target"] if old is None else []
    if edits:
        remarks.append(f"the target was edited: {', '.join(edits)}")
    if after and after.cannot_tell:
        remarks.append(f"too few runs for {target.stat}")
    if after and after.close:
        remarks.append("close to its limit")
    if after and after.unfinished:
        remarks.append(f"{after.unfinished:,} of its runs are unfinished")
    was, now = (reading.measured if reading else "-" for reading in (before, after))
    measured = after or before
    about = target.about or (measured.measure if measured else target.metric)
    wanted = measured.wanted if measured else ""
    part = f"{before.target.runs:,} of {old.runs:,}" if old and before and before.target.runs < old.runs else ""
    return TargetChange(target.id, about, target.hard, wanted, was, now, status, bool(edits), "; ".join(remarks), part)
