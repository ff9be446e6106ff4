"""The design's claims beside what the spec gives."""

import pandas as pd

from workbench.game.mending import unmeasurable
from workbench.games.farm.constants import SEASONS
from workbench.games.farm.solvers.optimum import best
from workbench.games.farm.spec import FarmSpec, farm_spec
from workbench.kit import Spec, SpecError, unknown
from workbench.tools.check.tool import Scorecard, check, readable_readings
from workbench.tools.common.cautions import Method
from workbench.tools.history.recording import logged


class _Claims(Scorecard):
    def _readable(self) -> pd.DataFrame:
        rows = readable_readings(self.readings).assign(claim=[reading.target.about for reading in self.readings])
        return rows[["target", "claim", "measured", "wanted", "status"]]


@logged
def against_design(spec: Spec, topic: str | None = None) -> Scorecard:
    """`wb.check`, shown with each target's claim. `topic` is what an `about` says before its colon, such as Field."""
    topics = dict.fromkeys(target.about.partition(":")[0] for target in farm_spec(spec).targets)
    chosen = [target for target in spec.targets if topic is None or target.about.partition(":")[0] == topic]
    if topic is not None and not chosen:
        raise SpecError(unknown("topic", topic, topics))
    spec = spec.change({"targets": chosen})
    # If a board names a removed crop, its claims cannot be measured. Note those, and still check the others.
    faults, spoilt = unmeasurable(spec), dict[str, list[str]]()
    for name, (_, reason) in faults.items():
        spoilt.setdefault(reason, []).append(name)
    card = _Claims(spec, check(spec, [target for target in chosen if target.id not in faults]).readings)
    card.notes[:0] = [f"Not measured: {', '.join(names)}. {reason}" for reason, names in spoilt.items()]
    card.notes += _about_factors(farm_spec(spec), card)
    return card


def _about_factors(spec: FarmSpec, card: Scorecard) -> list[str]:
    """The figures `best_SEASON` leave out a factor that the board and every study include."""
    factors = {f"best_{name}": (name, season.crop_factor) for name, season in zip(SEASONS, spec.seasons, strict=True)}
    return [
        Method(
            f"{reading.target.id} is before {name}'s crop factor of {factor:g}. "
            f"With it, as on the board, that field scores {best(spec, name).score:.2f}."
        )
        for reading in card.readings
        for name, factor in [factors.get(reading.target.metric, ("", 1))]
        if factor != 1
    ]
