"""Hosted playtests and replays, read as sessions."""

import json
import shutil
import time
import warnings
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import workbench as wb
from tests.playtests.hosted import host
from tests.turns.games import ROLL, Race
from workbench.game.registry import register_kept, registered
from workbench.game.replays.playtest_log import LoggedSeat, PlaytestLog
from workbench.stats.unpaired import Sample, unpaired_difference

FIXTURES = Path(__file__).parents[1] / "fixtures"
TESTERS = dict.fromkeys(["007", "no", "伟", "Ana", "Ben", "Cy"], "ten")


@pytest.fixture
def race():
    return Race.spec_type(id="race")


def test_a_hosted_game_gives_who_played_their_times_their_words_and_its_moves(tmp_path, ashdeck, monkeypatch):
    clock = iter([100, 100, 104, 105, 115, 116, 122, 123, 124])
    with closing(PlaytestLog(tmp_path)) as log, monkeypatch.context() as patch:
        seats = [LoggedSeat(bot="mcts"), LoggedSeat(log.add_tester("key", "007"))]
        patch.setattr(time, "time", lambda: next(clock))
        table = log.add_table(ashdeck, "", 7, "", seats)
        for number, move in enumerate([None, 0, False, "dog", ["scout", 3]]):
            log.add_move(table, 1 - number % 2, move, ())
        log.close_table(table, "ended", metrics={"win_0": 0.0, "win_1": 1.0, "rating": 1500, "status": 3})
        log.set_seats(table, [seats[0], LoggedSeat(seats[1].tester, rating=4, comment="<b>=1+1")])
    sessions = wb.observed(tmp_path)
    (row,) = sessions.table.to_dict("records")
    wanted = {"tester": "007", "lineup": "mcts vs person", "seed": 7, "abandoned": False, "people_win": 1}
    assert row.items() >= (wanted | {"rating": 1500, "rating_": 4, "status": 3, "status_": "ended"}).items()
    assert row["seconds_a_move"] == 6 and table.link not in str(row)  # the median of 4, 10 and 6
    assert list(map(repr, sessions.moves["move"])) == ["None", "0", "False", "'dog'", "['scout', 3]"]
    assert sessions.moves["seconds"].tolist() == [4, 1, 10, 1, 6]
    assert sessions.feedback[["tester", "rating", "comment"]].to_numpy().tolist() == [["007", 4, "<b>=1+1"]]
    assert sessions.finding == "1 session by 1 player. The mean of 1 rating is 4.0 out of 5."
    assert "&lt;b&gt;=1+1" in next(sessions._outputs())[0]["text/html"]


def test_the_first_format_is_read_without_its_game_and_opens_with_it(tmp_path, monkeypatch):
    monkeypatch.delitem(registered(), "counting", raising=False)
    shutil.copytree(FIXTURES / "v5" / "counting", tmp_path / "record")
    with register_kept():
        sessions = wb.observed(tmp_path / "record")
        assert sessions.table["score_0"].fillna(0).tolist() == [-10, 0, 0]
        assert sessions.where(tester="伟").table["abandoned"].iloc[0]
        with pytest.raises(wb.SpecError, match="wb.load_game"):
            sessions.play(1)
        game = wb.load_game(FIXTURES / "v3" / "counting" / "counting.py")
        with warnings.catch_warnings(action="ignore"):  # the fingerprint differs between Pythons
            end, start = sessions.play(1), sessions.play(1, 0)
        assert game.measure(end.spec, end.state)["score_0"] == -10 and start.upcoming == end.moves


def test_an_ab_test_leads_with_the_rating_and_a_generous_rater_cancels_out(tmp_path, race):
    usual = dict(zip(TESTERS, [1, 1, 2, 3, 4, 4], strict=True))

    def rate(name, arm):
        return usual[name] + (arm == "B" and name != "Cy"), ""

    folder = host(tmp_path, [race, race.change({"goal": 22})], TESTERS, 4, "random", rate=rate)
    sessions = wb.observed(folder)
    result = wb.compare(sessions)
    assert result.finding.startswith("Testers rate arm B higher: 3.3 against 2.5 out of 5. ")
    # Student's, at 97.5%, of the six differences 1, 1, 1, 1, 1 and 0.
    assert result.table.loc["rating", ["low", "high"]].tolist() == pytest.approx([0.306, 1.361], abs=1e-3)
    assert "Arm B has goal 20 → 22." in result.notes and race.hash in [each.spec_hash for each in result.provenance]
    assert wb.compare(sessions.where(arm="B"), sessions.where(arm="A")).table.loc["rating", "verdict"] == "lower"
    with pytest.raises(wb.SpecError, match="is no A/B test"):
        wb.compare(sessions.where(arm="A"))
    with pytest.raises(wb.SpecError, match="several specs, and this is none of them"):
        wb.compare(sessions, race.change({"goal": 5}))


def false_preferences(people, playtests=400):
    """Each tester has their own level, and their own taste for B, which is 0 on average."""
    luck, found = np.random.default_rng(1), 0
    for _ in range(playtests):
        level, taste, sides = luck.normal(3, 0.8, people), luck.normal(0, 0.6, people), []
        for sign in (-0.5, 0.5):
            who = np.repeat(np.arange(people), luck.integers(1, 6, people))
            rating = level[who] + sign * taste[who] + luck.normal(0, 0.6, len(who))
            sides.append(Sample(rating.round().clip(1, 5), who))
        found += unpaired_difference(*sides, False, shares_players=True).moved
    return found / playtests


