"""The generator that a game of turns draws from: SplitMix64. Saved games depend on its every number."""

from collections.abc import MutableSequence, Sequence
from operator import index
from typing import Any, TypeVar

from workbench.compiler.primitives import code_of, holds_cards, mixed, scaled
from workbench.state.fields import array
from workbench.state.model import State

Item = TypeVar("Item")

MOST_STREAMS = 8
_FRACTIONS = 2**53


class Stream(State):
    """One source of chance."""

    key: int
    drawn: int
    code: int
    """Of a named stream's name."""
    nudged: int
    """In a trial game, the one draw that comes out otherwise."""

    def below(self, count: int) -> int:
        """A whole number from 0 to `count` - 1."""
        if count < 1:
            raise ValueError(f"rng.below needs a count of at least 1, not {count}")
        self.drawn += 1
        return scaled(mixed(self.key ^ (self.drawn == self.nudged), self.drawn), index(count))

    def random(self) -> float:
        """From 0 up to, but never, 1."""
        return self.below(_FRACTIONS) / _FRACTIONS

    def randint(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def choice(self, items: Sequence[Item]) -> Item:
        if not items:
            raise IndexError("rng.choice has nothing to choose from")
        return items[self.below(len(items))]

    def weighted(self, weights: Sequence[float]) -> int:
        """An index into `weights`, each as likely as its weight."""
        total, last = 0.0, -1
        for position, weight in enumerate(weights):
            if weight < 0:
                raise ValueError(f"rng.weighted takes no negative weight, such as {weight}")
            if weight > 0:
                total, last = total + weight, position
        if last < 0:
            raise ValueError("rng.weighted needs a weight above 0")
        left = self.random() * total
        for position in range(last):
            left -= weights[position]
            if left < 0:
                return position
        return last

    def shuffle(self, items: MutableSequence[Any]) -> None:
        if holds_cards(items):
            items._shuffle(self)  # type: ignore[attr-defined]
            return
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]


class Rng(Stream):
    """A run's main stream, and the named ones."""

    opened: int
    lent: int
    streams: list[Stream] = array(MOST_STREAMS)

    def stream(self, name: str | int) -> Stream:
        """A generator of its own for one source of chance, so that a draw elsewhere does not shift its numbers."""
        self.lent += 1
        key = mixed(mixed(self.key, 0), code_of(name))
        for position in range(self.opened):
            if self.streams[position].key == key:
                return self.streams[position]
        if self.opened == MOST_STREAMS:
            raise ValueError(f"a run can have {MOST_STREAMS} named streams, and '{name}' is one more")
        stream = self.streams[self.opened]
        stream.key, stream.drawn, stream.code = key, 0, code_of(name)
        self.opened += 1
        return stream

    def _restart(self, seed: int, purpose: int) -> None:
        """Purpose 0 is the game's own chance, and n is that of the bot which makes move n."""
        self.key = mixed(mixed(seed, 0), purpose)
        self.drawn = self.opened = self.lent = 0

    def _uses(self) -> int:
        return self.drawn + self.lent
