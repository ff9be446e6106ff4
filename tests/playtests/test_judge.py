"""People beside the bots, where the people are known bots and the losses can be worked out by hand."""

import random
from typing import Annotated

import numpy as np
import pytest

import workbench as wb
from tests.playtests.hosted import host
from tests.turns.games import RaceSpec
from workbench import kit
from workbench.tools.judge.tables import Judged, closest_bots, move_uses

HIGH, LOW, PASS = range(3)


class GuessSpec(kit.Spec):
    game: str = "guess"
    highs: Annotated[int, kit.Number(1, 9)] = 8


class GuessState(kit.State):
    deck: kit.Pile = kit.pile(10, seen_by="nobody")
    turn: int
    right: bool


class Guess(kit.TurnGame):
    """Pass, and then call the top card. High wins 80%, low 20%, and a pass never."""

    spec_type, state_type = GuessSpec, GuessState
    bots = {
        "low": kit.Bot("Calls low", choose=lambda spec, s, rng: LOW if s.turn else PASS),
        "peek": kit.Bot("Looks", choose=lambda spec, s, rng: 1 - s.deck[-1] if s.turn else PASS, sees_all=True),
    }

    def moves(self, spec):
        return ["high", "low", "pass"]

    def setup(self, spec, s, rng):
        for card in range(10):
            s.deck.append(int(card < spec.highs))
        rng.shuffle(s.deck)

    def legal(self, spec, s, move):
        return s.turn == 1 or move == PASS

    def apply(self, spec, s, move, rng):
        s.turn += 1
        s.right = move == (HIGH if s.deck[-1] else LOW)

    def over(self, spec, s):
        return s.turn == 2

    def score(self, spec, s, player):
        return s.right

    def beat_game(self, spec, s):
        return s.right


@pytest.fixture
def spec():
    return GuessSpec(id="guess")


@pytest.fixture
def bot(spec):
    return wb.train(spec, effort=0.005)


def played(folder, spec, bot, people=8, games=4):
    return wb.observed(host(folder, [spec], dict.fromkeys("abcdefghijkl"[:people], bot), games))


def test_people_who_call_low_lose_sixty_points(tmp_path, spec, bot):
    found = wb.judge(played(tmp_path, spec, "low", people=12, games=2), bot, effort=0.1)
    assert found.finding == (
        "People play most like the bot low. Beside the trained bot, they overuse 'low', and underuse 'high'."
    )
    assert found.table.loc["low", ["offered", "people"]].tolist() == [24, 1]  # a forced move is no decision
    assert list(found.bots.index[:2]) == ["low", "random"] and "peek" not in found.bots.index
    assert found.bots.loc["random", "distance"] == pytest.approx(1 / 3, abs=0.15)
    assert found.loss.low < 0.6 < found.loss.high < 0.7
    worst = found.positions
    assert len(worst) == 10 and ((worst["low"] < 0.6) & (worst["high"] > 0.6)).all() and {*worst["better"]} == {"high"}
    play = found.play(1)
    assert (play.position, play.upcoming) == (1, [LOW]) and found.plot()


def test_a_move_is_judged_by_what_the_seat_could_see_and_not_by_its_luck(tmp_path, spec, bot):
    sessions = played(tmp_path, spec, "peek")
    lows = sessions.moves.query("move == 'low'")["session"]
    found = wb.judge(sessions, bot, bots=["low", "random"], effort=0.1)
    assert sessions.table["win_0"].all() and len(lows) > 2 and sorted(found.positions["session"]) == sorted(lows)
    assert found.positions["loss"].mean() == pytest.approx(0.6, abs=0.03)


@pytest.mark.parametrize("who", ["random", "trained"])
def test_it_finds_the_bot_that_played(tmp_path, spec, bot, who):
    found = wb.judge(
        played(tmp_path, spec, bot if who == "trained" else who, games=6), bot, bots=["low", "random", bot]
    )
    assert found.bots["verdict"].to_dict().items() >= {who: "closest", "low": "further"}.items()
    assert (found.loss.value < 0.02 and {*found.table["verdict"]} == {"cannot tell"}) == (who == "trained")


class CallSpec(kit.Spec):
    game: str = "call"


class CallState(kit.State):
    points: int


