"""Training on games of every shape, each small enough that its best play is plain."""

from enum import Enum
from typing import Annotated

import numpy as np
import pytest

import workbench as wb
from tests.learning import games
from tests.learning.judging import wins_against
from tests.turns.games import LineSpec
from tests.turns.sided_games import ThrowsSpec
from workbench import kit
from workbench.game.interface import game_of
from workbench.learning.inputs import bin_of, read_all

pytestmark = pytest.mark.slow

COLOURS = ("red", "green", "blue")
Suit = Enum("Suit", COLOURS)


class QuizSpec(kit.Spec):
    game: str = "quiz-test"
    seats: Annotated[int, kit.Number(1, 8)] = 1
    rounds: Annotated[int, kit.Number(1, 9999)] = 6
    clue: Annotated[int, kit.Number(0, 7, about="Which field shows the answer")] = 0
    may_idle: bool = False


class QuizState(kit.State):
    turn: int
    word: str
    suit: Suit
    level: float
    large: int
    maybe: int | None
    points: list[int] = kit.array(8)
    shown: kit.Pile = kit.pile(20)
    hands: list[kit.Pile] = kit.piles(8, 1, seen_by="owner")
    answer: kit.Pile = kit.pile(1, seen_by="nobody", pool="answers")
    others: kit.Pile = kit.pile(2, seen_by="nobody", pool="answers")


class Quiz(kit.TurnGame):
    """Each seat in turn names a colour, and one field gives it away. With clue 7, none does."""

    spec_type, state_type = QuizSpec, QuizState
    plays_for = "score"

    def players(self, spec):
        return spec.seats

    def moves(self, spec):
        return [*COLOURS, "idle"]

    def setup(self, spec, s, rng):
        answer = rng.below(3)
        s.answer, s.others = [answer], [other for other in range(3) if other != answer]
        clues = [answer if spec.clue == number else rng.below(3) for number in range(7)]
        s.word, s.suit = COLOURS[clues[0]], (Suit.red, Suit.green, Suit.blue)[clues[1]]
        s.level, s.large = (clues[2] + rng.random() / 2) / 1000, 10 ** (3 + 2 * clues[3]) + rng.below(900)
        s.maybe, s.shown = (None, 0, 1)[clues[4]], [*(rng.below(3) for _ in range(12)), clues[5]]
        s.hands[s.turn % spec.seats][:] = [clues[6]]

    def to_move(self, spec, s):
        return s.turn % spec.seats

    def legal(self, spec, s, move):
        return move < 3 or spec.may_idle

    def apply(self, spec, s, move, rng):
        if move < 3:
            s.points[s.turn % spec.seats] += move == s.answer[0]
            s.turn += 1
            self.setup(spec, s, rng)

    def over(self, spec, s):
        return s.turn == spec.rounds * spec.seats

    def score(self, spec, s, player):
        return s.points[player]


def share_right(spec, count=300, effort=0.008):
    return wb.simulate(spec, count, wb.train(spec, effort=effort))[f"score_{spec.seats - 1}"].mean() / spec.rounds


@pytest.mark.parametrize("clue", range(7), ids=["text", "enum", "float", "large", "optional", "top card", "own hand"])
def test_it_reads_every_kind_of_field(clue):
    assert share_right(QuizSpec(clue=clue)) > 0.95


def test_it_cannot_read_what_is_hidden():
    assert share_right(QuizSpec(clue=7), 2000) == pytest.approx(1 / 3, abs=0.02)


@pytest.mark.parametrize("rounds", [1, 3])
def test_it_is_not_told_a_sealed_choice_even_one_that_changes_nothing(rounds):
    """A first throw of move 0, or the same throw again, leaves the hidden value as it was."""
    spec = ThrowsSpec(rounds=rounds)
    bot = wb.train(spec, effort=0.01)
    assert bot.choose.policy.encoding.told_apart == ()
    assert wb.simulate(spec, 4000, bot)["win_0"].mean() == pytest.approx(0.5, abs=0.04)


def test_eight_seats():
    assert share_right(QuizSpec(seats=8, clue=6), effort=0.02) > 0.9


def test_a_game_longer_than_the_tape():
    assert share_right(QuizSpec(rounds=5000), 3, effort=0.02) > 0.9


def test_it_does_not_idle():
    spec = QuizSpec(may_idle=True)
    rows = wb.simulate(spec, 300, wb.train(spec, effort=0.01))
    assert rows["length"].mean() < 6.3 and rows["score_0"].mean() > 5.7


def test_no_input_changes_when_the_unseen_cards_are_dealt_again():
    spec = games.MarketSpec(seats=3)
    game, encoding = game_of(spec), wb.train(spec, effort=0.002).choose.policy.encoding
    reader, s, rng, changed = encoding.reader(games.MarketState)[0], game.reset(spec, 4), kit.Rng(), 0
    for _ in range(80):
        game.step(spec, s, rng.choice(game.legal_moves(spec, s)))
        game.imagine(spec, imagined := s.copy(), seat := game.to_move(spec, s), rng)
        true, other = read_all(reader, np.array([s._words(), imagined._words()]), seat)
        assert (true == other).all()
        changed += s._words() != imagined._words()
    assert changed > 70 and len(true) > 50


def test_bins_keep_the_order_of_numbers():
    values = sorted({sign * (2**power + step) for sign in (1, -1) for power in range(62) for step in (-1, 0, 1)})
    bins = list(map(bin_of, values))
    assert bins == sorted(bins) and [bin_of(n) for n in (-128, 0, 127, 128, 135, 136, 256)] == [
        -128,
        0,
        127,
        128,
        128,
        129,
        144,
    ]


@pytest.fixture(scope="module")
def novice():
    return wb.train(LineSpec(), effort=0.02)


def test_the_search_takes_a_win_and_stops_one(novice):
    game, spec = game_of(LineSpec()), LineSpec()
    for moves, best in (((0, 6, 0, 6, 0, 6), 0), ((0, 6, 0, 5, 0), 0), ((2, 2, 3, 3), (1, 4))):
        s = game.reset(spec, 1)
        for move in moves:
            game.step(spec, s, move)
        chosen = next(game.bot_moves(spec, s, game.check_bot(spec, novice.searching(300)), 1))
        assert chosen in np.atleast_1d(best)


def test_the_search_is_stronger_than_the_network_alone(novice):
    assert wins_against(LineSpec(), novice.searching(100), novice, 200) > 0.75


def test_the_search_varies_its_games_where_there_is_no_chance(novice):
    assert wb.simulate(LineSpec(), 40, novice.searching(50))["length"].nunique() > 5


def test_the_search_does_not_spoil_a_game_of_bluff():
    spec = games.LiarSpec()
    bot = wb.train(spec, effort=0.03)
    assert wins_against(spec, bot.searching(100), bot, 2000) > 0.45
    assert wb.simulate(spec, 1500, bot.searching(100))["win_0"].mean() == pytest.approx(0.486, abs=0.06)
