"""Wording that every layer needs."""

from collections.abc import Iterable


def listed(items: Iterable[object], most: int = 6) -> str:
    """Such as "a, b and c", or "a, b and 5 more"."""
    names = list(map(str, items))
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
