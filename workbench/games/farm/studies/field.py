"""Studies of the field: who plays it how well, what the seasons change, and what layout is worth."""

from collections.abc import Iterable
from itertools import combinations, pairwise
from numbers import Real

import numpy as np
import pandas as pd

from workbench.draw.palette import BLUE, GREEN, GREY, INK, ORANGE
from workbench.games.farm.constants import PLOTS, SEASONS
from workbench.games.farm.engine import layouts
from workbench.games.farm.engine.layouts import Cells, Layout
from workbench.games.farm.solvers import simple_fields
from workbench.games.farm.solvers.optimum import Planting, best, score_cells
from workbench.games.farm.solvers.whole_year import best_all_year
from workbench.games.farm.spec import FarmSpec, farm_spec
from workbench.games.farm.studies import claims
from workbench.games.farm.studies.claims import FEWEST_PLOTS
from workbench.games.farm.studies.result import SEASON_INKS, Study, as_chart, formatted, times, unproven
from workbench.games.farm.view.field import FieldView, gallery
from workbench.kit import Spec, SpecError, brief, check_count
from workbench.spec.seeds import check_seed
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.provenance import Provenance
from workbench.widgets.charts import Chart, chart, title
from workbench.widgets.progress import Progress


def _computed(spec: FarmSpec) -> list[Provenance]:
    return [Provenance.of(spec, None, "")]


def _seasons_best(spec: FarmSpec, plots: int) -> dict[str, Planting]:
    return {season: best(spec, season, plots) for season in SEASONS}


def _layouts(optima: dict[str, Planting]) -> dict[str, Layout]:
    return {season: found.layout for season, found in optima.items()}


def _span(values: "pd.Series[float]", style: str) -> str:
    return " to ".join(dict.fromkeys(formatted(end, style) for end in (values.min(), values.max())))


def _no_score_notes(optima: dict[str, Planting]) -> list[str]:
    names = [season for season, found in optima.items() if found.score <= 0]
    return [f"Nothing scores in {' or '.join(names)}, so shares there have no value and are left out."] if names else []


def players(spec: Spec, plots: int = PLOTS, fields: int = claims.RANDOM_FIELDS, seed: int = 1) -> Study:
    """Four kinds of player in each season. Random and shallow are means over `fields` starts.

    The shallow player takes a random field, and changes one plot at a time for as long as that helps.
    """
    spec, fields, seed = farm_spec(spec), check_count("fields", fields, 1, 20_000), check_seed(seed)
    optima, start_scores, rows = _seasons_best(spec, plots), {}, []
    for index, season in enumerate(SEASONS):
        random, shallow = (
            simple_fields.random_fields(spec, index, plots, fields, seed, improved)[0] for improved in (False, True)
        )
        start_scores[season] = {"random": random, "shallow": shallow}
        single = simple_fields.single_crop(spec, index, plots)[0]
        rows.append((single, random.mean(), shallow.mean(), optima[season].score, random.max()))
    kinds = ["one crop", "random", "shallow", "optimal"]
    table = pd.DataFrame(rows, pd.Index(SEASONS, name="season"), [*kinds, "luckiest random"])
    shares = table.div(table["optimal"], axis=0)

    def draw() -> Chart:
        figure, subplots = chart(1, len(SEASONS), sharey=True)
        for axes, season in zip(subplots, SEASONS, strict=True):
            axes.bar(kinds, table.loc[season, kinds], 0.7, color=[GREY, ORANGE, BLUE, GREEN])
            for kind in kinds:
                scores = start_scores[season].get(kind, table.loc[season, [kind]])
                axes.vlines(kind, scores.min(), scores.max(), color=INK, linewidth=1)
                if optima[season].score > 0:
                    label = f"{shares.loc[season, kind]:.0%}\n"
                    axes.annotate(label, (kind, scores.max()), ha="center", va="center", size=9)
            axes.tick_params(axis="x", rotation=30)
            axes.grid(visible=False, axis="x")
            axes.margins(y=0.1)
            title(axes, season)
        subplots[0].set_ylabel("score (lines: worst to best start)")
        return figure

    reached = ", ".join(f"{kind} {_span(shares[kind], '.0%')}" for kind in kinds[:-1])
    notes = [f"Random and shallow are means of {fields:,} fields from seed {seed}.", *_no_score_notes(optima)]
    notes += unproven(optima.values())
    return Study(
        f"Of the optimum: {reached}.", table, ".1f", draw, _computed(spec), notes=notes, layouts=_layouts(optima)
    )


