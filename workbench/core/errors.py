"""The errors that users meet, and the wording they share."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral

_MOST_LISTED = 16


class SpecError(ValueError):
    """Bad input: a spec, a path, a seed, a bot or a file. The message names the cause."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback through our internals.
        return [f"{type(self).__name__}: {self}"]


class IllegalMove(SpecError):
    """A move that the rules refuse. The play is unchanged."""


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is no known `kind`, suggest the nearest one and list what is allowed."""
    names = list(known)
    by_lower = {candidate.lower(): candidate for candidate in names}
    near = get_close_matches(str(name).lower(), by_lower, n=1)
    listed = ", ".join(names[:_MOST_LISTED]) or "none"
    if len(names) > _MOST_LISTED:
        listed += f" and {len(names) - _MOST_LISTED} more"
    hint = f" Did you mean {by_lower[near[0]]!r}?" if near else ""
    return f"unknown {kind} {name!r}.{hint} Allowed: {listed}"


def check_count(name: str, value: object, least: int, most: int) -> int:
    """A whole-number argument, within its range."""
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise SpecError(f"{name}: must be a whole number from {least:,} to {most:,}, not {brief(value)}")


def brief(value: object) -> str:
    """A value as it is quoted in a message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
