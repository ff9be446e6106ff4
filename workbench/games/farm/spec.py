"""The farm's spec: crops, pairs and seasons for the field; prices and a model player for the economy."""

from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from workbench.game.mending import Mended, mended
from workbench.games.farm.constants import BARE, PLOTS, SEASONS, SeasonId
from workbench.games.farm.recorded_boards import board_problem, redrawn
from workbench.kit import Id, Model, Number, Play, RowOf, Spec, SpecError, Table, brief, refuse, unknown
from workbench.spec.repairs import repaired

# Capacities of the kernel's arrays. The spec refuses anything that would not fit.
MAX_CROPS = 40
MAX_GOODS = 36
MAX_OWNED = 1000

TRACKS = ("facilities", "field", "animals", "clicks")


def _suitability(season: str) -> Number:
    about = "Suitability in this season. At 0 the crop is dormant"
    return Number(0, 10, "x", about, (0, 2), title=f"{season} suitability")


class Named(Model):
    id: Id
    name: str = ""

    @property
    def title(self) -> str:
        return self.name or self.id.replace("_", " ").capitalize()


class Crop(Named):
    name_zh: str = ""
    glyph: Annotated[str, Field(min_length=1, max_length=1)]
    base: Annotated[
        float, Number(0, 1e9, "points", "Yield of one plot before season and pairs", (0, 3), title="base yield")
    ] = 1
    spring: Annotated[float, _suitability("spring")] = 1
    summer: Annotated[float, _suitability("summer")] = 1
    autumn: Annotated[float, _suitability("autumn")] = 1
    winter: Annotated[float, _suitability("winter")] = 0
    field_bonus: Annotated[float, Number(0, 10, "x", "Added to the field's multiplier by each plot", (0, 0.5))] = 0
    animal_bonus: Annotated[float, Number(0, 10, "x", "Added to the animals' multiplier by each plot", (0, 0.5))] = 0
    cap: Annotated[
        int, Number(0, PLOTS, "plots", "How many plots count toward its multiplier", (0, 8), title="cap on bonus plots")
    ] = 0
    unlock: Annotated[
        int, Number(0, 100_000, "minutes", "When the economy offers it", (0, 240), title="unlock time")
    ] = 0

    @field_validator("glyph")
    @classmethod
    def _visible(cls, glyph: str) -> str:
        if glyph in BARE or glyph.isspace():
            raise ValueError(f"{glyph!r} cannot stand for a crop: dots mark bare plots, and spaces part rows")
        return glyph

    @classmethod
    def _word_columns(cls) -> dict[str, tuple[str, ...]]:
        """A sheet may name a crop's seasons in one column, in place of giving four suitabilities."""
        return {"season": tuple(SEASONS)}

    @property
    def is_functional(self) -> bool:
        return bool(self.cap and (self.field_bonus or self.animal_bonus))

    def suitability(self, season: int) -> float:
        return (self.spring, self.summer, self.autumn, self.winter)[season]


class Pair(Model):
    a: Annotated[Id, RowOf("crops", cascade=True)]
    b: Annotated[Id, RowOf("crops", cascade=True)]
    bonus: Annotated[float, Number(-10, 10, "x", "What each crop gains from the other across an edge", (-0.5, 1))]

    @property
    def id(self) -> str:
        return f"{self.a}-{self.b}"

    def turned(self) -> "Pair":
        return Pair(a=self.b, b=self.a, bonus=self.bonus)


class Season(Model):
    id: SeasonId
    pair_strength: Annotated[float, Number(0, 10, "x", "Scales every pair's bonus", (0, 2))] = 1
    crop_factor: Annotated[float, Number(0.01, 10, "x", "Scales the field", (0.4, 1.6))] = 1
    animal_factor: Annotated[float, Number(0, 10, "x", "Scales the animals' income", (0.4, 2))] = 1


class Board(Model):
    """A field that the design records for a season, as rows of glyphs parted by spaces."""

    id: SeasonId
    rows: str


class Land(Model):
    first_plots: Annotated[
        int, Number(1, PLOTS, "plots", "Open with no facilities", (1, 12), title="starting plots")
    ] = 3
    plot_cost: Annotated[float, Number(0.01, 1000, "facilities", "n more plots take this times n²", (0.5, 6))] = 2
    season_minutes: Annotated[
        int, Number(1, 1440, "minutes", "The length of a season", (1, 30), title="season length")
    ] = 8


class Producer(Named):
    """A facility or an animal. Each one bought earns `income`, and makes the next dearer."""

    price: Annotated[float, Number(0.01, 1e30, "coins", "The price of the first", (1, 1000))]
    income: Annotated[float, Number(0, 1e30, "coins/s", "What each earns", (0, 10))]


