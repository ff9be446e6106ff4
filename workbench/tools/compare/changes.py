"""What differs between the two sides, in rows for reading."""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from workbench.game.fingerprint import rules_fingerprint
from workbench.tools.common.number_format import format_setting
from workbench.tools.common.phrases import parameter_title
from workbench.tools.compare.paired_runs import Side

_LONGEST_VALUE = 90


@dataclass(frozen=True)
class Change:
    path: str
    before: str
    after: str
    size: str = ""
    about: str = ""
    origin: str = ""
    title: str = ""
    """For a parameter, its name in words."""

    def __str__(self) -> str:
        if self.path == "rules":
            return "the rules"
        if self.before in ("absent", "present"):
            return f"{self.path} {self.after}"
        return f"{self.title or self.path} from {self.before} to {self.after}"


def changes(old: Side, new: Side) -> list[Change]:
    rows = []
    was, now = (rules_fingerprint(side.game) or side.spec.game for side in (old, new))
    if was != now:
        rows.append(Change("rules", was, now, about="The fingerprint of the game's code", title="the rules"))
    if old.bot != new.bot:
        rows.append(Change("bot", old.bot, new.bot))
    parameters, differences = new.spec.parameters(), old.spec.differences(new.spec)
    # A row that comes or goes is one change, not one for each of its columns.
    whole_rows = [
        path.removesuffix("id") for path, pair in differences.items() if path.endswith(".id") and None in pair
    ]
    for path, (before, after) in differences.items():
        row = next((prefix for prefix in whole_rows if path.startswith(prefix)), None)
        if row and path == f"{row}id":
            name, is_new = row[:-1], before is None
            prefixed = {key: pair[is_new] for key, pair in differences.items() if key.startswith(row) and key != path}
            about = ", ".join(f"{key.removeprefix(row)} {_shown(value)}" for key, value in prefixed.items() if value)
            rows.append(Change(name, *(("absent", "added") if is_new else ("present", "removed")), "", about))
        elif not row and _is_grid(before) and _is_grid(after):
            edited = sum(old_row != new_row for old_row, new_row in zip_longest(before, after))
            rows.append(Change(path, f"{len(before):,} rows", f"{len(after):,} rows, {edited:,} differing"))
        elif not row and _is_reordered(before, after):
            rows.append(Change(path, _shown(before), _shown(after), title=f"the order of {path}"))
        elif not row and not _only_lists_rows(path, before, after, whole_rows):
            found = parameters.get(path)
            unit, about, origin = (found.unit, found.about, found.origin) if found else ("", "", "")
            was, now = ("none" if value is None else _with_unit(value, unit) for value in (before, after))
            rows.append(Change(path, was, now, _size(before, after), about, origin, parameter_title(new.spec, path)))
    return rows


def _is_reordered(before: Any, after: Any) -> bool:
    return isinstance(before, tuple) and isinstance(after, tuple) and Counter(before) == Counter(after)


def _is_grid(value: Any) -> bool:
    return isinstance(value, tuple) and bool(value) and isinstance(value[0], tuple)


def _only_lists_rows(path: str, before: Any, after: Any, whole_rows: list[str]) -> bool:
    """Whether a table's order differs only by the rows that came and went."""
    if not (isinstance(before, tuple) and isinstance(after, tuple)):
        return False
    kept = [[name for name in names if f"{path}.{name}." not in whole_rows] for names in (before, after)]
    return kept[0] == kept[1]


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return format_setting(value)
    if type(value) in (int, float):
        return f"{value:,.10g}"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…"


def _with_unit(value: Any, unit: str) -> str:
    return f"{_shown(value)}{unit}" if unit in ("", "%") else f"{_shown(value)} {unit}"


def _size(before: Any, after: Any) -> str:
    if not all(type(value) in (int, float) for value in (before, after)) or not before:
        return ""
    share = (after - before) / abs(before)
    return f"{share:+,.0%}" if abs(share) >= 0.1 else f"{100 * share:+.2g}%"
