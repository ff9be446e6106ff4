"""The proxy metrics: on fights built to break them, worked out by hand, and against the plain-Python oracle."""

import math

import pytest

import workbench as wb
from tests.cards.decks import fight
from tests.cards.oracle import Fight
from tests.shown import html_of
from workbench.games import cards
from workbench.games.cards.handoff.proxies import Sampling, SeedPool, entropy_permille

POOL = range(301, 333)
NAMES = [
    "strategyEntropy",
    "dominanceGap",
    "emergencePermille",
    "flowBandWidth",
    "hpMarginPermille",
    "playabilityComposite",
]
ONLY_STRIKES = {"strike": {"count": 12, "cost": 1, "damage": 6}}


def six(*values):
    return dict(zip(NAMES, values, strict=True))


def test_no_choices_at_all():
    # 18 damage a turn wins on turn 3, with 48 of 60 HP. Up to 36 enemy HP costs one attack, a tenth: trivial.
    # The deck deals 72 in all, so the band is 37 to 72. The composite is (15 * 360 + 15 * 400) // 100.
    assert cards.proxy_metrics(fight(ONLY_STRIKES)) == six(0, 0, 0, 36, 800, 114)


def test_a_dominant_strategy():
    # The whole deck is in hand. A nuke a turn wins on turn 2 with 54 HP, and a pebble first costs a turn.
    # Only 61 to 63 enemy HP is neither trivial nor hopeless. The composite is (15 * 30 + 15 * 200) // 100.
    deck = {"nuke": {"count": 2, "cost": 3, "damage": 30}, "pebble": {"count": 3, "cost": 1, "damage": 1}}
    spec = fight(deck, enemyHp=60)
    assert cards.proxy_metrics(spec) == six(0, 0, 0, 3, 900, 34)
    greedy, _, _, cheap, _ = SeedPool(spec, POOL).fixed_scores
    assert (cheap < greedy).all()


@pytest.mark.slow
def test_a_fight_that_no_enemy_hp_makes_winnable():
    # Guards last four turns. Eight attacks of 6 and the punishment of 10 then leave 2 of 60 HP.
    assert cards.proxy_metrics(fight({"guard": {"count": 12, "cost": 1, "block": 5}})) == six(0, 0, 0, 0, 33, 0)


def test_an_unwinnable_fight_gets_no_credit_for_its_band_or_its_hp():
    # One HP more than the deck deals. Five attacks of 4 and the punishment of 10 leave half of the HP, the ideal.
    # One attack is under a tenth of the HP and two are over, so the band is still 37 to 72.
    spec = fight(ONLY_STRIKES, enemyHp=73, enemyAttack=4, turnLimit=5)
    assert cards.proxy_metrics(spec) == six(0, 0, 0, 36, 500, 0)


def test_a_fight_that_only_planning_wins():
    # One turn and 4 energy: only axe and axe deal 14. The maul first deals 11, and the dart first 8.
    deck = {"maul": {"cost": 3, "damage": 10}, "axe": {"count": 2, "cost": 2, "damage": 7}}
    spec = fight(deck | {"dart": {"cost": 1, "damage": 1}}, enemyHp=14, energyMax=4, turnLimit=1)
    hands = [Fight(spec.to_data(), seed).hand for seed in POOL]
    lucky = sum(hand[0] == "axe" and "axe" in hand[1 : hand.index("dart")] for hand in hands)
    assert 0 < lucky < 16  # the leftmost strategy stumbles on it
    assert cards.proxy_metrics(spec, POOL)["emergencePermille"] == 1000 * (32 - lucky) // 32


@pytest.mark.parametrize(
    ("counts", "permille"),
    [([32, 0, 0, 0, 0], 0), ([16, 16, 0, 0, 0], 430), ([16, 8, 8, 0, 0], 646), ([7] * 5, 1000), ([200_000] * 5, 1000)],
)
def test_entropy(counts, permille):
    # One bit and one and a half, out of log2(5) = 2.3219.
    assert entropy_permille(counts) == permille


