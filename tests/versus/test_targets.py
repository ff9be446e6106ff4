"""A tournament or a table of matchups as a design target."""

import json

import pytest

import workbench as wb
from tests.versus.odds import OddsSpec, paths, table_of
from workbench.cli import main
from workbench.game.mending import mended

ABC = {"paths": ["sides.0", "sides.1"], "options": ["a", "b", "c"]}
LOPSIDED = table_of(3, ab=0.7, ac=0.8, bc=0.4)


def of_matchups(metric, **more):
    return wb.Target(**{"id": metric, "tool": "matchups", "given": ABC, "metric": metric, "high": 0.55} | more)


def test_each_metric_is_the_true_one():
    truths = {"highest_win": 0.75, "lowest_win": 0.35, "highest_pair": 0.8, "win=c": 0.4, "pair=c vs b": 0.6}
    truths["seat=1"] = 0.5
    card = wb.check(LOPSIDED, [of_matchups(metric) for metric in truths])
    for metric, truth in truths.items():
        row = card.table.loc[metric]
        assert row.low < truth < row.high < row.low + 0.02
        assert row.status == ("met" if truth < 0.55 else "missed")
    assert len(card.provenance) == 1


def test_a_tournaments_target_reads_what_the_tournament_does():
    spec, given = OddsSpec(strengths=(1, 10)), {"bots": ["a", "b"]}
    target = wb.Target(id="skill", tool="tournament", given=given, metric="rating=b", low=350, runs=3000)
    row, rated = wb.check(spec, [target]).table.loc["skill"], wb.tournament(spec, ["a", "b"], 3000).table.loc["b"]
    assert (row.value, row.low, row.high, row.status) == (rated.rating, rated.rating_low, rated.rating_high, "met")
    assert row.low < 400 < row.high


def test_the_highest_of_equals_is_not_flattered_by_luck():
    spec = OddsSpec()
    target = of_matchups("highest_win", given={"paths": paths(spec), "options": list("abcde")})
    lows = [wb.check(spec, [target], range(first, first + 30), 1).table.low.iloc[0] for first in range(1, 1200, 30)]
    assert sum(low > 0.5 for low in lows) <= 3


@pytest.mark.slow
def test_tune_mends_a_dominant_option():
    tuned = wb.tune(OddsSpec(boost=3), {"boost": (0.5, 3)}, [of_matchups("highest_win", runs=1500)], trials=8)
    assert tuned.met
    assert 1 < tuned.spec.boost < 0.55 / 0.45


def test_it_is_saved_as_json_and_checked_from_the_command_line(tmp_path, capsys):
    plain = wb.Target(id="seat", metric="win_0", high=0.6, runs=100)
    spec = LOPSIDED.change({"targets": [plain, of_matchups("highest_win", given=ABC | {"options": ("a", "b")})]})
    saved = json.loads(spec.save(tmp_path / "odds.json").read_text("utf-8"))["targets"]
    assert not {"tool", "given"} & set(saved[0])
    assert wb.load(tmp_path / "odds.json").targets == spec.targets
    assert main(["check", str(tmp_path / "odds.json")]) == 1
    assert "matchups highest_win" in capsys.readouterr().out


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_it_survives_a_spreadsheet(tmp_path, suffix):
    spec = LOPSIDED.change({"targets": [of_matchups("highest_win"), wb.Target(id="seat", metric="win_0", high=0.6)]})
    spec.save_table("targets", tmp_path / f"targets.{suffix}")
    assert LOPSIDED.with_table("targets", tmp_path / f"targets.{suffix}").targets == spec.targets


def test_an_edit_that_cuts_it_loose_drops_it():
    spec = OddsSpec(targets=[of_matchups("highest_win")])
    after = mended(spec, spec.change({"seats": 3}))
    assert not after.spec.targets
    assert "each of the 3 seats" in after.remarks[0]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"tool": "matchup"}, "unknown tool 'matchup'. Did you mean 'matchups'"),
        ({"tool": None}, "needs a `tool`"),
        ({"metric": "win=d"}, "unknown metric 'win=d'"),
        ({"metric": "win_0"}, "unknown metric 'win_0'"),
        ({"given": {"paths": ABC["paths"]}}, "matchups needs options"),
        ({"given": ABC | {"seeds": 5}}, "unknown argument of matchups 'seeds'"),
        ({"given": ABC | {"options": 3}}, "options: must be a list"),
        ({"given": ABC | {"paths": [1, 2]}}, "paths: must be"),
        ({"given": {"bots": [print, "a"]}}, "saved as JSON"),
        ({"tool": "tournament", "given": {"bots": ["a", "b"]}, "bot": "a"}, "leave `bot` out"),
        ({"stat": "p90"}, "has no p90"),
        ({"high": 55}, "must be a share from 0 to 1"),
    ],
)
def test_a_target_that_asks_amiss_is_refused(changes, message):
    target = {"id": "x", "tool": "matchups", "given": ABC, "metric": "highest_win", "high": 0.55} | changes
    with pytest.raises(wb.SpecError, match=message):
        wb.check(LOPSIDED, [target])
