"""The kernel's records: a farm's state, a move, and the spec packed as numbers."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

import numpy as np

from workbench.games.farm.constants import PLOTS, SEASONS
from workbench.games.farm.spec import MAX_CROPS, MAX_GOODS, MAX_OWNED, TRACKS, Economy, FarmSpec, Land, Player, Upgrade
from workbench.kit import Model, Record, blank, record

Value = TypeVar("Value")

FACILITIES, FIELD, ANIMALS, CLICKS = range(4)
WAIT, BUY, PLANT, PRESTIGE, CLICK = range(5)
_KINDS = MAX_CROPS + 1  # 0 is no crop


# On the planting board the designer sets `season` and `plots`. Once `running`, the clock and the facilities do.
# `following` is set after the move "best": the best field is then planted again whenever plots open or close.
STATE = record(
    {
        "running following rng time season plots prestiges last_prestige": int,
        "coins ribbons field herd click": float,
        "earned boost": (float, len(TRACKS)),
        # Coins a second by track, clicks aside: `unit` for each point of field or herd, `income` in all.
        "unit income": (float, CLICKS),
        "owned": (int, MAX_GOODS),
        # For each good: the next one's price, what those owned make, and what one more would add to that.
        "price output gain": (float, MAX_GOODS),
        "cells locked": (np.uint8, PLOTS),
    }
)

# `amount` is the seconds to wait or the good to buy; `clicks` is a rate during the wait.
MOVE = record({"kind amount": int, "clicks": float, "cells": (np.uint8, PLOTS)})

_SETTINGS: dict[str, type[Model]] = {"land": Land, "economy": Economy, "player": Player}
_CROP_COLUMNS = ("field_bonus", "animal_bonus", "cap", "unlock")
_SEASON_COLUMNS = ("pair_strength", "crop_factor", "animal_factor")

RULES = record(
    {
        **{name: field.annotation for model in _SETTINGS.values() for name, field in model.model_fields.items()},
        "crops producers goods": int,
        " ".join(_SEASON_COLUMNS): (float, len(SEASONS)),
        "field_bonus animal_bonus": (float, _KINDS),
        "cap unlock": (int, _KINDS),
        "yields": (float, (len(SEASONS), _KINDS)),
        "living": (np.uint8, (len(SEASONS), _KINDS)),
        "bonus": (float, (_KINDS, _KINDS)),
        "track most": (int, MAX_GOODS),
        # `effect` is a producer's income or an upgrade's factor.
        "price growth effect": (float, MAX_GOODS),
    }
)


class _SpecIdentity:
    """A cache key for one spec object, as hashing its contents would cost more than most moves."""

    def __init__(self, spec: FarmSpec) -> None:
        self.spec = spec

    def __hash__(self) -> int:
        return id(self.spec)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SpecIdentity) and self.spec is other.spec


def per_spec(function: Callable[[FarmSpec], Value]) -> Callable[[FarmSpec], Value]:
    """Remember what `function` gave for the last few specs."""
    cached = lru_cache(maxsize=16)(lambda key: function(key.spec))
    return wraps(function)(lambda spec: cached(_SpecIdentity(spec)))


@per_spec
def pack(spec: FarmSpec) -> Record:
    """The spec as a RULES record, for reading only. Numbers are data, so changing one never recompiles."""
    rules = blank(RULES)
    for part in _SETTINGS:
        for name, value in getattr(spec, part):
            rules[name] = value
    for name in _SEASON_COLUMNS:
        rules[name] = [getattr(season, name) for season in spec.seasons]
    numbers = {crop.id: number for number, crop in enumerate(spec.crops, start=1)}
    for number, crop in enumerate(spec.crops, start=1):
        for name in _CROP_COLUMNS:
            rules[name][number] = getattr(crop, name)
        suitability = np.array([crop.suitability(season) for season in range(len(SEASONS))])
        rules["yields"][:, number], rules["living"][:, number] = crop.base * suitability, suitability > 0
    for pair in spec.pairs:
        a, b = numbers[pair.a], numbers[pair.b]
        rules["bonus"][a, b] = rules["bonus"][b, a] = pair.bonus
    for index, good in enumerate(spec.goods):
        if isinstance(good, Upgrade):
            columns = (TRACKS.index(good.track), good.growth, good.factor)
        elif index < len(spec.facilities):
            columns = (FACILITIES, spec.economy.price_growth, good.income * spec.economy.facility_rate)
        else:
            columns = (ANIMALS, spec.economy.price_growth, good.income * spec.economy.animal_rate)
        rules["track"][index], rules["growth"][index], rules["effect"][index] = columns
        rules["price"][index] = good.price
        rules["most"][index] = good.levels if isinstance(good, Upgrade) else MAX_OWNED
    rules["crops"], rules["goods"] = len(spec.crops), len(spec.goods)
    rules["producers"] = len(spec.facilities) + len(spec.animals)
    return rules
