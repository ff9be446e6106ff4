"""Studies of the field: who plays it how well, what the seasons change, what layout is worth, and which crops count.

Where a study has `layouts`, they are the fields that it found, by name.
"""

import io
from collections.abc import Collection, Iterable
from itertools import combinations, pairwise
from numbers import Real

import numpy as np
import pandas as pd
from matplotlib.image import imread

from workbench.draw.palette import BLUE, GREEN, GREY, INK, ORANGE
from workbench.draw.png import picture_png
from workbench.games.farm.constants import PLOTS, SEASONS
from workbench.games.farm.engine import layouts
from workbench.games.farm.engine.layouts import Layout
from workbench.games.farm.solvers import simple_fields
from workbench.games.farm.solvers.optimum import Planting, best, score_cells
from workbench.games.farm.solvers.puzzle import Floats
from workbench.games.farm.solvers.whole_year import best_all_year
from workbench.games.farm.spec import FarmSpec, farm_spec
from workbench.games.farm.studies import claims
from workbench.games.farm.studies.crop_warnings import structural_warnings
from workbench.games.farm.view.field import SEASON_COLOURS, FieldView, gallery
from workbench.kit import Spec, SpecError, brief, check_count
from workbench.spec.seeds import check_seed
from workbench.tools.common.cautions import Fact, Method
from workbench.tools.common.phrases import counted
from workbench.tools.history.recording import logged
from workbench.tools.study.plots import bars, heat_map, lines, panels
from workbench.tools.study.result import Study, formatted, in_parts
from workbench.widgets.charts import Chart, chart, percent
from workbench.widgets.progress import Progress

_SIZES = range(claims.FEWEST_PLOTS, PLOTS + 1)
_SEASON_INKS = [colours.accent for colours in SEASON_COLOURS]
_SEASON_INKS[SEASONS.index("summer")] = "#d4a017"  # its own green is too like spring's
# Chosen. A pair's chequerboard gives each crop half of the field, so a larger share means that partners matter little.
_DOMINANT_SHARE = 0.6


def _optima(spec: FarmSpec, plots: int) -> list[Planting]:
    return [best(spec, season, plots) for season in SEASONS]


def _layouts(optima: list[Planting]) -> dict[str, Layout]:
    return {found.season: found.layout for found in optima}


def _unproven(fields: Collection[Planting]) -> list[str]:
    count = sum(not found.proven for found in fields)
    return [f"{count} of the {len(fields)} best fields are the best found, and not proven."] if count else []


def _pixels(heading: str, field: FieldView) -> Floats:
    return imread(io.BytesIO(picture_png(gallery([(heading, field)], "", 1))))


@logged
def players(spec: Spec, plots: int = PLOTS, fields: int = claims.RANDOM_FIELDS, seed: int = 1) -> Study:
    """Four kinds of player in each season. Random and shallow are means over `fields` starts.

    The shallow player takes a random field, and changes one plot at a time for as long as that helps.
    """
    spec, fields, seed = farm_spec(spec), check_count("fields", fields, 1, 20_000), check_seed(seed)
    optima, scores = _optima(spec, plots), {}
    for index, found in enumerate(optima):
        random, shallow = (simple_fields.random_fields(spec, index, plots, fields, seed, i)[0] for i in (False, True))
        single = simple_fields.single_crop(spec, index, plots)[0]
        starts = pd.DataFrame({"one crop": single, "random": random, "shallow": shallow, "optimal": found.score})
        scores[found.season] = starts.agg(["min", "mean", "max"]).T
    table = pd.DataFrame({season: each["mean"] for season, each in scores.items()}).T.rename_axis("season")
    shares = table.div(table["optimal"], axis=0)
    table["luckiest random"] = [each.loc["random", "max"] for each in scores.values()]

    def draw() -> Chart:
        figure, subplots = panels(*SEASONS, sharey=True)
        for axes, (season, each) in zip(subplots, scores.items(), strict=True):
            bars(axes, each[["mean"]], [[GREY, ORANGE, BLUE, GREEN]])
            axes.vlines(range(len(each)), each["min"], each["max"], color=INK, linewidth=1)
            for place, share in enumerate(shares.loc[season].dropna()):
                axes.annotate(f"{share:.0%}\n", (place, each["max"].iloc[place]), ha="center", va="center", size=9)
            axes.tick_params(axis="x", rotation=30)
            axes.margins(y=0.1)
        subplots[0].set_ylabel("score (lines: worst to best start)")
        return figure

    ends = shares.iloc[:, :-1].agg(["min", "max"]).map(formatted, style=".0%")
    reached = ", ".join(f"{kind} {' to '.join(span.unique())}" for kind, span in ends.items())
    notes = [Method(f"Random and shallow are means of {fields:,} fields from seed {seed}."), *_unproven(optima)]
    if barren := " or ".join(found.season for found in optima if found.score <= 0):
        notes.append(f"Nothing scores in {barren}, so shares there have no value and are left out.")
    return Study(f"Of the optimum: {reached}.", table, ".1f", draw, spec, notes, layouts=_layouts(optima))


