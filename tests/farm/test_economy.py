import json

import numpy as np
import pytest

import workbench as wb
from tests.farm import oracle
from tests.farm.tables import random_table
from workbench.games import farm
from workbench.games.farm.bots.choices import BOTS
from workbench.games.farm.bots.runs import BotRunner
from workbench.games.farm.solvers.gap_to_best import gap_to_best

SEEDS = range(1, 6)


@pytest.fixture(scope="module")
def simple(spec):
    economy = {"facility_rate": 1, "animal_rate": 1, "crop_price": 1, "click_coins": 1000, "click_seconds": 0}
    economy |= {"price_growth": 1.1, "ribbon_coins": 1000, "ribbon_power": 0.5, "milestone_factor": 2}
    return spec.change({"economy": economy, "seasons.spring.animal_factor": 1, "crops.sunflower.unlock": 0})


def test_a_short_game_by_hand(simple):
    play = wb.play(simple)
    for move in ["start", "click", ["buy", "scarecrow", 10], ["buy", "hen"], ["plant", "sunflower", [1, 2]]]:
        play.act(move)
    now = play.snapshot()
    assert now["coins"] == pytest.approx(1000 - 10 * (1.1**10 - 1) / 0.1 - 40)
    assert now["plots"] == 5  # 3 + sqrt(10 / 2); the hen is no facility
    assert now["income"] == pytest.approx({"facilities": 10 * 0.2 * 2, "field": 0.4, "animals": 0.5 * 1.2})
    assert play.act(["wait", 100, 0.03])[0]["earned"] == pytest.approx(100 * 5 + 3000)
    play.act(["buy", "gloves"])
    assert play.act("prestige") == [{"kind": "prestige", "ribbons": 2}]  # sqrt(4,500 / 1,000)
    now = play.snapshot()
    assert (now["coins"], now["plots"], now["owned"]["hen"], now["owned"]["gloves"]) == (0, 3, 0, 1)
    assert now["click"] == pytest.approx(1000 * 2 * 1.2)


def test_a_wait_crosses_seasons_and_reports_unlocks(spec):
    play = wb.play(spec)
    play.act("start")
    play.act(["plant", "corn", [1, 2]])
    events = play.act(["wait", 30 * 60])
    factors = [spec.get(f"seasons.{season}.crop_factor") for season in oracle.SEASONS]
    assert events[0]["earned"] == pytest.approx(480 * spec.economy.crop_price * np.dot(factors, [1, 1.1, 1, 0]))
    assert events[1] == {"kind": "season", "season": "winter"}
    assert {event["crop"] for event in events[2:]} == {"carrot", "onion", "winter_wheat", "clover"}


@pytest.mark.slow
@pytest.mark.parametrize("bot", BOTS)
def test_a_bots_moves_agree_with_the_oracle_and_the_batch(spec, bot):
    spec = (
        spec
        if bot == "greedy"
        else spec.change({"economy.hours": 8, "player.patience": 20, "economy.ribbon_coins": 1e3})
    )
    play, ledger = wb.play(spec, seed=3).finish(bot), oracle.Economy(spec)
    for move in play.moves:
        ledger.act(move)
    end, row = play.snapshot(), wb.simulate(spec, [3], bot).iloc[0]
    assert end["over"] and end["prestiges"] == row["prestiges"] > 0 and play.hint(bot) is None
    assert end["season"] == "winter"
    assert end["earned"] == pytest.approx(ledger.earned) and end["owned"] == ledger.owned
    assert end["plots"] == ledger.plots() == row["plots"] and end["ribbons"] == ledger.ribbons
    assert row["earned"] == pytest.approx(sum(end["earned"].values()), rel=1e-12)


def test_the_closing_year_agrees_with_the_oracle(spec):
    # The stubborn bot keeps one field, so the oracle can take it through the year without planning any.
    spec = spec.change({"economy.hours": 4})
    ledger, year = oracle.Economy(spec), []
    for move in wb.play(spec, seed=2).finish("stubborn").moves:
        ledger.act(move)
    for ledger.time in range(0, 1920, 480):
        year.append(
            np.multiply(list(ledger.income().values()), [1, 1, 1, spec.player.click_rate * spec.player.clicking])
        )
    row, year = wb.simulate(spec, [2], "stubborn").iloc[0], np.array(year)
    assert row["income"] == pytest.approx(year.sum() / 4)
    assert row[oracle.SEASONS].tolist() == pytest.approx(4 * year.sum(axis=1) / year.sum())
    assert row.filter(like="share_").tolist() == pytest.approx(year.sum(axis=0) / year.sum())