def seasons(spec: Spec, plots: int = PLOTS) -> Study:
    """Each season's best field, and the share of plots that two have in common, up to mirror images."""
    spec = farm_spec(spec)
    optima = _seasons_best(spec, plots)
    shared = [[layouts.overlap(a.cells, b.cells, plots) for b in optima.values()] for a in optima.values()]
    table = pd.DataFrame(shared, pd.Index(SEASONS, name="season"), SEASONS)
    pairs = sorted(combinations(SEASONS, 2), key=lambda pair: table.loc[pair])
    near, far = (f"{a} and {b} ({table.loc[a, b]:.1%})" for a, b in (pairs[-1], pairs[0]))
    table.insert(0, "score", [found.score for found in optima.values()])

    def draw() -> Chart:
        fields = [(f.heading, FieldView(spec, f.cells, index, plots)) for index, f in enumerate(optima.values())]
        return as_chart(gallery(fields, "", columns=2))

    finding = f"The most alike are {near}; the least, {far}."
    formats = {"score": ".3f"} | dict.fromkeys(SEASONS, ".1%")
    factors = [f"{name} {row.crop_factor:g}" for name, row in zip(SEASONS, spec.seasons, strict=True)]
    notes = [f"Scores include the season's crop factor: {', '.join(factors)}.", *unproven(optima.values())]
    return Study(finding, table, formats, draw, _computed(spec), notes=notes, layouts=_layouts(optima))


def replanting(spec: Spec, plots: int = PLOTS) -> Study:
    """Each season's best field, and the best single field, scored in every season and against replanting."""
    spec = farm_spec(spec)
    optima = _seasons_best(spec, plots)
    all_year, proven = best_all_year(spec, plots)
    kept: dict[str, Cells] = {f"{season}'s best": found.cells for season, found in optima.items()}
    kept["best all year"] = all_year
    rows = {name: [score_cells(spec, cells, s) for s in range(len(SEASONS))] for name, cells in kept.items()}
    rows["replanted"] = [found.score for found in optima.values()]
    table = pd.DataFrame(rows.values(), pd.Index(rows, name="field"), SEASONS)
    table["year"] = table.sum(axis=1)
    shares = table / table.loc["replanted"]
    table["share"] = shares["year"]

    def draw() -> Chart:
        figure, (grid, field) = chart(1, 2, width_ratios=[4, 3])
        grid.imshow(shares[:-1].fillna(0), cmap="Blues", vmin=0, vmax=1.15, aspect="auto")
        for (row, column), share in np.ndenumerate(shares[:-1]):
            label = "-" if np.isnan(share) else f"{share:.0%}"
            grid.text(column, row, label, ha="center", va="center", color="white" if share > 0.6 else INK)
        grid.set(xticks=range(len(shares.columns)), xticklabels=shares.columns, yticks=range(5), yticklabels=kept)
        grid.grid(visible=False)
        title(grid, "Never replanted, against each season's best")
        autumn = [("In autumn", FieldView(spec, all_year, SEASONS.index("autumn"), plots))]
        field.imshow(as_chart(gallery(autumn, "", columns=1)).images[0].get_array())  # type: ignore[arg-type]
        field.set_axis_off()
        title(field, "The best single field")
        return figure

    spring, single = (formatted(table.loc[name, "share"], ".1%") for name in ("spring's best", "best all year"))
    finding = f"Against replanting, spring's best field keeps {spring} of a year, and the best single field {single}."
    notes = [f"That field is {' '.join(layouts.glyph_rows(spec, all_year))}, {'proven' if proven else 'not proven'}."]
    formats = dict.fromkeys([*SEASONS, "year"], ".1f") | {"share": ".1%"}
    found = _layouts(optima) | {"year": layouts.layout_of(spec, all_year)}
    notes += unproven(optima.values())
    return Study(finding, table, formats, draw, _computed(spec), notes=notes, layouts=found)


