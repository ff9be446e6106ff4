"""Every board can be read, with the shipped numbers and with the largest numbers and longest names that are legal."""

import pytest

import workbench as wb
from tests.legibility import unreadable, words, words_in
from workbench.draw.shapes import Picture
from workbench.games.balloons.view import board as balloons_view
from workbench.games.farm.engine.describe import short
from workbench.games.farm.view import board as farm_view
from workbench.games.racer.engine.timeline import RaceTrace
from workbench.games.racer.view import board, hud, telemetry

LONG = "Wolfram Mammoth of the Western Marches, Warden of Wymondham"
LONG_ID = "wolfram-mammoth-of-the-western-marches"


def texts(picture):
    return [text.text for text in words(picture)]


def numbered_hand(size):
    """Each card has a damage and a block of its own."""
    deck = [{"id": f"card{n}", "count": 1, "cost": n % 5, "damage": 100 + n, "block": 200 + n} for n in range(16)]
    changes = {"cards": deck, "params.handSize": size, "params.energyMax": 3, "params.enemyHp": 900, "targets": []}
    return wb.play(wb.load("cards").change(changes))


@pytest.mark.slow
@pytest.mark.parametrize("size", range(1, 17))
def test_every_card_of_a_hand_shows_its_numbers_and_takes_its_own_click(size):
    play = numbered_hand(size)
    picture = play.picture()
    assert unreadable(picture) == []
    for slot, card in enumerate(play.snapshot()["hand"]):
        n, region = int(card.removeprefix("card")), picture.regions[slot]
        assert set(words_in(picture, region)) == {f"Card{n}", str(n % 5), f"Deal {100 + n}", f"Block {200 + n}"}
        for x in (region.x + 1, region.x + region.width - 1):
            assert picture.region_at(x, region.y + region.height / 2).value == f"p{slot}"


def extreme_cards(size):
    most = {"damage": 100_000, "hits": 99, "block": 100_000, "draw": 16, "energy": 99, "strength": 999}
    card = {"id": LONG_ID, "name": LONG, "count": 60, "cost": 99, "vulnerable": 99, "weak": 99, "exhaust": True} | most
    wall = {"id": "wall", "name": "铜墙铁壁" * 4, "count": 60, "cost": 0, "block": 100_000, "weak": 99, "strength": 999}
    intent = {"id": LONG_ID, "attackPercent": 1000, "hits": 99, "block": 100_000, "strength": 999, "weak": 99}
    params = {f"params.{name}": 100_000 for name in ("enemyHp", "playerHp", "enemyAttack")}
    params |= {"params.energyMax": 98, "params.handSize": size, "params.turnLimit": 999}
    play = wb.play(wb.load("cards").change(params | {"cards": [card, wall], "rules.intents": [intent], "targets": []}))
    play.act(f"p{play.snapshot()['hand'].index('wall')}")
    return play.picture()


def extreme_farm(running):
    changes = {"crops.corn.base": 1e9, "crops.corn.name": LONG, "crops.soybean.name": LONG, "crops.corn.spring": 10}
    changes |= {"pairs.corn-soybean.bonus": 10, "pairs.corn-clover.bonus": -10, "crops.strawberry.cap": 24}
    changes |= {f"seasons.spring.{name}": 9.875 for name in ("pair_strength", "crop_factor", "animal_factor")}
    changes |= {f"economy.{name}": 1e6 for name in ("crop_price", "facility_rate", "animal_rate", "click_coins")}
    changes |= {"facilities.scarecrow.name": LONG, "facilities.well.price": 1e30, "facilities.well.income": 1e30}
    changes |= {"crops.rice.unlock": 100_000, "economy.ribbon_coins": 1, "economy.hours": 240}
    play = wb.play(wb.load("farm").change(changes))
    for move in ["start", ["auto", 400_000]] if running else [["layout", ["米豆米莓叶葵"] * 4], ["lock", [0, 0]]]:
        play.act(move)
    return farm_view.board(play.spec, play.state, farm_view.Selection(selected=7))


def extreme_balloons():
    spec = wb.load("balloons").change({"board.width": 320, "supply.preview": 5, "rainbow.multiplier": 100})
    spec = spec.change({"rainbow.gestures": 100})
    return balloons_view.board(spec, wb.play(spec).snapshot() | {"score": 987_654_321_098, "rainbow": 100})


def extreme_racer(screen):
    spec = wb.load("racer")
    cars = [spec.vehicles[0].model_dump() | {"id": f"{LONG_ID}{n}", "name": LONG} for n in range(8)]
    changes = {"vehicles": cars, "race.laps": 10, "track.name": LONG, "targets": []}
    zones = [zone.model_dump() | ({"id": LONG_ID} if zone.kind == "crossing" else {}) for zone in spec.track.zones]
    play = wb.play(spec.change(changes | {"track.zones": zones}))
    spec = play.spec
    play.act({"ticks": 44_000 if screen == "race" else 10**6, "auto": True})
    if screen == "plots":
        curves = telemetry.TelemetryPlots(RaceTrace.of(play), 0)
        return Picture(hud.WIDTH, telemetry.PLOTS_HEIGHT, "", curves.curves() + curves.cursor(play.state.tick))
    screens = {"start": hud.start_screen(spec), "choice": hud.choice_screen(spec, 7)}
    return screens.get(screen) or board.board(spec, play.state)


EXTREMES = {
    **{f"cards, a hand of {size}": lambda size=size: extreme_cards(size) for size in (5, 7, 16)},
    "farm, planting": lambda: extreme_farm(running=False),
    "farm, economy": lambda: extreme_farm(running=True),
    "balloons": extreme_balloons,
    **{f"racer, {s}": lambda s=s: extreme_racer(s) for s in ("start", "choice", "race", "results", "plots")},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", EXTREMES)
def test_extreme_numbers_and_names_can_be_read(name):
    assert unreadable(EXTREMES[name]()) == []


@pytest.mark.slow
@pytest.mark.parametrize("game", ["cards", "cards-rich", "farm", "balloons", "racer"])
def test_a_shipped_game_can_be_read_from_start_to_end(game):
    play = wb.play(wb.load(game)).follow()
    for position in (0, play.length // 3, play.length):
        play.seek(position)
        assert unreadable(play.picture()) == []


def test_the_farms_header_gives_the_seasons_three_factors():
    play = wb.play(wb.load("farm"))
    play.act(["season", "winter"])
    header = [text.text for text in words(play.picture()) if text.y < farm_view.plot_centre(0)[1] - 42]
    assert "pairs × 0.8 crops × 0.7 animals × 1.55" in " ".join(" ".join(header).split())


@pytest.mark.parametrize(
    ("value", "written"),
    [(999.4, "999"), (999.6, "1K"), (1.81e12, "1.81T"), (2.5e15, "2.5e15"), (1e30, "1e30"), (0.00002, "2e-5")],
)
def test_the_farm_writes_any_number_in_a_few_letters(value, written):
    assert short(value) == written


def test_pop_and_link_shows_its_title():
    assert "Pop & Link" in texts(wb.play(wb.load("balloons")).picture())


@pytest.mark.slow
@pytest.mark.parametrize("game", ["cards-rich", "farm", "balloons", "racer"])
def test_a_studios_axes_can_be_read(game):
    plots = wb.studio(wb.load(game), range(1, 9)).plots()
    assert unreadable(plots) == []
    assert game != "racer" or {"police", "muscle", "monster", "van"} <= set(texts(plots))