class Call(kit.TurnGame):
    """Answers that are all false in Python: 0 loses 3 points, False loses 2, and None loses 1."""

    spec_type, state_type = CallSpec, CallState

    def score(self, spec, s, player):
        return s.points

    def flow(self, spec, s, rng):
        bid = yield kit.ask(0, "Bid", [1, 0])
        s.points += 3 * bid
        doubles = yield kit.ask(0, "Double", [True, False])
        s.points += 2 * doubles
        way = yield kit.ask(0, "Go", [("north", 2)], optional=True)
        s.points += way is not None


def test_a_flows_answers_are_judged_whatever_their_type(tmp_path):
    spec = CallSpec(id="call")
    for name, answers in {"worst": [0, False, None], "best": [1, True, ["north", 2]]}.items():
        play = wb.play(spec).line_up(answers)
        play.seek(3)
        play.save(tmp_path / name / "1.json")
    found = wb.judge(wb.observed(tmp_path), bots="random", effort=0.01)
    assert found.positions[["tester", "number", "loss"]].to_numpy().tolist() == [["worst", n, 4 - n] for n in (1, 2, 3)]
    assert len(found.table) == 6 and {*found.table["people"]} == {0.5}
    assert repr(found.play(2).upcoming) == "[False, None]"


def test_a_game_that_todays_rules_do_not_give_is_left_out(tmp_path, spec, bot):
    sessions = played(tmp_path, spec, "low", games=1)
    sessions._tables[0].rules, sessions._tables[0].metrics["score_0"] = "old", 5.0
    del sessions._tables[1].moves[0]
    notes = wb.judge(sessions, bot, bots="low", effort=0.01).notes
    assert "Left out: session 1, as it ends otherwise now and session 2, as its move 1 is not legal now." in notes


def test_what_cannot_be_judged_is_refused_with_the_cause(spec, bot, read):
    race = wb.observed([wb.play(RaceSpec(id="race"), 1).finish("ten")])
    for call, cause in [
        (lambda: wb.judge(read("won yes no")), "needs their moves, not a sheet"),
        (lambda: wb.judge(race), r"Give seats=0, or seats=\[0, 1\]"),
        (lambda: wb.judge(race, seats=2), "seats: must be a whole number from 0 to 1"),
        (lambda: wb.judge(race, "mcts"), "bot: must be from wb.train"),
        (lambda: wb.judge(race, bot, seats=0), "trained on the game 'guess'"),
        (lambda: wb.judge(race, bots=["ten", "ten"], seats=0), "different names"),
        (lambda: wb.judge(wb.observed([wb.play(spec)])), "no person had a choice"),
        (lambda: wb.judge(wb.observed([wb.play(wb.load("cards"))])), "Use wb.compare"),
    ]:
        with pytest.raises(wb.SpecError, match=cause):
            call()


class Coins:
    """In place of a position and of the opinions on it. A bot's name is its chance of move 1."""

    legal = [0, 1]

    def __init__(self, made, luck):
        self.made, self._luck = made, luck

    def name(self, at, move):
        return ["stay", "go"][move]

    def draws(self, at, bot, count):
        return [self._luck.random() < float(bot) for _ in range(count)]


def false_findings(people, counts_people=True, playtests=200):
    """Each person has a habit of their own. On average they go 40% of the time, as the trained bot does."""
    luck, uses, bots = random.Random(1), 0, 0
    for _ in range(playtests):
        judged = []
        for person in range(people):
            habit = luck.betavariate(4, 6)
            for _ in range(luck.randint(5, 60)):
                at = Coins(int(luck.random() < habit), luck)
                judged.append(Judged(at, at, np.array([0.6, 0.4]), person if counts_people else len(judged)))
        uses += (move_uses(judged)["verdict"] != "cannot tell").any()
        bots += "further" in closest_bots(judged, ["0.2", "0.6"], lambda _: None, False)["verdict"].tolist()
    return uses / playtests, bots / playtests


def test_one_slip_is_no_habit():
    slips = [Coins(int(number == 0), None) for number in range(12)]
    judged = [Judged(at, at, np.array([1.0, 0.0]), person) for person, at in enumerate(slips)]
    assert {*move_uses(judged)["verdict"]} == {"cannot tell"}


def test_one_persons_habit_is_not_taken_for_everyones():
    assert max(false_findings(6)) < 0.07 and false_findings(6, False, 60)[0] > 0.1
