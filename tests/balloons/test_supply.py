import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.balloons import audit, oracle
from tests.balloons.positions import SPEC, by_id, crowd, grid, of_kind, position
from workbench.games.balloons.bots.runs import BotRunner
from workbench.games.balloons.engine import physics, rules, supply
from workbench.games.balloons.engine.state import CHAINS_PER_START, DROP, MERGE, pack


def faults_on(play):
    faults = np.zeros(len(audit.FAULTS), np.int64)
    audit.board_faults(pack(play.spec), play.state, faults)
    return [name for name, count in zip(audit.FAULTS, faults, strict=True) if count]


def test_openings_have_24_low_balloons_and_several_chains():
    openings = [wb.play(SPEC, seed).snapshot() for seed in range(1, 31)]
    for opening in openings:
        assert len(opening["balloons"]) == 24
        assert {balloon["number"] for balloon in opening["balloons"]} <= {1, 2, 3, 4}
        assert len(oracle.chains(opening["balloons"], 3)) >= 2 * 5
    assert openings[0] == wb.play(SPEC, 1).snapshot()
    assert len({str(opening["balloons"]) for opening in openings}) == 30


@pytest.mark.slow
def test_bags_are_three_consecutive_numbers_and_high_ones_wait_for_a_high_balloon():
    unlocks, seen = {1: 1, 2: 4, 3: 6, 4: 8}, set()
    for seed in range(1, 9):
        play, drops = wb.play(SPEC, seed), []
        for _ in range(40):
            events = play.act(play.hint("random"))
            drops += [(drop["balloon"]["number"], play.snapshot()["highest"]) for drop in of_kind(events, "drop")]
        for (first, highest), (second, _), (third, _) in zip(*[iter(drops)] * 3, strict=False):
            assert (second, third) == (first + 1, first + 2) and highest >= unlocks[first]
            seen.add(first)
    assert seen == {1, 2, 3, 4}


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["random", "hint"])
def test_the_invariants_hold_over_a_seeded_sample(bot):
    faults, deepest = audit.audit(SPEC, bot, range(1, 11), 400)
    assert faults == {} and deepest < 1


def test_the_audit_notices_each_kind_of_fault():
    player = BotRunner(SPEC, "hint")
    state, work, faults = player.opening(1), player.work, np.zeros(len(audit.FAULTS), np.int64)
    before, chain = state.copy(), player.choose(state, 1)
    work["logging"] = True
    rules.gesture(player.packed, state, work, chain)
    kinds = work["entries"]["kind"]
    dropped = work["states"][kinds.tolist().index(DROP)]
    dropped["number"][dropped["count"] - 1] = 7
    kinds[work["logged"] : work["logged"] + 3] = MERGE
    work["logged"] += 3
    state["count"], state["id"][:2], state["x"][:2], state["y"][:2] = 2, 1, 0, 50
    audit.gesture_faults(player.packed, before, work, faults)
    audit.board_faults(player.packed, state, faults)
    assert faults.all()


@pytest.mark.slow
@settings(max_examples=60)
@given(
    st.fixed_dictionaries(
        {
            "chain.reach": st.floats(1.02, 2.5),
            "chain.shortest": st.integers(3, 5),
            "chain.merges": st.integers(1, 8),
            "chain.fly_at": st.integers(7, 16),
            "board.width": st.integers(320, 720),
            "board.height": st.integers(320, 720),
            "board.balloons": st.integers(12, 40),
            "board.fill": st.floats(0.2, 0.66),
            "board.fill_limit": st.floats(0.66, 0.7),
            "board.growth": st.floats(0, 0.04),
            "supply.preview": st.integers(1, 5),
            "drops.search": st.booleans(),
            "drops.candidates": st.integers(1, 5),
            "physics.gravity": st.floats(0.1, 2),
            "physics.damping": st.floats(0.5, 0.98),
            "physics.overlap": st.floats(0.2, 3),
            "breeze.tries": st.integers(1, 3),
            "breeze.keep": st.integers(0, 12),
        }
    )
)
def test_the_invariants_hold_under_any_spec_that_is_accepted(changes):
    try:
        spec = SPEC.change(changes)
    except wb.SpecError:
        assume(False)
    assert audit.audit(spec, "random", [1], 40)[0] == {}