def test_rows_depend_on_the_seed_alone(spec):
    rows = wb.simulate(spec, range(1, 9), workers=2)
    assert rows.equals(wb.simulate(spec, range(8, 0, -1), workers=1)[::-1].reset_index(drop=True))
    assert rows["earned"].nunique() == 8


def test_looking_at_a_run_does_not_change_it(spec):
    runner, marks = BotRunner(spec, "greedy"), np.arange(0, 86_401, 100)
    states = runner.run(1, marks)
    assert states["time"][1:].tolist() == marks.tolist() and (np.diff(states["earned"][1:].sum(axis=1)) > 0).all()
    assert states[0]["earned"].sum() == wb.simulate(spec, [1])["earned"][0]


def test_the_greedy_players_fields_are_close_to_the_proven_best(spec):
    prompt = spec.change({"player.delay": 0})
    states = BotRunner(prompt, "greedy").run(1, np.arange(200, 86_000, 7 * 480))[1:]
    shares = [gap_to_best(prompt, state).share for state in states]
    assert np.mean(shares) > 0.99 and min(shares) > 0.95 and max(shares) <= 1 + 1e-9


def test_the_bots_rank_as_their_names_say(spec):
    runs = {bot: wb.simulate(spec, SEEDS, bot).median() for bot in BOTS}
    earned = {bot: run["earned"] for bot, run in runs.items()}
    assert earned["clicker"] > earned["greedy"] > max(earned["idler"], earned["stubborn"], earned["careless"])
    assert runs["idler"]["share_clicks"] == 0 and runs["stubborn"]["winter"] < runs["greedy"]["winter"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        {"economy.price_growth": 1.01, "economy.milestone_every": 1, "economy.milestone_factor": 100},
        {"economy.ribbon_coins": 1, "economy.ribbon_power": 1, "economy.ribbon_bonus": 10, "player.patience": 10},
        {"economy.crop_price": 0, "economy.click_coins": 0},
        {"economy.crop_price": 0, "seasons.summer.animal_factor": 0, "player.delay": 0},
        {"facilities": [], "animals": [], "upgrades": []},
        {"land.season_minutes": 1440, "land.first_plots": 24, "player.delay": 3600},
        {"crops": [{"id": "late", "glyph": "L", "unlock": 90}], "pairs": []},
    ],
)
def test_extreme_economies_end_and_stay_finite(spec, changes):
    extreme = spec.change({"economy.hours": 2} | changes)
    for bot in ("greedy", "careless", "stubborn"):
        assert np.isfinite(wb.simulate(extreme, [1], bot)[["earned", "income"]]).all(axis=None)
    play = wb.play(extreme)
    play.act("start")
    play.act(["auto", 7200])
    assert json.dumps(play.snapshot(), allow_nan=False) and "2:00:00" in repr(play)
    for study in (farm.income, farm.swing, farm.clicking):
        assert study(extreme, [1]).plot().png()


def test_the_largest_tables_run(spec):
    animals = [{"id": f"a{n}", "price": 10 + n, "income": 0.01} for n in range(23)]
    largest = random_table(spec, 1, 40).change({"animals": animals, "economy.hours": 1})
    assert wb.simulate(largest, [1])["share_field"][0] > 0


@pytest.mark.slow
def test_the_shared_tools_work_on_the_economy(spec):
    richer = spec.change({"economy.click_seconds": 0.1})
    assert wb.compare(spec, richer, SEEDS).table.loc["earned", "verdict"] == "higher"
    assert len(wb.sweep(spec, {"economy.crop_price": [0.1, 0.4]}, SEEDS).table)
    target = {"id": "clicks", "metric": "share_clicks", "low": 0.19, "high": 0.21, "runs": 2}
    tuned = wb.tune(
        spec.change({"economy.hours": 3, "player.clicking": 0.5}), ["economy.click_seconds"], [target], trials=12
    )
    # Two clicks a second, each worth s seconds of income, give a share of 2s / (1 + 2s).
    assert tuned.met and tuned.spec.economy.click_seconds == pytest.approx(0.125, abs=0.01)
    studio = wb.studio(spec, SEEDS)
    studio.open_bar(studio.plots().regions[0].value)
    assert studio.play.snapshot()["over"]
