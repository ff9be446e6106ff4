"""The contract's six proxy metrics, in integers throughout. docs/handoff.md gives the formulas."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from workbench.core.game import Columns
from workbench.core.seeds import check_seeds, seed_array
from workbench.core.spec import Spec
from workbench.games.cards.contract import hp_margin_permille
from workbench.games.cards.panel import PANEL, Integers, outcomes, panel_scores, scores
from workbench.games.cards.spec import CardsSpec, cards_spec
from workbench.lab.simulate import simulate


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
_TRIVIAL_HP_PERMILLE = 900
_HOPELESS_WINS_PERMILLE = 100
_FULL_BAND_HP = 100
_LOG_SCALE = 4096


def proxy_metrics(spec: Spec, seeds: Iterable[int] | None = None) -> dict[str, int]:
    """The six metrics by name, by default on the contract's pool, seeds 301-332. They only compare designs."""
    return Pool(cards_spec(spec), seeds).metrics()


def proxy_figures(spec: CardsSpec) -> dict[str, Callable[[], float]]:
    """The metrics on the contract's pool, each computed when a design target asks for it."""
    pool = Pool(spec)
    return {name: partial(getattr, pool, name) for name in PROXIES}


class Pool:
    """One spec on one pool of seeds. Each metric is the attribute of its name."""

    def __init__(
        self, spec: CardsSpec, seeds: Iterable[int] | None = None, sampling: Sampling = SAMPLING, shift: int = 0
    ) -> None:
        """Without `seeds`, the pool and the scan's cells are as large as `sampling` says, from seed 301 + `shift`."""
        self.spec, self._sampling = spec, sampling
        first = FIRST_SEED + shift
        self.seeds = range(first, first + sampling.seedPoolSize) if seeds is None else check_seeds(seeds)
        self._cell_seeds = seed_array(range(first, first + sampling.cellsPerScan) if seeds is None else self.seeds)

    def metrics(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in PROXIES}

    @cached_property
    def panel(self) -> Integers:
        return panel_scores(self.spec, seed_array(self.seeds))

    @cached_property
    def planner(self) -> Integers:
        return scores(simulate(self.spec, self.seeds, "lookahead"))

    @cached_property
    def credits(self) -> dict[str, int]:
        """How many seeds each strategy is best on, strongest first.

        A tie goes to the stronger. Sharing it would score a fight with no choices as the most varied of all.
        """
        is_best = self.panel == self.panel.max(axis=0)
        by_strength = np.argsort(-is_best.sum(axis=1), kind="stable")
        counts = np.bincount(is_best[by_strength].argmax(axis=0), minlength=len(PANEL))
        return {PANEL[row]: int(count) for row, count in zip(by_strength, counts, strict=True)}

    @cached_property
    def strategyEntropy(self) -> int:
        return entropy_permille(list(self.credits.values()))

    @cached_property
    def dominanceGap(self) -> int:
        _, *others = self.credits.values()
        return 1000 * sum(others) // len(self.seeds)

    @cached_property
    def emergencePermille(self) -> int:
        return 1000 * int((self.planner > self.panel.max(axis=0)).sum()) // len(self.seeds)

    @cached_property
    def flow_band(self) -> range:
        """The values of enemyHp from the first that is not trivial up to the first that is hopeless."""
        low = self._first(lambda hp: not self._is_trivial(hp))
        return range(low, max(low, self._first(self._is_hopeless, low)))

    @cached_property
    def flowBandWidth(self) -> int:
        return len(self.flow_band)

    @property
    def flow_permille(self) -> int:
        return min(1000, 1000 * self.flowBandWidth // _FULL_BAND_HP)

    @cached_property
    def hpMarginPermille(self) -> int:
        return hp_margin_permille(self.spec, self.seeds)

    @cached_property
    def playabilityComposite(self) -> int:
        if not (self.panel.any() or self.planner.any()):
            return 0
        tension = 1000 - 2 * abs(self.hpMarginPermille - 500)
        choice = 25 * self.strategyEntropy + 25 * self.dominanceGap + 20 * self.emergencePermille
        return (choice + 15 * self.flow_permille + 15 * tension) // 100

    def _first(self, holds: Callable[[int], bool], least: int = 1) -> int:
        """The least enemyHp at which `holds`, by a coarse scan and then bisection. One past the limit if none."""
        limit, step = int(self.spec.parameter("params.enemyHp").high), self._sampling.coarseStep
        low = (least - 1) // step * step
        high = min(low + step, limit)
        while not holds(high):
            if high == limit:
                return limit + 1
            low, high = high, min(high + step, limit)
        for _ in range(self._sampling.bisectMaxRounds):
            if high - low <= 1:
                break
            middle = (low + high) // 2
            low, high = (low, middle) if holds(middle) else (middle, high)
        return high

    def _is_trivial(self, enemy_hp: int) -> bool:
        cell = self._cell(enemy_hp)
        kept = int(cell["playerHp"][cell["won"]].sum(dtype=np.int64))
        return 1000 * kept >= _TRIVIAL_HP_PERMILLE * len(cell["won"]) * self.spec.params.playerHp

    def _is_hopeless(self, enemy_hp: int) -> bool:
        won = self._cell(enemy_hp)["won"]
        return 1000 * int(won.sum()) < _HOPELESS_WINS_PERMILLE * len(won)

    def _cell(self, enemy_hp: int) -> Columns:
        return outcomes(self.spec.change({"params.enemyHp": enemy_hp}), "greedy", self._cell_seeds)


def entropy_permille(counts: list[int]) -> int:
    """Shannon entropy as a share of the most that so many counts could have."""
    total = sum(counts)
    information = sum(count * (_log(total) - _log(count)) for count in counts if count)
    return 1000 * information // (total * _log(len(counts)))


def _log(number: int) -> int:
    """floor(4096 * log2(number)), exactly, so that every platform agrees."""
    power: int = number**_LOG_SCALE
    return power.bit_length() - 1
