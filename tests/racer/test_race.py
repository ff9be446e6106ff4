"""Laps, positions and rescues, with the faults that other racers are known for."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.racer.circuits import SHIPPED, figure_eight, kinds, me, put, racing_on, stadium
from workbench.games.racer.engine import rules
from workbench.games.racer.engine.timeline import RaceTrace

OVAL = stadium()
LENGTH = 1200 + 120 * math.pi
ALONE = racing_on(OVAL, only=["police"])


def test_24_seeds_in_a_row_give_every_grid_order():
    for first in (1, 1000):
        orders = {tuple(wb.play(SHIPPED, seed).snapshot()["order"]) for seed in range(first, first + 24)}
        assert orders == set(itertools.permutations(SHIPPED.ids))


def test_nothing_moves_charges_or_is_stuck_in_the_countdown():
    play = wb.play(SHIPPED.change({"race.countdown": 10}))
    before = play.snapshot()["cars"]
    assert play.act({"ticks": 600, "throttle": 1, "boost": True}) == []
    for name, car in play.snapshot()["cars"].items():
        assert (car["x"], car["y"], car["charge"], car["stuck"]) == (before[name]["x"], before[name]["y"], 0, 0)
    play.act({"throttle": 1})
    assert me(play)["speed"] > 0


def test_a_lap_is_the_length_of_the_circuit():
    assert wb.play(ALONE).state.setup.course.length == pytest.approx(LENGTH, rel=1e-3)


@pytest.mark.parametrize("laps_done", [0, 1, 2])
def test_crossing_the_line_back_and_forth_gives_no_lap_and_no_record(laps_done):
    play = wb.play(ALONE)
    while me(play)["distance"] < laps_done * LENGTH + 5:
        play.act({"ticks": 30, "auto": True})
    times = me(play)["lap_times"]
    assert len(times) == laps_done
    for _ in range(3):
        while me(play)["x"] > -8:
            assert "lap" not in kinds(play.act({"ticks": 10, "brake": 1}))
        while me(play)["x"] < 8:
            assert "lap" not in kinds(play.act({"ticks": 10, "throttle": 1}))
    assert (me(play)["lap_times"], me(play)["lap"]) == (times, laps_done + 1)


def test_a_lap_driven_the_wrong_way_has_to_be_driven_back():
    play = wb.play(ALONE)
    put(play, 0, -10, turned=180)
    while me(play)["distance"] > -LENGTH - 30:
        car = me(play)
        goal = play.state.setup.course.at(car["distance"] - 15)
        left = (goal.y - car["y"]) * car["hx"] - (goal.x - car["x"]) * car["hy"]
        assert "lap" not in kinds(play.act({"ticks": 6, "throttle": 0.4, "steer": float(np.clip(-left / 3, -1, 1))}))
    while me(play)["distance"] < 30:
        assert "lap" not in kinds(play.act({"ticks": 30, "auto": True}))
    assert me(play)["lap_times"] == []


@pytest.mark.slow
@pytest.mark.parametrize("vehicle", SHIPPED.vehicles, ids=SHIPPED.ids)
def test_laps_by_the_shortcut_count(vehicle):
    spec = SHIPPED.change({"vehicles": [vehicle], "drivers.wobble": 0})
    plays = [wb.play(spec.change({f"vehicles.{vehicle.id}.daring": daring})).finish() for daring in (0, 1)]
    assert [(me(play)["shortcuts"], len(me(play)["lap_times"])) for play in plays] == [(0, 3), (3, 3)]
    road, cut = (RaceTrace.of(play).trace["speed"].sum() / 60 for play in plays)
    assert cut < road - 3 * 50


@pytest.mark.slow
@given(st.floats(0.02, 0.2), st.floats(0.02, 0.2), st.floats(15, 25), st.floats(15, 25))
def test_two_finishes_in_one_tick_are_ordered_by_crossing_time(gap_a, gap_b, speed_a, speed_b):
    play = wb.play(racing_on(OVAL, only=["police", "muscle"], laps=1).change({"physics.coasting": 0}))
    play.state.now["tick"] = 1  # between the bots' decisions, so that both cars just roll
    for seat, gap, speed in ((0, gap_a, speed_a), (1, gap_b, speed_b)):
        car = put(play, seat, LENGTH - 3, 4 * seat, speed)
        car["x"], car["distance"] = -gap, play.state.setup.course.length - gap
    assert [event["kind"] for event in play.act({})].count("finish") == 2
    crossed = {"police": 1 / 60 + gap_a / speed_a, "muscle": 1 / 60 + gap_b / speed_b}
    snapshot = play.snapshot()
    assert {name: car["finish_time"] for name, car in snapshot["cars"].items()} == pytest.approx(crossed, abs=2e-5)
    if abs(crossed["police"] - crossed["muscle"]) > 4e-5:
        assert snapshot["order"] == sorted(crossed, key=crossed.get)


def test_position_goes_by_finish_then_lap_then_distance():
    play = wb.play(racing_on(OVAL))
    put(play, 0, 900)
    put(play, 1, LENGTH + 100)
    put(play, 2, 3 * LENGTH + 500, finish_time=201)
    put(play, 3, 3 * LENGTH + 10, finish_time=200)
    assert play.snapshot()["order"] == ["van", "monster", "muscle", "police"]
    assert [car["position"] for car in play.snapshot()["cars"].values()] == [4, 3, 2, 1]


def test_a_car_is_rescued_after_four_seconds_to_its_last_checkpoint_and_only_once():
    play = wb.play(ALONE)
    put(play, 0, 200, turned=90, offset=5.7)
    events = play.act({"ticks": 240, "throttle": 1})
    assert [event["tick"] for event in events if event["kind"] == "rescue"] == [240]
    assert (me(play)["x"], me(play)["y"], me(play)["hx"]) == pytest.approx((180, 0, 1), abs=0.3)
    assert play.act({"ticks": 3600}) == []


@pytest.mark.parametrize("share", [0.25, 0.75])
def test_a_rescue_at_a_self_crossing_keeps_the_branch_and_the_lap(share):
    play = wb.play(racing_on(figure_eight(), only=["police"]))
    length = play.state.setup.course.length
    while me(play)["distance"] < 1.1 * length:
        play.act({"ticks": 60, "auto": True})
    put(play, 0, (1 + share) * length)
    before = me(play)
    assert math.hypot(before["x"], before["y"]) < 3
    assert kinds(play.act({"ticks": 240})) == ["rescue"]
    after = me(play)
    assert 0 <= before["distance"] - after["distance"] <= 61
    assert after["hx"] * before["hx"] + after["hy"] * before["hy"] > 0.9
    assert (after["lap"], after["lap_times"]) == (2, before["lap_times"])
    assert len(me(play.finish())["lap_times"]) == 3


def test_cars_pass_over_each_other_at_a_self_crossing():
    play = wb.play(racing_on(figure_eight(), only=["police", "van"]))
    length = play.state.setup.course.length
    under, over = put(play, 0, length / 4), put(play, 1, 3 * length / 4 - 10, speed=20)
    assert over["z"] - under["z"] > 5
    assert play.act({"ticks": 60}) == []


def test_a_rescue_behind_the_line_neither_takes_a_lap_nor_gives_one():
    play = wb.play(racing_on(OVAL, only=["police", "van"]))
    while me(play)["distance"] < LENGTH + 10:
        play.act({"ticks": 10, "auto": True})
    put(play, 1, LENGTH + 1)
    state, times = play.state, me(play)["lap_times"]
    rules.rescue(state.setup.rules, state.setup.course.nodes, state.now, 0)
    assert me(play)["x"] < -2
    assert "lap" not in kinds(play.act({"ticks": 300, "auto": True}))
    assert (me(play)["lap"], me(play)["lap_times"]) == (2, times)


@pytest.mark.slow
@settings(max_examples=60)
@given(st.sampled_from(range(160, 205, 5)), st.lists(st.floats(130, 200), min_size=3, max_size=3), st.floats(-5, 5))
def test_a_rescue_lands_on_no_rails_obstacle_or_car(rails, others, offset):
    zones = [{"kind": "crossing", "start": rails}, {"kind": "obstacle", "start": 150, "width": 3}]
    play = wb.play(racing_on(OVAL, zones))
    put(play, 0, 230)
    state = play.state
    state.cars[0]["checkpoint"], state.cars[0]["checkpoint_distance"] = 72, state.setup.course.nodes[72].s
    for seat, distance in enumerate(others, start=1):
        put(play, seat, distance, offset)
    rules.rescue(state.setup.rules, state.setup.course.nodes, state.now, 0)
    car = me(play)
    assert car["x"] < 181 and abs(car["x"] - rails) > 10 and abs(car["x"] - 150) > 6
    assert car["distance"] == pytest.approx(car["x"], abs=0.1)
    assert min(math.hypot(other["x"] - car["x"], other["y"] - car["y"]) for other in state.cars[1:]) > 5


def test_waiting_for_the_train_is_not_being_stuck():
    spec = racing_on(OVAL, [{"kind": "crossing", "start": 150}])
    play = wb.play(spec.change({"train.speed": 5, "train.wagons": 12, "train.period": 60}))
    play.state.now["train_phase"] = 0
    put(play, 0, 135, 6)
    shut = 3.5 + (12 * 11 + 16) / 5
    events = play.act({"ticks": int(shut * 60)})
    assert not {"rescue", "train"} & {event["kind"] for event in events}
    assert all(100 < car["x"] < 147 for car in play.snapshot()["cars"].values())
    assert "rescue" in kinds(play.act({"ticks": 245}))
    assert all(play.snapshot()["cars"][name]["x"] > 150 for name in ("muscle", "monster", "van"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 9))
def test_nothing_but_a_rescue_teleports_even_with_a_wild_player(seed):
    play, dice, rescues = wb.play(SHIPPED, seed), np.random.default_rng(seed), set()
    while not play.snapshot()["over"] and play.state.clock < 200:
        wild = {
            "throttle": int(dice.random() < 0.8),
            "brake": int(dice.random() < 0.2),
            "steer": int(dice.integers(-1, 2)),
        }
        events = play.act({"ticks": int(dice.integers(5, 120))} | (wild if dice.random() < 0.4 else {"auto": True}))
        rescues |= {(e["tick"], SHIPPED.seat(e["vehicle"])) for e in events if e["kind"] == "rescue"}
    trace = RaceTrace.of(play).trace
    jumps = np.argwhere(np.hypot(np.diff(trace["x"], axis=0), np.diff(trace["y"], axis=0)) > 2)
    assert {(tick + 1, seat) for tick, seat in jumps.tolist()} <= rescues


def test_the_bots_finish_round_a_player_who_never_moves_and_the_race_is_called_off():
    play = wb.play(racing_on(OVAL, laps=2))
    play.act({"ticks": 10**6})
    snapshot = play.snapshot()
    assert snapshot["over"] and snapshot["time"] == pytest.approx(2 * LENGTH / 4, rel=1e-3)
    assert [car["finish_time"] is not None for car in snapshot["cars"].values()] == [False, True, True, True]
    assert snapshot["order"][-1] == "police"
