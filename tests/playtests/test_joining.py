"""Logs with a row for each player, turn or event. Every one is made up."""

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.playtests.climb import ClimbSpec
from tests.playtests.seats import beside_bots, means
from tests.tables.files import workbook

GAMES = {"score_0": [5, 9], "score_1": [4, 7], "length": [31, 44]}


def columns(sessions, names):
    return {name: sessions.table[name].tolist() for name in names}


@pytest.mark.parametrize(
    "text",
    [
        "game_id,seat,score,length 1,1,5,31 1,2,4,31 2,1,9,44 2,2,7,44",
        "matchId,seat,score,length a,0,5,31 b,1,7,44 a,1,4,31 b,0,9,44",
        "Game,Player,score,length 1,1,5,31 1,2,4,31 2,1,9,44 2,2,7,44",
        "Session,Seat,score,length 1,P2,4, 1,P1,5,31 2,P1,9, 2,P2,7,44",
        "Game#,seat,score,length 1,first,5,31 ,second,4, 2,first,9,44 ,second,7,",
        "game_id,turn,seat,score,length 1,3,1,5,31 1,2,2,4,31 1,1,1,2,31 2,1,1,9,44 2,2,2,0,44 2,3,2,7,44",
        workbook(
            {"S": [["Game", "seat", "score", "length"], [1, 1, 5, 31], [None, 2, 4], [2, 1, 9, 44], [None, 2, 7]]},
            lambda book: [book["S"].merge_cells(block) for block in ("A2:A3", "A4:A5", "D2:D3", "D4:D5")],
        ),
    ],
    ids=range(7),
)
def test_a_row_a_seat(read, text):
    sessions = read(text)
    assert columns(sessions, GAMES) == GAMES and sessions.finding.startswith("2 sessions, with")
    assert means(sessions) == {"length": 37.5, "score_0": 7, "score_1": 5.5}


def test_any_columns_may_name_the_session(read):
    text = "Date,Table,seat,Points,length 3.5,A,1,5,31 3.5,A,2,4,31 4.5,A,1,9,44 4.5,A,2,7,44"
    assert columns(read(text, {"Points": "score"}, session=["date", "Table"]), GAMES) == GAMES
    assert len(read(text, session=False)) == 4
    with pytest.raises(wb.SpecError, match="rows 2 and 4 have the same Table and the same seat"):
        read(text, session="Table")


@pytest.mark.parametrize("numbers", [("01", "02", "11", "12"), (1, 2, 1, 2)])
def test_a_row_an_event(read, numbers):
    played = zip("aabb", numbers, ["yes", "no", "no", "no"], strict=True)
    rows = [f"{who},{n},start,,0 {who},{n},slip,,1 {who},{n},end,{won},3" for who, n, won in played]
    sessions = read(" ".join(["user_pseudo_id,session_id,event,won,falls", *rows, "a,,install,,"]))
    assert sessions.finding.startswith("4 sessions by 2 players")
    assert "Left out, for having no" in repr(sessions) and "row 14" in repr(sessions)
    assert wb.compare(sessions, ClimbSpec(), bot="steady").table["a"].to_dict() == {"won": 0.25, "falls": 3}


def test_the_last_row_is_the_latest_in_time(read):
    sessions = read("run_id,timestamp,falls a,2026-05-01T10:09,4 a,2026-05-01T10:01,1 b,2026-05-02T08:00,2")
    assert sessions.table["falls"].tolist() == [4, 2]


def test_a_number_that_rises_and_falls_could_be_each_rows_own(read):
    text = "run_id,turn,falls a,1,2 a,2,0 a,3,1 b,1,3 b,2,5"
    with pytest.raises(wb.SpecError, match="falls rises and falls within a session"):
        wb.compare(read(text), ClimbSpec())
    assert wb.compare(read(text, {"falls": "falls"}), ClimbSpec(), bot="steady").table.loc["falls", "a"] == 3


@pytest.mark.parametrize(
    ("results", "first_seat"),
    [
        ("yes no no yes yes no", 2 / 3),
        ("x   x x ", 2 / 3),
        ("1   1 1 1", 1 / 2),
        ("win loss draw draw win loss", 5 / 6),
    ],
)
def test_each_players_result_becomes_their_seats(read, results, first_seat):
    rows = [f"{row // 2},{row % 2 + 1},{result}" for row, result in enumerate(results.split(" "))]
    found = means(read(" ".join(["game_id,seat,Result", *rows])))
    assert found == pytest.approx({"win_0": first_seat, "win_1": 1 - first_seat})


