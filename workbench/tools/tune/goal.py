"""What `tune` is asked to make large or small."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench.base.errors import SpecError, brief, unknown
from workbench.game.bot import WantedBot, code_of_given
from workbench.game.interface import game_of
from workbench.run import Job, Workers, run_jobs
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, WantedSeeds, describe_seeds
from workbench.tools.common.measures import Measure, every_measure, one_measure
from workbench.tools.common.phrases import words_of
from workbench.tools.simulate import bot_and_seeds


@dataclass(frozen=True)
class Goal:
    """`sign` is 1 to maximise and -1 to minimise. `measure` is None for one of the game's figures, which is exact."""

    name: str
    sign: int
    measure: Measure | None
    bot: str
    seeds: Seeds

    @classmethod
    def of(
        cls, spec: Spec, maximise: str | None, minimise: str | None, bot: WantedBot | None, seeds: WantedSeeds
    ) -> Self | None:
        if maximise is not None and minimise is not None:
            raise SpecError("give maximise or minimise, not both. To limit the other metric, make it a target")
        argument, name = ("minimise", minimise) if maximise is None else ("maximise", maximise)
        if name is None:
            if bot is not None or seeds is not None:
                raise SpecError("bot and seeds go with maximise or minimise. A target names its own bot and runs")
            return None
        if not isinstance(name, str):
            raise SpecError(f'{argument}: must be the name of a metric, such as "won", not {brief(name)}')
        game = game_of(spec)
        played, figures = [*game.metrics(spec), *every_measure(spec)], game.figures(spec)
        if name not in played and name not in figures:
            raise SpecError(f"{argument}: {unknown('metric', name, dict.fromkeys([*played, *figures]))}")
        measure = one_measure(spec, name) if name in played else None
        return cls(name, 1 if argument == "maximise" else -1, measure, *bot_and_seeds(spec, bot, seeds))

    @property
    def subject(self) -> str:
        return self.measure.subject if self.measure else words_of(self.name)

    @property
    def question(self) -> list[Any]:
        """What tells its stored trials from those of another goal."""
        return [self.name, self.sign, str(self.bot), code_of_given(self.bot), describe_seeds(self.seeds)]

    def jobs(
        self, specs: Sequence[Spec], seeds: Seeds, workers: Workers, report: Callable[[int], None]
    ) -> Iterator[Job]:
        return run_jobs((Job(spec, self.bot, seeds) for spec in specs), len(specs) * len(seeds), workers, report)

    def values(
        self, specs: Sequence[Spec], seeds: Seeds, workers: Workers, report: Callable[[int], None]
    ) -> Iterator[NDArray[Any]]:
        """For each spec, a value a seed. A figure has one value."""
        if self.measure is None:
            return (np.array([float(game_of(spec).figures(spec)[self.name]())]) for spec in specs)
        return (self.measure.values(job.columns) for job in self.jobs(specs, seeds, workers, report))
