"""A free-to-play season: earn gems, spend them on upgrades or summons, and wait for a legend.

Its tables are sources.csv, sinks.csv and prizes.csv. Balance it in notebook.ipynb, or run:
workbench simulate economy --game game.py
"""

import math
from typing import Annotated

from pydantic import Field

from workbench import kit

MOST_SOURCES, MOST_SINKS, LEGENDS_SHOWN = 12, 8, 40
END_DAY, SUMMON, BUY = 0, 1, 2  # the rules know a move by its place in `moves`, and BUY + n buys row n of sinks.csv
NOTHING, LEGEND = -2, -1  # what the last summon gave, unless it was a row of prizes.csv


class Source(kit.Model):
    """A row of sources.csv: where gems come from."""

    id: kit.Id
    gems: Annotated[int, kit.Number(0, 10_000, "gems", usual=(0, 600))]
    every: Annotated[int, kit.Number(1, 365, "days", "It pays on each multiple of this day", usual=(1, 30))] = 1
    chance: Annotated[float, kit.Number(0, 1, about="That the player collects it")] = 1.0


class Sink(kit.Model):
    """A row of sinks.csv: an upgrade, which competes with summons for the gems."""

    id: kit.Id
    price: Annotated[int, kit.Number(1, 100_000, "gems", "Of the first level", usual=(50, 1000))]
    price_rise: Annotated[int, kit.Number(0, 100_000, "gems", "With each level", usual=(0, 500))] = 0
    levels: Annotated[int, kit.Number(0, 99, "levels", usual=(0, 10))] = 1
    power: Annotated[int, kit.Number(0, 10_000, "power", "For each level", usual=(0, 200))] = 0
    daily_gems: Annotated[int, kit.Number(0, 1000, "gems", "For each level", usual=(0, 50))] = 0


class Prize(kit.Model):
    """A row of prizes.csv: what a summon gives when it is not a legend."""

    id: kit.Id
    weight: Annotated[int, kit.Number(1, 10_000, usual=(1, 100))]
    power: Annotated[int, kit.Number(0, 10_000, "power", usual=(0, 50))] = 0


class Spec(kit.Spec):
    """Every number lives here or in a table, with its bounds. Each gets a slider. All the values are chosen."""

    game: str = "economy"
    days: Annotated[int, kit.Number(1, 365, "days", "The length of the season", usual=(14, 120))] = 60
    first_gems: Annotated[int, kit.Number(0, 100_000, "gems", "A new player's gift", usual=(0, 2000))] = 300
    summon_price: Annotated[int, kit.Number(10, 10_000, "gems", usual=(50, 200))] = 100
    legend_chance: Annotated[float, kit.Number(0, 1, about="Of a legend from a summon", usual=(0, 0.05))] = 0.025
    pity: Annotated[int, kit.Number(1, 1000, "summons", "This many always hold a legend", usual=(10, 90))] = 50
    soft_pity: Annotated[int, kit.Number(1, 100, "summons", "The chance climbs over the last few", usual=(1, 20))] = 5
    legend_power: Annotated[int, kit.Number(0, 10_000, "power", usual=(50, 400))] = 150
    sources: Annotated[kit.Table[Source], Field(max_length=MOST_SOURCES)] = kit.read_table("sources.csv", Source)
    sinks: Annotated[kit.Table[Sink], Field(max_length=MOST_SINKS)] = kit.read_table("sinks.csv", Sink)
    prizes: Annotated[kit.Table[Prize], Field(min_length=1)] = kit.read_table("prizes.csv", Prize)


class State(kit.State):
    """All that changes during a season. `wb.trace` can follow any of these numbers."""

    day: int
    ended: bool
    gems: int
    earned: int
    power: int
    summons: int
    misses: int  # the pity timer: summons since the last legend
    legends: int
    drought: int  # days that have ended since the last legend
    longest_drought: int
    last_prize: int = NOTHING
    levels: list[int] = kit.array(MOST_SINKS)
    paid_today: list[int] = kit.array(MOST_SOURCES)
    paid_by_upgrades: int
    legend_days: kit.Pile = kit.pile(LEGENDS_SHOWN)


