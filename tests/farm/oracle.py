"""The farm's rules in plain Python, on the spec's JSON data. It shares no code with the package."""

import math
from itertools import product

SEASONS = ["spring", "summer", "autumn", "winter"]
PLACES = list(product(range(4), range(6)))
OPENING_ORDER = sorted(PLACES, key=lambda place: (math.hypot(place[0] - 1.5, place[1] - 2.5), place))


def neighbours(place):
    return [other for other in PLACES if abs(other[0] - place[0]) + abs(other[1] - place[1]) == 1]


NEIGHBOURS = {place: neighbours(place) for place in PLACES}


def as_field(layout):
    return {(row, column): layout[row][column] for row, column in PLACES if layout[row][column]}


def as_layout(field):
    return [[field.get((row, column)) for column in range(6)] for row in range(4)]


class Season:
    """A field is a dict from (row, column) to a crop's id."""

    def __init__(self, spec, name):
        data = spec.model_dump()
        self.factors = next(season for season in data["seasons"] if season["id"] == name)
        self.crops = {crop["id"]: crop for crop in data["crops"] if crop[name] > 0}
        self.yields = {key: crop["base"] * crop[name] for key, crop in self.crops.items()}
        self.bonus = {}
        for pair in data["pairs"]:
            self.bonus[pair["a"], pair["b"]] = self.bonus[pair["b"], pair["a"]] = pair["bonus"]

    def plot(self, field, place):
        crop = field.get(place)
        if crop not in self.crops:
            return 0
        living = [field[other] for other in NEIGHBOURS[place] if field.get(other) in self.crops]
        bonus = sum(self.bonus.get((crop, other), 0) for other in living)
        return self.yields[crop] * (1 + self.factors["pair_strength"] * bonus)

    def multiplier(self, field, kind):
        planted = list(field.values())
        return 1 + sum(crop[kind] * min(planted.count(key), crop["cap"]) for key, crop in self.crops.items())

    def score(self, field):
        total = sum(self.plot(field, place) for place in field)
        return self.factors["crop_factor"] * total * self.multiplier(field, "field_bonus")

    def worth(self, field, animals):
        return self.score(field) + animals * (self.multiplier(field, "animal_bonus") - 1)


def every_field(spec, plots, locks):
    """Dormant crops and bare plots included."""
    free = [place for place in OPENING_ORDER[:plots] if place not in locks]
    for crops in product([None, *(crop.id for crop in spec.crops)], repeat=len(free)):
        yield locks | dict(zip(free, crops, strict=True))


class Economy:
    """Follows moves a second at a time, and asserts that each is legal."""

    def __init__(self, spec):
        self.data = spec.model_dump()
        self.numbers, self.land = self.data["economy"], self.data["land"]
        self.seasons = [Season(spec, name) for name in SEASONS]
        self.goods = {good["id"]: good for kind in ("facilities", "animals", "upgrades") for good in self.data[kind]}
        self.owned = dict.fromkeys(self.goods, 0)
        self.earned = dict.fromkeys(["facilities", "field", "animals", "clicks"], 0)
        self.field, self.time, self.coins, self.ribbons = {}, 0, 0, 0

    def plots(self):
        facilities = sum(self.owned[good["id"]] for good in self.data["facilities"])
        return min(math.floor(self.land["first_plots"] + math.sqrt(facilities / self.land["plot_cost"])), 24)

    def boost(self, track):
        factors = [up["factor"] ** self.owned[up["id"]] for up in self.data["upgrades"] if up["track"] == track]
        return (1 + self.numbers["ribbon_bonus"] * self.ribbons) * math.prod(factors)

    def output(self, kind):
        every, factor = self.numbers["milestone_every"], self.numbers["milestone_factor"]
        counts = [(good["income"], self.owned[good["id"]]) for good in self.data[kind]]
        return sum(income * count * factor ** (count // every) for income, count in counts)

    def income(self):
        """Coins a second by track; for clicks, coins a click."""
        season = self.seasons[self.time // (60 * self.land["season_minutes"]) % 4]
        herd = season.factors["animal_factor"] * season.multiplier(self.field, "animal_bonus")
        plain = {
            "facilities": self.numbers["facility_rate"] * self.output("facilities"),
            "field": self.numbers["crop_price"] * max(season.score(self.field), 0),
            "animals": self.numbers["animal_rate"] * self.output("animals") * herd,
        }
        income = {track: coins * self.boost(track) for track, coins in plain.items()}
        flat = self.numbers["click_coins"] * self.boost("clicks")
        return income | {"clicks": flat + self.numbers["click_seconds"] * sum(income.values())}

    def act(self, move):
        verb, *arguments = [move] if isinstance(move, str) else move
        getattr(self, verb)(*arguments)

    def start(self):
        assert self.time == 0

    def layout(self, rows):
        crops = {crop["glyph"]: crop for crop in self.data["crops"]}
        planted = {(row, column): crops[rows[row][column]] for row, column in PLACES if rows[row][column] != "."}
        assert set(planted) <= set(OPENING_ORDER[: self.plots()])
        assert all(60 * crop["unlock"] <= self.time for crop in planted.values())
        self.field = {place: crop["id"] for place, crop in planted.items()}

    def buy(self, name):
        good = self.goods[name]
        self.coins -= good["price"] * good.get("growth", self.numbers["price_growth"]) ** self.owned[name]
        self.owned[name] += 1
        assert self.coins > -1e-9 * sum(self.earned.values()) and self.owned[name] <= good.get("levels", 1000)

    def wait(self, seconds, clicks):
        for second in range(seconds):
            if second == 0 or self.time % 60 == 0:
                income = self.income()
                income["clicks"] *= clicks
            for track, coins in income.items():
                self.earned[track] += coins
                self.coins += coins
            self.time += 1

    def prestige(self):
        due = math.floor((sum(self.earned.values()) / self.numbers["ribbon_coins"]) ** self.numbers["ribbon_power"])
        assert due > self.ribbons
        self.ribbons, self.coins = due, 0
        self.owned |= {good["id"]: 0 for good in self.data["facilities"] + self.data["animals"]}
        self.field = {place: crop for place, crop in self.field.items() if place in OPENING_ORDER[: self.plots()]}
