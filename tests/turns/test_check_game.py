"""Each game here has one planted fault."""

import pytest

import workbench as wb
from tests.turns.games import Line, Race, Tricks, TricksSpec
from workbench import kit
from workbench.compiler.operations import natives
from workbench.game.registry import register_kept

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _own_register():
    with register_kept():
        yield


@pytest.fixture(autouse=True)
def _no_subprocess(monkeypatch):
    monkeypatch.setattr("workbench.checks.whole_game.repeat_in_subprocess", lambda *_: None)


def problems_of(compiled=False, base=Tricks, **rules):
    game = type("Faulty", (base,), {"compiled": compiled, **rules})
    return {problem.kind: problem for problem in wb.check_game(game, 3).problems}


@pytest.mark.parametrize("game", [Tricks, Race])
def test_sound_games_pass(game):
    check = wb.check_game(game, 2)
    assert check.passed, check
    assert check.notes == ()


def test_a_legal_move_that_apply_cannot_make():
    def legal(self, spec, s, move):
        return s.height[move] <= 8 if move == 6 else Line.legal(self, spec, s, move)

    def apply(self, spec, s, move, rng):
        s.board[s.turn if move == 6 and s.turn == 9 else 0][0] += 0
        Line.apply(self, spec, s, move, rng)

    problem = problems_of(base=Line, legal=legal, apply=apply)["a legal move fails"]
    assert "s.board has no index 9" in problem.detail
    assert (len(problem.moves), problem.moves[-1]) == (10, 6)


def test_a_question_that_changes_the_state():
    def score(self, spec, s, player):
        s.deck.sort()
        return s.won[player]

    assert "after `score`" in problems_of(score=score)["a question changes the state"].detail


def test_a_rare_overflow_is_found_by_compiled_runs():
    def apply(self, spec, s, move, rng):
        if move == 0 and list(s.table) == [1] and 2 in s.hands[0] and 3 in s.hands[0]:
            s.won[0] += 2**62 + 2**62 * len(s.table) - 1 + 1
        Tricks.apply(self, spec, s, move, rng)

    problem = problems_of(compiled=True, apply=apply)["overflow"]
    assert "s.won overflows" in problem.detail
    play = wb.play(TricksSpec(), problem.seed)
    for move in problem.moves[:-1]:
        play.act(move)
    if problem.bot == "random":
        with pytest.raises(wb.SpecError, match="s.won overflows"):
            play.act(problem.moves[-1])


def test_machine_code_that_differs_is_caught(monkeypatch):
    monkeypatch.setitem(natives.NATIVES, abs, lambda at, number: number)
    monkeypatch.setattr("workbench.turns.cross_check._MOST_LINES", 0)  # as if the fault came too late for it

    def setup(self, spec, s, rng):
        Tricks.setup(self, spec, s, rng)
        s.deck[0] = abs(-s.deck[0] - 100)

    problem = problems_of(compiled=True, setup=setup)["compiled rules differ from Python"]
    assert problem.detail.startswith("deck is [1")


def only_shuffles_the_deck(self, spec, s, player, rng):
    rng.shuffle(s.deck)


def keeps_the_top_card(self, spec, s, player, rng):
    top = s.deck.pop()
    kit.TurnGame.imagine(self, spec, s, player, rng)
    s.deck.append(top)


def drops_a_card(self, spec, s, player, rng):
    kit.TurnGame.imagine(self, spec, s, player, rng)
    s.deck.pop()


def doubles_a_card(self, spec, s, player, rng):
    kit.TurnGame.imagine(self, spec, s, player, rng)
    s.deck[0] = s.deck[1]


def deals_the_own_hand_too(self, spec, s, player, rng):
    kit.TurnGame.imagine(self, spec, s, 1 - player, rng)


def deals_by_hand(self, spec, s, player, rng):
    other, cards = s.hands[1 - player], [*s.deck, *s.hands[1 - player]]
    rng.shuffle(cards)
    s.hands[1 - player], s.deck = cards[: len(other)], cards[len(other) :]


@pytest.mark.parametrize(
    ("imagine", "kinds"),
    [
        (only_shuffles_the_deck, ["imagining leaks"]),
        (keeps_the_top_card, ["imagining leaks"]),
        (drops_a_card, ["imagining loses cards"]),
        (doubles_a_card, ["imagining loses cards"]),
        (deals_the_own_hand_too, ["imagining changes what is seen"]),
        (deals_by_hand, []),
    ],
)
def test_imagined_states(imagine, kinds):
    assert list(problems_of(imagine=imagine)) == kinds


class Throws(kit.State):
    thrown: list[kit.Pile] = kit.piles(2, 1, seen_by="owner", pool="{seat}")
    spare: list[kit.Pile] = kit.piles(2, 3, seen_by="owner", pool="{seat}")


def throwing(keeps_the_others):
    def apply(self, spec, s, move, rng):
        seat = len(s.thrown[0])
        s.thrown[seat].append(move)
        s.spare[seat] = [other for other in range(3) if other != move and keeps_the_others]

    return {
        "state_type": Throws,
        "moves": lambda self, spec: ["rock", "paper", "scissors"],
        "setup": lambda self, spec, s, rng: None,
        "to_move": lambda self, spec, s: len(s.thrown[0]),
        "legal": lambda self, spec, s, move: True,
        "apply": apply,
        "over": lambda self, spec, s: bool(s.thrown[1]),
        "score": lambda self, spec, s, seat: bool(s.thrown[1]) and (s.thrown[seat][0] - s.thrown[1 - seat][0]) % 3 == 1,
    }


def test_a_secret_choice_that_is_alone_in_its_pool_leaks():
    assert "gives away the true thrown.0" in problems_of(**throwing(False))["imagining leaks"].detail
    assert problems_of(**throwing(True)) == {}


def test_a_game_with_no_end():
    found = problems_of(base=Race, max_moves=300, over=lambda self, spec, s: False)
    assert list(found) == ["never ends"]
