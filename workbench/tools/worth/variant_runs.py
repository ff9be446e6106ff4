"""Variants of a spec on the same seeds, each set against the spec itself."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.run import Job, Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds
from workbench.stats.moments import ROUNDING, Moments
from workbench.stats.paired import Difference, default_margin, paired_difference
from workbench.stats.trainings import Trainings, difference_across
from workbench.tools.common.cautions import Cell, about_means, moments_by_name
from workbench.tools.common.measures import TRAINING, Measure, every_measure
from workbench.tools.common.players import Players
from workbench.tools.common.provenance import Provenance

Key = TypeVar("Key", bound=Hashable)
Values = NDArray[Any]


class VariantRuns(Generic[Key]):
    """One bot's runs. `differences` and `synergies` fill as the runs finish, so an interrupt keeps them.

    Each of the two is a family of tests: its intervals hold at 95% all at once.
    """

    def __init__(
        self,
        spec: Spec,
        variants: Mapping[Key, Spec],
        bot: str,
        seeds: Seeds,
        measure: Measure,
        workers: Workers,
        pairs: Mapping[tuple[Key, Key], Spec] | None = None,
        effort: float = 1,
    ) -> None:
        self.spec, self.bot, self.seeds, self.measure = spec, bot, seeds, measure
        self._variants, self._pairs = variants, pairs or {}
        self._specs = specs = [spec, *variants.values(), *self._pairs.values()]
        self.players = Players(specs, [bot], len(seeds), workers, most=len(specs), starts=[spec], effort=effort)
        self._trainings: Trainings = None
        self.differences: dict[Key, Difference] = {}
        self.synergies: dict[tuple[Key, Key], Difference] = {}
        self.base_values: Values = np.empty(0)
        self._cells: list[Cell] = []

    @property
    def total(self) -> int:
        return len(self._specs) * len(self.seeds)

    @property
    def base(self) -> Moments:
        return self._cells[0][self.measure.name]

    @property
    def provenance(self) -> Provenance:
        notes = about_means(self.spec, self._cells, [self.measure])
        return self.players.provenance(self.spec, self.bot, self.seeds, notes)

    def play(self, report: Callable[[int], None]) -> None:
        finished = self._values(report)
        base = self.base_values = next(finished)
        alone = {}
        paired = {key for pair in self._pairs for key in pair}
        for key, variant in self._variants.items():
            values = next(finished)
            identical, family = variant.hash == self.spec.hash, len(self._variants)
            self.differences[key] = self.measure.difference(base, values, family, None, identical, self._trainings)
            if key in paired:
                alone[key] = values
        for (a, b), both in zip(self._pairs, finished, strict=True):
            self.synergies[a, b] = synergy(base, alone[a], alone[b], both, len(self._pairs), self._trainings)

    def _values(self, report: Callable[[int], None]) -> Iterator[Values]:
        for job in self.players.run((Job(spec, self.bot, self.seeds) for spec in self._specs), self.total, report):
            self._trainings = job.columns.get(TRAINING)
            # A label may have another index in a variant.
            measure = every_measure(job.spec).get(self.measure.name, self.measure)
            self._cells.append(moments_by_name(job.spec, job.columns, [measure]))
            yield measure.values(job.columns)


def synergy(base: Values, a: Values, b: Values, both: Values, family: int, trainings: Trainings = None) -> Difference:
    """What `both` gains over `base`, less the gains of `a` and of `b`, seed by seed."""
    margin = default_margin(base.dtype.kind == "b", Moments.of(base))
    base, a, b, both = map(_without_gaps, (base, a, b, both))
    beyond = (both - a) - (b - base)
    beyond[np.abs(beyond) <= ROUNDING * np.abs([base, a, b, both]).max(axis=0)] = 0
    return difference_across(
        paired_difference(base, base + beyond, family, margin), base, base + beyond, trainings, family
    )


def _without_gaps(values: Values) -> NDArray[np.float64]:
    """Stand-ins with the mean of the runs that have a value, and the same standard error (the delta method)."""
    known = Moments.of(values)
    if not known.missing:
        return values.astype(np.float64)
    if known.count < 2:
        return np.full(len(values), np.nan)
    return np.asarray(known.mean + np.where(np.isfinite(values), values - known.mean, 0) * known.runs / known.count)