class Upgrade(Named):
    """Multiplies one track, or for clicks their `click_coins`. Prestige does not take it away."""

    track: Literal["facilities", "field", "animals", "clicks"]
    price: Annotated[float, Number(0.01, 1e30, "coins", "The price of the first level", (1, 1000))]
    growth: Annotated[
        float, Number(1.01, 1000, "x", "Each level's price over the last", (1.5, 10), title="price growth")
    ]
    factor: Annotated[float, Number(1, 100, "x", "What each level multiplies its track by", (1, 3), title="multiplier")]
    levels: Annotated[int, Number(1, MAX_OWNED, "levels", "How often it can be bought", (1, 30))] = MAX_OWNED


class Economy(Model):
    hours: Annotated[int, Number(1, 240, "hours", "The length of a run", (1, 48), title="run length")] = 24
    price_growth: Annotated[float, Number(1.01, 10, "x", "A producer's price over the last's", (1.05, 1.3))] = 1.15
    facility_rate: Annotated[float, Number(0, 1e6, "x", "Scales every facility's income", (0.1, 20))] = 1
    animal_rate: Annotated[float, Number(0, 1e6, "x", "Scales every animal's income", (0.1, 20))] = 1
    crop_price: Annotated[float, Number(0, 1e6, "coins/s", "What a point of field score earns", (0.01, 1))] = 0.1
    click_coins: Annotated[
        float, Number(0, 1e6, "coins", "What a click earns, before upgrades", (0, 30), title="coins per click")
    ] = 1
    click_seconds: Annotated[
        float, Number(0, 100, "s", "A click also earns this much income", (0, 0.2), title="seconds of income per click")
    ] = 0.04
    milestone_every: Annotated[
        int, Number(1, 1000, "owned", "Producers of a kind to a milestone", (5, 100), title="purchases per milestone")
    ] = 10
    milestone_factor: Annotated[float, Number(1, 100, "x", "What a milestone multiplies its kind by", (1, 3))] = 1.3
    ribbon_coins: Annotated[
        float, Number(1, 1e30, "coins", "Lifetime coins for one ribbon", (1e5, 1e8), title="coins for the first ribbon")
    ] = 1e7
    ribbon_power: Annotated[
        float, Number(0.05, 1, "", "Ribbons grow as lifetime coins to this", (0.2, 0.6), title="ribbon exponent")
    ] = 0.33
    ribbon_bonus: Annotated[float, Number(0, 10, "x", "What each ribbon adds to all income", (0, 0.5))] = 0.1


class Player(Model):
    """How the bots behave. None of this binds play by hand."""

    click_rate: Annotated[float, Number(0, 20, "clicks/s", "Speed while clicking", (0, 10))] = 4
    clicking: Annotated[
        float, Number(0, 1, "share", "How much of the time it clicks", title="share of time spent clicking")
    ] = 0.5
    delay: Annotated[
        int, Number(0, 3600, "s", "How late it is, on average, to buy or replant", (0, 120), title="bot's delay")
    ] = 10
    prestige_gain: Annotated[
        float, Number(1.01, 1e6, "x", "The least gain that it resets for", (1.1, 4), title="least gain for a prestige")
    ] = 2
    patience: Annotated[
        int, Number(10, 14_400, "minutes", "Least time after and before a reset", (10, 240), title="prestige patience")
    ] = 90


