"""The greedy player and its variants. A move depends on the state alone, so a bot can take over at any point."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.games.farm.constants import PLOTS
from workbench.games.farm.engine.layouts import RANK
from workbench.games.farm.engine.rules import can_buy, is_unlocked, passive_income, ribbons_due, step, wait
from workbench.games.farm.engine.state import ANIMALS, BUY, CLICKS, FIELD, PLANT, PRESTIGE, WAIT
from workbench.kit import Bot, Record, inlined, kernel, mix

BOTS = {
    "greedy": Bot("Buys what pays back soonest, replants each season for the most income, and clicks part of the time"),
    "clicker": Bot("The greedy player, always clicking"),
    "idler": Bot("The greedy player, never clicking"),
    "careless": Bot("The greedy player, planting random crops that grow in the season"),
    "stubborn": Bot("The greedy player, keeping its spring field all year"),
}
GREEDY, CLICKER, IDLER, CARELESS, STUBBORN = range(5)

# A plan is the field for (crops unlocked, season, open plots, tilt). A tilt is the animals' worth in points
# of field score, to the nearest power of TILT_STEP; tilt 0 ignores them.
TILTS, TILT_STEP = 8, 4.0
UNPLANNED = 255
Plans = NDArray[np.uint8]


@inlined
def _roll(state: Record, key: int) -> float:
    """A number from 0 to 1. It depends on the seed and `key`, not on earlier draws, so two specs share their luck."""
    return (mix((state.rng << 32) + key) & 0xFFFFFFFF) / 0x100000000


@inlined
def clicking_share(rules: Record, bot: int) -> float:
    return 1.0 if bot == CLICKER else 0.0 if bot == IDLER else float(rules.clicking)


@kernel
def plan_key(rules: Record, state: Record, bot: int) -> tuple[int, int, int, int]:
    unlocked, season, tilt = 0, 0 if bot == STUBBORN else state.season, 0
    for crop in range(1, rules.crops + 1):
        unlocked += is_unlocked(rules, state, crop)
    if state.unit[ANIMALS] > 0:
        # Rescaled to the season that is planned for, as the stubborn player's is not the present one.
        animals = state.unit[ANIMALS] * rules.animal_factor[season] / rules.animal_factor[state.season]
        worth, edge = animals / (state.unit[FIELD] * rules.crop_factor[season]), math.sqrt(TILT_STEP)
        while tilt < TILTS - 1 and worth > edge:
            tilt, edge = tilt + 1, edge * TILT_STEP
    return unlocked, season, state.plots, tilt


@kernel
def wanted_field(rules: Record, state: Record, plans: Plans, bot: int, move: Record) -> bool:
    """Make `move` the planting of the field that the bot wants. False if its plan has yet to be made."""
    move.kind = PLANT
    if bot != CARELESS:
        unlocked, season, plots, tilt = plan_key(rules, state, bot)
        for plot in range(PLOTS):
            move.cells[plot] = plans[unlocked, season, plots, tilt, plot]
        return bool(move.cells[0] != UNPLANNED)
    growing, count = np.zeros(rules.crops + 1, np.uint8), 0
    for crop in range(1, rules.crops + 1):
        if rules.living[state.season, crop] and is_unlocked(rules, state, crop):
            growing[count] = crop
            count += 1
    sowing = (state.time // (60 * rules.season_minutes) * 4 + state.season) * PLOTS
    for plot in range(PLOTS):
        move.cells[plot] = growing[int(count * _roll(state, -1 - sowing - plot))] * (RANK[plot] < state.plots)
    return True


@kernel
def _best_buy(rules: Record, state: Record, clicks: float) -> int:
    """The good that would be saved for and paid back soonest, or -1."""
    income = passive_income(state) + clicks * state.click
    best, best_seconds = -1, np.inf
    for good in range(rules.goods):
        track, gain = rules.track[good], state.gain[good]
        if good >= rules.producers:
            earning = clicks * state.boost[CLICKS] * rules.click_coins if track == CLICKS else state.income[track]
            gain *= earning / state.output[good]
        else:
            gain *= state.boost[track] * (rules.animal_factor[state.season] * state.herd if track == ANIMALS else 1)
        if track != CLICKS:
            gain *= 1 + clicks * rules.click_seconds
        if gain > 0 and state.owned[good] < rules.most[good]:
            short = state.price[good] - state.coins
            seconds = state.price[good] / gain + (short / income if short > 0 else 0)
            if seconds < best_seconds:
                best, best_seconds = good, seconds
    return best


@inlined
def _wants_prestige(rules: Record, state: Record) -> bool:
    if min(state.time - state.last_prestige, 3600 * rules.hours - state.time) < 60 * rules.patience:
        return False
    after, now = 1 + rules.ribbon_bonus * ribbons_due(rules, state), 1 + rules.ribbon_bonus * state.ribbons
    return bool(after >= rules.prestige_gain * now)


@kernel
def choose(rules: Record, state: Record, plans: Plans, bot: int, move: Record) -> bool:
    """Fill in the bot's next move. False if it needs a plan first."""
    if not wanted_field(rules, state, plans, bot, move):
        return False
    for plot in range(PLOTS):
        if move.cells[plot] != state.cells[plot]:
            return True
    if _wants_prestige(rules, state):
        move.kind = PRESTIGE
        return True
    share = clicking_share(rules, bot)
    good = _best_buy(rules, state, share * rules.click_rate)
    if good >= 0 and can_buy(rules, state, good):
        move.kind, move.amount = BUY, good
        return True
    move.kind, move.clicks = WAIT, rules.click_rate * (_roll(state, 2 * state.time) < share)
    length = 60 * rules.season_minutes
    seconds = float(length - state.time % length)
    if good >= 0:
        income = passive_income(state) + move.clicks * state.click
        seconds = min(seconds, (state.price[good] - state.coins) / income)
    move.amount = max(math.ceil(seconds + 2 * rules.delay * _roll(state, 2 * state.time + 1)), 1)
    return True


@kernel
def play(
    rules: Record, states: NDArray[Any], plans: Plans, bot: int, until: int, line: NDArray[Any], marks: NDArray[Any]
) -> int:
    """Play states[0] toward the time `until`, and return how many moves were written in `line`.

    It stops early when `line` is full or a plan is missing. states[1 + n] gets the farm as it was at the
    time marks[n]; taking these changes nothing in the run.
    """
    state, mark = states[0], 0
    while mark < len(marks) and marks[mark] < state.time:
        mark += 1
    for length in range(len(line)):
        move = line[length]
        if state.time >= until or not choose(rules, state, plans, bot, move):
            return length
        if move.kind == WAIT:
            move.amount = min(move.amount, until - state.time)
            while mark < len(marks) and marks[mark] < state.time + move.amount:
                states[1 + mark] = state
                wait(rules, states[1 + mark], marks[mark] - state.time, move.clicks)
                mark += 1
        step(rules, state, move)
    return len(line)
