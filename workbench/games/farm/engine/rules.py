"""The farm's rules, written once. Scores, hand play, the bots and batch runs all come here.

plot  = base * suitability * (1 + pair_strength * sum(bonus with each living neighbour))
field = crop_factor * sum(plot) * (1 + sum(field_bonus * min(plots of the crop, cap)))
"""

import math

import numpy as np

from workbench.games.farm.constants import PLOTS
from workbench.games.farm.engine.layouts import NEIGHBOURS, RANK, Cells
from workbench.games.farm.engine.state import ANIMALS, BUY, CLICKS, FACILITIES, FIELD, PLANT, PRESTIGE, WAIT
from workbench.kit import BOT_STREAM, Record, inlined, kernel, stream

# Multipliers are capped at this, so that a runaway economy never reaches infinity.
CEILING = 1e60


@inlined
def plot_score(rules: Record, cells: Cells, season: int, plot: int) -> float:
    crop, bonus = cells[plot], 0.0
    for side in range(4):
        other = NEIGHBOURS[plot, side]
        if other < PLOTS and rules.living[season, cells[other]]:
            bonus += rules.bonus[crop, cells[other]]
    score: float = rules.yields[season, crop] * (1 + rules.pair_strength[season] * bonus)
    return score


@kernel
def score_field(rules: Record, cells: Cells, season: int) -> tuple[float, float, float]:
    """The field's score, the field's multiplier and the animals' multiplier."""
    total, field, herd = 0.0, 1.0, 1.0
    for plot in range(PLOTS):
        total += plot_score(rules, cells, season, plot)
    for crop in range(1, rules.crops + 1):
        if rules.cap[crop] and rules.living[season, crop]:
            count = 0
            for plot in range(PLOTS):
                count += cells[plot] == crop
            field += rules.field_bonus[crop] * min(count, rules.cap[crop])
            herd += rules.animal_bonus[crop] * min(count, rules.cap[crop])
    return rules.crop_factor[season] * total * field, field, herd


@kernel
def start(rules: Record, state: Record, seed: int) -> None:
    """Open the planting board on a blank state: spring, every plot open and bare."""
    state.rng, state.plots = stream(seed, BOT_STREAM), PLOTS
    for good in range(rules.goods):
        _update_price(rules, state, good)
    rescore(rules, state)


@kernel
def rescore(rules: Record, state: Record) -> None:
    """Bring the state up to date after a change to the field or the season."""
    cells = np.zeros(PLOTS, np.uint8)
    for plot in range(PLOTS):
        if RANK[plot] < state.plots:
            cells[plot] = state.cells[plot]
    state.field, _, state.herd = score_field(rules, cells, state.season)
    _update_income(rules, state)


@kernel
def begin(rules: Record, state: Record) -> None:
    """Start the economy, with nothing owned or planted."""
    state.running, state.following, state.season, state.plots = 1, 0, 0, rules.first_plots
    for plot in range(PLOTS):
        state.cells[plot] = state.locked[plot] = 0
    rescore(rules, state)


@inlined
def can_buy(rules: Record, state: Record, good: int) -> bool:
    return bool(state.owned[good] < rules.most[good] and state.price[good] <= state.coins)


@inlined
def ribbons_due(rules: Record, state: Record) -> float:
    """The ribbons that the farm would hold after a prestige."""
    lifetime = state.earned[FACILITIES] + state.earned[FIELD] + state.earned[ANIMALS] + state.earned[CLICKS]
    return float(np.floor(min((lifetime / rules.ribbon_coins) ** rules.ribbon_power, CEILING)))


@inlined
def passive_income(state: Record) -> float:
    income: float = state.income[FACILITIES] + state.income[FIELD] + state.income[ANIMALS]
    return income


@inlined
def is_unlocked(rules: Record, state: Record, crop: int) -> bool:
    return bool(not state.running or 60 * rules.unlock[crop] <= state.time)


