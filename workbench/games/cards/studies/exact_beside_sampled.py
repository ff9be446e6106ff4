"""How well do sampled seeds stand for every possible shuffle?"""

import pandas as pd
from matplotlib.ticker import MaxNLocator

from workbench.draw.palette import BLUE, ORANGE
from workbench.games.cards.studies.exact import exact
from workbench.kit import Spec
from workbench.spec.seeds import WantedSeeds
from workbench.tools.common.cautions import replaced
from workbench.tools.common.measures import Measure, one_measure
from workbench.tools.common.phrases import capitalised
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.tools.simulate import simulate
from workbench.widgets.charts import Chart, chart, percent, title


def exact_beside_sampled(
    spec: Spec, seeds: WantedSeeds = None, bot: str | None = None, *, metric: str = "playerHp"
) -> "ExactBesideSampled":
    """One metric's distribution over every deck order, and over `seeds`."""
    measure = one_measure(spec, metric)
    outcomes, runs = exact(spec, bot), simulate(spec, seeds, bot)
    shares = {"exact": outcomes.groupby(metric)["weight"].sum(), "sampled": runs[metric].value_counts(normalize=True)}
    table = pd.DataFrame(shares).fillna(0).sort_index()
    sources = [Provenance.from_attrs(each.attrs) for each in (outcomes, runs)]
    return ExactBesideSampled(table, measure, sources, replaced(spec, [metric]))


class ExactBesideSampled(Result):
    """`table` has a row for each value of the metric, with its `exact` and `sampled` share."""

    shows_table = False

    def __init__(self, table: pd.DataFrame, measure: Measure, sources: list[Provenance], notes: list[str]) -> None:
        super().__init__(table, sources, notes)
        self._measure = measure

    @property
    def finding(self) -> str:
        table = self.table
        means = table.mul(table.index.astype(float), axis=0).sum()
        gap = (table["exact"] - table["sampled"]).abs().max()
        exactly, sampled = (f"{mean:.2%}" if self._measure.is_share else f"{mean:.4f}" for mean in means)
        return (
            f"{capitalised(self._measure.subject)} is {exactly} exactly, and {sampled} in the sample. "
            f"No value's share differs by more than {100 * gap:.3f} points."
        )

    def _readable(self) -> pd.DataFrame:
        return self.table.map("{:.4%}".format).reset_index()

    def _chart(self) -> Chart:
        figure, (axes,) = chart()
        places = self.table.index.to_numpy(float)
        for offset, column, colour in ((-0.2, "exact", ORANGE), (0.2, "sampled", BLUE)):
            axes.bar(places + offset, self.table[column], 0.4, color=colour, label=column)
        axes.xaxis.set_major_locator(MaxNLocator(20, integer=True))
        axes.set_xlabel(self.table.index.name)
        axes.grid(visible=False, axis="x")
        axes.legend(frameon=False)
        percent(axes.yaxis)
        title(axes, "Share of fights: every deck order beside the sampled seeds")
        return figure