class FarmSpec(Spec):
    game: Literal["farm"] = "farm"
    crops: Table[Crop]
    pairs: tuple[Pair, ...] = ()
    seasons: Table[Season]
    boards: Table[Board] = ()
    land: Land = Land()
    economy: Economy = Economy()
    player: Player = Player()
    facilities: Table[Producer] = ()
    animals: Table[Producer] = ()
    upgrades: Table[Upgrade] = ()

    @field_validator("crops")
    @classmethod
    def _crops_fit(cls, crops: tuple[Crop, ...]) -> tuple[Crop, ...]:
        if not 1 <= len(crops) <= MAX_CROPS:
            raise ValueError(f"must list 1 to {MAX_CROPS} crops, not {len(crops)}")
        owners = {crop.glyph: crop.id for crop in reversed(crops)}
        refuse(
            ((crop.id, "glyph"), f"{owner} and {crop.id} share the glyph {crop.glyph!r}. Each needs its own")
            for crop in crops
            if (owner := owners[crop.glyph]) != crop.id
        )
        return crops

    @field_validator("pairs")
    @classmethod
    def _listed_once(cls, pairs: tuple[Pair, ...]) -> tuple[Pair, ...]:
        """A pair has no direction, and an exact repeat, as in a table that lists both directions, counts once."""
        firsts: dict[frozenset[str], Pair] = {}
        refuse(
            ((index, "bonus"), f"{first.id} is listed twice, with bonuses {first.bonus:g} and {pair.bonus:g}")
            for index, pair in enumerate(pairs)
            if (first := firsts.setdefault(frozenset((pair.a, pair.b)), pair)).bonus != pair.bonus
        )
        ids = Counter(pair.id for pair in firsts.values())
        if repeated := [name for name, count in ids.items() if count > 1]:
            raise ValueError(f"two different pairs are both called {repeated[0]!r}. Rename a crop with a hyphen")
        return tuple(firsts.values())

    @field_validator("seasons")
    @classmethod
    def _whole_year(cls, seasons: tuple[Season, ...]) -> tuple[Season, ...]:
        if missing := [name for name in SEASONS if name not in {season.id for season in seasons}]:
            raise ValueError(f"needs a row for {' and '.join(missing)}")
        return tuple(sorted(seasons, key=lambda season: SEASONS.index(season.id)))

    @model_validator(mode="after")
    def _goods_fit(self) -> Self:
        goods = [good.id for good in self.goods]
        if len(goods) > MAX_GOODS:
            raise ValueError(f"facilities, animals and upgrades must total at most {MAX_GOODS}, not {len(goods)}")
        ids = [(table, good.id) for table in ("facilities", "animals", "upgrades") for good in getattr(self, table)]
        refuse(
            ((table, name, "id"), f"the id {name!r} is used twice among facilities, animals and upgrades")
            for table, name in ids
            if goods.count(name) > 1
        )
        return self

    def _refitted(self, before: object) -> tuple[Self, list[str]]:
        changes, remarks = redrawn(farm_spec(before), self)
        return self.change(changes) if changes else self, remarks

    def _lacks_for(self, metric: str) -> str:
        return board_problem(self, metric)

    @property
    def goods(self) -> tuple[Producer | Upgrade, ...]:
        """All that can be bought, in the kernel's order."""
        return (*self.facilities, *self.animals, *self.upgrades)

    def partners(self, crop: str) -> dict[str, float]:
        """The crops that `crop` pairs with, best first."""
        found = {p.b if p.a == crop else p.a: p.bonus for p in self.pairs if crop in (p.a, p.b) and p.bonus}
        return dict(sorted(found.items(), key=lambda entry: -entry[1]))


def farm_spec(spec: object) -> FarmSpec:
    if not isinstance(spec, FarmSpec):
        raise SpecError(f'expected a spec of the farm, such as wb.load("farm"), not {brief(spec)}')
    return spec


def farm_play(play: Play) -> Play:
    if not isinstance(play, Play) or not isinstance(play.spec, FarmSpec):
        raise SpecError(f'play: must be a game of the farm, such as wb.play(wb.load("farm")), not {brief(play)}')
    return play


def with_pair(spec: Spec, a: str, b: str, bonus: float) -> FarmSpec:
    """A copy in which `a` and `b` pair for `bonus`, whether or not they paired before. 0 removes the pair."""
    spec = farm_spec(spec)
    old = next((pair for pair in spec.pairs if (pair.a, pair.b) in ((a, b), (b, a))), None)
    if old:
        changed = spec.change({f"pairs.{old.id}.bonus": bonus})
    else:
        changed = spec.change({"pairs": [*spec.pairs, {"a": a, "b": b, "bonus": bonus}]})
    if bonus:
        return changed
    return spec.change({"pairs": [pair for pair in spec.pairs if pair is not old]})


def with_crop(spec: Spec, crop: str, pairs: dict[str, float] | None = None, **columns: Any) -> FarmSpec:
    """A copy with one more crop, and its `pairs` by partner. With no glyph given, it takes a free letter."""
    spec = farm_spec(spec)
    taken = {other.glyph for other in spec.crops}
    letters = [*filter(str.isalnum, str(crop).upper()), *map(chr, range(65, 91)), *map(chr, range(97, 123))]
    glyph = next(letter for letter in letters if letter not in taken)
    spec = spec.change({"crops": [*spec.crops, {"id": crop, "glyph": glyph, **columns}]})
    for partner, bonus in (pairs or {}).items():
        spec = with_pair(spec, crop, partner, bonus)
    return spec


def without_crop(spec: Spec, crop: str) -> FarmSpec:
    """A copy without the crop and its pairs. It warns of the design's boards and the targets that it has to mend."""
    return crop_removed(spec, crop).warned()


def crop_removed(spec: Spec, crop: str) -> Mended[FarmSpec]:
    spec = farm_spec(spec)
    if crop not in (names := [other.id for other in spec.crops]):
        raise SpecError(unknown("crop", crop, names))
    repair = repaired(spec, {"crops": [other for other in spec.crops if other.id != crop]})
    return mended(spec, spec.change(repair.changes))
