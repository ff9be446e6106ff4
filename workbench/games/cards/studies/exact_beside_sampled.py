"""How well do sampled seeds stand for every possible shuffle?"""

import pandas as pd

from workbench.draw.palette import BLUE, ORANGE
from workbench.games.cards.studies.exact import exact
from workbench.kit import Spec
from workbench.spec.seeds import WantedSeeds
from workbench.tools.common.measures import one_measure
from workbench.tools.common.phrases import capitalised
from workbench.tools.common.provenance import Provenance
from workbench.tools.history.recording import logged
from workbench.tools.simulate import simulate
from workbench.tools.study.plots import bars, panels
from workbench.tools.study.result import Study
from workbench.widgets.charts import Chart, percent


@logged
def exact_beside_sampled(
    spec: Spec, seeds: WantedSeeds = None, bot: str | None = None, *, metric: str = "playerHp"
) -> Study:
    """Each value of one metric, with its `exact` share of all deck orders and its `sampled` share of `seeds`."""
    measure = one_measure(spec, metric)
    outcomes, runs = exact(spec, bot), simulate(spec, seeds, bot)
    shares = {"exact": outcomes.groupby(metric)["weight"].sum(), "sampled": runs[metric].value_counts(normalize=True)}
    table = pd.DataFrame(shares).fillna(0).sort_index()

    def draw() -> Chart:
        figure, (axes,) = panels("Share of fights: every deck order beside the sampled seeds")
        bars(axes, table, (ORANGE, BLUE))
        axes.set_xlabel(metric)
        axes.legend(frameon=False)
        percent(axes.yaxis)
        return figure

    exactly, sampled = (format(mean, ".2%" if measure.is_share else ".4f") for mean in table.T @ table.index)
    finding = (
        f"{capitalised(measure.subject)} is {exactly} exactly, and {sampled} in the sample. "
        f"No value's share differs by more than {100 * (table['exact'] - table['sampled']).abs().max():.3f} points."
    )
    sources = [Provenance.from_attrs(each.attrs) for each in (outcomes, runs)]
    return Study(finding, table, ".4%", draw, sources)
