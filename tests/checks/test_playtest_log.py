"""The record of a hosted playtest gives back what was written, while it is open and afterwards."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

import workbench as wb
from workbench.game.replays.playtest_log import FILE_NAME, LoggedSeat, PlaytestLog, read_playtest

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def log(_clean_slate):
    with closing(PlaytestLog("record")) as opened:
        yield opened


def test_moves_come_back_as_they_were_made_with_who_and_when(log, ashdeck, monkeypatch):
    clock = iter([100, 103, 110, 111.5, 120, 121, 122, 123, 124])
    ana = log.add_tester("key", "Ana'); drop table moves; --")
    moves = [True, None, "dog", ["scout", 3], 0, False]
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: next(clock))
        table = log.add_table(ashdeck, "abc", 7, "B", [LoggedSeat(ana), LoggedSeat(bot="mcts")])
        for number, move in enumerate(moves):
            log.add_move(table, number % 2, move, ())
        log.close_table(table, "ended", metrics={"won": True})
    (read,) = read_playtest("record")
    assert read == table and [repr(made.move) for made in read.moves] == list(map(repr, moves))
    assert [(made.seat, made.seconds) for made in read.moves[:3]] == [(0, 7), (1, 1.5), (0, 8.5)]
    assert (read.seats[0].tester, read.seats[1].bot, read.spec, read.closed) == (ana, "mcts", ashdeck.to_data(), 124)


def test_a_table_is_a_game_once_its_seats_are_full(log, ashdeck):
    ana = LoggedSeat(log.add_tester("key", "Ana"))
    table = log.add_table(ashdeck, "", 1, "", [ana, LoggedSeat()])
    assert read_playtest(log.path) == [] and log.tables()[0].status == "waiting"
    log.set_seats(table, [ana, LoggedSeat(bot="random")])
    assert [each.status for each in read_playtest(log.path)] == ["playing"]


def test_the_first_format_opens_and_its_moves_follow_their_names():
    wb.load_game(FIXTURES / "v3" / "counting" / "counting.py")
    ended, left, idle = read_playtest(FIXTURES / "v5" / "counting")
    assert [(t.arm, t.seed, t.status) for t in (ended, left, idle)] == [
        ("A", 11, "ended"),
        ("B", 12, "abandoned"),
        ("B", 13, "playing" if time.time() - idle.last_active < 1800 else "abandoned"),
    ]
    assert (ended.metrics["score_0"], ended.seats[0].rating, ended.seats[0].comment) == (-10, 4, "Short, but fair.")
    assert left.seats[0].has_left and left.seats[0].tester.name == "伟"
    spec = wb.load("counting")
    play = wb.play(spec.change({"steps": spec.to_data()["steps"][::-1]})).line_up(made.move for made in ended.moves)
    assert play.upcoming == [0, 0]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("update about set playtest_version = 2", "playtest_version: is 2, and this release reads up to 1"),
        ("drop table moves", "cannot be used as the record of a playtest: no such table: moves"),
    ],
)
def test_a_newer_or_a_damaged_file_is_refused(log, damage, message):
    with closing(sqlite3.connect(log.path)) as database, database:
        database.execute(damage)
    with pytest.raises(wb.SpecError, match=message):
        read_playtest("record")


def test_another_file_of_that_name_is_left_alone():
    Path(FILE_NAME).write_text("notes " * 50, "utf-8")
    for opening in (PlaytestLog, read_playtest):
        with pytest.raises(wb.SpecError, match="playtest"):
            opening(".")
    assert Path(FILE_NAME).read_text("utf-8") == "notes " * 50
