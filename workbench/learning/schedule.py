"""How the settings move from the start of a training to its end. All are chosen, by the benchmark's games."""

import math
from typing import NamedTuple

# Each pair is a value at the start and at the end. The regularisers count in standard deviations of the advantage.
_RATE = 2e-2, 1e-4
_ENTROPY, _ENTROPY_WITH_SECRETS = (0.15, 0.01), (0.15, 0.001)
_MIXING, _SHORT = (0.2, 0.015), 3
"""More entropy in a short game with secrets, where self-play would circle round an equilibrium.

Its play is not sharpened at the end, so in a game of many moves this would cost too much.
"""
_UNIFORM, _UNIFORM_WITH_SECRETS, _UNIFORM_WITHOUT_CHANCE = (0.01, 0.0002), (0.01, 0.00005), (0.08, 0.02)
"""With no chance to vary them, games would all follow a few lines."""
_LEAD, _SCORE = (1.5, 0.12), 0.5
"""What a standard deviation of the lead is worth beside a win, and of the score where nobody wins."""
_EXPLORED = 0.2, 0.0
_TRACE, _VALUE = 0.55, 1.5
_WARMING = 0.005
_GOING_ON = 0.35
"""A training that goes on from another starts this far along."""


class Settings(NamedTuple):
    rate: float
    trace: float
    entropy: float
    uniform: float
    value: float
    lead: float
    explored: float


class Schedule(NamedTuple):
    plays_to_win: bool
    has_secrets: bool
    has_chance: bool
    goes_on: bool
    can_circle: bool = False
    """Play often comes back to a position, so a bot that never varied could go round for ever."""

    def at(self, share: float, length: float) -> Settings:
        """Only arithmetic that every machine rounds alike."""
        left = (1 - min(share, 1)) * (1 - _GOING_ON * self.goes_on)

        def between(pair: tuple[float, float], part: float = left * left) -> float:
            return pair[1] + (pair[0] - pair[1]) * part

        rate = between(_RATE, left * math.sqrt(left)) * min(1, 0.1 + share / _WARMING)
        quickly = left * left * left * left  # with no sharpening to come, it must fade while there is time to learn
        mixing = between(_ENTROPY_WITH_SECRETS, quickly) + between(_MIXING) * _SHORT / max(length, _SHORT)
        entropy = mixing if self.has_secrets else between(_ENTROPY)
        uniform = between(_UNIFORM if self.has_chance else _UNIFORM_WITHOUT_CHANCE)
        uniform = between(_UNIFORM_WITH_SECRETS, quickly) if self.has_secrets else uniform
        lead = between(_LEAD) if self.plays_to_win else _SCORE
        return Settings(rate, _TRACE, entropy, uniform, _VALUE, lead, between(_EXPLORED))

    @property
    def sharpness(self) -> float:
        """With nothing to hide, the finished policy takes its best move, or nearly so if its games would repeat."""
        return 1.0 if self.has_secrets else 2.0 if self.can_circle else 16.0 if self.has_chance else 3.0