@pytest.mark.parametrize("people", [5, 12])
def test_testers_with_no_preference_are_rarely_given_one(people):
    assert 0.01 < false_preferences(people) < 0.07


def test_a_bot_in_the_peoples_seats_meets_the_bots_that_they_met(tmp_path, race):
    folder = host(tmp_path, [race], TESTERS, 8, "greedy", gives_up=lambda name, number: number == 0)
    sessions = wb.observed(folder)
    assert sessions.finding == "48 sessions by 6 players, with 6 abandoned."
    result = wb.compare(sessions, race, 2000, ["ten", "greedy"])
    seats = [wb.simulate(race, 2000, each) for each in ("ten vs greedy", "greedy vs ten")]
    expected = (seats[0]["win_0"].mean() + seats[1]["win_1"].mean()) / 2
    assert expected > 0.7 and result.table.loc["people_win", "b"] == pytest.approx(expected, abs=0.04)
    assert list(result.bots.index) == ["ten", "greedy"]
    assert any(note.startswith("Left out: 6 games that did not end") for note in result.notes)
    row = wb.fit(race.change({"goal": 30}), {"goal": (8, 50)}, sessions, "ten", seeds=300).table.loc["goal"]
    assert row["low"] <= 20 <= row["high"] < 30


def test_a_game_that_did_not_end_has_no_label(tmp_path):
    spec = wb.load("racer")
    name, metric = next((name, each) for name, each in wb.play(spec).game.metrics(spec).items() if each.labels)
    with closing(PlaytestLog(tmp_path)) as log:
        for number in range(8):
            table = log.add_table(spec, "", 1, "", [LoggedSeat(log.add_tester(str(number), str(number)))])
            log.close_table(table, *(("abandoned",) if number > 5 else ("ended", "", {name: metric.labels[0]})))
    sessions = wb.observed(tmp_path)
    result = wb.compare(sessions.where(session=range(1, 5)), sessions.where(session=range(5, 9)))
    assert result.table.loc[f"{name}={metric.labels[0]}", ["a", "b"]].tolist() == [1, 1] and result.plot()
    assert result.table.loc["abandoned", ["a", "b"]].tolist() == [0, 0.5]


@pytest.mark.parametrize("name", ["cards", "race"])
def test_replays_give_the_rows_that_the_bot_did(name, race, tmp_path):
    spec = race if name == "race" else wb.load(name)
    for seed, who in enumerate(["ana", "ana", "ben", ".ipynb_checkpoints"], 1):
        (tmp_path / who).mkdir(exist_ok=True)
        wb.play(spec, seed).finish("greedy").save(tmp_path / who / f"{seed}.json")
    wb.play(spec, 9).save(tmp_path / "ben" / "9.json")
    spec.save(tmp_path / "spec.json")
    sessions, expected = wb.observed(tmp_path), wb.simulate(spec, [1, 2, 3], "greedy")
    assert sessions.finding == "4 sessions by 2 players, with 1 unfinished." and "spec.json" in sessions.notes[0]
    assert np.array_equal(sessions.table[expected.columns][:3].to_numpy(float), expected.to_numpy(float), True)
    assert sessions.play(2).snapshot() == wb.replay(tmp_path / "ana" / "2.json").snapshot()
    listed = wb.observed([tmp_path / "ana" / "2.json", wb.play(spec, 3).finish("greedy")])
    assert listed.table["seed"].tolist() == [2, 3] and "tester" not in listed.table


def test_an_endless_game_is_measured_where_it_was_left():
    spec = wb.load("balloons").change({"study.gestures": 10})
    sessions = wb.observed([wb.play(spec, 1).finish()])
    assert sessions.table["score"].tolist() == wb.simulate(spec, [1])["score"].tolist()


def test_a_play_against_bots_knows_whose_seat_was_whose(race):
    play = wb.play(race, 3, against="ten", seat=1)
    play.act(ROLL)
    assert wb.observed(play).table["lineup"].tolist() == ["ten vs person"]


def test_bad_sources_are_refused_with_the_cause(race, tmp_path):
    file = wb.play(race, 1).finish("ten").save(tmp_path / "old" / "1.json")
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"seed": 2}), "utf-8")
    PlaytestLog(tmp_path / "new").close()
    (tmp_path / "empty").mkdir()
    sessions = wb.observed([wb.play(race)])
    for call, cause in [
        (lambda: wb.observed(tmp_path / "old"), r"1\.json: (the )?moves"),
        (lambda: wb.observed([file]), r"1\.json: (the )?moves"),
        (lambda: wb.observed(tmp_path / "new"), "no game has begun"),
        (lambda: wb.observed(tmp_path / "empty"), "holds no replays"),
        (lambda: wb.observed([]), "holds no replays"),
        (lambda: wb.observed([{"won": 1}]), "replays' paths or plays"),
        (lambda: wb.observed(tmp_path / "new", session="game_id"), "session: only a sheet needs that"),
        (lambda: sessions.play(2), "session: 2 is not one of 1"),
        (lambda: sessions.where(colour="red"), "unknown column"),
        (lambda: sessions.where(seed=-5), "no session .* has seed -5"),
        (lambda: wb.compare(sessions, race), "no game has ended"),
        (lambda: wb.compare(sessions, wb.load("cards")), "of the game race"),
    ]:
        with pytest.raises(wb.SpecError, match=cause):
            call()
