"""Pop & Link's spec. Lengths are in pixels of the board, with y down."""

import math
from typing import Annotated, Literal, Self

from pydantic import model_validator

from workbench.kit import Id, Model, Number, Spec, SpecError, Switch, Table, brief

# Capacities of the kernel's arrays. The spec refuses anything that would not fit.
MAX_BALLOONS = 40
MAX_NUMBER = 16
MAX_MERGES = 8
MAX_BAGS = 12
MAX_BAG_SIZE = 5
MAX_PREVIEW = 5
MAX_CANDIDATES = 5
MAX_LOOKAHEAD = 50

MAX_GESTURES = 100_000

_MOST_SWELLING = 1.7
"""Below the square root of 3, so that a merge never needs more room than its chain had."""


class Chain(Model):
    reach: Annotated[
        float, Number(1.02, 2.5, "x", "Neighbours' distance over the sum of their radii", (1.05, 2), title="link reach")
    ]
    shortest: Annotated[int, Number(3, 5, "balloons", "The shortest legal chain", title="shortest legal chain")]
    merges: Annotated[
        int, Number(1, MAX_MERGES, "merges", "Most merges in a gesture, the player's included", title="merge limit")
    ]
    fly_at: Annotated[
        int, Number(4, MAX_NUMBER, "", "A balloon with this number flies off", (7, 14), title="number that flies off")
    ]


class Score(Model):
    base: Annotated[
        int,
        Number(0, 100_000, "points", "Times new number, chain length and merge count", (0, 500), title="base score"),
    ]
    fly_bonus: Annotated[int, Number(0, 10_000_000, "points", "For a balloon that flies off", (0, 50_000))]


class Rainbow(Model):
    threshold: Annotated[
        int, Number(1, 1000, "energy", "The energy that starts a rainbow", (1, 40), title="energy for a rainbow")
    ]
    gestures: Annotated[int, Number(1, 100, "gestures", "How long a rainbow lasts", (1, 15), title="rainbow length")]
    merges: Annotated[
        int, Number(1, MAX_MERGES, "merges", "Most merges in a rainbow gesture", title="merge limit in a rainbow")
    ]
    multiplier: Annotated[
        int, Number(1, 100, "x", "Multiplies a rainbow gesture's merge scores", (1, 5), title="rainbow multiplier")
    ]
    free_links: Annotated[int, Number(0, MAX_BALLOONS, "balloons", "A chain's energy is its length less this", (0, 5))]
    least_energy: Annotated[
        int, Number(0, 100, "energy", "The least that a chain adds", (0, 5), title="least energy per chain")
    ]
    relay_energy: Annotated[int, Number(0, 100, "energy", "What each relay adds", (0, 5))]


class Board(Model):
    width: Annotated[int, Number(320, 720, "px", "The board's width", title="board width")]
    height: Annotated[int, Number(320, 720, "px", "The board's height", title="board height")]
    balloons: Annotated[
        int,
        Number(
            12, MAX_BALLOONS, "balloons", "The opening, and what a refill aims for", (16, 40), title="balloon count"
        ),
    ]
    fill: Annotated[
        float, Number(0.2, 0.66, "", "The share that a full board of typical balloons covers", title="board fill")
    ]
    fill_limit: Annotated[float, Number(0.3, 0.7, "", "A refill stops short of this share of the area", (0.6, 0.7))]
    typical: Annotated[
        float, Number(1, MAX_NUMBER, "", "The number of a typical balloon", (3, 8), title="typical balloon number")
    ]
    growth: Annotated[
        float, Number(0, 0.1, "", "Radius gained a number, over the typical radius", (0, 0.06), title="balloon growth")
    ]


class Supply(Model):
    opening_highest: Annotated[
        int, Number(1, MAX_NUMBER - 1, "", "The opening runs from 1 to this", (1, 6), title="highest opening number")
    ]
    opening_chains: Annotated[
        int, Number(1, 100, "chains", "An opening with fewer is dealt again", (1, 20), title="fewest opening chains")
    ]
    preview: Annotated[
        int, Number(1, MAX_PREVIEW, "numbers", "How many of the next numbers are shown", title="preview length")
    ]
    bag_size: Annotated[int, Number(1, MAX_BAG_SIZE, "numbers", "Consecutive numbers in a bag")]
    highest_drop: Annotated[int, Number(1, MAX_NUMBER - 1, "", "No bag may hold more than this", (3, 9))]


class Bag(Model):
    id: Id
    lowest: Annotated[int, Number(1, MAX_NUMBER - 1, "", "Its first number", (1, 7), title="lowest number")]
    unlock: Annotated[int, Number(1, MAX_NUMBER, "", "It comes in once the highest balloon has been this", (1, 10))]
    weight: Annotated[int, Number(0, 10_000, "", "Its odds among the bags that are in", (0, 40))]


class Drops(Model):
    search: Annotated[bool, Switch("Take the best landing place; off, the first with room", title="drop search")]
    candidates: Annotated[
        int, Number(1, MAX_CANDIDATES, "places", "Landing places tried", title="landing places tried")
    ]
    chain_weight: Annotated[int, Number(-1000, 1000, "", "Worth of each shortest legal chain", (-5, 20))]
    long_weight: Annotated[
        int, Number(-1000, 1000, "", "Worth of each chain that is one longer", (-5, 20), title="long chain weight")
    ]
    relay_weight: Annotated[int, Number(-1000, 1000, "", "Worth of each relay for the balloon just made", (0, 100))]


