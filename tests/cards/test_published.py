"""The results that the design publishes."""

import json

import pytest

import workbench as wb
from workbench.compiler.kernels import minstd as rng
from workbench.games import cards

DIGEST = (
    '{"block":0,"cardCount":12,"damageConserved":true,"dealt":50,"enemyHp":0,"energy":1,'
    '"hand":["strike","jab","heavy"],"over":true,"played":9,"playerHp":48,"turn":4,"won":true}'
)


def test_baseline_digest(ashdeck):
    assert cards.digest(ashdeck) == DIGEST
    assert len(DIGEST) == 172


def test_generator_states():
    first = rng.advance(20261014)
    second = rng.advance(first)
    assert (first, second, rng.advance(second)) == (914347409, 1379866695, 1192438993)


def test_shuffled_deck(ashdeck):
    now = wb.play(ashdeck).snapshot()
    assert (
        " ".join(now["hand"] + now["draw"])
        == "jab heavy strike guard guard strike strike strike heavy strike jab heavy"
    )


@pytest.mark.parametrize(("first", "margin"), [(301, 823), (401, 829), (501, 826), (701, 834)])
def test_pool_margins(ashdeck, first, margin):
    assert cards.hp_margin_permille(ashdeck, range(first, first + 32)) == margin


@pytest.mark.parametrize("workers", [1, 3])
def test_hp_over_100_000_seeds(ashdeck, workers):
    assert wb.simulate(ashdeck, range(1, 100_001), "script", workers)["playerHp"].sum() == 5_001_608


def test_the_designs_own_file_loads_without_a_game_key(ashdeck, tmp_path):
    data = {key: ashdeck.to_data()[key] for key in ("id", "spec_version", "seed", "rng", "params", "cards", "strategy")}
    (tmp_path / "play_spec.json").write_text(json.dumps(data), encoding="utf-8")
    assert cards.digest(wb.load(tmp_path / "play_spec.json")) == DIGEST


def test_a_script_skips_what_it_cannot_play_and_may_run_out(ashdeck):
    # Jab (3), heavy (14) and strike (6) use all the energy; there is no p9, and guard is then too dear.
    summary = json.loads(cards.digest(ashdeck, ["p9", "p0", "p0", "p0", "p0"]))
    assert (summary["dealt"], summary["played"], summary["hand"], summary["over"]) == (23, 3, ["guard", "guard"], False)
    assert not wb.simulate(ashdeck.change({"strategy": ["p0"]}), [1])["over"].any()


def test_a_script_with_an_unknown_move_is_refused(ashdeck):
    with pytest.raises(wb.SpecError, match="unknown move 'x'. Allowed: 'e'"):
        cards.digest(ashdeck, ["p0", "x"])


def test_origins_follow_the_design(ashdeck):
    origins = ashdeck.table()["origin"]
    assert set(origins[origins == "given"].index) == {"params.enemyHp", "params.energyMax", "params.handSize"}
    assert set(origins[["params.punishHp", "params.rewardGold", "params.turnLimit", "rules.weakPercent"]]) == {"chosen"}
    assert set(origins[["params.playerHp", "params.enemyAttack", "cards.heavy.damage", "cards.jab.count"]]) == {
        "fitted"
    }


@pytest.mark.slow
def test_a_margin_of_unfinished_fights_says_so(ashdeck, tmp_path):
    tough = ashdeck.change({"params.enemyHp": 79})  # the whole deck deals 78
    for measure in (cards.hp_margin_permille, cards.proxy_metrics):
        with pytest.warns(UserWarning, match="hpMarginPermille: The bot stopped .* in 8 of 8 runs"):
            measure(tough, 8)
    file = tough.save(tmp_path / "tough.json")
    manifest = cards.freeze(file, consumption={"spec": file}, handed_to=["a test"])
    assert "32 of 32 runs" in str(cards.check_manifest(manifest))