def test_rows_in_no_known_order_give_no_seats(read):
    sessions = read("Game,Player,Faction,Score,Won 1,Ana,tide,9,y 1,Ben,ember,4,n 2,Ben,ember,8,y 2,Ana,tide,2,n")
    assert columns(sessions, ["mean Score", "winner"]) == {"mean Score": [6.5, 5], "winner": ["tide", "ember"]}
    assert sessions.finding.startswith("2 sessions by 2 players") and "One group played all" in repr(sessions)
    assert list(beside_bots(sessions).table.index) == ["win_0", "win_1"]


@pytest.mark.parametrize(
    "text",
    [
        "tester,session,won Ana,1,yes Ana,2,no Ben,1,no Ben,2,no",
        "player,game,won 1,1,yes 1,2,no 2,1,no 2,2,no",
        "Session,tester,won 1,Ana,yes 1,Ana,no 1,Ben,no 2,Ana,no",
        "Game,turn,won Ashdeck,7,yes Ashdeck,9,no Ashdeck,4,no Ashdeck,7,no",
        "tester,seat,won Ana,1,yes Ana,2,no Ben,1,no Ben,2,no",
        "run_id,session_id,won a,s,yes b,s,no c,t,no d,t,no",
        "Session(min),won 5,yes 5,no 7,no 7,no",
    ],
)
def test_rows_that_only_look_joined_stay_sessions(read, text):
    assert read(text).table["won"].tolist() == [True, False, False, False]


@pytest.mark.parametrize(
    ("text", "session", "message"),
    [
        ("session,player,score 1,Ana,3 1,Ben,4 2,Ana,5 2,Ben,1", None, "rows 2 and 3 have the same session"),
        ("Lobby,seat,score a,1,3 a,2,4 b,1,5 b,2,1 c,1,2 c,2,2", None, "give session='Lobby'"),
        ("Lobby,player,length a,Ana,3 a,Ben,3 b,Cho,5 b,Ben,5 c,Ana,2 c,Cho,2", None, "give session='Lobby'"),
        ("visit,event a,start a,end b,start b,end c,start c,end", None, "give session='visit'"),
        ("turn,gold 1,0 2,4 3,9 1,0 2,3", None, "has a row for each turn"),
        ("game_id,seat,score 1,2,3 1,3,4", None, "seat must number the seats from 0 or from 1"),
        ("game_id,score 1,3", "gameid2", "session: unknown column 'gameid2'. Did you mean 'game_id'"),
        ("game_id,score 1,3", 0, "session: must be a column's name"),
        ("game_id,score ,3", "game_id", "no row has a value for game_id"),
        (workbook({"S": [["game_id", "score"], ["#REF!", 1], ["#N/A", 2]]}), None, "holds the error #REF!"),
    ],
    ids=range(10),
)
def test_what_cannot_be_joined_is_refused_by_its_cause(read, text, session, message):
    with pytest.raises(wb.SpecError, match=message):
        read(text, session=session)


def by_player(generator, games):
    length = np.repeat(generator.integers(25, 55, games), 4)
    score = length // 5 + generator.integers(0, 4, 4 * games)
    return {"game_id": np.repeat(range(games), 4), "seat": [1, 2, 3, 4] * games, "score": score, "length": length}


def by_event(generator, games):
    sizes = generator.integers(3, 9, games)
    events = [name for size in sizes for name in ["start", *["hint"] * (size - 2), "end"]]
    won = np.repeat(generator.random(games) < 0.5, sizes)
    return {"session_id": np.repeat(range(games), sizes), "event": events, "won": won}


def false_differences(make, pairs, **options):
    """The share of pairs of logs, of 20 games each and of the same game, in which something is said to differ."""
    generator = np.random.default_rng(1)
    logs = (wb.observed(pd.DataFrame(make(generator, 20)), **options) for _ in range(2 * pairs))
    return np.mean([wb.compare(a, b).table["verdict"].isin(["higher", "lower"]).any() for a, b in zip(logs, logs)])  # noqa: B905


@pytest.mark.slow
@pytest.mark.parametrize("make", [by_player, by_event])
def test_two_logs_of_one_game_seldom_differ(make):
    # At a true rate of 5%, more than 7 in 60 has a chance of 1%.
    assert false_differences(make, 60) <= 7 / 60 < false_differences(make, 60, session=False)
