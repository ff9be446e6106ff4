"""Specs for tests: hand-made fights, and random ones over every option."""

from hypothesis import strategies as st

from workbench.games.cards.spec import CardsSpec

PARAMS = {
    "enemyAttack": 6,
    "enemyHp": 50,
    "energyMax": 3,
    "handSize": 5,
    "playerHp": 60,
    "punishHp": 10,
    "rewardGold": 25,
    "turnLimit": 12,
}


def fight(cards, rules=None, **params):
    """`cards` maps ids to their numbers; a card is free and single unless it says otherwise."""
    rows = [{"id": name, "count": 1, "cost": 0, **numbers} for name, numbers in cards.items()]
    return CardsSpec.from_data({"params": PARAMS | params, "cards": rows, "rules": rules or {}})


def play_card(play, card_id):
    return play.act(f"p{play.snapshot()['hand'].index(card_id)}")


def _rows(required, optional, min_size, max_size):
    row = st.fixed_dictionaries(required, optional=optional)
    rows = st.lists(row, min_size=min_size, max_size=max_size)
    return rows.map(lambda found: [{"id": f"r{n}", **row} for n, row in enumerate(found)])


def specs(kinds=6, copies=4, hand=16, turns=9):
    upto = lambda most, least=0: st.integers(least, most)  # noqa: E731
    effects = {"block": upto(9), "hits": upto(3, 1), "strength": upto(3), "vulnerable": upto(2), "weak": upto(2)}
    cards = _rows(
        {"count": upto(copies, 1), "cost": upto(3), "damage": upto(12)},
        effects | {"draw": upto(3), "energy": upto(2), "exhaust": st.booleans()},
        1,
        kinds,
    )
    options = {
        "reshuffle": st.booleans(),
        "discardHand": st.booleans(),
        "playsPerTurn": upto(hand, 1),
        "intents": _rows({}, effects | {"attackPercent": upto(250)}, 0, 3),
    }
    params = {
        "enemyAttack": upto(12),
        "enemyHp": upto(12 * turns, 1),
        "energyMax": upto(4),
        "handSize": upto(hand, 1),
        "playerHp": upto(50, 1),
        "punishHp": upto(20),
        "rewardGold": upto(30),
        "turnLimit": upto(turns, 1),
    }
    return st.fixed_dictionaries(
        {
            "params": st.fixed_dictionaries(params),
            "cards": cards,
            "rules": st.fixed_dictionaries(
                options, optional={"vulnerablePercent": upto(300, 100), "weakPercent": upto(100)}
            ),
            "strategy": st.lists(st.sampled_from(["e", "p0", "p0", "p0", "p1", "p2", "p15"]), min_size=20, max_size=60),
        }
    ).map(CardsSpec.from_data)


SEEDS = st.integers(1, 2_147_483_646)