def _greedy(card, now):
    if card["damage"] >= now.enemy_hp:
        return (-math.inf, 0)
    return (-card["damage"] - min(card["block"], max(now.params["enemyAttack"] - now.block, 0)), card["cost"])


STRATEGIES = [
    _greedy,
    lambda card, now: (-card["damage"], -card["block"], card["cost"]),
    lambda card, now: (-card["block"], -card["damage"], card["cost"]),
    lambda card, now: (card["cost"], -card["damage"], -card["block"]),
    lambda card, now: 0,
]


def _ending(data, seed, strategy):
    now = Fight(data, seed)
    while not now.over:
        slots = [slot for slot in range(len(now.hand)) if now.allows(f"p{slot}")]
        now.run([f"p{min(slots, key=lambda slot: strategy(now.cards[now.hand[slot]], now))}" if slots else "e"])
    return (now.hp, -now.turn) if now.won else (0, 0)


@pytest.mark.slow
@pytest.mark.parametrize("changes", [{}, {"params.playerHp": 16, "params.enemyHp": 60}, {"params.energyMax": 2}])
@pytest.mark.filterwarnings("ignore:hpMarginPermille")
def test_the_manuals_formulas_on_the_oracle(ashdeck, changes):
    spec = ashdeck.change(changes)
    data, found = spec.to_data(), cards.proxy_metrics(spec, POOL)
    endings = [[_ending(data, seed, strategy) for strategy in STRATEGIES] for seed in POOL]
    best = [[index for index, ending in enumerate(row) if ending == max(row)] for row in endings]
    strength = [sum(index in row for row in best) for index in range(5)]
    credited = [max(row, key=strength.__getitem__) for row in best]
    entropy = -sum(math.log(credited.count(index) / 32, 5) for index in credited) / 32
    assert found["strategyEntropy"] == pytest.approx(1000 * entropy - 0.5, abs=0.7)
    assert found["dominanceGap"] == 1000 * (32 - max(strength)) // 32 > 0

    planned = wb.simulate(spec, POOL, "lookahead").itertuples()
    ahead = sum(run.won and (run.playerHp, -run.lastTurn) > max(row) for run, row in zip(planned, endings, strict=True))
    assert found["emergencePermille"] == 1000 * ahead // 32

    width = 0
    for enemy_hp in range(1, 81):  # every value, with no scan: the deck deals 78
        cell = data | {"params": data["params"] | {"enemyHp": enemy_hp}}
        kept = [_ending(cell, seed, _greedy)[0] for seed in POOL]
        width += sum(kept) < 0.9 * 32 * spec.params.playerHp and sum(map(bool, kept)) >= 3.2
    assert found["flowBandWidth"] == width

    tension = 1000 - 2 * abs(found["hpMarginPermille"] - 500)
    parts = (found["strategyEntropy"], found["dominanceGap"], found["emergencePermille"], 10 * width, tension)
    assert found["playabilityComposite"] == sum(w * p for w, p in zip((25, 25, 20, 15, 15), parts, strict=True)) // 100


def test_bisection_stops_at_its_round_limit():
    # The edges 37 and 73 lie in (32, 48] and (64, 80]. One round narrows them to (32, 40] and (72, 80].
    assert SeedPool(fight(ONLY_STRIKES), POOL, Sampling(coarseStep=16, bisectMaxRounds=1)).flow_band == range(40, 80)


@pytest.mark.slow
@pytest.mark.parametrize("cells", [1, 2, 32])
def test_the_whole_pool_settles_the_band_wherever_the_scan_stops(ashdeck, cells):
    spec = ashdeck.change({"cards.heavy.damage": 60, "params.playerHp": 20, "params.enemyAttack": 5})
    runs = {hp: wb.simulate(spec.change({"params.enemyHp": hp}), 300, "greedy") for hp in range(1, 220)}
    band = [hp for hp, r in runs.items() if r["playerHp"][r["won"]].sum() < 0.9 * 300 * 20 and r["won"].sum() >= 30]
    assert list(SeedPool(spec, 300, Sampling(cellsPerScan=cells)).flow_band) == band != []


