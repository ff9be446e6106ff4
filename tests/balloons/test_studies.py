import re

import numpy as np
import pytest

import workbench as wb
from tests.balloons import oracle
from tests.balloons.positions import SPEC, merges, of_kind, position
from workbench.games import balloons

SHORT = SPEC.change({"study.gestures": 30})


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["hint", "random", "lookahead"])
def test_a_simulated_row_is_what_hand_play_counts(bot):
    play, befores, afters, moves = wb.play(SHORT, 2), [], [], []
    for _ in range(30):
        befores.append(play.snapshot())
        moves.append(play.act(play.hint(bot)))
        afters.append(play.snapshot())
    lengths, counts = [len(move) for move in play.moves], np.array([len(merges(events)) for events in moves])
    flights = [number for number, events in enumerate(moves, start=1) if of_kind(events, "fly")]
    numbers = [balloon["number"] for balloon in afters[-1]["balloons"]]
    expected = {
        "seed": 2,
        "combo_rate": np.mean(counts > 1),
        "merges": counts.mean(),
        "chain_length": np.mean(lengths),
        "longest_chain": max(lengths),
        "chains": np.mean([len(oracle.chains(before["balloons"], 3)) / 2 for before in befores]),
        "rainbow_share": np.mean([before["rainbow"] > 0 for before in befores]),
        "first_ten": flights[0] if flights else np.nan,
        "tens": len(flights),
        "longest_wait": np.diff([0, *flights, 30]).max(),
        "rescue_rate": np.mean([bool(of_kind(events, "breeze")) for events in moves]),
        "fill": np.mean([sum(np.pi * b["radius"] ** 2 for b in after["balloons"]) for after in afters]) / (360 * 420),
        "balloons": np.mean([len(after["balloons"]) for after in afters]),
        "mean_number": np.mean(numbers),
        "spread": np.std(numbers),
        "highest": 10 if flights else max(b["balloon"]["number"] for m in moves for b in of_kind(m, "merge")),
        "score": sum(event.get("score", 0) for events in moves for event in events),
    }
    assert wb.simulate(SHORT, [2], bot).iloc[0].to_dict() == pytest.approx(expected, nan_ok=True)
    assert wb.play(SHORT, 2).finish(bot).snapshot() == afters[-1]


def test_rows_do_not_depend_on_the_workers_or_on_other_seeds():
    rows = wb.simulate(SHORT, range(1, 13), workers=1)
    assert rows.equals(wb.simulate(SHORT, range(1, 13), workers=2))
    assert rows.iloc[-1].equals(wb.simulate(SHORT, [12]).iloc[0])


@pytest.mark.slow
def test_the_hint_is_the_best_chain_in_view_and_outlives_a_run():
    play = wb.play(SHORT, 6).finish("random")
    for _ in range(12):
        now, hint = play.snapshot(), play.hint()
        options = {
            tuple(b["id"] for b in chain): oracle.visible_outcome(now, chain, SPEC.radius)
            for length in range(3, 7)
            for chain in oracle.chains(now["balloons"], length)
        }
        hinted = [next(b for b in now["balloons"] if b["id"] == id_) for id_ in hint]
        assert oracle.visible_outcome(now, hinted, SPEC.radius) >= max(options.values())
        play.act(hint)


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["hint", "random", "lookahead"])
def test_no_bot_sees_the_generator(bot):
    for seed in range(1, 9):
        play = wb.play(SHORT, seed).finish()
        choice = play.hint(bot)
        play.state["rng"] = 12345
        assert play.hint(bot) == choice


@pytest.mark.slow
def test_the_shipped_spec_meets_its_targets_and_better_bots_score_more():
    assert wb.check(SPEC, seeds=range(1, 7)).passed
    found = balloons.study(SHORT, range(1, 21))
    assert found.table["score"].is_monotonic_increasing
    assert found.table.loc["hint"].to_dict() == pytest.approx(
        wb.simulate(SHORT, range(1, 21)).drop(columns="seed").mean().to_dict()
    )
    assert found.merges.loc[2:].sum().to_dict() == pytest.approx(found.table["combo_rate"].to_dict())
    assert (found.lengths.T @ found.lengths.index).to_dict() == pytest.approx(found.table["chain_length"].to_dict())
    assert found.plot().png() and "No 10 flew" in repr(found)


