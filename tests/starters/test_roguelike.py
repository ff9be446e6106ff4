"""The roguelike starter: its rules by hand calculation, and one fight against Emberdeck's own engine."""

from inspect import getmodule

import pytest

import workbench as wb
from tests.legibility import unreadable
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.registry import register_kept
from workbench.starters.copying import starters
from workbench.stats.paired import paired_difference


@pytest.fixture(scope="module")
def game():
    with register_kept():
        yield wb.load_game(starters()["roguelike"] / "game.py")


@pytest.fixture
def spec(game):
    return wb.load("roguelike")


@pytest.fixture
def run(game, spec):
    """Plays moves with a deck that is all in hand, against dummies of 50 HP that hit for 4 twice."""

    def play(deck, moves, foes=1, changes=None):
        floor = dict.fromkeys(["first", "second", "third"][:foes], "dummy")
        staged = spec.change(
            {
                **{f"cards.{card.id}.count": deck.split().count(card.id) for card in spec.cards},
                "enemies": [{"id": "dummy", "hp": 50}],
                "intents": [{"id": "jab", "enemy": "dummy", "damage": 4, "hits": 2}],
                "floors": [{"id": "a", "camp": True, **floor}, {"id": "b", **floor}],
            }
        ).change(changes or {})
        state = game.reset(staged, 1)
        for move in moves.split(", "):
            verb, _, noun = move.rpartition(" ")
            game.step(staged, state, int(noun) - 1 if verb == "aim at" else None if verb in ("end", "") else noun)
        return state

    return play


@pytest.mark.parametrize(
    ("deck", "moves", "foes", "hero_hp", "foe_hp", "energy"),
    [
        ("venom", "play venom, end turn, end turn", 1, 70 - 16, [50 - 5 - 4], 3),
        ("venom fester", "play venom, play fester, end turn", 1, 62, [40], 3),
        ("whirl", "play whirl", 3, 70, [32, 32, 32], 0),
        ("flare barrage", "play flare, play barrage, aim at 2", 2, 70, [50, 50 - 4 * 2 * 4], 0),
        ("flare second-wind", "play flare, play second-wind", 1, 70, [50], 4),
        ("slash second-wind second-wind", "play slash, play second-wind, play second-wind", 1, 70, [44], 3),
        ("bulwark shield-ram", "play bulwark, play shield-ram, end turn", 1, 70, [50 - 14], 3),
        ("fury slash", "play fury, play slash, end turn, end turn, play slash", 1, 54, [50 - 6 - 10], 2),
        ("brambles", "play brambles, end turn", 2, 54, [42, 42], 3),
        ("iron-skin", "play iron-skin, end turn, end turn, end turn", 1, 70 - 8 - 4 - 4, [50], 3),
        ("miasma", "play miasma, end turn, end turn, end turn", 2, 70 - 48, [50 - 3 - 5] * 2, 3),
        ("lantern", "play lantern, end turn", 1, 62, [50], 4),
        ("poultice poultice", "end turn, play poultice, play poultice", 1, 70, [50], 1),
        ("dazzle needles", "play dazzle, play needles, aim at 1, end turn", 2, 70 - 12, [50 - 3 * 4, 50], 3),
    ],
)
def test_a_card(run, deck, moves, foes, hero_hp, foe_hp, energy):
    s = run(deck, moves, foes)
    assert (s.hero.hp, [foe.hp for foe in s.foes[:foes]], s.energy) == (hero_hp, foe_hp, energy)


def test_a_retained_card_stays_and_an_exhausted_one_goes(run, spec):
    s = run("buckler slash slash poultice", "play poultice, end turn", changes={"hand": 4})
    assert [card.id for card in s.hand] == ["buckler", "slash", "slash"] and len(s.deck) == 4


def test_poison_kills_before_the_enemy_acts(run):
    s = run("venom", "play venom, end turn", changes={"enemies.dummy.hp": 5})
    assert (s.hero.hp, s.floor, len(set(s.offers))) == (70, 1, 3)