@pytest.mark.slow
def test_by_default_only_the_designs_own_metric_keeps_to_its_32_raw_seeds(ashdeck):
    default, counted = cards.proxy_metrics(ashdeck), cards.proxy_metrics(ashdeck, 5_000)
    assert [default[name] for name in NAMES[:4]] == [counted[name] for name in NAMES[:4]]
    # 833 over every order of the deck.
    assert default["hpMarginPermille"] == 823 and abs(counted["hpMarginPermille"] - 833) <= 3
    assert cards.hp_margin_permille(ashdeck, 5_000) == counted["hpMarginPermille"]


def test_a_fight_that_is_trivial_at_every_enemy_hp_has_no_band():
    spec = fight({"doom": {"damage": 100_000}})
    assert SeedPool(spec, POOL, Sampling(coarseStep=7_000)).flowBandWidth == 0


@pytest.mark.slow
def test_each_metric_is_an_integer_that_tells_the_shipped_decks_apart(ashdeck, ember):
    ours, theirs = cards.proxy_metrics(ashdeck), cards.proxy_metrics(ember)
    assert list(ours) == NAMES and ours["hpMarginPermille"] == 823
    assert {type(value) for value in [*ours.values(), *theirs.values()]} == {int}
    assert [name for name in NAMES if ours[name] == theirs[name]] == []


def test_a_design_target_may_name_a_metric(ashdeck):
    margin = {"id": "margin", "metric": "hpMarginPermille", "low": 823, "high": 823}
    choice = {"id": "choice", "metric": "dominanceGap", "low": 1, "under": {"params.handSize": 1}}
    card = wb.check(ashdeck.change({"targets": [margin, choice]}))
    assert [reading.met for reading in card.readings] == [True, False]


@pytest.mark.slow
def test_a_study_of_variants():
    variants = {"long": {"params.enemyHp": 73}, "a$b$ <i>": {"params.enemyHp": 18}}
    study = cards.compare_variants(fight(ONLY_STRIKES), variants, POOL)
    # The long fight is lost with no HP left, and the short one won unhurt.
    assert study.features.to_numpy().tolist() == [
        [0, 0, 0, 360, 800, 1000],
        [0, 0, 0, 360, 0, 0],
        [0, 0, 0, 360, 1000, 1000],
    ]
    # The roots of (800² + 1000²) / 6, 200² / 6 and 2 * 1000² / 6.
    assert study.distances.to_numpy().tolist() == [[0, 522, 81], [522, 0, 577], [81, 577, 0]]
    faults = ["dominated", "unsolvable, dominated, hopeless, duller", "dominated, trivial"]
    assert study.table["faults"].tolist() == faults
    assert study.table[["choices", "strategies"]].to_numpy().tolist() == [[1, 1]] * 3
    assert "<i>" not in html_of(study)
    assert all(figure.png() for figure in (study.plot(), study.plot_strategies(), study.plot_distances()))


def test_solvable_is_the_optimal_bots_win_rate(ashdeck):
    changes = {"params.playerHp": 8, "params.enemyAttack": 4, "params.enemyHp": 40, "params.energyMax": 2}
    study = cards.compare_variants(ashdeck, {"frail": changes}, range(1, 201))
    wins = wb.simulate(study.specs["frail"], range(1, 201), "optimal")["won"].sum()
    assert 0 < wins < 200 and study.table.loc["frail", "solvablePermille"] == 5 * wins


def test_a_study_says_when_the_script_runs_out(ashdeck):
    study = cards.compare_variants(ashdeck, {"slow": {"params.handSize": 1}}, POOL)
    assert "The script runs out in slow:" in repr(study)


@pytest.mark.parametrize(
    ("variants", "message"),
    [
        ({"big": {"cards.heavy.damage": 20}}, "'big': cards.heavy.damage: a variant may override only rules and"),
        ({"odd": {"params.enemyhp": 20}}, "odd: .*Did you mean 'enemyHp'"),
        ({"ashdeck": {}}, "the name of the spec itself"),
        ({}, "must be names with their changes"),
    ],
)
def test_a_bad_variant_is_refused(ashdeck, variants, message):
    with pytest.raises(wb.SpecError, match=message):
        cards.compare_variants(ashdeck, variants)