@logged
def seasons(spec: Spec, plots: int = PLOTS) -> Study:
    """Each season's best field, and the share of plots that two have in common, up to mirror images."""
    spec = farm_spec(spec)
    optima = _optima(spec, plots)
    shared = [[layouts.overlap(a.cells, b.cells, plots) for b in optima] for a in optima]
    table = pd.DataFrame(shared, pd.Index(SEASONS, name="season"), SEASONS)
    pairs = sorted(combinations(SEASONS, 2), key=lambda pair: table.loc[pair])
    near, far = (f"{a} and {b} ({table.loc[a, b]:.1%})" for a, b in (pairs[-1], pairs[0]))
    table.insert(0, "score", [found.score for found in optima])

    def draw() -> Chart:
        figure, subplots = chart(2, 2, height=6.3)
        for index, (axes, found) in enumerate(zip(subplots, optima, strict=True)):
            axes.imshow(_pixels(found.heading, FieldView(spec, found.cells, index, plots)))
            axes.set_axis_off()
        return figure

    finding = f"The most alike are {near}; the least, {far}."
    formats = {"score": ".3f"} | dict.fromkeys(SEASONS, ".1%")
    factors = ", ".join(f"{row.id} {row.crop_factor:g}" for row in spec.seasons)
    notes = [Method(f"Scores include the season's crop factor: {factors}."), *_unproven(optima)]
    return Study(finding, table, formats, draw, spec, notes, layouts=_layouts(optima))


@logged
def replanting(spec: Spec, plots: int = PLOTS) -> Study:
    """Each season's best field, and the best single field, scored in every season and against replanting."""
    spec = farm_spec(spec)
    optima, (all_year, proven) = _optima(spec, plots), best_all_year(spec, plots)
    kept = {f"{found.season}'s best": found.cells for found in optima} | {"best all year": all_year}
    rows = {name: [score_cells(spec, cells, s) for s in range(len(SEASONS))] for name, cells in kept.items()}
    rows["replanted"] = [found.score for found in optima]
    table = pd.DataFrame(rows.values(), pd.Index(rows, name="field"), SEASONS)
    table["year"] = table.sum(axis=1)
    shares = table / table.loc["replanted"]
    table["share"] = shares["year"]

    def draw() -> Chart:
        headings = "Never replanted, against each season's best", "The best single field"
        figure, (grid, field) = panels(*headings, width_ratios=[4, 3])
        heat_map(grid, shares[:-1], ".0%", 1.15)
        field.imshow(_pixels("In autumn", FieldView(spec, all_year, SEASONS.index("autumn"), plots)))
        field.set_axis_off()
        return figure

    spring, single = (formatted(table.loc[name, "share"], ".1%") for name in ("spring's best", "best all year"))
    finding = f"Against replanting, spring's best field keeps {spring} of a year, and the best single field {single}."
    note = Fact(
        f"That field is {' '.join(layouts.glyph_rows(spec, all_year))}, {'proven' if proven else 'not proven'}."
    )
    formats = dict.fromkeys([*SEASONS, "year"], ".1f") | {"share": ".1%"}
    fields = _layouts(optima) | {"year": layouts.layout_of(spec, all_year)}
    return Study(finding, table, formats, draw, spec, [note, *_unproven(optima)], layouts=fields)


@logged
def layout_value(spec: Spec) -> Study:
    """The best field over the best single-crop field, for 3 to 24 plots in each season."""
    farm = farm_spec(spec)

    def study(by_size: list[list[Planting]]) -> Study:
        sizes = pd.Index(_SIZES[: len(by_size)], name="plots")
        rows = [[claims.layout_worth(farm, season, plots) for season in range(len(SEASONS))] for plots in sizes]
        table = pd.DataFrame(rows, sizes, SEASONS)
        spring = table["spring"]
        rises = [(a, spring[b] - spring[a]) for a, b in pairwise(sizes)]
        stalls = [f"{'falls' if rise < -1e-9 else 'is flat'} from {a} to {a + 1}" for a, rise in rises if rise < 1e-9]
        ends = " and ".join(f"{spring[plots]:.3f}x at {plots} plots" for plots in sizes[[0, -1]])
        finding = f"In spring, layout is worth {ends}. It {', '.join(stalls) or 'rises throughout'}."
        if spring.isna().any():
            finding = "In spring no single crop scores, so what layout is worth has no value."
        notes = _unproven([found for optima in by_size for found in optima])
        return Study(finding, table, ".3f", lambda: _worth_chart(table, _SEASON_INKS), farm, notes)

    return in_parts("layout value", len(_SIZES), "sizes", (_optima(farm, plots) for plots in _SIZES), study)


