"""The contract's six proxy metrics, in integers throughout. docs/handoff.md gives the formulas."""

import warnings
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from typing import NamedTuple, Self

import numpy as np

from workbench.game.interface import game_of, seeds_for
from workbench.games.cards.handoff.published_figures import hp_margin
from workbench.games.cards.handoff.strategy_set import STRATEGIES, Integers, outcomes, scores, strategy_scores
from workbench.games.cards.spec import CardsSpec, cards_spec
from workbench.kit import Columns, Spec
from workbench.spec.seeds import Seeds, WantedSeeds, seed_array
from workbench.tools.simulate import simulate


class Sampling(NamedTuple):
    """Given by the design, like the first seed and each metric's name, unit and tolerance."""

    seedPoolSize: int = 32
    cellsPerScan: int = 32
    coarseStep: int = 5
    bisectMaxRounds: int = 8


FIRST_SEED = 301
SAMPLING = Sampling()
PROXIES = {
    "strategyEntropy": ("permille", 50),
    "dominanceGap": ("permille", 50),
    "emergencePermille": ("permille", 50),
    "flowBandWidth": ("int", 0),
    "hpMarginPermille": ("permille", 50),
    "playabilityComposite": ("permille", 80),
}

# Chosen.
_SAMPLE = 5_000  # the entropy's standard error is then about 10 permille, a fifth of its tolerance
_TRIVIAL_HP_PERMILLE = 900
_HOPELESS_WINS_PERMILLE = 100
_FULL_BAND_HP = 100
_LOG_SCALE = 4096


def proxy_metrics(spec: Spec, seeds: WantedSeeds = None) -> dict[str, int]:
    """The six metrics by name. They mean something only when compared between specs.

    By default hpMarginPermille is on the contract's pool, seeds 301-332, and the others on a fair sample of 5,000.
    """
    spec = cards_spec(spec)
    pool = SeedPool.standard(spec) if seeds is None else SeedPool(spec, seeds)
    if caution := pool.margin_and_caution[1]:
        warnings.warn(caution, stacklevel=2)
    return pool.metrics()


def proxy_figures(spec: CardsSpec) -> dict[str, Callable[[], float]]:
    """The metrics on their default pools, each computed when a design target asks for it."""
    pool = SeedPool.standard(spec)
    return {name: partial(getattr, pool, name) for name in PROXIES}


def sample_size(sampling: Sampling) -> int:
    """How many seeds the five metrics with chosen meanings are judged on."""
    return max(_SAMPLE, sampling.seedPoolSize, sampling.cellsPerScan)