@kernel
def step(rules: Record, state: Record, move: Record) -> None:
    """Make a legal move."""
    if move.kind == WAIT:
        wait(rules, state, move.amount, move.clicks)
    elif move.kind == BUY:
        state.coins -= state.price[move.amount]
        state.owned[move.amount] += 1
        _update_price(rules, state, move.amount)
        _open_plots(rules, state)
        _update_income(rules, state)
    elif move.kind == PLANT:
        for plot in range(PLOTS):
            state.cells[plot] = move.cells[plot]
        rescore(rules, state)
    elif move.kind == PRESTIGE:
        _prestige(rules, state)
    else:
        state.coins += state.click
        state.earned[CLICKS] += state.click


@kernel
def wait(rules: Record, state: Record, seconds: int, clicks: float) -> None:
    """Earn for `seconds`, a season at a time, while clicking `clicks` times a second."""
    end, length = min(state.time + seconds, 3600 * rules.hours), 60 * rules.season_minutes
    while state.time < end:
        span = min(end - state.time, length - state.time % length)
        for track in range(CLICKS):
            state.earned[track] += span * state.income[track]
        state.earned[CLICKS] += span * clicks * state.click
        state.coins += span * (passive_income(state) + clicks * state.click)
        state.time += span
        if state.time % length == 0 and state.time < 3600 * rules.hours:
            state.season = state.time // length % 4
            rescore(rules, state)


@inlined
def _prestige(rules: Record, state: Record) -> None:
    """Trade coins, facilities and animals for ribbons. Upgrades and unlocked crops stay."""
    state.ribbons, state.coins, state.last_prestige = ribbons_due(rules, state), 0.0, state.time
    state.prestiges += 1
    for good in range(rules.producers):
        state.owned[good] = 0
        _update_price(rules, state, good)
    state.plots = rules.first_plots
    for plot in range(PLOTS):
        if RANK[plot] >= state.plots:
            state.cells[plot] = 0
    rescore(rules, state)


@inlined
def _open_plots(rules: Record, state: Record) -> None:
    facilities = 0
    for good in range(rules.producers):
        facilities += state.owned[good] * (rules.track[good] == FACILITIES)
    state.plots = min(rules.first_plots + int(math.sqrt(facilities / rules.plot_cost)), PLOTS)


@kernel
def _update_price(rules: Record, state: Record, good: int) -> None:
    owned = state.owned[good]
    state.price[good] = min(rules.price[good] * rules.growth[good] ** owned, CEILING**4)
    state.output[good] = _output(rules, good, owned)
    state.gain[good] = _output(rules, good, owned + 1) - state.output[good]


@inlined
def _output(rules: Record, good: int, owned: int) -> float:
    """A producer's coins a second, milestones included, or an upgrade's multiplier."""
    if good >= rules.producers:
        return float(min(rules.effect[good] ** owned, CEILING))
    return float(owned * rules.effect[good] * min(rules.milestone_factor ** (owned // rules.milestone_every), CEILING))


@kernel
def _update_income(rules: Record, state: Record) -> None:
    """Work out each track's income from what is owned and planted."""
    for track in range(CLICKS + 1):
        state.boost[track] = 1 + rules.ribbon_bonus * state.ribbons
    facilities = animals = 0.0
    for good in range(rules.goods):
        track = rules.track[good]
        if good >= rules.producers:
            state.boost[track] = min(state.boost[track] * state.output[good], CEILING)
        elif track == FACILITIES:
            facilities += state.output[good]
        else:
            animals += state.output[good]
    state.unit[FACILITIES] = state.income[FACILITIES] = state.boost[FACILITIES] * facilities
    state.unit[FIELD] = state.boost[FIELD] * rules.crop_price
    state.unit[ANIMALS] = state.boost[ANIMALS] * rules.animal_factor[state.season] * animals
    # Harmful pairs can make a field's score negative, but its income stops at 0.
    state.income[FIELD] = state.unit[FIELD] * max(state.field, 0.0)
    state.income[ANIMALS] = state.unit[ANIMALS] * state.herd
    state.click = state.boost[CLICKS] * rules.click_coins + rules.click_seconds * passive_income(state)