def _worth_chart(table: pd.DataFrame, colours: Iterable[str]) -> Chart:
    figure, (axes,) = panels("What a good layout is worth")
    lines(axes, table, colours, marker=".")
    axes.set_ylabel("best field / best single crop")
    axes.legend(frameon=False)
    return figure


@logged
def base_yields(spec: Spec, steps: Iterable[float] = (1, 1.25, 1.5, 2, 3, 5, claims.WIDE_LADDER)) -> Study:
    """What layout is worth when each cash crop yields `step` times the one before it in the table.

    Each figure is a mean over spring, summer and autumn, with the multipliers and then with pairs alone.
    """
    farm, given = farm_spec(spec), list(steps) if isinstance(steps, Iterable) else []
    if not given or not all(isinstance(step, Real) and 1 <= float(step) <= 1000 for step in given):
        raise SpecError(f"steps: must be a list of numbers from 1 to 1,000, not {brief(steps)}")
    ladder = sorted(set(map(float, given)))

    def study(rows: list[list[float]]) -> Study:
        table = pd.DataFrame(rows, pd.Index(ladder[: len(rows)], name="step"), ["all rules", "pairs alone"])

        def draw() -> Chart:
            (axes,) = (figure := _worth_chart(table, (BLUE, ORANGE))).axes
            axes.axhline(1, color=INK, linewidth=0.8)
            axes.set(xscale="log", xlabel="each cash crop's base yield over the one before")
            axes.set_xticks(table.index, [f"{step:g}x" for step in table.index])
            axes.minorticks_off()
            return figure

        ends = table.iloc[[0, -1]].map(formatted, style="{:.2f}x".format).itertuples()
        worths = dict.fromkeys(f"{a} at a step of {step:g} ({b} by pairs alone)" for step, a, b in ends)
        barren = ["A mean has no value where no single crop scores in one of its seasons."]
        finding = f"Layout is worth {', and '.join(worths)}."
        return Study(finding, table, ".3f", draw, farm, barren if table.isna().any(axis=None) else [])

    worths = ([claims.growing_worth(claims.with_ladder(farm, step, each)) for each in (True, False)] for step in ladder)
    return in_parts("base yields", len(ladder), "steps", worths, study)


@logged
def lint(spec: Spec) -> Study:
    """Warn of odd partner counts, of crops that no best field of 3 to 24 plots uses, and of a dominant crop.

    `table` has a row a warning, and is empty for a clean table.
    """
    farm = farm_spec(spec)
    fields: list[Planting] = []
    with Progress("lint", len(_SIZES), " sizes") as progress:
        for plots in _SIZES:
            fields += _optima(farm, plots)
            progress.advance(1)
    counts = np.array([np.bincount(found.cells, minlength=len(farm.crops) + 1)[1:] for found in fields])
    counts = counts.reshape(len(_SIZES), len(SEASONS), -1).T
    warnings, notes = list(structural_warnings(farm)), _unproven(fields)
    for crop, planted in zip(farm.crops, counts, strict=True):
        if not planted.any() and crop.cap and crop.animal_bonus:
            notes.append(
                Method(f"{crop.id} is in no best field, but it helps the animals, which a field's score leaves out.")
            )
        elif not planted.any():
            warnings.append((crop.id, "unused", f"{crop.id} is in none of the {len(fields)} best fields."))
        if ruled := [
            name for name, full in zip(SEASONS, planted[:, -1], strict=True) if full > _DOMINANT_SHARE * PLOTS
        ]:
            share = f"{planted[:, -1].max()} of {PLOTS} plots"
            warnings.append((crop.id, "dominant", f"{crop.id} dominates {', '.join(ruled)}, with up to {share}."))

    def draw() -> Chart:
        shares = (
            pd.DataFrame(counts.sum(axis=2), [crop.id for crop in farm.crops], SEASONS) / len(SEASONS) / sum(_SIZES)
        )
        figure, (axes,) = panels("Each crop's share of the plots in all the best fields", height=1 + 0.24 * len(shares))
        bars(axes, shares, _SEASON_INKS, stacked=True, across=True)
        axes.set_xlim(0, 1.2 * shares.sum(axis=1).max() or 1)
        axes.legend(frameon=False, loc="lower right")
        percent(axes.xaxis)
        return figure

    table = pd.DataFrame(warnings, columns=["crop", "kind", "warning"]).set_index("crop")
    finding = f"{counted(len(table), 'warning') if len(table) else 'No warnings'} about the crops of {farm.id}."
    return Study(finding, table, "", draw, farm, notes, shows_table=True, tone="problem" if len(table) else "fine")
