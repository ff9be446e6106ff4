"""`bot.strategy`: the rules that it finds, their words, and the bot that plays them."""

import itertools
import json
import pickle
import re
from enum import Enum
from typing import Annotated

import numpy as np
import pytest

import workbench as wb
from tests.learning import games
from tests.learning.judging import pig_wins_against_perfect, wins_against
from tests.learning.oracles import kuhn_best_reply
from tests.shown import html_of
from workbench import kit
from workbench.bots.rule_list import Rule
from workbench.game.interface import game_of
from workbench.learning.inputs import bin_of
from workbench.tools.train import strategy as strategies
from workbench.tools.train.wording import _least_in

pytestmark = pytest.mark.slow


class Sky(Enum):
    CLEAR, CLOUDY, STORMY = range(3)


class HarbourSpec(kit.Spec):
    game: str = "harbour-test"
    dues: Annotated[int, kit.Number(0, 999)] = 600


class HarbourState(kit.State):
    day: int
    sky: Sky
    tide: float
    price: int
    purse: int
    reefs: bool = kit.hidden()


class Harbour(kit.TurnGame):
    """Each day is a choice of its own: to sail or stay, and then to sell or store. Reefs are there to be peeked at."""

    spec_type, state_type = HarbourSpec, HarbourState

    def moves(self, spec):
        return ["sail", "stay", "sell", "store"]

    def setup(self, spec, s, rng):
        s.sky, s.tide, s.price = rng.choice([Sky.CLEAR, Sky.CLOUDY, Sky.STORMY]), rng.random(), rng.below(1000)
        self.imagine(spec, s, 0, rng)

    def imagine(self, spec, s, player, rng):
        s.reefs = rng.below(2) == 0

    def legal(self, spec, s, move):
        return move // 2 == s.day % 2

    def apply(self, spec, s, move, rng):
        if move == 0:
            s.purse += (200 if s.sky == Sky.CLEAR and s.tide > 0.25 else -200) + (100 if s.reefs else -100)
        s.purse += (s.price - spec.dues) * (move == 2)
        s.day += 1
        self.setup(spec, s, rng)

    def over(self, spec, s):
        return s.day == 2

    def score(self, spec, s, player):
        return s.purse


@pytest.fixture(scope="module")
def harbour():
    return wb.train(HarbourSpec(dues=500), effort=0.02)


@pytest.fixture(scope="module")
def pig():
    return wb.train(games.PigSpec(), effort=0.03)


def moves_in(spec, bot, state, seat, count=1):
    runs = game_of(spec).runs_of(spec, game_of(spec).check_bot(spec, bot))
    return [runs.move(state, seat, seed, 0) for seed in range(1, count + 1)]


def test_it_finds_the_best_play_and_never_what_is_hidden(harbour):
    """Sailing gains 200 on a third of three quarters of the days, and selling 250 on half of them."""
    text = harbour.strategy.text
    assert "the sky is CLEAR" in text and "reefs" not in text
    assert any(abs(float(tide) - 0.25) < 0.08 for tide in re.findall(r"the tide is at \w+ ([\d.]*\d)", text))
    assert any(abs(int(price) - 500) < 70 for price in re.findall(r"the price is at \w+ (\d+)", text))
    scores = wb.simulate(HarbourSpec(dues=500), 20_000, harbour.strategy.bot)
    assert scores.attrs["compiled"] and scores["score_0"].mean() == pytest.approx(50 + 125, abs=10)


def move_by_the_text(text, legal, values):
    """Reads the rules as a person would."""
    for line in text.splitlines()[1:-1]:
        move, _, cases = line.partition(". ")[2].removesuffix(".").partition(" if ")
        holds = move.lower() in legal
        for case in filter(None, cases.split(" and ")):
            name, said = re.fullmatch(r"the (\w+) is (.*)", case).groups()
            if name == "sky":
                holds &= values[name].name == said
                continue
            ends = [float(each.replace(",", "")) for each in re.findall(r"-?\d[\d.,]*", said)]
            low, high = -np.inf if "at most" in said else ends[0], np.inf if "at least" in said else ends[-1]
            holds &= low <= values[name] <= high
        if holds:
            return move.lower()
    return None


def test_the_bot_plays_what_the_text_says(harbour):
    spec, luck, checked = HarbourSpec(dues=500), np.random.default_rng(1), 0
    names = game_of(spec).moves(spec)
    runs = game_of(spec).runs_of(spec, game_of(spec).check_bot(spec, harbour.strategy.bot))
    for price, day in itertools.product(range(1000), range(2)):
        values = {"day": day, "sky": Sky(price % 3), "tide": luck.integers(1000) / 999, "price": price, "purse": 0}
        if said := move_by_the_text(harbour.strategy.text, names[2 * day : 2 * day + 2], values):
            assert names[runs.move(HarbourState(**values), 0, 1, 0)] == said, values
            checked += 1
    assert checked > 600


def test_a_large_number_is_told_by_the_edge_of_its_bin():
    for value in (-70_000, -1_000, -130, -129, -128, -1, 0, 127, 128, 135, 136, 1_000, 70_000):
        least = _least_in(number := bin_of(value))
        assert (bin_of(least - 1), bin_of(least)) == (number - 1, number)


def test_pig_is_told_as_holding_at_about_twenty(pig):
    spec, found = games.PigSpec(), pig.strategy
    holds = [moves_in(spec, found.bot, games.PigState(pot=pot, banked=[20, 20]), 0) for pot in (2, 8, 14, 30, 40)]
    assert holds == [[0], [0], [0], [1], [1]] and "the pot is at" in found.text
    assert pig_wins_against_perfect(found.bot, 10_000) > 0.44  # to hold at 20 wins 46%


