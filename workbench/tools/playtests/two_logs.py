"""What two playtests have in common, with no game to say what their columns mean."""

from workbench.game.metrics import Metric
from workbench.tools.common.phrases import listed
from workbench.tools.playtests import headings
from workbench.tools.playtests.cells import DRAWS, seat_number
from workbench.tools.playtests.matching import Matched, matched
from workbench.tools.playtests.reading import Recorded
from workbench.tools.playtests.sessions import Observed


def both_matched(a: Observed, b: Observed, wanted: list[str] | None) -> tuple[Matched, Matched]:
    shared, apart = a._metrics(), {}
    for name, header in b._paired(shared).headers.items():
        metric, own, other = shared[name], a._recorded[name], b._recorded[header]
        if metric.labels:
            labels = {label.casefold(): label for label in (*other.texts, *metric.labels) if label}
            shared[name] = Metric("", labels=tuple(sorted(labels.values())))
            if headings.is_outcome(name) and _winners(own) & a._people and own.kind == "text":
                apart[name] = f"{name} names people, and not seats or factions"
            elif headings.is_outcome(name) and _are_named_apart(own, other):
                apart[name] = f"{name} is {_some(own)} in {a._name}, and {_some(other)} in {b._name}"
        elif metric.dtype == "bool" and own.kind == other.kind == "number" and (other.values > 1).any():
            shared[name] = Metric("")  # a count that happened never to pass 1 on the first side
        elif other.kind == "yes or no" and metric.dtype != "bool":
            shared[name] = Metric("", "bool")
    second = matched(b, shared, wanted, a._name, unlike=apart)
    first = matched(a, second.metrics, wanted, b._name, unlike=apart)
    return first, second


def unread_outcome(first: Matched, second: Matched) -> str:
    """Why the sides' outcomes were not compared, if either has a column that is, or could be, its outcome."""
    if any(map(headings.is_outcome, first.metrics)):
        return ""
    for name, cause in second.misfits.items():
        if headings.is_outcome(name):
            return f"The outcome was not compared: {cause}"
    for side, other in ((first, second), (second, first)):
        if named := next(filter(headings.is_outcome, side.sessions._measurements()), None):
            return f"The outcome was not compared: {other.sessions._name} has no column like {named}"
    unread = {
        name: None
        for side in (first, second)
        for name in side.sessions._measurements()
        if name not in side.headers.values()
    }
    return f"Not every column was compared: {listed(unread)} could be the outcome" if unread else ""


def _winners(column: Recorded) -> set[str]:
    return {text.casefold() for text in column.texts} - {"", *DRAWS}


def _some(column: Recorded) -> str:
    return listed(sorted(_winners(column)), 3).replace(" and ", " or ")


def _are_named_apart(one: Recorded, other: Recorded) -> bool:
    """Whether the winners go by other names, or by seats that are counted from 0 here and from 1 there."""
    names = _winners(one), _winners(other)
    low, high = sorted(([seat_number(name) for name in sorted(each)] for each in names), key=lambda each: 0 not in each)
    is_shifted = 0 in low and len(low) > 1 and high == [None if seat is None else seat + 1 for seat in low]
    return is_shifted or (names[0].isdisjoint(names[1]) and min(map(len, names)) > 1)