@pytest.mark.slow
@pytest.mark.parametrize(("bot", "gestures"), [("hint", 240), ("lookahead", 20)])
def test_a_long_game_adds_up_to_the_simulation(bot, gestures):
    found = balloons.long_game(SPEC, gestures, [2], bot)
    run, last = wb.simulate(SPEC.change({"study.gestures": gestures}), [2], bot).iloc[0], found.table.iloc[-1]
    assert found.table["tens_per_100"].mean() == pytest.approx(100 * run["tens"] / gestures)
    assert last[["mean_number", "spread"]].tolist() == pytest.approx(run[["mean_number", "spread"]].tolist())
    assert found.numbers.loc[0, 5:].sum() == 0 and found.plot().png()
    assert balloons.long_game(SPEC, 1, [1]).plot().png()


def test_the_studies_name_the_number_that_flies_and_count_the_runs_without_one():
    low, high = (SHORT.change({"chain.fly_at": top}) for top in (8, 11))
    text = repr(balloons.study(low, 3, ["hint"])) + repr(balloons.long_game(low, 20, 2))
    text += repr(wb.studio(low, 3))
    assert "gestures to the first 8" in text and "8s fly" in text and not re.search(r"first 10|10s|[Tt]ens", text)
    waits, found = wb.simulate(high, 12)["first_ten"], balloons.study(high, 12, ["hint"])
    assert 0 < waits.count() < 12 and found.flightless["hint"] == 12 - waits.count()
    assert f"{waits.mean():.1f} in {waits.count()} of 12 runs" in repr(found)
    assert f"No 11 flew in {12 - waits.count()} of the hint bot's 12 runs" in repr(found)


@pytest.mark.slow
def test_the_shared_tools_work_on_it():
    seeds = range(1, 31)
    table = wb.compare(SHORT.change({"drops.search": False}), SHORT, seeds).table
    assert table.loc["chains", "low"] > 0
    cells = wb.sweep(SHORT, {"rainbow.threshold": [5, 30]}, seeds, metrics=["rainbow_share"]).table
    assert cells["rainbow_share"][0] > 2 * cells["rainbow_share"][1]
    target = {"id": "rarer", "metric": "rainbow_share", "high": 0.35, "runs": 6}
    assert wb.tune(SHORT, {"rainbow.threshold": (10, 40)}, [target], trials=6).spec.rainbow.threshold > 10
    assert "Combo rate" in repr(wb.studio(SHORT, range(1, 9)))


def test_stills_say_what_they_show():
    play = position("2346", "..46", "..3.")
    assert repr(balloons.neighbours(play)) == "7 balloons, 7 pairs of neighbours, 1 shortest chains."
    with pytest.raises(wb.SpecError, match="dropped no balloon"):
        balloons.landings(play)
    drop = of_kind(play.act([1, 2, 3]), "drop")[1]
    assert repr(balloons.landings(play, 2)).startswith(f"A {drop['balloon']['number']} drops")
    assert repr(balloons.storyboard(play)).splitlines()[1] == "2. relay 3-4-5 makes 6 for 3,600"


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: balloons.study(wb.load("cards")), "balloon game"),
        (lambda: balloons.study(SPEC, bots=["hnit"]), "Did you mean 'hint'"),
        (lambda: balloons.study(SPEC, bots=[]), "empty"),
        (lambda: balloons.long_game(SPEC, 0), "gestures"),
        (lambda: balloons.storyboard(wb.play(SPEC)), "no move"),
        (lambda: SPEC.change({"bags.4-5-6.lowest": 5}), "holds a 7, above supply.highest_drop"),
        (lambda: SPEC.change({"bags.1-2-3.weight": 0}), "in from the start"),
        (
            lambda: SPEC.change({"bags": [{"id": str(n), "lowest": 1, "unlock": 1, "weight": 1} for n in range(13)]}),
            "12",
        ),
        (lambda: SPEC.change({"chain.fly_at": 6}), "must be below chain.fly_at"),
        (lambda: SPEC.change({"board.growth": 0.1}), "board.growth"),
        (lambda: SPEC.change({"board.fill_limit": 0.5}), "below board.fill"),
        (lambda: SPEC.change({"board.balloons": 41}), "12 to 40"),
        (lambda: SPEC.change({"board.balloons": 12, "board.height": 720}), "too large"),
    ],
)
def test_bad_input_is_named(call, reason):
    with pytest.raises(wb.SpecError, match=reason):
        call()


def test_only_the_designs_numbers_are_labelled_given():
    given = {path: p.value for path, p in SPEC.parameters().items() if p.origin == "given"}
    assert given["chain.reach"] == 1.35 and given["feel.merge"] == 155 and given["breeze.keep"] == 6
    assert not [path for path in given if path.startswith(("bags", "physics", "study")) or path.endswith("Weight")]