def price_of(spec: Spec, s: State, sink: int) -> int:
    return spec.sinks[sink].price + s.levels[sink] * spec.sinks[sink].price_rise


def can_buy(spec: Spec, s: State, sink: int) -> bool:
    return s.levels[sink] < spec.sinks[sink].levels and s.gems >= price_of(spec, s, sink)


def legend_chance(spec: Spec, s: State) -> float:
    """Of the next summon. Over the last `soft_pity` summons of the timer it climbs evenly to 1."""
    climbed = max(s.misses + 1 + spec.soft_pity - spec.pity, 0) / spec.soft_pity
    return 1 - (1 - spec.legend_chance) * (1 - climbed)


def begin_day(spec: Spec, s: State, rng: kit.Rng) -> None:
    s.day += 1
    s.paid_by_upgrades = sum(s.levels[n] * sink.daily_gems for n, sink in enumerate(spec.sinks))
    income, luck = s.paid_by_upgrades, rng.stream("sources")  # its own stream, so a summon more changes no income
    for n, source in enumerate(spec.sources):
        is_paid = s.day % source.every == 0 and luck.random() < source.chance
        s.paid_today[n] = source.gems if is_paid else 0
        income += s.paid_today[n]
    s.gems += income
    s.earned += income


def summon(spec: Spec, s: State, rng: kit.Rng) -> None:
    s.gems -= spec.summon_price
    s.summons += 1
    if rng.stream("legends").random() < legend_chance(spec, s):
        s.last_prize, s.misses, s.drought = LEGEND, 0, 0
        s.legends += 1
        s.power += spec.legend_power
        if len(s.legend_days) < LEGENDS_SHOWN:
            s.legend_days.append(s.day)
    else:
        s.last_prize = rng.stream("prizes").weighted([prize.weight for prize in spec.prizes])
        s.misses += 1
        s.power += spec.prizes[s.last_prize].power


def summoner(spec: Spec, s: State, rng: kit.Rng) -> int:
    """A bot is a kind of player. It returns a move."""
    return SUMMON if s.gems >= spec.summon_price else END_DAY


def spender(spec: Spec, s: State, rng: kit.Rng) -> int:
    for sink in range(len(spec.sinks)):
        if can_buy(spec, s, sink):
            return BUY + sink
    return summoner(spec, s, rng)


def saver(spec: Spec, s: State, rng: kit.Rng) -> int:
    is_certain = s.gems >= (spec.pity - s.misses) * spec.summon_price
    return summoner(spec, s, rng) if is_certain or s.day == spec.days else END_DAY


class Game(kit.TurnGame):
    spec_type, state_type = Spec, State
    outcome, headline = "legends", ("longest_drought", "power")
    bots = {
        "spender": kit.Bot("Buys the first upgrade that it can afford, and summons with the rest", choose=spender),
        "summoner": kit.Bot("Spends every gem on summons, at once", choose=summoner),
        "saver": kit.Bot("Summons only when it can afford the whole pity timer, or on the last day", choose=saver),
    }

    def moves(self, spec: Spec) -> list[str]:
        return ["end day", "summon", *(f"buy {sink.id}" for sink in spec.sinks)]

    def setup(self, spec: Spec, s: State, rng: kit.Rng) -> None:
        s.gems = spec.first_gems
        begin_day(spec, s, rng)

    def legal(self, spec: Spec, s: State, move: int) -> bool:
        if move >= BUY:
            return can_buy(spec, s, move - BUY)
        return move == END_DAY or s.gems >= spec.summon_price

    def apply(self, spec: Spec, s: State, move: int, rng: kit.Rng) -> None:
        if move == SUMMON:
            summon(spec, s, rng)
        elif move >= BUY:
            s.gems -= price_of(spec, s, move - BUY)
            s.levels[move - BUY] += 1
            s.power += spec.sinks[move - BUY].power
        else:
            s.drought += 1
            s.longest_drought = max(s.longest_drought, s.drought)
            s.ended = s.day == spec.days
            if not s.ended:
                begin_day(spec, s, rng)

    def over(self, spec: Spec, s: State) -> bool:
        return s.ended

    def score(self, spec: Spec, s: State, player: int) -> int:
        return s.power

    def metrics(self, spec: Spec) -> dict[str, kit.Metric]:
        return {
            "legends": kit.Metric("Legends summoned", "int32", title="number of legends"),
            "longest_drought": kit.Metric("The most days in a row that passed without a new legend", "int32"),
            "power": kit.Metric("From legends, prizes and upgrades", "int32"),
            "summons": kit.Metric("Summons made", "int32", title="number of summons"),
            "earned": kit.Metric("Gems earned", "int32", title="total of gems earned"),
        }

    def draw(self, spec: Spec, s: State) -> kit.Picture:
        return board(spec, s, [not s.ended and self.legal(spec, s, n) for n in range(len(self.moves(spec)))])


