"""Warnings about a crop table. None of them stops it from being used."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from workbench.games.farm.constants import PLOTS, SEASONS
from workbench.games.farm.engine.state import pack
from workbench.games.farm.solvers.optimum import Planting, best
from workbench.games.farm.spec import FarmSpec, farm_spec
from workbench.games.farm.studies.claims import FEWEST_PLOTS
from workbench.kit import Spec
from workbench.tools.common.phrases import counted
from workbench.tools.common.provenance import Provenance
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.games.farm.studies.result import Study
    from workbench.widgets.charts import Chart

FEWEST_PARTNERS, MOST_PARTNERS = 2, 5
# A pair's chequerboard gives each crop half of the field, so a larger share means that partners matter little.
DOMINANT_SHARE = 0.6

Finding = tuple[str, str, str]
"""A crop's id, a kind and a sentence."""


def structural_warnings(spec: FarmSpec) -> Iterator[Finding]:
    """The warnings that can be found without solving for any best field."""
    for number, crop in enumerate(spec.crops, start=1):
        partners = len(spec.partners(crop.id))
        if not FEWEST_PARTNERS <= partners <= MOST_PARTNERS:
            asked = f"the design asks for {FEWEST_PARTNERS} to {MOST_PARTNERS}"
            yield crop.id, "partners", f"{crop.id} has {counted(partners, 'partner')}; {asked}."
        if not pack(spec)["living"][:, number].any():
            yield crop.id, "dormant", f"{crop.id} is dormant all year."
        if not crop.is_functional and (crop.cap or crop.field_bonus or crop.animal_bonus):
            yield crop.id, "multiplier", f"{crop.id} needs both a bonus and a cap to add to a multiplier."


def lint(spec: Spec) -> "Study":
    """Warn of odd partner counts, of crops that no best field of 3 to 24 plots uses, and of a dominant crop.

    `table` has a row a warning, and is empty for a clean table.
    """
    import pandas as pd

    from workbench.games.farm.studies.result import SEASON_INKS, Study, unproven

    spec, sizes = farm_spec(spec), range(FEWEST_PLOTS, PLOTS + 1)
    fields: list[Planting] = []
    with Progress("lint", len(SEASONS) * len(sizes), " fields") as progress:
        for season in SEASONS:
            for plots in sizes:
                fields.append(best(spec, season, plots))
                progress.advance(1)
    counts = np.array([np.bincount(found.cells, minlength=len(spec.crops) + 1)[1:] for found in fields])
    counts = counts.reshape(len(SEASONS), len(sizes), -1)
    warnings, notes = list(structural_warnings(spec)), unproven(fields)
    for crop, planted in zip(spec.crops, counts.transpose(2, 0, 1), strict=True):
        if not planted.any() and crop.cap and crop.animal_bonus:
            notes.append(f"{crop.id} is in no best field, but it helps the animals, which a field's score leaves out.")
        elif not planted.any():
            warnings.append((crop.id, "unused", f"{crop.id} is in none of the {len(fields)} best fields."))
        if ruled := [name for name, full in zip(SEASONS, planted[:, -1], strict=True) if full > DOMINANT_SHARE * PLOTS]:
            share = f"{planted[:, -1].max()} of {PLOTS} plots"
            warnings.append((crop.id, "dominant", f"{crop.id} dominates {', '.join(ruled)}, with up to {share}."))

    def draw() -> "Chart":
        from workbench.widgets.charts import chart, percent, plain, title

        figure, (axes,) = chart(height=1 + 0.24 * len(spec.crops))
        shares, names = counts.sum(axis=1) / (len(SEASONS) * sum(sizes)), [plain(crop.id) for crop in spec.crops]
        for season, share, end in zip(SEASONS, shares, shares.cumsum(axis=0), strict=True):
            axes.barh(names, share, 0.7, end - share, color=SEASON_INKS[season], label=season)
        axes.invert_yaxis()
        axes.grid(visible=False, axis="y")
        axes.set_xlim(0, 1.2 * shares.sum(axis=0).max() or 1)
        axes.legend(frameon=False, loc="lower right")
        percent(axes.xaxis)
        title(axes, "Each crop's share of the plots in all the best fields")
        return figure

    table = pd.DataFrame(warnings, columns=["crop", "kind", "warning"]).set_index("crop")
    finding = f"{counted(len(table), 'warning') if len(table) else 'No warnings'} about the crops of {spec.id}."
    return Study(finding, table, "", draw, [Provenance.of(spec, None, "")], notes=notes)
