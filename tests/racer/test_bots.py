import numpy as np
import pytest

import workbench as wb
from tests.racer.circuits import SHIPPED, figure_eight, kinds, me, put, racing_on, stadium, winding
from workbench.games import racer
from workbench.games.racer.engine import moves
from workbench.games.racer.engine.state import SAMPLE

CIRCUITS = {
    "short": lambda: winding(1, 2000, 6),
    "long": lambda: winding(2, 7000, 6),
    "narrow": lambda: winding(3, 2500, 2.2),
    "narrowest": lambda: winding(4, 2000, 1.5),
    "wide, with hairpins tighter than its width": lambda: winding(5, 2000, 14),
    "self-crossing": lambda: winding(6, 5000, 5, crossing=True),
    "narrow and self-crossing": lambda: winding(7, 3000, 2.5, crossing=True),
    "clockwise": lambda: winding(8, 3000, 4)[::-1],
    "badly surveyed": lambda: winding(9, 3000, 4, noise=0.4),
    "sparse": lambda: winding(10, 4000, 5)[::8],
    "figure of eight": lambda: figure_eight(400),
    "dragstrip": lambda: stadium(1500, 9, 4),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CIRCUITS)
def test_the_bots_finish_any_circuit(name, tmp_path):
    path = tmp_path / "circuit.csv"
    np.savetxt(path, CIRCUITS[name](), delimiter=",", header="x_m,y_m,w_tr_right_m,w_tr_left_m")
    races = wb.simulate(racer.with_track(SHIPPED, path), range(1, 13))
    assert races["finishers"].min() == 4 and races["rescues"].mean() < 1
    assert races["rash_boosts"].max() == 0


@pytest.mark.slow
def test_the_shipped_spec_meets_its_targets():
    scorecard = wb.check(SHIPPED)
    assert scorecard.passed, scorecard
    assert min(target.runs for target in SHIPPED.targets) >= 1000


def test_no_bot_is_boosting_on_ice_or_in_a_sharp_corner():
    """From the trace and the zones, and not from the kernel's own count."""
    spec = SHIPPED.change({"race.rubber_band": False})
    for seed in range(1, 13):
        state, trace = wb.play(spec, seed).state, np.zeros((16_000, 4), SAMPLE)
        moves.hold(state, moves.TO_THE_END, trace=trace)
        course, trace = state.setup.course, trace[: state.tick]
        burning = np.diff(trace["charge"], axis=0) < 0
        assert burning.any(axis=0).all()
        s = np.unique((trace["distance"][1:][burning] % course.length).round())
        for zone in spec.track.zones:
            assert zone.kind != "ice" or zone.on != "road" or not ((zone.start < s) & (s < zone.end)).any()
        headings = np.unwrap(np.arctan2(course.main["ty"], course.main["tx"]))
        turned = np.interp(s + 5, course.main["s"], headings) - np.interp(s - 5, course.main["s"], headings)
        assert np.abs(turned).max() < 10 / spec.drivers.sharp_radius


def test_a_boost_on_ice_is_counted():
    play = wb.play(racing_on(stadium(), [{"kind": "ice", "start": 100, "length": 50}], ["police"]))
    put(play, 0, 80, speed=20, charge=1)
    play.act({"ticks": 120, "throttle": 1, "boost": True})
    assert me(play)["rash_boosts"] == 1


@pytest.mark.slow
def test_the_bot_has_only_the_players_controls():
    spec = SHIPPED.change({"race.rubber_band": False, "race.laps": 1})
    by_hand, by_bot = wb.play(spec, 5), wb.play(spec, 5).finish()
    while not me(by_hand)["finish_time"]:
        hint = by_hand.hint()
        assert set(hint) == {"ticks", "throttle", "brake", "steer", "boost"}
        by_hand.act(hint)
    assert me(by_hand)["splits"] == me(by_bot)["splits"]


def test_the_bots_avoid_an_obstacle_on_their_line():
    zones = [{"kind": "obstacle", "start": 200, "width": 4, "offset": 0.5}]
    for vehicle in SHIPPED.ids:
        for seed in range(1, 6):
            happened = kinds(wb.play(racing_on(stadium(), zones, [vehicle]), seed).act(moves.TO_THE_END), vehicle)
            assert "finish" in happened and "obstacle" not in happened


@pytest.mark.parametrize("turned", [90, 135, 180, -100])
@pytest.mark.parametrize("half", [2, 4, 8])
def test_a_bot_that_was_spun_gets_going_again(turned, half):
    play = wb.play(racing_on(stadium(half=half), only=["van"]))
    put(play, 0, 100, turned=turned)
    play.act({"ticks": 1200, "auto": True})
    assert me(play)["distance"] > 200 and me(play)["rescues"] <= 1


def test_rubber_banding_tightens_the_field_lightly():
    spec = racing_on(stadium())
    off, on = (wb.simulate(spec.change({"race.rubber_band": band}), range(1, 25)) for band in (False, True))
    assert on["margin"].mean() < 0.8 * off["margin"].mean()
    assert on["best_lap"].mean() == pytest.approx(off["best_lap"].mean(), rel=0.08)