# The board. It is plain Python, and none of it is needed to simulate.

NIGHT, PANEL, LINE, PALE, DIM = "#161a33", "#232949", "#3a4272", "#f2f0ff", "#aab0d8"
GOLD, GEM, VIOLET, ROSE = "#ffc94d", "#62dcf0", "#7357e6", "#ff8fa3"
PRIZE_INKS = ("#aab0d8", "#6fb4ff", "#c792ff", "#7fe0a8")
DIAMOND = [(-1, -0.35), (-0.55, -0.9), (0.55, -0.9), (1, -0.35), (0, 1)]


def star(x: float, y: float, size: float, ink: str, points: int = 5) -> kit.Polygon:
    turns = [(math.pi * n / points, 0.45 if n % 2 else 1) for n in range(2 * points)]
    return kit.Polygon(kit.placed([(r * math.sin(a), -r * math.cos(a)) for a, r in turns], x, y, size), fill=ink)


def button(picture: kit.Picture, box: tuple[float, float, float, float], label: str, move: int, is_on: bool) -> None:
    x, y, width, height = box
    picture.add(kit.Rect(*box, 8, fill=VIOLET if is_on else NIGHT, stroke=None if is_on else LINE))
    picture.add(kit.Text(x + width / 2, y + height / 2, label, 12, PALE if is_on else DIM, bold=is_on))
    picture.regions.append(kit.Region(*box, move))


def board(spec: Spec, s: State, legal: list[bool]) -> kit.Picture:
    shop_top = 92 + 19 * max(len(spec.sources) + 1, 3)
    bottom = max(shop_top + 46 * len(spec.sinks) + 44, 366)
    when = "The season is over" if s.ended else f"Day {s.day} of {spec.days}"
    caption = f"{when}: {s.gems:,} gems, power {s.power:,}, legends {s.legends}, pity {s.misses} of {spec.pity}."
    picture = kit.Picture(620, bottom + 54, caption)
    picture.add(kit.Rect(0, 0, 620, picture.height, fill=NIGHT), kit.Text(16, 26, when, 17, PALE, "left", bold=True))
    icons = (
        kit.Polygon(kit.placed(DIAMOND, 250, 26, 10), fill=GEM),
        star(382, 26, 11, ROSE, 4),
        star(518, 26, 11, GOLD),
    )
    totals = (f"{s.gems:,} gems", f"{s.power:,} power", f"{s.legends:,} legend{'' if s.legends == 1 else 's'}")
    for icon, x, total in zip(icons, (266, 398, 534), totals, strict=True):
        picture.add(icon, kit.Text(x, 26, total, 12, PALE, "left", bold=True))
    draw_altar(picture, spec, s, bottom, legal[SUMMON])
    draw_income(picture, spec, s, shop_top - 58)
    for n, sink in enumerate(spec.sinks):
        y, gains = shop_top + 46 * n, ((sink.power, "power"), (sink.daily_gems, "gems a day"))
        gives = ", ".join(f"+{amount:,} {unit}" for amount, unit in gains if amount) or "for show"
        name = f"{kit.shortened(sink.id, 120, 12, True)}  {s.levels[n]}/{sink.levels}"
        picture.add(kit.Rect(312, y, 296, 40, 10, fill=PANEL), kit.Text(324, y + 13, name, 12, PALE, "left", bold=True))
        picture.add(kit.Text(324, y + 28, kit.shortened(gives, 176, 10), 10, DIM, "left"))
        label = f"Buy {price_of(spec, s, n):,}" if s.levels[n] < sink.levels else "Complete"
        button(picture, (504, y + 6, 98, 28), label, BUY + n, legal[BUY + n])
    button(picture, (312, bottom - 38, 296, 38), "End the day", END_DAY, legal[END_DAY])
    picture.add(kit.Rect(12, bottom + 22, 596, 6, 3, fill=LINE))
    picture.add(kit.Rect(12, bottom + 22, 596 * s.day / spec.days, 6, 3, fill=GEM))
    picture.add(*(star(12 + 596 * (day - 0.5) / spec.days, bottom + 24, 10, GOLD) for day in s.legend_days))
    drought = f"Days since a legend: {s.drought}. Longest drought: {s.longest_drought}."
    picture.add(kit.Text(12, bottom + 43, drought, 11, DIM, "left"))
    return picture