def layout_value(spec: Spec) -> Study:
    """The best field over the best single-crop field, for 3 to 24 plots in each season."""
    spec, sizes = farm_spec(spec), range(FEWEST_PLOTS, PLOTS + 1)
    rows: dict[int, list[float]] = {}
    found: list[Planting] = []

    def result() -> Study:
        table = pd.DataFrame(rows.values(), pd.Index(rows, name="plots"), SEASONS)

        def draw() -> Chart:
            figure, (axes,) = chart()
            for season in SEASONS:
                axes.plot(table.index, table[season], ".-", color=SEASON_INKS[season], label=season)
            axes.set(xlabel="open plots", ylabel="best field / best single crop", xticks=sizes[::3])
            axes.legend(frameon=False)
            title(axes, "What a good layout is worth")
            return figure

        spring = table["spring"]
        steps = [(a, spring[b] - spring[a]) for a, b in pairwise(table.index)]
        stalls = [f"{'falls' if rise < -1e-9 else 'is flat'} from {a} to {a + 1}" for a, rise in steps if rise < 1e-9]
        ends = " and ".join(f"{spring[plots]:.3f}x at {plots} plots" for plots in table.index[[0, -1]])
        finding = f"In spring, layout is worth {ends}. It {', '.join(stalls) or 'rises throughout'}."
        if spring.isna().any():
            finding = "In spring no single crop scores, so what layout is worth has no value."
        return Study(finding, table, ".3f", draw, _computed(spec), notes=unproven(found))

    with keeping(lambda: result() if rows else None), Progress("layout value", len(sizes), " sizes") as progress:
        for plots in sizes:
            found += _seasons_best(spec, plots).values()
            rows[plots] = [claims.layout_worth(spec, season, plots) for season in range(len(SEASONS))]
            progress.advance(1)
    return result()


def base_yields(spec: Spec, steps: Iterable[float] = (1, 1.25, 1.5, 2, 3, 5, claims.WIDE_LADDER)) -> Study:
    """What layout is worth when each cash crop yields `step` times the one before it in the table.

    Each figure is a mean over spring, summer and autumn, with the multipliers and then with pairs alone.
    """
    spec, ladder = farm_spec(spec), list(steps) if isinstance(steps, Iterable) else []
    if not ladder or not all(isinstance(step, Real) and 1 <= float(step) <= 1000 for step in ladder):
        raise SpecError(f"steps: must be a list of numbers from 1 to 1,000, not {brief(steps)}")
    rows: dict[float, list[float]] = {}

    def result() -> Study:
        table = pd.DataFrame(rows.values(), pd.Index(rows, name="step"), ["all rules", "pairs alone"])

        def draw() -> Chart:
            figure, (axes,) = chart()
            for name, colour in zip(table, (BLUE, ORANGE), strict=True):
                axes.plot(table.index, table[name], "o-", color=colour, label=name)
            axes.axhline(1, color=INK, linewidth=0.8)
            axes.set(xscale="log", xlabel="each cash crop's base yield over the one before")
            axes.set_xticks(table.index, [f"{step:g}x" for step in table.index])
            axes.set_ylabel("best field / best single crop")
            axes.minorticks_off()
            axes.legend(frameon=False)
            title(axes, "Layout against unequal base yields")
            return figure

        ends = [f"{times(a)} at a step of {step:g} ({times(b)} by pairs alone)" for step, a, b in table.itertuples()]
        finding = f"Layout is worth {', and '.join(dict.fromkeys([ends[0], ends[-1]]))}."
        barren = ["A mean has no value where no single crop scores in one of its seasons."]
        return Study(finding, table, ".3f", draw, _computed(spec), notes=barren if table.isna().any(axis=None) else [])

    with keeping(lambda: result() if rows else None), Progress("base yields", len(ladder), " steps") as progress:
        for step in sorted(map(float, ladder)):
            rows[step] = [claims.growing_worth(claims.with_ladder(spec, step, each)) for each in (True, False)]
            progress.advance(1)
    return result()
