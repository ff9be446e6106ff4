"""Where a measure becomes a problem. Every default is chosen: none was fitted to players' opinions."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, Self

from workbench.base.errors import SpecError, brief, check_count, unknown


@dataclass(frozen=True)
class Limits:
    seat_advantage: float = 0.10
    """The most that the best seat's share of the wins may be above the worst seat's."""
    unfinished: float = 0.01
    draws: float = 0.50
    skill: float = 0.10
    """The least. At 0 the strongest bot does no better than random play, and at 1 it always beats it."""
    comebacks: float = 0.15
    """The least share of games that the leader at halfway does not win."""
    forced: float = 0.90
    rarely_legal: float = 0.001
    """A move is called never legal only when one that is legal in this share of games would have been seen."""
    better_by: float = 0.01
    """How much more of the win a move must bring than another, to count as better."""
    longest: int | None = None
    """After this many moves a game counts as unfinished. None leaves it to the game's usual length."""
    faction_advantage: float = 0.10
    must_have: float = 0.80
    """The most of its wins that a seat may lose for lack of one move, where the rest of that kind cost far less."""

    @classmethod
    def of(cls, given: Mapping[str, Any] | None) -> Self:
        if given is None:
            return cls()
        if not isinstance(given, Mapping):
            raise SpecError(f'limits: must be a dict such as {{"seat_advantage": 0.05}}, not {brief(given)}')
        names = [field.name for field in fields(cls)]
        for name, value in given.items():
            if name not in names:
                raise SpecError(f"limits: {unknown('limit', name, names)}")
            if name == "longest":
                if value is not None:
                    check_count("limits: longest", value, 1, 10_000_000)
            elif isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
                raise SpecError(f"limits: {name} must be a share from 0 to 1, not {brief(value)}")
        return cls(**given)
