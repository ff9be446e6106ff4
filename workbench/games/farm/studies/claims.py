"""The figures that the design's claims are about, for the spec's targets."""

import math
from collections.abc import Callable
from functools import partial
from itertools import combinations, pairwise

import numpy as np

from workbench.game.interface import seeds_for
from workbench.games.farm.bots.runs import BotRunner
from workbench.games.farm.constants import PLOTS, SEASONS
from workbench.games.farm.engine import layouts
from workbench.games.farm.engine.layouts import Cells
from workbench.games.farm.engine.state import ANIMALS
from workbench.games.farm.solvers import simple_fields
from workbench.games.farm.solvers.optimum import best, score_cells
from workbench.games.farm.solvers.puzzle import Floats
from workbench.games.farm.spec import FarmSpec
from workbench.kit import Record, SpecError

DESIGN_SEEDS = range(1, 16)
"""The design's results are each the median of this many players."""
FEWEST_PLOTS = 3
RANDOM_FIELDS = 1000
WIDE_LADDER = 10.0
"""Chosen, as the design does not give its unequal yields: each cash crop yields this many times the one before."""
_SPRING, _AUTUMN, _WINTER = 0, 2, 3
_EARLY = 600  # seconds. The design says only "at first"


def ratio(top: float, bottom: float) -> float:
    return float(top / bottom) if bottom else math.nan


def design_board(spec: FarmSpec, season: int) -> Cells:
    for board in spec.boards:
        if board.id == SEASONS[season]:
            try:
                return layouts.read_layout(spec, board.rows)
            except SpecError as error:
                raise SpecError(f"{spec.id}: boards.{board.id}: {error}") from None
    raise SpecError(f"{spec.id}: boards: has no row for {SEASONS[season]}")


def best_score(spec: FarmSpec, season: int, plots: int = PLOTS) -> float:
    return best(spec, SEASONS[season], plots).score


def layout_worth(spec: FarmSpec, season: int, plots: int = PLOTS) -> float:
    """The best field over the best single-crop field."""
    return ratio(best_score(spec, season, plots), simple_fields.single_crop(spec, season, plots)[0])


def growing_worth(spec: FarmSpec) -> float:
    """`layout_worth` as a mean over spring, summer and autumn. The design's experiments name no season."""
    return float(np.mean([layout_worth(spec, season) for season in range(_WINTER)]))


def with_ladder(spec: FarmSpec, step: float, functional: bool = True) -> FarmSpec:
    """Each cash crop yields `step` times the one before it. Without `functional`, no crop has a multiplier."""
    cash = [crop for crop in spec.crops if not crop.is_functional]
    # Counted down from the top, so that a long ladder stays within the bounds of `base`.
    changes = {f"crops.{crop.id}.base": step**-rung for rung, crop in enumerate(reversed(cash))}
    for crop in spec.crops:
        if crop.is_functional:
            changes[f"crops.{crop.id}.base"] = crop.base * step ** -max(len(cash) - 1, 0)
            changes[f"crops.{crop.id}.cap"] = crop.cap * functional
    return spec.change(changes)


def _median(spec: FarmSpec, bot: str, seconds: int, measure: Callable[[BotRunner, Record], float]) -> float:
    """The median of the design's players, after `seconds` of play."""
    runner, seeds = BotRunner(spec, bot), seeds_for(spec, DESIGN_SEEDS)
    states = (runner.advanced(runner.begun(seed), min(seconds, runner.end))[0] for seed in seeds)
    return float(np.median([measure(runner, state) for state in states]))


def _earned(_: BotRunner, state: Record) -> float:
    return float(state["earned"].sum())


def _income(runner: BotRunner, state: Record) -> float:
    return float(runner.year(state).sum() / len(SEASONS))


def _animals_in_winter(runner: BotRunner, state: Record) -> float:
    animals = runner.year(state)[:, ANIMALS]
    return ratio(animals[_WINTER], animals.mean())