class SeedPool:
    """One spec on one pool of seeds. Each metric is the attribute of its name."""

    def __init__(
        self, spec: CardsSpec, seeds: int | Iterable[int], sampling: Sampling = SAMPLING, margin: Seeds | None = None
    ) -> None:
        """`margin` gives hpMarginPermille seeds of its own."""
        self.spec, self.seeds, self._sampling = spec, seeds_for(spec, seeds), sampling
        self._margin_seeds = self.seeds if margin is None else margin

    @classmethod
    def standard(cls, spec: CardsSpec, sampling: Sampling = SAMPLING, block: int = 0, shift: int = 0) -> Self:
        """hpMarginPermille gets the contract's seeds, from 301 + `shift`. The other five get a fair sample."""
        given = range(FIRST_SEED + shift, FIRST_SEED + shift + sampling.seedPoolSize)
        return cls(spec, game_of(spec).sample_seeds(spec, sample_size(sampling), block), sampling, given)

    def metrics(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in PROXIES}

    @cached_property
    def fixed_scores(self) -> Integers:
        return strategy_scores(self.spec, seed_array(self.seeds))

    @cached_property
    def lookahead_scores(self) -> Integers:
        return scores(simulate(self.spec, self.seeds, "lookahead"))

    @cached_property
    def credits(self) -> dict[str, int]:
        """How many seeds each strategy is best on, strongest first.

        A tie goes to the stronger one. Splitting ties would score a fight with no choices as the most varied of all.
        """
        is_best = self.fixed_scores == self.fixed_scores.max(axis=0)
        by_strength = np.argsort(-is_best.sum(axis=1), kind="stable")
        counts = np.bincount(is_best[by_strength].argmax(axis=0), minlength=len(STRATEGIES))
        return {STRATEGIES[row]: int(count) for row, count in zip(by_strength, counts, strict=True)}

    @cached_property
    def strategyEntropy(self) -> int:
        return entropy_permille(list(self.credits.values()))

    @cached_property
    def dominanceGap(self) -> int:
        _, *others = self.credits.values()
        return 1000 * sum(others) // len(self.seeds)

    @cached_property
    def emergencePermille(self) -> int:
        return 1000 * int((self.lookahead_scores > self.fixed_scores.max(axis=0)).sum()) // len(self.seeds)

    @cached_property
    def flow_band(self) -> range:
        """The values of enemyHp from the first that is not trivial up to the first that is hopeless."""
        low = self._first(lambda cell: not self._is_trivial(cell))
        return range(low, max(low, self._first(self._is_hopeless, low)))

    @cached_property
    def flowBandWidth(self) -> int:
        return len(self.flow_band)

    @property
    def flow_permille(self) -> int:
        return min(1000, 1000 * self.flowBandWidth // _FULL_BAND_HP)

    @cached_property
    def margin_and_caution(self) -> tuple[int, str]:
        return hp_margin(self.spec, self._margin_seeds)

    @property
    def hpMarginPermille(self) -> int:
        return self.margin_and_caution[0]

    @cached_property
    def playabilityComposite(self) -> int:
        if not (self.fixed_scores.any() or self.lookahead_scores.any()):
            return 0
        tension = 1000 - 2 * abs(self.hpMarginPermille - 500)
        choice = 25 * self.strategyEntropy + 25 * self.dominanceGap + 20 * self.emergencePermille
        return (choice + 15 * self.flow_permille + 15 * tension) // 100

    def _first(self, test: Callable[[Columns], bool], least: int = 1) -> int:
        """The least enemyHp that passes `test`, by a coarse scan and then bisection. One past the limit if none."""
        limit, step = int(self.spec.parameter("params.enemyHp").high), self._sampling.coarseStep
        floor, seeds = (least - 1) // step * step, seed_array(self.seeds)
        cells = [*range(floor + step, limit, step), limit]

        @cache
        def holds(enemy_hp: int, count: int = len(seeds)) -> bool:
            return test(outcomes(self.spec.change({"params.enemyHp": enemy_hp}), "greedy", seeds[:count]))

        # A scan may cross thousands of cells, so it plays few seeds in each. The whole pool then settles the edge.
        scanned = (index for index, hp in enumerate(cells) if holds(hp, self._sampling.cellsPerScan))
        index = _first_near(next(scanned, len(cells) - 1), cells, holds)
        if index == len(cells):
            return limit + 1
        low, high = cells[index - 1] if index else floor, cells[index]
        for _ in range(self._sampling.bisectMaxRounds):
            if high - low <= 1:
                break
            middle = (low + high) // 2
            low, high = (low, middle) if holds(middle) else (middle, high)
        return high

    def _is_trivial(self, cell: Columns) -> bool:
        kept = int(cell["playerHp"][cell["won"]].sum(dtype=np.int64))
        return 1000 * kept >= _TRIVIAL_HP_PERMILLE * len(cell["won"]) * self.spec.params.playerHp

    @staticmethod
    def _is_hopeless(cell: Columns) -> bool:
        return 1000 * int(cell["won"].sum()) < _HOPELESS_WINS_PERMILLE * len(cell["won"])


def _first_near(guess: int, cells: list[int], holds: Callable[[int], bool]) -> int:
    """The index from which `holds` is true, looked for outwards from `guess`. `len(cells)` if it never is."""
    low, high, reach = guess - 1, guess, 1
    while low >= 0 and holds(cells[low]):
        low, high, reach = low - reach, low, 2 * reach
    while high < len(cells) and not holds(cells[high]):
        low, high, reach = high, high + reach, 2 * reach
    return bisect_left(cells, True, max(low + 1, 0), min(high, len(cells)), key=holds)


def entropy_permille(counts: list[int]) -> int:
    """Shannon entropy as a share of the most that so many counts could have."""
    total = sum(counts)
    information = sum(count * (_log(total) - _log(count)) for count in counts if count)
    return 1000 * information // (total * _log(len(counts)))


def _log(number: int) -> int:
    """floor(4096 * log2(number)), exactly, so that every platform agrees."""
    power: int = number**_LOG_SCALE
    return power.bit_length() - 1
