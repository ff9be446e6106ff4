"""The report's first lines."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.tools.common.phrases import counted, listed
from workbench.tools.compare.movements import Movement, headline, tally
from workbench.tools.compare.report.target_changes import TargetChange

_MOST_NAMED = 5


@dataclass(frozen=True)
class Verdict:
    """`tone` is good, warning, bad or plain. It judges what the change does to the targets: higher is not better."""

    headline: str
    metrics: str
    targets: str
    tone: str


def verdict(
    movements: Sequence[Movement], target_changes: Sequence[TargetChange], seeds: int, dissent: str = ""
) -> Verdict:
    """`dissent` says how a second opinion disagrees."""
    heading = headline(movements, seeds)
    if broken := sum(row.status == "broken" for row in target_changes):
        heading += f", and {counted(broken, 'target')} {'breaks' if broken == 1 else 'break'}"
    elif mended := sum(row.status == "now met" for row in target_changes):
        heading += f", and {counted(mended, 'more target')} {'is' if mended == 1 else 'are'} met"
    tones = {row.tone for row in target_changes if row.status not in ("met", "still missed")}
    tones |= {"warning" for row in target_changes if row.edited}
    if dissent:
        heading, tones = f"{heading}. But {dissent}", tones | {"warning"}
    tone = next((tone for tone in ("bad", "warning", "good") if tone in tones), "plain")
    return Verdict(heading, tally(movements, seeds), _targets(target_changes), tone)


def _targets(target_changes: Sequence[TargetChange]) -> str:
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