def draw_altar(picture: kit.Picture, spec: Spec, s: State, bottom: int, can_summon: bool) -> None:
    """The last prize, inside a ring that fills as the pity timer runs."""
    x, y, prize = 156, (bottom - 48) / 2, s.last_prize
    ink = GOLD if prize == LEGEND else VIOLET if prize == NOTHING else PRIZE_INKS[prize % len(PRIZE_INKS)]
    picture.add(kit.Rect(12, 50, 288, bottom - 50, 10, fill=PANEL))
    picture.add(*(star(26 + n * 97 % 260, 64 + n * 61 % (bottom - 170), 2 + n % 3, LINE, 4) for n in range(26)))
    picture.add(
        kit.Ellipse(x, y, 92, 92, fill=NIGHT), *(kit.Ellipse(x, y, r, r, fill=ink, alpha=0.1) for r in (72, 56, 40))
    )
    for share, colour in ((1, LINE), (s.misses / spec.pity, GOLD)):
        arc = [(math.sin(math.tau * share * n / 60), -math.cos(math.tau * share * n / 60)) for n in range(61)]
        picture.add(*[kit.Polygon(kit.placed(arc, x, y, 88), closed=False, stroke=colour, line=8)] if share else [])
    picture.add(star(x, y - 12, 40 if prize == LEGEND else 30, ink, 5 if prize == LEGEND else 4))
    if prize != NOTHING:
        name, power = (
            ("Legend!", spec.legend_power) if prize == LEGEND else (spec.prizes[prize].id, spec.prizes[prize].power)
        )
        picture.add(kit.Text(x, y + 36, kit.shortened(name, 120, 14, True), 14, PALE, bold=True))
        picture.add(kit.Text(x, y + 54, f"+{power:,} power", 11, PALE))
    picture.add(kit.Text(x, bottom - 86, f"Pity timer: {s.misses:,} of {spec.pity:,} summons", 13, GOLD, bold=True))
    picture.add(kit.Text(x, bottom - 67, f"Chance of a legend now: {legend_chance(spec, s):.1%}", 11, DIM))
    button(picture, (24, bottom - 50, 264, 38), f"Summon for {spec.summon_price:,} gems", SUMMON, can_summon)


def draw_income(picture: kit.Picture, spec: Spec, s: State, height: int) -> None:
    picture.add(
        kit.Rect(312, 50, 296, height, 10, fill=PANEL), kit.Text(324, 67, "Today's gems", 12, DIM, "left", bold=True)
    )
    rows = [(source.id, s.paid_today[n], -s.day % source.every) for n, source in enumerate(spec.sources)]
    for row, (name, gems, wait) in enumerate([*rows, ("upgrades", s.paid_by_upgrades, 0)]):
        y, amount = 88 + 19 * row, f"+{gems:,}" if gems else f"on day {s.day + wait}" if wait else "none"
        picture.add(kit.Text(324, y, kit.shortened(name, 180, 12), 12, PALE if gems else DIM, "left"))
        picture.add(kit.Text(596, y, amount, 12, GEM if gems else DIM, "right", bold=gems > 0))
