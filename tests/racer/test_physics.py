"""Expected values are worked by hand from the spec's numbers."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.racer.circuits import SHIPPED, beyond_the_barrier, kinds, me, put, racing_on, stadium
from workbench.games import racer
from workbench.games.racer.engine import moves, physics
from workbench.games.racer.engine.state import SAMPLE

PLAIN = stadium(straight=3000, radius=100, half=50)
ALONE = racing_on(PLAIN, only=["police"])
POLICE = ALONE.vehicles[0]


def rolling(spec=ALONE, **where):
    play = wb.play(spec)
    put(play, 0, **({"distance": 100} | where))
    return play


@pytest.mark.parametrize("vehicle", SHIPPED.vehicles, ids=SHIPPED.ids)
def test_acceleration_follows_power_mass_and_top_speed(vehicle):
    speed = 0.0
    for _ in range(5000):
        pull = min(vehicle.power * 1000 / vehicle.mass / max(speed, 1), vehicle.grip * 9.81)
        speed += pull * (1 - (speed / vehicle.top_speed) ** 4) / 1000
    play = rolling(racing_on(PLAIN, only=[vehicle.id]))
    play.act({"ticks": 300, "throttle": 1})
    assert me(play)["speed"] == pytest.approx(speed, rel=0.005)
    play.act({"ticks": 1500, "throttle": 1})
    assert me(play)["speed"] == pytest.approx(vehicle.top_speed, rel=1e-4)


@pytest.mark.parametrize("ice", [False, True])
def test_braking_distance_follows_grip(ice):
    play = rolling(racing_on(PLAIN, [{"kind": "ice", "start": 50, "length": 400}] * ice, ["police"]), speed=25)
    start = me(play)["x"]
    while me(play)["vx"] > 0.5:
        play.act({"brake": 1})
    slowing = POLICE.grip * 9.81 * (ALONE.physics.ice_grip if ice else 1) + ALONE.physics.coasting
    assert me(play)["x"] - start == pytest.approx(25**2 / 2 / slowing, rel=0.03)


def test_the_brake_becomes_reverse():
    play = rolling(speed=5)
    play.act({"ticks": 300, "brake": 1})
    assert me(play)["vx"] == pytest.approx(-ALONE.physics.reverse_speed, rel=0.01)


def test_steering_needs_speed_and_positive_is_right():
    parked, moving = rolling(), rolling(speed=10)
    for play in (parked, moving):
        play.act({"ticks": 40, "steer": 1})
    assert me(parked)["hy"] == pytest.approx(0, abs=1e-5)
    assert me(moving)["hy"] < -0.3 and me(moving)["y"] < -0.5


def test_a_car_slides_only_when_it_asks_for_more_than_its_grip():
    def slip(speed, steer, zones=()):
        play = rolling(racing_on(PLAIN, zones, ["police"]), speed=speed)
        play.act({"ticks": 60, "steer": steer, "throttle": 0.3})
        return abs(me(play)["slip"])

    assert slip(25, 0.3) < 0.03
    assert slip(25, 1, [{"kind": "ice", "start": 50, "length": 400}]) > 1.5 * slip(25, 1) > 0.06


def test_a_patch_covers_only_its_width():
    spec = racing_on(PLAIN, [{"kind": "ice", "start": 50, "length": 100, "width": 4, "offset": 5}], ["police"])
    found = []
    for distance, offset in ((100, 5), (100, 2.5), (100, -5), (160, 5)):
        play = rolling(spec, distance=distance, offset=offset)
        play.act({})
        found.append(me(play)["on_ice"])
    assert found == [1, 0, 0, 0]


def test_boost_charges_locks_out_fires_drains_and_starts_again():
    play = rolling(ALONE.change({"vehicles.police.boost_recharge": 10, "vehicles.police.boost_duration": 2}), speed=30)
    held = {"throttle": 1, "boost": True}
    assert play.act({"ticks": 599} | held) == []
    assert me(play)["charge"] == pytest.approx(599 / 600) and me(play)["speed"] < POLICE.top_speed + 0.01
    play.act({"ticks": 60, "throttle": 1})
    assert (me(play)["charge"], me(play)["boosting"]) == (1, 0)
    assert kinds(play.act(held)) == ["boost"]
    play.act({"ticks": 59, "throttle": 1})  # letting go does not end it
    assert me(play)["charge"] == pytest.approx(0.5)
    play.act({"ticks": 60} | held)
    assert (me(play)["charge"], me(play)["boosting"]) == (0, 0)
    assert me(play)["speed"] == pytest.approx(POLICE.top_speed * (1 + POLICE.boost_strength), rel=0.01)
    assert play.act({"ticks": 300} | held) == []
    assert me(play)["charge"] == pytest.approx(0.5) and me(play)["speed"] < POLICE.top_speed + 0.5


@pytest.mark.slow
@given(st.floats(-180, 180), st.floats(-1.5, 1.5), st.floats(1, 40))
def test_a_contact_keeps_momentum_and_adds_no_energy(turned, offset, speed):
    spec = racing_on(PLAIN, only=["police", "monster"])
    play, masses = wb.play(spec), [v.mass * (1 + v.resistance) for v in spec.vehicles]
    a, b = put(play, 0, 100, speed=speed), put(play, 1, 102.5, offset, 3, turned)
    packed = play.state.setup.rules

    def totals():
        velocities = np.array([complex(car["vx"], car["vy"]) for car in (a, b)])
        return masses @ velocities, masses @ np.abs(velocities) ** 2

    momentum, energy = totals()
    physics.collide(packed["physics"], packed["vehicles"][0], a, packed["vehicles"][1], b)
    assert totals()[0] == pytest.approx(momentum) and totals()[1] <= energy * (1 + 1e-12)


ROCKET = SHIPPED.change({"vehicles.police.top_speed": 60, "vehicles.police.boost_strength": 0.8, "race.countdown": 0})


@pytest.mark.slow
@settings(max_examples=150)
@given(st.one_of(st.floats(0, 1780), st.floats(720, 800)), st.floats(-180, 180), st.sampled_from([-1, 0, 1]))
def test_the_fastest_boost_allowed_cannot_pass_a_barrier(distance, turned, steer):
    play = wb.play(ROCKET)
    put(play, 0, distance, speed=108, turned=turned, charge=1)
    trace = np.zeros((90, 4), SAMPLE)
    moves.hold(play.state, {"ticks": 90, "throttle": 1, "boost": True, "steer": steer}, trace=trace)
    path = trace[:, 0]
    assert beyond_the_barrier(play.state.setup.course, path["x"], path["y"]).max() < 0
    assert np.hypot(np.diff(path["x"]), np.diff(path["y"])).max() < 4


def test_a_boosted_car_cannot_pass_through_an_obstacle():
    spec = racing_on(PLAIN, [{"kind": "obstacle", "start": 200, "width": 1}], ["police"])
    for distance in np.arange(180, 190, 2.5):
        play = rolling(spec, distance=distance, speed=108)
        assert kinds(play.act({"ticks": 30})) == ["obstacle"]
        assert me(play)["x"] < 200


@pytest.mark.parametrize("speed", [5, 30, 100])
def test_the_train_throws_a_car_back_and_the_race_goes_on(speed):
    spec = racing_on(stadium(), [{"kind": "crossing", "start": 150}], ["police"], laps=1)
    play = rolling(spec, distance=145, speed=speed)
    play.state.now["train_phase"] = (spec.train.warning + 0.8) / spec.train.period
    events = []
    while not events:
        events = play.act({"throttle": 1})
    assert kinds(events) == ["train"] and me(play)["vx"] == pytest.approx(-spec.train.knockback)
    assert play.finish().snapshot()["cars"]["police"]["finish_time"] > 0


@pytest.mark.slow
def test_the_cards_show_each_vehicles_character():
    table = racer.handling(SHIPPED).table
    assert table.idxmax()[["top_speed", "oversteer", "sway", "shove"]].tolist() == [
        "muscle",
        "muscle",
        "van",
        "monster",
    ]
    assert set(table["top_speed"].nsmallest(2).index) == {"monster", "van"}
    assert table["oversteer"].idxmin() == "police" and table["oversteer"]["muscle"] > 3 * table["oversteer"]["police"]
    assert table["bump_loss"]["monster"] == pytest.approx(0) and table["bump_loss"].drop("monster").min() > 15
    assert table["boost_gain"].idxmin() == "van"
    for vehicle in SHIPPED.vehicles:
        card, weight = table.loc[vehicle.id], vehicle.mass * (1 + vehicle.resistance)
        assert card["top_speed"] == pytest.approx(3.6 * vehicle.top_speed)
        assert card["shove"] == pytest.approx(36 * (1 + SHIPPED.physics.bounce) * weight / (weight + 2000))
        assert 0.7 * vehicle.grip < card["cornering"] <= vehicle.grip * 1.01


@pytest.mark.slow
def test_a_card_says_when_a_vehicle_never_reaches_the_test_speed():
    cards = racer.handling(SHIPPED.change({"vehicles.van.top_speed": 15}))
    assert math.isnan(cards.table["acceleration"]["van"]) and "never" in repr(cards)
