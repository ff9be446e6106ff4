"""The kernel's records: a farm's state, a move, and the spec packed as numbers."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar

import numpy as np

from workbench.core.fields import Model
from workbench.games.farm.spec import (
    MAX_CROPS,
    MAX_GOODS,
    MAX_OWNED,
    PLOTS,
    SEASONS,
    TRACKS,
    Economy,
    FarmSpec,
    Land,
    Player,
    Upgrade,
)

Record = Any
"""One element of a structured array. Kernels reach its fields as attributes, by pointer."""
Value = TypeVar("Value")

FACILITIES, FIELD, ANIMALS, CLICKS = range(4)
WAIT, BUY, PLANT, PRESTIGE, CLICK = range(5)
_KINDS = MAX_CROPS + 1  # 0 is no crop


def _fields(dtype: type, *names: str, shape: tuple[int, ...] = ()) -> list[Any]:
    return [(name, dtype, shape) for name in names]


def _record(*groups: list[Any]) -> np.dtype[Any]:
    return np.dtype((np.record, np.dtype([field for group in groups for field in group], align=True)))


# On the planting board the designer sets `season` and `plots`. Once `running`, the clock and the facilities do.
# `following` is set while the field is the best one, so that it stays so when plots open or close.
STATE = _record(
    _fields(np.int64, "running", "following", "rng", "time", "season", "plots", "prestiges", "last_prestige"),
    _fields(np.float64, "coins", "ribbons", "field", "herd", "click"),
    _fields(np.float64, "earned", "boost", shape=(len(TRACKS),)),
    # Coins a second by track, clicks aside: `unit` for each point of field or herd, `income` in all.
    _fields(np.float64, "unit", "income", shape=(CLICKS,)),
    _fields(np.int64, "owned", shape=(MAX_GOODS,)),
    # For each good: the next one's price, what those owned make, and what one more would add to that.
    _fields(np.float64, "price", "output", "gain", shape=(MAX_GOODS,)),
    _fields(np.uint8, "cells", "locked", shape=(PLOTS,)),
)

# `amount` is the seconds to wait or the good to buy; `clicks` is a rate during the wait.
MOVE = _record(
    _fields(np.int64, "kind", "amount"), _fields(np.float64, "clicks"), _fields(np.uint8, "cells", shape=(PLOTS,))
)

_SETTINGS: dict[str, type[Model]] = {"land": Land, "economy": Economy, "player": Player}
_CROP_COLUMNS = ("field_bonus", "animal_bonus", "cap", "unlock")
_SEASON_COLUMNS = ("pair_strength", "crop_factor", "animal_factor")

RULES = _record(
    [(name, field.annotation) for model in _SETTINGS.values() for name, field in model.model_fields.items()],
    _fields(np.int64, "crops", "producers", "goods"),
    _fields(np.float64, *_SEASON_COLUMNS, shape=(len(SEASONS),)),
    _fields(np.float64, "field_bonus", "animal_bonus", shape=(_KINDS,)),
    _fields(np.int64, "cap", "unlock", shape=(_KINDS,)),
    _fields(np.float64, "yields", shape=(len(SEASONS), _KINDS)),
    _fields(np.uint8, "living", shape=(len(SEASONS), _KINDS)),
    _fields(np.float64, "bonus", shape=(_KINDS, _KINDS)),
    _fields(np.int64, "track", "most", shape=(MAX_GOODS,)),
    # `effect` is a producer's income or an upgrade's factor.
    _fields(np.float64, "price", "growth", "effect", shape=(MAX_GOODS,)),
)


class _Same:
    """A cache key for one spec object, as hashing its contents would cost more than most moves."""

    def __init__(self, spec: FarmSpec) -> None:
        self.spec = spec

    def __hash__(self) -> int:
        return id(self.spec)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self.spec is other.spec


def per_spec(function: Callable[[FarmSpec], Value]) -> Callable[[FarmSpec], Value]:
    """Remember what `function` gave for the last few specs."""
    cached = lru_cache(maxsize=16)(lambda key: function(key.spec))
    return wraps(function)(lambda spec: cached(_Same(spec)))


@per_spec
def pack(spec: FarmSpec) -> Record:
    """The spec as a RULES record, for reading only. Numbers are data, so changing one never recompiles."""
    rules: Record = np.zeros(1, RULES)[0]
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


def blank(dtype: np.dtype[Any]) -> Record:
    return np.zeros(1, dtype)[0]
