"""Moves, replays, scrubbing, the ghost and the live session, with no browser."""

import json

import numpy as np
import pytest

import workbench as wb
from tests.racer.circuits import SHIPPED, me, racing_on, stadium
from workbench.games import racer
from workbench.games.racer.engine import moves
from workbench.games.racer.engine.timeline import RaceTrace
from workbench.games.racer.view.session import Session

SPRINT = SHIPPED.change({"race.laps": 1})


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ("go", "A move is like"),
        ({"throtle": 1}, "Did you mean 'throttle'"),
        ({"ticks": 0}, "ticks"),
        ({"ticks": 1.5}, "ticks"),
        ({"steer": 2}, "steer: must be a number from -1 to 1"),
        ({"brake": float("nan")}, "brake"),
        ({"boost": "yes"}, "boost"),
        ({"auto": True, "steer": 1}, "ticks alone"),
        ({"vehicle": "van"}, "before the countdown"),
    ],
)
def test_an_illegal_move_changes_nothing(move, message):
    play = wb.play(SHIPPED)
    play.act({"ticks": 200, "throttle": 1})
    before = play.snapshot()
    with pytest.raises(wb.IllegalMove, match=message):
        play.act(move)
    assert play.snapshot() == before


def test_undo_save_and_replay(tmp_path):
    play = wb.play(SHIPPED, 7)
    play.act({"vehicle": "van"})
    play.act({"ticks": 400, "throttle": 1, "steer": 0.1})
    before = play.snapshot()
    play.act({"ticks": 100, "brake": 1})
    play.undo()
    assert play.snapshot() == before == json.loads(json.dumps(before, allow_nan=False))
    assert before["player"] == "van" and me(play)["steer"] == 0.1
    assert wb.replay(play.finish().save(tmp_path / "race.json")).snapshot() == play.snapshot()
    with pytest.raises(wb.IllegalMove, match="over"):
        play.act({})
    assert play.hint() is None


def test_a_track_that_differs_in_its_last_bits_gives_the_same_race():
    points = np.array(SHIPPED.track.points) * (1 + 2e-16, 1 - 2e-16, 1, 1, 1)
    nudged = SHIPPED.change({"track.points": points})
    assert nudged.hash != SHIPPED.hash
    assert wb.play(nudged).finish().snapshot() == wb.play(SHIPPED).finish().snapshot()


def test_a_played_race_is_the_simulated_one():
    for row in wb.simulate(SHIPPED, range(1, 6), workers=2).itertuples():
        snapshot = wb.play(SHIPPED, row.seed).finish().snapshot()
        cars = snapshot["cars"].values()
        assert (row.winner, row.best_lap) == (snapshot["order"][0], min(car["best_lap"] for car in cars))
        assert row.rescues == sum(car["rescues"] for car in cars)


def test_a_move_with_more_events_than_the_first_log_holds_loses_none():
    play = wb.play(racing_on(stadium(straight=3000), laps=10))
    events = play.act(moves.TO_THE_END)
    assert len(events) > 512
    assert sum(event["kind"] == "boost" for event in events) == sum(
        c["boosts"] for c in play.snapshot()["cars"].values()
    )


def test_scrubbing_reaches_any_tick_and_keeps_the_rest_of_the_race():
    play = wb.play(SPRINT, 2).finish()
    end, length = play.snapshot(), play.length
    for tick in (1234, 181, 4000, 0, 1235, 3):
        direct = wb.play(SPRINT, 2)
        if tick:
            direct.act({"ticks": tick, "auto": True})
        assert racer.scrub(play, tick / 60 - 3).snapshot() == direct.snapshot()
    assert racer.scrub(play, 9999).snapshot() == end and play.length < length + 6
    with pytest.raises(wb.SpecError, match="seconds"):
        racer.scrub(play, -4)


def driving(spec=SPRINT):
    session = Session(wb.play(spec, 3))
    for key in ("enter", "right", "enter"):
        session.press(key)
    return session


@pytest.mark.parametrize("rate", [5, 30, 60, 144, 240])
def test_the_same_keys_give_the_same_race_at_any_frame_rate(rate, tmp_path):
    session, direct = driving(), wb.play(SPRINT, 3)
    direct.act({"vehicle": "muscle"})
    for keys, held, seconds in (
        ({"up"}, {"throttle": 1}, 6),
        ({"up", "left"}, {"throttle": 1, "steer": -1}, 1),
        ({"down", "right"}, {"brake": 1, "steer": 1}, 2),
    ):
        session.keys = frozenset(keys)
        for _ in range(seconds * rate):
            session.advance(1 / rate)
        direct.act({"ticks": 60 * seconds} | held)
    session.pause()
    assert session.play.snapshot() == direct.snapshot() and session.play.length <= 11
    assert wb.replay(session.play.save(tmp_path / "race.json")).snapshot() == direct.snapshot()


