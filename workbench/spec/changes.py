"""What differs between two specs, in words: a line for each value, and one for a whole row."""

from collections.abc import Callable
from typing import Any

from workbench.base.errors import brief
from workbench.spec.model import Spec


def changes_in_words(old: Spec, new: Spec, title: Callable[[str], str] = str) -> list[str]:
    """Targets count here, though they do not change how a spec plays. `title` gives the words for a path."""
    lines = []
    whole_rows: list[str] = []
    tables = old.table_names()
    for path in tables:
        before, after = _by_id(old.get(path)), _by_id(new.get(path))
        if before is None or after is None:
            continue
        for verb, rows, others in (("added", after, before), ("removed", before, after)):
            names = [name for name in rows if name not in others]
            whole_rows += [f"{path}.{name}." for name in names]
            if names:
                lines.append(f"{title(path)}: {verb} {', '.join(names)}")
        if [name for name in before if name in after] != [name for name in after if name in before]:
            lines.append(f"{title(path)}: the rows are in another order")
        if path == "targets":
            edited = [name for name in before if name in after and dict(before[name]) != dict(after[name])]
            if edited:
                lines.append(f"{title(path)}: changed {', '.join(edited)}")
    for path, (was, now) in old.differences(new).items():
        if path in tables and None in (_by_id(old.get(path)), _by_id(new.get(path))):
            lines.append(f"{title(path)}: {_rows_in_words(old.get(path), new.get(path))}")
        elif path not in tables and not path.startswith(tuple(whole_rows)):
            lines.append(f"{title(path)}: {_shown(was)} → {_shown(now)}")
    return lines


def own_values(spec: Spec, other: Spec) -> list[str]:
    """What `spec` has where it plays differently from `other`, to tell the two apart."""
    found, tables = [], set(spec.table_names()) & set(other.table_names())  # two versions of a game may differ
    lone_rows: list[str] = []
    for path, (ours, _) in spec.differences(other).items():
        rows, others = (_by_id(one.get(path)) if path in tables else None for one in (spec, other))
        if rows is not None and others is not None:
            extra, lacking = ([name for name in a if name not in b] for a, b in ((rows, others), (others, rows)))
            lone_rows += [f"{path}.{name}." for name in extra + lacking]
            words = [f"{word} {', '.join(names)}" for word, names in (("with", extra), ("without", lacking)) if names]
            found.append(f"{path} {' and '.join(words) or 'in the order ' + ', '.join(rows)}")
        elif path in tables:
            found.append(f"{path} of {spec.hash} ({len(ours):,} rows)")
        elif not path.startswith(tuple(lone_rows)):
            found.append(f"{path} = {_shown(ours)}")
    return found


def _by_id(rows: tuple[Any, ...]) -> dict[str, Any] | None:
    return {str(row.id): row for row in rows} if all(hasattr(row, "id") for row in rows) else None


def _rows_in_words(before: tuple[Any, ...], after: tuple[Any, ...]) -> str:
    if len(before) != len(after):
        return f"{len(before):,} rows → {len(after):,} rows"
    return f"{sum(a != b for a, b in zip(before, after, strict=True)):,} of {len(after):,} rows changed"


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return repr(value).removesuffix(".0") if isinstance(value, float) else brief(value)
