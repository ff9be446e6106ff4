"""Which recorded column is which metric: by its name, its unit, and the way that it numbers the seats."""

import re
from collections.abc import Iterable, Mapping

from workbench.game.metrics import Metric
from workbench.tables.columns import name_key
from workbench.tools.common.measures import metric_title
from workbench.tools.common.phrases import listed, words_of
from workbench.tools.playtests.headings import key_of, numbered, without_unit
from workbench.tools.playtests.reading import Recorded

_TIMES = {
    "milliseconds": "ms msec millisecond",
    "seconds": "s sec secs second",
    "minutes": "min mins minute mm:ss",
    "hours": "h hr hrs hour h:mm hh:mm hh:mm:ss",
    "days": "day",
}
_STEPS = {"moves": "move plies ply actions", "turns": "turn", "rounds": "round", "ticks": "tick frames"}
_UNITS = {word: unit for unit, words in (_TIMES | _STEPS).items() for word in (unit, *words.split())}


class Pairing:
    """`headers` has each metric's column. In `doubts` are those that could be read in two ways, with the cause, and
    in `misfits` those whose namesake measures something else. `explained` has their columns, and `first_seats` what
    the seats are counted from.
    """

    def __init__(self, file: str, log: Mapping[str, Recorded], metrics: Mapping[str, Metric]) -> None:
        self._file, self._log, self._metrics = file, log, metrics
        self.doubts: dict[str, str] = {}
        self.misfits: dict[str, str] = {}
        self.first_seats: set[int] = set()
        self.explained: set[str] = set()
        self.notes: list[str] = []
        by_seat = self._by_seat()
        free = [header for header in log if header not in by_seat]
        indexes = [
            _index((header, header) for header in free),
            _index((name, header) for header, name in by_seat.items()),
        ]
        spelt = [
            _index((key(header), header) for header in free if header not in metrics) for key in (name_key, key_of)
        ]
        self.headers: dict[str, str] = {}
        for name, metric in metrics.items():
            keys = dict.fromkeys([name_key(name), name_key(metric_title(name, metric))])
            tiers = [
                *(index.get(name, []) for index in indexes),
                *([header for key in keys for header in index.get(key, [])] for index in spelt),
            ]
            if fitting := next(filter(None, tiers), None):
                self._take(name, fitting)

    def set_aside(self, name: str, cause: str) -> None:
        self.misfits[name] = cause
        self.explained.add(self.headers.pop(name, name))

    def _take(self, name: str, fitting: list[str]) -> None:
        causes = {header: self._misfit(header, name) for header in fitting}
        if not (fitting := [header for header in fitting if not causes[header]]):
            self.misfits[name] = next(iter(causes.values()))
            self.explained |= set(causes)
            return
        self.headers[name] = fitting[0]
        if len(fitting) > 1:
            self.doubts[name] = (
                f"{self._file}: {listed(map(repr, fitting))} could each be {name}. Pick one with columns="
            )

    def _misfit(self, header: str, name: str) -> str:
        """Why a column's unit of time or of play is not the metric's, if it is not."""
        metric, unit = self._metrics[name], _UNITS.get(without_unit(header)[1].lower().rstrip("."))
        if not unit or header == name:
            return ""
        # Single letters are units only in brackets, and not in "the player's".
        words = re.findall(r"(?<=\()\w(?=\))|\w\w+", f"{words_of(name)} {metric.title} {metric.about}".lower())
        own = list(dict.fromkeys(_UNITS[word] for word in words if word in _UNITS))
        is_count = metric.dtype != "float64" and "number of" in metric.title
        if unit in own or not (own or (is_count and unit in _TIMES)):
            return ""
        return f"{header} is in {unit}, and {name} is {f'in {own[0]}' if own else 'a count'}"

    def _by_seat(self) -> dict[str, str]:
        """The metric of each header that has a number, such as `score_0` for "Score 1" beside "Score 2"."""
        wanted = {stem: names for stem, names in families(self._metrics).items() if _is_count(names)}
        unnamed = (header for header, column in self._log.items() if not column.is_named)
        found = {stem: headers for stem, headers in families(unnamed).items() if stem in wanted}
        firsts = {stem: self._first(headers, wanted[stem]) for stem, headers in found.items()}
        paired: dict[str, str] = {}
        for stem, headers in found.items():
            names, start = wanted[stem], min(wanted[stem])
            others = {firsts[other] for other in found if len(wanted[other]) == len(names)} - {None}
            first = others.pop() if firsts[stem] is None and len(others) == 1 else firsts[stem]
            shift = 0 if first is None else start - first
            own = {header: names[n + shift] for n, header in headers.items() if n + shift in names}
            extra = [header for header in headers.values() if header not in own and any(self._log[header].texts)]
            for number, header in headers.items():
                if not (name := own.get(header)):
                    continue
                if first is None and header != name and name_key(header) != name_key(self._metrics[name].title):
                    self.doubts[name] = (
                        f"{self._file}: {header} could be {names[number - 1]} or {name}, as the sheet may count from 1 "
                        f"or from 0. Say which, as in columns={{{header!r}: {names[number - 1]!r}}}"
                    )
                    self.doubts.setdefault(names[number - 1], self.doubts[name])
                elif shift and extra:
                    self.doubts[name] = (
                        f"{self._file}: has {extra[0]}, and there is only {listed(names.values())}. "
                        "Say which is which with columns="
                    )
            if first is not None and stem in ("score", "win"):
                self.first_seats.add(first)
            if shift and own:
                self.notes.append(f"{self._file} counts from {first}: {min(own)} is {own[min(own)]}.")
            paired |= own | dict.fromkeys(extra if shift else [], "")
        return paired

    @staticmethod
    def _first(headers: Mapping[int, str], names: Mapping[int, str]) -> int | None:
        """What the headers are counted from, if they show it."""
        if min(names) == 1:
            return 0 if len(names) > 1 and sorted(headers) == list(range(len(names))) else 1
        return 0 if 0 in headers else 1 if len(names) in headers else None


def families(names: Iterable[str]) -> dict[str, dict[int, str]]:
    """Names that differ only in a number, by their stem and then by that number."""
    found: dict[str, dict[int, str]] = {}
    clashing = set()
    for name in names:
        if (parts := numbered(name)) and found.setdefault(parts[0], {}).setdefault(parts[1], name) != name:
            clashing.add(parts[0])
    return {stem: dict(sorted(family.items())) for stem, family in found.items() if stem not in clashing}


def _is_count(family: Mapping[int, str]) -> bool:
    return min(family) <= 1 and max(family) - min(family) < len(family)


def _index(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for key, header in pairs:
        index.setdefault(key, []).append(header)
    return index