def test_a_dead_board_is_rescued_by_changing_a_few_low_numbers():
    numbers, play = [1, 3, 1, 3, 1, 9, 6, 9, 6, 9, 3, 1, 3, 1, 3, 6, 9, 6, 9, 6, 1, 3, 1, 3], wb.play(SPEC)
    dead = [row | {"x": 40 + 70 * (i % 5), "y": 380 - 78 * (i // 5)} for i, row in enumerate(crowd(numbers))]
    setup, breeze = play.act({"setup": dead})
    assert not oracle.chains(setup["balloons"], 3)
    assert breeze["automatic"] and not breeze["rebuilt"] and faults_on(play) == []
    changed = [old for old, new in zip(numbers, breeze["balloons"], strict=True) if old != new["number"]]
    assert 1 <= len(changed) <= 3 and max(changed) <= 4


def test_in_the_extreme_a_breeze_keeps_the_6_highest_and_refills_with_low_ones():
    play = wb.play(SPEC.change({"breeze.swaps": 0, "breeze.tries": 1}))
    preview = play.snapshot()["preview"]
    setup, breeze = play.act({"setup": grid("9595", "5757", "9595")})
    assert breeze["rebuilt"] and faults_on(play) == []
    kept = {id_: b["number"] for id_, b in by_id(play.snapshot()).items() if id_ in by_id(setup)}
    assert kept == {1: 9, 3: 9, 9: 9, 11: 9, 6: 7, 8: 7}
    assert sorted(b["number"] for b in breeze["balloons"])[17] <= 4 and len(breeze["balloons"]) == 24
    assert play.snapshot()["preview"] == preview


@pytest.mark.parametrize("rows", [(), ("9",), ("9.7",)])
def test_a_nearly_empty_board_is_rescued_too(rows):
    assert faults_on(position(*rows)) == []


@pytest.mark.parametrize("reach", [1.35, 2.5])
def test_24_equal_numbers_keep_every_search_within_its_limit(reach):
    spec = SPEC.change({"chain.reach": reach})
    play, player = wb.play(spec), BotRunner(spec, "hint")
    play.act({"setup": crowd([2] * 24)})
    player.choose(play.state, 1)
    assert 24 < np.count_nonzero(player.work["found"]["length"]) <= 24 * CHAINS_PER_START
    assert len(play.hint()) >= 20 and play.hint("lookahead") and play.hint("random")
    places = [place for drop in of_kind(play.act([1, 2, 3]), "drop") for place in drop["places"]]
    assert places and all(100 < place["chains"] + place["long"] <= 2001 for place in places)


def test_with_the_search_off_a_drop_takes_the_first_place_with_room():
    play = wb.play(SPEC.change({"drops.search": False}))
    assert play.snapshot() == wb.play(SPEC).snapshot()
    for drop in of_kind(play.act(play.hint()), "drop"):
        assert [place["fits"] for place in drop["places"]] == [False] * drop["taken"] + [True]


def test_each_drop_weight_counts():
    play = wb.play(SPEC.change({"drops.chain_weight": 7, "drops.long_weight": 3, "drops.relay_weight": 100}))
    places = [p for _ in range(60) for drop in of_kind(play.act(play.hint("random")), "drop") for p in drop["places"]]
    assert all(p["worth"] == 7 * p["chains"] + 3 * p["long"] + 100 * p["relays"] for p in places)
    assert any(p["relays"] for p in places)


def test_a_dropped_balloon_rests_in_the_hollow_that_geometry_gives():
    radius, state = SPEC.radius(3), wb.play(SPEC).state.copy()
    state["count"], state["number"][:3] = 3, 3
    state["x"][:3], state["y"][:3] = (100, 180, 110), (420 - radius, 420 - radius, 0)
    touch = physics.land(pack(SPEC), state, 2)
    assert touch == pytest.approx(420 - radius - math.sqrt(4 * radius**2 - 10**2))
    assert (state["x"][2], state["y"][2]) == pytest.approx((140, 420 - radius - math.sqrt(4 * radius**2 - 40**2)))


def test_no_balloon_is_left_in_mid_air():
    play = wb.play(SPEC, 4)
    for _ in range(150):
        play.act(play.hint())
        balloons = play.snapshot()["balloons"]
        gaps = {b["id"]: 420 - b["y"] - b["radius"] for b in balloons}
        for pair in combinations(balloons, 2):
            upper, lower = sorted(pair, key=lambda b: b["y"])
            gap = math.dist((upper["x"], upper["y"]), (lower["x"], lower["y"])) - upper["radius"] - lower["radius"]
            gaps[upper["id"]] = min(gaps[upper["id"]], gap)
        assert max(gaps.values()) < 1


@pytest.mark.parametrize("xs", [[180] * 24, [30, 90, 150, 210, 270, 330]], ids=["one spot", "a row that is too long"])
def test_balloons_set_up_on_top_of_each_other_move_apart(xs):
    play = wb.play(SPEC)
    play.act({"setup": [{"number": 4, "x": x, "y": 420} for x in xs]})
    assert faults_on(play) == []


@pytest.mark.slow
def test_tall_piles_of_large_balloons_settle_without_overlap():
    player, numbers = BotRunner(SPEC, "random"), np.random.default_rng(1)
    state, faults = player.opening(1), np.zeros(len(audit.FAULTS), np.int64)
    for _ in range(3000):
        state["number"][: state["count"]] = numbers.integers(2, 10, state["count"])
        supply.breeze(player.packed, state, player.work, 0)
        audit.board_faults(player.packed, state, faults)
    assert not faults.any()