@pytest.mark.parametrize("rate", [7, 50])
def test_playback_at_any_frame_rate_ends_where_the_race_did(rate):
    play = wb.play(SPRINT, 4)
    play.act({"ticks": 333, "throttle": 1, "steer": 0.2})
    end, session = play.finish().snapshot(), Session(play)
    session.watch()
    assert session.state.tick == 0
    while session.moving:
        session.advance(1 / rate)
    assert play.game.snapshot(SPRINT, session.state) == play.snapshot() == end


def test_the_screens_lead_from_start_to_results_and_round_again():
    session = Session(wb.play(SPRINT))
    captions = []
    for key in ("enter", "left", "enter", "escape", "enter"):
        captions.append(session.screen().caption)
        session.press(key)
    assert captions == [
        "Start screen",
        "Choose a vehicle: Slush Marshal",
        "Choose a vehicle: Parcel Puffin",
        "",
        "Paused",
    ]
    session.pause()
    while not me(session.play)["finish_time"]:
        session.step(60)
    session.command("drive")
    while session.moving:
        session.advance(0.2)
    results = [shape.text for shape in session.screen().shapes if hasattr(shape, "text")]
    cars = session.play.snapshot()["cars"]
    expected = [vehicle.title for vehicle in sorted(SPRINT.vehicles, key=lambda v: cars[v.id]["finish_time"])]
    assert [text for text in results if text in expected] == expected
    session.press("enter")
    assert (session.mode, session.play.moves) == ("drive", [{"vehicle": "van"}])


def test_a_stall_does_not_leap_and_a_pause_releases_the_keys():
    session = driving()
    session.keys = frozenset({"up"})
    session.advance(30)
    session.pause()
    session.advance(1)
    assert (session.play.state.tick, session.state.tick, session.keys) == (15, 15, frozenset())


def test_stepping_and_taking_the_wheel():
    play = wb.play(SPRINT).finish()
    session = Session(play)
    session.go_to(1000)
    for ticks, reached in ((1, 1001), (60, 1061), (-1, 1060)):
        session.step(ticks)
        assert play.snapshot()["tick"] == reached
    session.command("drive")
    session.keys = frozenset({"down"})
    session.advance(0.1)
    session.pause()
    assert (play.moves[-1], play.upcoming, len(session.recording.trace)) == ({"ticks": 6, "brake": 1}, [], 1067)


@pytest.mark.slow
def test_an_edit_leaves_the_old_lap_as_a_ghost():
    play = wb.play(SHIPPED).finish()
    old, session = RaceTrace.of(play), Session(play)
    session.go_to(600)
    for speed in (24, 20):  # as a slider does
        play.use(SHIPPED.change({"vehicles.van.top_speed": speed}))
    poses = session.poses()
    assert poses["ghost 3"][:2, 3].tolist() == [old.trace[600, 3].x, old.trace[600, 3].y]
    assert poses["ghost 3"][0, 3] > poses["car 3"][0, 3] + 5
    assert session.recording.end.now["finished"] == 4
    session.go_to(round((session.recording.end.lap_times(3)[0] + 3) * 60) + 1)
    assert abs(session.poses()["ghost 3"][0, 3]) < 1.5  # each lap starts level
    play.use(SHIPPED)
    assert session.ghost is None


def test_scrubbing_after_an_edit_that_ends_the_race_early():
    play = wb.play(SHIPPED).finish()
    session = Session(play)
    play.use(SPRINT)
    session.go_to(100)
    session.go_to(12_000)
    assert play.snapshot()["over"] and len(me(play)["lap_times"]) == 1


def test_telemetry_reads_the_scrubbed_tick():
    play = racer.scrub(wb.play(SPRINT).finish(), 20)
    car, cars = me(play), play.snapshot()["cars"]
    gap = car["distance"] - max(other["distance"] for name, other in cars.items() if name != "police")
    slip = round(np.degrees(np.arctan(car["slip"])))
    expected = f"speed {3.6 * car['speed']:.0f} km/h, slip {slip:+}°, boost {car['charge']:.0%}, gap {round(gap):+} m"
    assert repr(racer.telemetry(play)) == f"police at 20.00 s: {expected}."


def test_scrubbing_forward_redraws_a_board_once():
    play, heard = racer.scrub(wb.play(SHIPPED).finish(), 1), []
    play.watch(lambda: heard.append(play.snapshot()["time"]))
    racer.scrub(play, 30.5)
    assert heard == [pytest.approx(30.5)]