def test_the_loss_is_what_other_games_show(pig):
    value, low, high = pig.strategy.loss
    assert 0 < high - low < 0.05 and f"{abs(100 * value):.1f} points" in pig.strategy.finding
    assert 0.5 - wins_against(games.PigSpec(), pig.strategy.bot, pig, 20_000) == pytest.approx(value, abs=high - low)


def test_it_is_a_result(pig):
    found = pig.strategy
    assert found.text in repr(found) and "Follow the first rule" in html_of(found)
    assert found.table["decides"].sum() == pytest.approx(1) and found.table["rule"].iloc[-1].startswith("Otherwise")


def test_its_bot_serves_wherever_a_bot_does(pig):
    spec, bot = games.PigSpec(), pig.strategy.bot
    game, rows = game_of(spec), wb.simulate(spec, range(1, 4), bot)
    for seed, length in zip(rows["seed"], rows["length"], strict=True):
        assert len(list(game.bot_moves(spec, game.reset(spec, seed), game.check_bot(spec, bot), seed))) == length
    assert wb.simulate(spec, range(1, 4), pickle.loads(pickle.dumps(bot))).equals(rows)
    hunter = wb.train(spec, effort=0.005, against=bot)
    assert "against strategy" in hunter.finding and "against strategy, where the trained bot" in hunter.strategy.finding
    with pytest.raises(wb.SpecError, match="trained on the game 'pig-test'"):
        wb.simulate(games.KuhnSpec(), 10, bot)
    with pytest.raises(wb.SpecError, match=r"start: must be a bot from wb\.train"):
        wb.train(spec, start=bot)


def test_a_saved_bot_gives_the_same_rules_for_its_own_spec(harbour, tmp_path):
    again = wb.load_bot(wb.load_bot(harbour.save(tmp_path / "bot.json")).save(tmp_path / "again.json"))
    assert repr(again.strategy) == repr(harbour.strategy)
    assert json.loads((tmp_path / "again.json").read_bytes())["spec"]["dues"] == 500


def test_a_saved_bot_needs_the_rules_that_it_learnt(harbour, tmp_path, monkeypatch):
    path = harbour.save(tmp_path / "bot.json")
    monkeypatch.setattr(Harbour, "over", lambda self, spec, s: s.day == 4)
    with pytest.raises(wb.SpecError, match="other rules of harbour-test"):
        wb.load_bot(path).strategy  # noqa: B018
    monkeypatch.setattr("workbench.tools.train.result.registered", dict)
    with pytest.raises(wb.SpecError, match="load that game first"):
        wb.load_bot(path).strategy  # noqa: B018


def test_a_bluffer_is_told_as_mixing():
    spec, bets = games.KuhnSpec(), {}
    found = wb.train(spec, effort=0.05).strategy
    for card, line in itertools.product(range(3), ("", "p", "b", "pb")):
        s, seat = games.KuhnState(), len(line) % 2
        for step, pile in enumerate((s.hands[seat], s.hands[1 - seat], s.deck)):
            pile.append((card + step) % 3)
        for move in line:
            game_of(spec).apply(spec, s, "pb".index(move), None)
        bets[card, line] = np.mean(moves_in(spec, found.bot, s, seat, 200))
    pure = (dict(zip(bets, each, strict=True)) for each in itertools.product((0, 1), repeat=12))
    assert "% of the time if" in found.text and kuhn_best_reply(bets) < 0.7 * min(map(kuhn_best_reply, pure))


def test_the_deck_builders_rules_name_its_cards_and_come_near_money():
    spec = games.MarketSpec()
    found = wb.train(spec, effort=0.15).strategy
    assert "Buy castle" in found.text and "Buy gold" in found.text and len(found.table) <= 15 + 1
    assert not re.search(r"card \d|supply\[[2456]\]", found.text)
    assert wins_against(spec, found.bot, games.money, 4_000) > 0.42


class CorridorSpec(kit.Spec):
    game: str = "corridor-test"
    doors: Annotated[int, kit.Number(1, 3)] = 2


class CorridorState(kit.State):
    steps: int
    gold: int


class Corridor(kit.TurnGame):
    spec_type, state_type = CorridorSpec, CorridorState

    def moves(self, spec):
        return ["left", "right", "wait"][: spec.doors]

    def apply(self, spec, s, move, rng):
        s.steps, s.gold = s.steps + (move < 2), s.gold + len(f"{10**move}") % 3

    def over(self, spec, s):
        return s.steps == 3

    def score(self, spec, s, player):
        return s.gold


@pytest.mark.filterwarnings("ignore::workbench.turns.programs.RunsAsPython")
@pytest.mark.parametrize(("doors", "said", "score"), [(2, "1. Right.", 6), (1, "Make any legal move.", 3)])
def test_a_game_in_plain_python_or_with_no_choice_has_a_strategy(doors, said, score, monkeypatch):
    monkeypatch.setattr(strategies, "_MOST_SEEDS", 16)
    found = wb.train(spec := CorridorSpec(doors=doors), effort=0.005).strategy
    assert said in found.text and set(wb.simulate(spec, 5, found.bot, workers=1)["score_0"]) == {score}


@pytest.mark.filterwarnings("ignore::workbench.turns.programs.RunsAsPython")
def test_rules_that_never_end_a_game_are_cut_short_and_say_so(monkeypatch):
    monkeypatch.setattr(strategies, "_MOST_SEEDS", 16)
    monkeypatch.setattr(strategies._Study, "best_rules", lambda self, seen: ([Rule((2,))], False))
    found = wb.train(CorridorSpec(doors=3), effort=0.005).strategy
    assert "1. Wait." in found.text and found.loss.value > 3
    assert any("go round in a circle" in note for note in found.notes)
