"""The duel's rules, on positions worked by hand, and its board."""

import pytest

import workbench as wb
from workbench.game.registry import register_kept
from workbench.starters.copying import starters

JAB, SMASH, WARD, FOCUS = range(4)


@pytest.fixture(scope="module")
def game():
    with register_kept():
        yield wb.load_game(starters()["duel"] / "game.py")


@pytest.fixture
def spec(game):
    return wb.load("duel")


def played(game, spec, hands, moves, life=None):
    """Without luck. Ember has 30 life, jab 2, smash 12, mend 2 and focus 3. Tide has 34, 2, 8, 7 and 3."""
    spec = spec.change({"luck": 0, "seats": len(hands)})
    s = game.reset(spec, 1)
    s.deck = [JAB] * 20
    for seat, hand in enumerate(hands):
        s.hands[seat] = hand
        s.fighters[seat].life = life[seat] if life else s.fighters[seat].life
    for move in moves:
        game.step(spec, s, move)
    return spec, s


@pytest.mark.parametrize(
    ("hands", "moves", "life", "spent"),
    [
        ([[SMASH], [JAB]], [SMASH, JAB], [28, 22], [SMASH, JAB]),
        ([[SMASH], [WARD, WARD]], [SMASH, WARD], [30, 41], [SMASH, WARD, WARD]),
        ([[FOCUS, SMASH], [WARD]], [FOCUS, JAB, SMASH], [28, 19], [FOCUS, JAB, SMASH]),
        ([[FOCUS, SMASH], [WARD]], [FOCUS, JAB, JAB, JAB, SMASH], [26, 19], [FOCUS, JAB, JAB, WARD, JAB, SMASH]),
        ([[FOCUS, FOCUS, SMASH], []], [FOCUS, JAB, FOCUS, JAB, SMASH], [26, 16], [FOCUS, JAB, FOCUS, JAB, SMASH]),
        ([[FOCUS, SMASH, SMASH], []], [FOCUS, JAB, SMASH, JAB, SMASH], [26, 7], [FOCUS, JAB, SMASH, JAB, SMASH]),
    ],
)
def test_the_cards(game, spec, hands, moves, life, spent):
    _, s = played(game, spec, hands, moves)
    assert ([fighter.life for fighter in s.fighters[:2]], list(s.spent)) == (life, spent)


def test_the_fallen_are_passed_over_and_the_last_one_standing_wins(game, spec):
    spec, s = played(game, spec, [[JAB], [JAB], [JAB]], [JAB], life=[9, 1, 2])
    assert (s.player, game.over(spec, s)) == (2, False)
    game.step(spec, s, JAB)
    game.step(spec, s, JAB)
    assert game.over(spec, s)
    assert [game.measure(spec, s)[name] for name in ("score_0", "win_0", "win_1", "win_2")] == [8, 1, 0, 0]


def test_later_seats_get_more_life(game, spec):
    s = game.reset(spec.change({"seats": 4, "late_life": 2}), 1)
    assert [fighter.life for fighter in s.fighters] == [30, 34 + 2, 41 + 4, 28 + 6]


def test_the_smallest_deck_serves_the_largest_table_and_loses_no_card(game, spec):
    spec = spec.change({"seats": 4, "hand": 5, "copies": 6})
    s = game.reset(spec, 1)
    for move in game.bot_moves(spec, game.copy(s), "random", 1):
        game.step(spec, s, move)
        assert sorted([*s.deck, *s.spent, *(card for hand in s.hands for card in hand)]) == sorted([0, 1, 2, 3] * 6)
    assert game.over(spec, s)


@pytest.mark.parametrize(("picks", "message"), [(["ember", "tied"], "unknown faction 'tied'"), (["ember"], "2 seats")])
def test_each_seat_needs_a_faction_of_the_table(spec, picks, message):
    with pytest.raises(wb.SpecError, match=message):
        spec.change({"picks": picks})


def test_the_board_shows_your_cards_as_moves_and_nothing_of_the_others(game, spec):
    play = wb.play(spec, against="random")
    shown = play.picture()
    assert [region.value for region in shown.regions] == sorted(play.state.hands[0])
    play.state.hands[1] = [3 - card for card in play.state.hands[1]]
    assert play.picture() == shown


@pytest.mark.slow
def test_its_audit_blames_ember_and_not_a_seat_that_has_been_made_fair(spec):
    audit = wb.audit(spec.change({"late_life": 3}), 3000, bot="wary", effort=0.02, workers=1)
    assert [problem.kind for problem in audit.problems] == ["faction advantage"]
    assert audit.problems[0].detail.startswith("ember wins")
