"""The report's first lines."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.lab.report.metrics import Movement
from workbench.lab.report.targets import Standing

_MOST_NAMED = 4


@dataclass(frozen=True)
class Verdict:
    """`tone` is good, warning, bad or plain. It judges what the change does to the targets: higher is not better."""

    headline: str
    metrics: str
    targets: str
    tone: str


def verdict(movements: Sequence[Movement], standings: Sequence[Standing], seeds: int) -> Verdict:
    moved = [row for row in movements if row.moved]
    unsettled = sum(row.verdict == "cannot tell" for row in movements)
    if moved and not moved[0].slight:
        top = moved[0]
        headline = f"{top.name} {'rises' if top.verdict == 'higher' else 'falls'} from {top.before} to {top.after}"
    elif unsettled:
        headline = f"No clear change in {_count(seeds, 'seed')}"
    else:
        headline = "Nothing moved enough to matter" if moved else "Nothing moved"
    if broken := sum(row.status == "broken" for row in standings):
        headline += f", and {_count(broken, 'target')} {'breaks' if broken == 1 else 'break'}"
    elif mended := sum(row.status == "now met" for row in standings):
        headline += f", and {_count(mended, 'more target')} {'is' if mended == 1 else 'are'} met"
    counted = f"{len(moved)} of {_count(len(movements), 'metric')} really moved over {_count(seeds, 'paired seed')}"
    counted += f"; {unsettled} {'needs' if unsettled == 1 else 'need'} more seeds to tell." if unsettled else "."
    tones = {row.tone for row in standings if row.status not in ("met", "still missed")}
    tones |= {"warning" for row in standings if row.edited}
    tone = next((tone for tone in ("bad", "warning", "good") if tone in tones), "plain")
    return Verdict(headline, counted, _targets(standings), tone)


def _targets(standings: Sequence[Standing]) -> str:
    if not standings:
        return "Neither spec states any targets."
    stated = [row for row in standings if row.status != "removed"]
    sentences = [f"The new spec meets {sum(row.tone == 'good' for row in stated)} of {_count(len(stated), 'target')}."]
    groups: dict[str, list[str]] = {}
    for row in standings:
        for group in [row.status] * (row.status != "met") + ["edited"] * row.edited:
            groups.setdefault(group, []).append(row.id + " (soft)" * (not row.hard))
    for group, names in groups.items():
        rest = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
        sentences.append(f"{group.capitalize()}: {', '.join(names[:_MOST_NAMED])}{rest}.")
    return " ".join(sentences)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
