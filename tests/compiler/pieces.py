"""The classes, tables and helpers that fuzzed rules are made of."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Flag, IntEnum, auto
from functools import cache, total_ordering
from typing import NamedTuple

import numpy as np


class Pos(NamedTuple):
    x: int
    count: int = 2

    def __add__(self, other):
        return Pos(self.x + other[0], self.count - other[1])

    def __neg__(self):
        return Pos(self.count, self.x)

    @property
    def size(self):
        return abs(self.x) + abs(self.count)


class Hand(IntEnum):
    ROCK = 0
    PAPER = 1
    SCISSORS = 2

    def __gt__(self, other):
        return (int(self) - int(other)) % 3 == 1

    def __radd__(self, other):
        return 7 * int(self) - other


class Trait(Flag):
    FLYING = auto()
    UNDEAD = auto()


@dataclass
class Box:
    n: int
    items: list = field(default_factory=list)

    def put(self, item):
        self.items.append(item)
        return self

    def worth(self):
        return self.n + len(self.items)

    def __len__(self):
        return len(self.items)

    def __iter__(self):
        yield from self.items


class Chest(Box):
    def __init__(self, n):
        super().__init__(n + 1, [n])

    def worth(self):
        return 2 * super().worth()

    def __setattr__(self, name, value):
        super().__setattr__(name, min(value, 9) if name == "n" else value)


@dataclass(frozen=True, order=True)
class Hit:
    amount: int
    times: int = 1


class Heal(NamedTuple):
    amount: int


@total_ordering
class Level:
    bonus = 1

    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return self.value == other.value if isinstance(other, Level) else NotImplemented

    def __lt__(self, other):
        return self.value % 4 < other.value % 4

    def __call__(self, number):
        self.bonus += 1
        return number + self.bonus


PRIMES = [2, 3, 5, 7, 11]
MIXED = (1, 2.5, True, Hand.PAPER)
RAGGED = [[], [1], [2, 3, 4]]
PRICES = {number * 3 % 17 - 4: number for number in range(12)}
STOCK = Counter({1: 2, 3: 1, -2: 4})
ODD = frozenset(range(-5, 20, 2))
SPOTS = [Pos(0, 1), Pos(2), Pos(-1, 3)]
EFFECTS = [Hit(2), Heal(3), Hit(1, 4), ("pass",), ("draw", 2)]
WHOLES, REALS = np.array([3, 0, -2]), np.array([0.015, 2.5, -1.0])


@cache
def ways(count):
    return 1 if count < 2 else ways(count - 1) + ways(count - 2)


def count_from(start):
    for step in range(6):
        yield start + step


def leaves(items, depth):
    for item in items:
        if depth and item % 2:
            yield from leaves([item // 2, item - 1], depth - 1)
        else:
            yield item


def adder(total):
    def add(number):
        nonlocal total
        total = (total + number) % 97
        return total

    return add


def deal(hands, card):
    for hand in hands:
        if len(hand) < 20:
            hand.append(card)
    return len([card, card, card])


def weighed(first=1, *others, scale=2, **named):
    return first * scale + sum(others) + len(named)


def paths(at, seen):
    if at >= 3:
        return len(seen)
    seen |= {at}
    return sum(paths(step, seen) for step in range(4) if step not in seen)


def tick(s):
    """Fuzzed loops and recursions end here, if nowhere else."""
    s.grid[0][0] += 1
    if s.grid[0][0] > 400:
        raise TimeoutError


def small(number):
    return number if -10_000 < number < 10_000 else 3


def short(items):
    return items if len(items) < 30 else items[:5]


def note(s, number):
    """Its type counts too."""
    mark = (
        0
        if number is None
        else 1 + isinstance(number, bool) + 2 * isinstance(number, int) + 4 * (type(number) is float)
    )
    s.n = (s.n * 31 + mark) % 1_000_003
    if number is not None:
        s.x = s.x * 0.75 + float(number)
    return 1