def figures(spec: FarmSpec) -> dict[str, Callable[[], float]]:
    """A figure about a crop that the spec lacks has no value."""
    end = 3600 * spec.economy.hours

    def random_scores(season: int) -> Floats:
        return simple_fields.random_fields(spec, season, PLOTS, RANDOM_FIELDS, 1, improved=False)[0]

    def random_worth(season: int) -> float:
        return ratio(random_scores(season).mean(), simple_fields.single_crop(spec, season)[0])

    def board_share(board: int, season: int) -> float:
        return ratio(score_cells(spec, design_board(spec, board), season), best_score(spec, season))

    def smallest_rise() -> float:
        worths = [layout_worth(spec, _SPRING, plots) for plots in range(FEWEST_PLOTS, PLOTS + 1)]
        return round(min(later - earlier for earlier, later in pairwise(worths)), 9)

    def lead(measure: Callable[[BotRunner, Record], float], top: str, bottom: str, seconds: int = end) -> float:
        return ratio(_median(spec, top, seconds, measure), _median(spec, bottom, seconds, measure))

    def two_crops(first: str, second: str, season: int) -> float:
        lacking = {first, second} - {crop.id for crop in spec.crops}
        return math.nan if lacking else simple_fields.two_crops(spec, season, first, second)

    def at_full_caps(bonus: str) -> float:
        return round(float(sum(getattr(crop, bonus) * crop.cap for crop in spec.crops)), 9)

    seasons = range(len(SEASONS))
    corn_and_soybean = partial(two_crops, "corn", "soybean")
    found: dict[str, Callable[[], float]] = {
        "fewest_partners": lambda: min(len(spec.partners(crop.id)) for crop in spec.crops),
        "most_partners": lambda: max(len(spec.partners(crop.id)) for crop in spec.crops),
        "field_at_caps": partial(at_full_caps, "field_bonus"),
        "animals_at_caps": partial(at_full_caps, "animal_bonus"),
        "layout_worth_3": partial(layout_worth, spec, _SPRING, FEWEST_PLOTS),
        "layout_worth_24": partial(layout_worth, spec, _SPRING),
        "layout_worth_rise": smallest_rise,
        "layout_worth_unequal": lambda: growing_worth(with_ladder(spec, WIDE_LADDER)),
        "pairs_worth_unequal": lambda: growing_worth(with_ladder(spec, WIDE_LADDER, functional=False)),
        "layout_worth_equal": lambda: growing_worth(with_ladder(spec, 1)),
        "autumn_roots_lead": lambda: ratio(two_crops("carrot", "onion", _AUTUMN), corn_and_soybean(_AUTUMN)),
        "winter_corn_soybean": partial(corn_and_soybean, _WINTER),
        "winter_neglect": lambda: ratio(1, board_share(_SPRING, _WINTER)),
        "random_worth": lambda: float(np.mean([random_worth(season) for season in seasons])),
        "random_luck": lambda: max(ratio(random_scores(s).max(), best_score(spec, s)) for s in seasons),
        "first_plots": lambda: spec.land.first_plots,
        "winter_animals": partial(_median, spec, "greedy", end, _animals_in_winter),
        "click_income_ratio": partial(lead, _income, "clicker", "idler"),
        "click_income_ratio_early": partial(lead, _income, "clicker", "idler", _EARLY),
        "layout_income_gain": partial(lead, _income, "greedy", "careless"),
        "click_ratio": partial(lead, _earned, "clicker", "idler"),
        "click_ratio_early": partial(lead, _earned, "clicker", "idler", _EARLY),
        "layout_gain": partial(lead, _earned, "greedy", "careless"),
    }
    for season, name in enumerate(SEASONS):
        found[f"best_{name}"] = lambda s=season: best_score(spec, s) / spec.seasons[s].crop_factor  # type: ignore[misc]
        found[f"board_{name}"] = partial(board_share, season, season)
    for a, b in combinations(seasons, 2):
        found[f"overlap_{SEASONS[a]}_{SEASONS[b]}"] = partial(_board_overlap, spec, a, b)
    return found


def _board_overlap(spec: FarmSpec, first: int, second: int) -> float:
    return layouts.overlap(design_board(spec, first), design_board(spec, second), mirrored=False)
