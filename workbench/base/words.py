"""Wording that every layer needs."""

import re
from collections.abc import Iterable

_WORD_BREAK = re.compile(r"_+|(?<=[a-z0-9])(?=[A-Z])")
_CAPITALS = {"hp", "xp", "ai"}


def words_of(name: str) -> str:
    """`enemyHp` as "enemy HP"."""
    words = [word.lower() for word in _WORD_BREAK.split(name) if word]
    return " ".join(word.upper() if word in _CAPITALS else word for word in words) or name


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: Iterable[object], most: int = 6) -> str:
    """Such as "a, b and c", or "a, b and 5 more"."""
    names = list(map(str, items))
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
