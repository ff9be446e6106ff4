"""The errors that users meet, and the wording they share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from numbers import Integral

_MOST_LISTED = 16

Location = tuple[str | int, ...]
"""Keys into a spec. A row is given by its index or its id."""
Fault = tuple[Location, str]


class SpecError(ValueError):
    """Bad input: a spec, a path, a seed, a bot or a file. The message names the cause."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback through our internals.
        return [f"{type(self).__name__}: {self}"]


class IllegalMove(SpecError):
    """A move that the rules refuse. The play is unchanged."""


class Faults(ValueError):
    """For a validator: all the problems that it found, each at its place inside what was validated."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(faults[0][1])
        self.faults = faults


def refuse(faults: Iterable[Fault]) -> None:
    """Raise `Faults`, if there are any."""
    if found := list(faults):
        raise Faults(found)


def listing(source: str, problems: Sequence[str], most: int) -> SpecError:
    """One error for all the problems of `source`."""
    if len(problems) == 1:
        return SpecError(f"{source}: {problems[0]}")
    shown = problems if len(problems) <= most else [*problems[:most], f"and {len(problems) - most:,} more"]
    return SpecError(f"{source}: {len(problems):,} problems" + "".join(f"\n  {line}" for line in shown))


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