class Physics(Model):
    gravity: Annotated[float, Number(0.1, 2, "px/step²", "The pull on a settling balloon")]
    damping: Annotated[float, Number(0.5, 0.98, "", "The share of its speed that it keeps each step")]
    steps: Annotated[int, Number(20, 1000, "steps", "Most steps of one settling", (20, 200), title="settling steps")]
    overlap: Annotated[
        float, Number(0.2, 3, "px", "The overlap that settled balloons may keep", title="allowed overlap")
    ]


class Breeze(Model):
    tries: Annotated[
        int, Number(1, 100, "tries", "Rearrangements tried before the board is rebuilt", (1, 20), title="breeze tries")
    ]
    changes: Annotated[
        int, Number(0, MAX_BALLOONS, "balloons", "Most low numbers changed", (0, 8), title="breeze changes")
    ]
    low: Annotated[
        int, Number(1, MAX_NUMBER - 1, "", "Numbers up to this count as low", (1, 6), title="breeze low-number limit")
    ]
    swaps: Annotated[
        int, Number(0, 100, "pairs", "Pairs of balloons that change places", (0, 20), title="breeze swaps")
    ]
    keep: Annotated[
        int, Number(0, 12, "balloons", "The highest balloons that a rebuild keeps", title="balloons kept by a rebuild")
    ]


class Tools(Model):
    undo: Annotated[int, Number(0, 10_000, "moves", "How far undo reaches back", (0, 100), title="undo limit")]


class Feel(Model):
    merge: Annotated[int, Number(1, 5000, "ms", "A merge gathers and pops up", (50, 600), title="merge duration")]
    pause: Annotated[
        int, Number(0, 5000, "ms", "The rest before a relay, to let the eye follow", (0, 600), title="relay pause")
    ]
    refill: Annotated[
        int, Number(1, 5000, "ms", "The board settles and new balloons fall", (50, 800), title="refill duration")
    ]
    breeze: Annotated[int, Number(1, 5000, "ms", "A breeze rearranges the board", (50, 1200), title="breeze duration")]
    linger: Annotated[
        int, Number(1, 5000, "ms", "Scores, labels and a flying balloon stay in view", (200, 2000), title="label time")
    ]


class Study(Model):
    gestures: Annotated[
        int, Number(1, MAX_GESTURES, "gestures", "The length of a bot's run", (20, 1000), title="run length")
    ]
    lookahead: Annotated[
        int, Number(1, MAX_LOOKAHEAD, "chains", "How many chains the look-ahead bot plays out", (1, 12))
    ]


class BalloonsSpec(Spec):
    game: Literal["balloons"] = "balloons"
    chain: Chain
    score: Score
    rainbow: Rainbow
    board: Board
    supply: Supply
    bags: Table[Bag]
    drops: Drops
    physics: Physics
    breeze: Breeze
    tools: Tools
    feel: Feel
    study: Study

    def radius(self, number: int) -> float:
        """A balloon that flies off never takes up room, so it is as large as the one below it."""
        board = self.board
        typical = math.sqrt(board.fill * board.width * board.height / board.balloons / math.pi)
        return typical * (1 + board.growth * (min(number, self.chain.fly_at - 1) - board.typical))

    @model_validator(mode="after")
    def _numbers_fit(self) -> Self:
        supply, fly_at = self.supply, self.chain.fly_at
        for path in ("supply.opening_highest", "supply.highest_drop", "breeze.low"):
            if self.get(path) >= fly_at:
                raise ValueError(f"{path} ({self.get(path)}) must be below chain.fly_at ({fly_at})")
        if self.breeze.low > supply.highest_drop:
            raise ValueError(f"breeze.low ({self.breeze.low}) is above supply.highest_drop ({supply.highest_drop})")
        if len(self.bags) > MAX_BAGS:
            raise ValueError(f"bags must list at most {MAX_BAGS} bags, not {len(self.bags)}")
        for bag in self.bags:
            if (top := bag.lowest + supply.bag_size - 1) > supply.highest_drop:
                raise ValueError(f"bags.{bag.id} holds a {top}, above supply.highest_drop ({supply.highest_drop})")
        if not any(bag.weight and bag.unlock == 1 for bag in self.bags):
            raise ValueError("bags needs one that is in from the start: an unlock of 1 and a weight above 0")
        return self

    @model_validator(mode="after")
    def _balloons_fit(self) -> Self:
        board, smallest, largest = self.board, 2 * self.radius(1), 2 * self.radius(MAX_NUMBER)
        if largest > _MOST_SWELLING * smallest or smallest <= 0:
            raise ValueError(
                f"board.growth ({board.growth:g}) makes the largest balloon over {_MOST_SWELLING} times as wide "
                "as the smallest. Lower it, or board.typical"
            )
        if board.fill_limit < board.fill:
            raise ValueError(f"board.fill_limit ({board.fill_limit:g}) is below board.fill ({board.fill:g})")
        # What a rebuild needs: a chain along the floor, and the kept balloons in rows above it.
        columns, rows = board.width // largest, (board.height - smallest) // largest
        if (
            min(columns, rows + 1) < 3
            or columns * rows < self.breeze.keep
            or self.chain.shortest * smallest > board.width
        ):
            raise ValueError(
                f"balloons up to {largest:.0f} px wide are too large for a board of {board.width} by {board.height}. "
                "Raise board.balloons, or lower board.fill, breeze.keep or chain.shortest"
            )
        return self


def balloons_spec(spec: object) -> BalloonsSpec:
    if not isinstance(spec, BalloonsSpec):
        raise SpecError(f'expected a spec of the balloon game, such as wb.load("balloons"), not {brief(spec)}')
    return spec
