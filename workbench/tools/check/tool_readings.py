"""Measuring the targets that name a tool. `game/tool_targets.py` says what they may ask."""

import json
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import NamedTuple

from workbench.game.interface import game_of
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds
from workbench.spec.target import Target
from workbench.tools.common.provenance import Provenance


class Estimate(NamedTuple):
    """A value and its 95% interval. A value of NaN says that the runs cannot tell."""

    value: float
    low: float
    high: float
    is_share: bool = True


Measured = tuple[Provenance, Mapping[str, Estimate]]

_READERS = {
    "tournament": "workbench.tools.versus.targets",
    "matchups": "workbench.tools.versus.targets",
    "audit": "workbench.tools.audit.targets",
}
"""By tool, the module with its `measure(spec, target, seeds, workers, report) -> Measured`. It reports seeds done."""


class ToolReader:
    """Targets that ask a tool the same question share its runs."""

    def __init__(self, workers: Workers, report: Callable[[int], None], block: int, seeds: Seeds | None) -> None:
        self._workers, self._report, self._block, self._seeds = workers, report, block, seeds
        self._measured: dict[str, Measured] = {}

    def read(self, spec: Spec, target: Target) -> tuple[Estimate, Provenance, int]:
        """The third is the number of seeds."""
        seeds = game_of(spec).sample_seeds(spec, target.runs, self._block) if self._seeds is None else self._seeds
        question = json.dumps([spec.hash, target.tool, target.given, target.bot, len(seeds)], sort_keys=True)
        if question not in self._measured:
            measure = import_module(_READERS[str(target.tool)]).measure
            self._measured[question] = measure(spec, target, seeds, self._workers, self._report)
        source, estimates = self._measured[question]
        return estimates[target.metric], source, len(seeds)