def test_hp_and_the_deck_carry_over_and_nothing_else(run, spec):
    small = {"enemies.dummy.hp": 8, "rest": 5} | {f"cards.{c.id}.chance": int(c.id == "cleaver") for c in spec.cards}
    fight = "end turn, play whetstone, play slash"
    s = run("slash whetstone", f"{fight}, take cleaver, rest", changes=small)
    assert (s.floor, s.hero.hp, s.hero.strength, len(s.hand), s.foes[0].hp) == (1, 70 - 8 + 5, 0, 3, 8)
    s = run("slash whetstone", f"{fight}, take cleaver, drop slash, play cleaver", changes=small)
    assert (s.won, s.hero.hp, len(s.deck)) == (True, 62, 2)
    with pytest.raises(wb.IllegalMove):
        run("slash whetstone", f"{fight}, take venom", changes=small)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"effects.slash-damage.keyword": "smite"}, "no keyword 'smite'"),
        ({"effects.slash-damage.card": "slosh"}, "unknown card 'slosh'. Did you mean 'slash'"),
        ({"floors.gate.second": "rat"}, "floors.gate.second: unknown enemy 'rat'"),
        ({"cards.slash.count": 49}, "between 1 and 54"),
    ],
)
def test_tables_that_do_not_fit_together_are_refused(spec, change, message):
    with pytest.raises(wb.SpecError, match=message):
        spec.change(change)


def test_its_tables_go_through_a_spreadsheet(spec, tmp_path):
    assert spec.with_tables(spec.save_tables(tmp_path / "all.xlsx")).hash == spec.hash


def test_a_keyword_is_part_of_the_rules_fingerprint(game, monkeypatch):
    keywords, before = getmodule(game).KEYWORDS, rules_fingerprint(game)
    monkeypatch.setitem(keywords, "poison", keywords["weak"])
    assert rules_fingerprint(game) != before


def as_a_run(ember, spec):
    params, keywords = ember.params, ("damage", "block", "strength", "vulnerable", "weak", "energy", "draw")
    effects = [
        {"id": f"{c.id}-{k}", "card": c.id, "keyword": k, "amount": amount, "times": c.hits if k == "damage" else 1}
        for c in ember.cards
        for k in keywords
        if (amount := getattr(c, k))
    ]
    intents = [
        {
            "enemy": "golem",
            "damage": params.enemyAttack * i.attackPercent // 100,
            **i.model_dump(exclude={"attackPercent"}),
        }
        for i in ember.rules.intents
    ]
    return spec.change(
        {
            "hp": params.playerHp,
            "turn_limit": params.turnLimit,
            "cards": [card.model_dump(include={"id", "count", "cost", "exhaust"}) for card in ember.cards],
            "effects": effects,
            "enemies": [{"id": "golem", "hp": params.enemyHp}],
            "intents": intents,
            "floors": [{"id": "only", "first": "golem"}],
        }
    )


@pytest.mark.slow
def test_with_emberdecks_cards_and_enemy_the_random_bot_does_as_emberdecks_does(spec, ember):
    ours, theirs = (wb.simulate(each, 50_000, "random") for each in (as_a_run(ember, spec), ember))
    assert ours.attrs["compiled"]
    sides = [(ours.won, theirs.won), (ours.turn, theirs.lastTurn), (ours["hero.hp"], theirs.playerHp * theirs.won)]
    for a, b in sides:
        found = paired_difference(a.to_numpy(), b.to_numpy(), family=len(sides))
        assert found.low < 0 < found.high and found.high - found.low < 0.07 * found.a.mean


@pytest.mark.slow
def test_every_kind_of_board_can_be_read_and_every_legal_move_clicked(game, spec):
    crowded = spec.change({f"cards.{card.id}.count": 1 for card in spec.cards} | {"hand": 10})
    for each in (spec, crowded):
        state, seen = game.reset(each, 2), set()
        for move in [*game.bot_moves(each, game.copy(state), "random", 2), ...]:
            picture = game.picture_for(each, state)
            assert set(game.legal_moves(each, state)) <= {region.value for region in picture.regions}
            question = game.question(each, state)
            if (kind := (question and question.text, state.floor, state.turn > 1)) not in seen:
                seen.add(kind)
                assert unreadable(picture) == []
            if move is not ...:
                game.step(each, state, move)
        assert {text for text, *_ in seen} == {"Play", "Aim at", "Take", "Drop, or else rest", None}
