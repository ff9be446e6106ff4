"""Runs a function `f(s, a, b)` as Python and as machine code. Python itself is the oracle."""

from enum import Enum, IntEnum

import numpy as np

from workbench import kit
from workbench.compiler.kinds import FLOAT, INT, Layout, View
from workbench.compiler.packing import Packer
from workbench.compiler.primitives import words_of
from workbench.compiler.program import Program, Stopped

STOPPED = "stopped"


class Suit(IntEnum):
    CLUBS = 1
    HEARTS = 2
    SPADES = 4

    @property
    def is_red(self):
        return self is Suit.HEARTS


class Phase(Enum):
    DRAW = "draw"
    PLAY = "play"

    def after(self):
        return Phase.PLAY if self is Phase.DRAW else Phase.DRAW


class Unit(kit.State):
    hp: int = 9
    bag: kit.Pile = kit.pile(3)

    def hurt(self, amount=1):
        self.hp -= amount
        return self.hp

    @property
    def is_alive(self):
        return self.hp > 0


class Table(kit.State):
    n: int
    x: float
    yes: bool
    word: str
    phase: Phase
    last: int | None
    row: list[int] = kit.array(4)
    grid: list[list[int]] = kit.array(2, 3)
    hand: kit.Pile = kit.pile(8)
    piles: list[kit.Pile] = kit.piles(2, 4)
    units: list[Unit] = kit.array(2)


def opening():
    return Table(row=[3, 1, 4, 1], grid=[[1, 2, 3], [4, 5, 6]], hand=[5, 2, 7, 2, 0], piles=[[1], [8, 9]])


def entry_for(functions):
    def entry(which, s, a, b, result, words):
        result[0] = float(functions[which](s, a, b))
        for index, word in enumerate(words_of(s)):
            words[index] = word
        return 0

    return entry


class Both:
    """Several functions share one program, since each program costs half a second."""

    def __init__(self, *functions):
        self.functions = functions
        kinds = (
            INT,
            Table._layout().kind,
            INT,
            INT,
            View(Layout(FLOAT), writable=True),
            View(Layout(INT), writable=True),
        )
        self.program = Program(entry_for(functions), kinds)

    def compiled(self, function, a, b):
        packer, result, words = Packer(), np.zeros(1), np.zeros(Table._layout().words, np.int64)
        try:
            arguments = self.functions.index(function), opening(), a, b, result, words
            self.program(packer.words(arguments, self.program.arguments))
        except Stopped as stop:
            stop.raise_if_endless()
            return STOPPED
        return result[0].hex(), words.tolist()

    def python(self, function, a, b):
        s = opening()
        try:
            return float(function(s, a, b)).hex(), s._words()
        except Exception:
            return STOPPED
