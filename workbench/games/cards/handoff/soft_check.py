"""The soft check: how far each proxy metric moves from one pool of seeds to another."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from workbench.games.cards.handoff.proxies import FIRST_SEED, Sampling, SeedPool, sample_size
from workbench.games.cards.spec import CardsSpec
from workbench.spec.model import Origin

POOL_SHIFTS = (0, 100, 200, 400)  # given


class Pools(NamedTuple):
    """The seeds that a metric is judged on."""

    size: int
    about: str
    origin: Origin


class Spread(NamedTuple):
    """One proxy metric on each of its pools."""

    values: tuple[int, ...]
    tolerance: int

    @property
    def width(self) -> int:
        return max(self.values) - min(self.values)

    @property
    def is_steady(self) -> bool:
        return self.width <= self.tolerance

    def __str__(self) -> str:
        return f"spread {self.width}, tolerance {self.tolerance} ({', '.join(map(str, self.values))})"


def spreads(spec: CardsSpec, frozen: Mapping[str, Any]) -> dict[str, Spread]:
    sampling = Sampling(**frozen["sampling"])
    measured = [SeedPool.standard(spec, sampling, block, shift).metrics() for block, shift in enumerate(POOL_SHIFTS)]
    return {
        row["name"]: Spread(tuple(metrics[row["name"]] for metrics in measured), row["tolerancePermille"])
        for row in frozen["proxyMetrics"]
    }


def pools_of(metric: str, sampling: Sampling) -> Pools:
    if metric == "hpMarginPermille":
        firsts = ", ".join(str(FIRST_SEED + shift) for shift in POOL_SHIFTS)
        return Pools(sampling.seedPoolSize, f"pools of {sampling.seedPoolSize:,} from seeds {firsts}", "given")
    size = sample_size(sampling)
    return Pools(size, f"{len(POOL_SHIFTS)} disjoint fair samples of {size:,} seeds", "chosen")
