"""Each side's design targets, measured and set side by side."""

from dataclasses import dataclass

from workbench.game.interface import game_of
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.target import Target
from workbench.tools.check.readings import Reading
from workbench.tools.check.tool import measurable_readings

_ORDER = ("broken", "missed", "cannot be measured", "cannot tell", "still missed", "removed", "now met", "met")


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

    @property
    def tone(self) -> str:
        if self.status in ("met", "now met"):
            return "good"
        return "bad" if self.hard and self.status in _ORDER[:3] else "warning"

    @property
    def is_news(self) -> bool:
        return self.status != "met" or self.edited


def target_changes(old: Spec, new: Spec, workers: Workers) -> list[TargetChange]:
    """Each spec answers to its own targets, on their own bots and seeds, as under `wb.check`."""
    before = measurable_readings(old, old.targets, workers)
    alike = game_of(old) is game_of(new) and (old.hash, old.targets) == (new.hash, new.targets)
    after = before if alike else measurable_readings(new, new.targets, workers)
    stated = [{target.id: target for target in spec.targets} for spec in (old, new)]
    rows = [
        _change_of(stated[0].get(name), stated[1].get(name), target, before.get(name), after.get(name))
        for name, target in (stated[0] | stated[1]).items()
    ]
    return sorted(rows, key=lambda row: (_ORDER.index(row.status), not row.edited, not row.hard))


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
    return TargetChange(target.id, about, target.hard, wanted, was, now, status, bool(edits), "; ".join(remarks))
