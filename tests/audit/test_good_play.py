"""Verdicts rest on the strongest bot that the audit has, and none stands that a stronger one contradicts."""

from typing import Annotated, ClassVar

import pytest

import workbench as wb
from tests.audit.games import OVERPOWERED
from tests.learning.games import LiarSpec, MarketSpec, Mine, MineSpec
from workbench import kit
from workbench.game.interface import game_of
from workbench.tools.audit import play_off
from workbench.tools.move_worth.player import Player
from workbench.turns.trainer import Course

pytestmark = pytest.mark.slow


def kinds(audit):
    return [problem.kind for problem in audit.problems]


def row(audit, measure):
    return audit.table.set_index("measure").loc[measure]


def verdict(audit, move):
    return audit.moves.set_index("move")["verdict"][move]


def digger(spec, s, rng):
    return 2 if s.dug[s.turn % 2] < 10 else 0


class KnownMineSpec(MineSpec):
    game: str = "known-mine"


class KnownMine(Mine):
    spec_type = KnownMineSpec
    bots: ClassVar = {"digger": kit.Bot("Digs ten times", choose=digger)}


@pytest.mark.parametrize("spec", [MineSpec(id="mine"), KnownMineSpec(id="mine")])
def test_a_move_that_pays_only_late_is_not_dead(spec):
    audit = wb.audit(spec, effort=0.05)
    assert verdict(audit, "dig") != "never worth making" and "dead move" not in kinds(audit)
    # Either the bot has found the plan, of ten digs in twelve turns, or the audit knows that it has not.
    assert audit.moves["made"][2] > 0.8 or any("needs more effort" in note for note in audit.notes)


@pytest.fixture
def never_digs(monkeypatch):
    """A training that has missed the plan, and that has used up its effort."""

    def trained_player(game, spec, effort, workers):
        learned = game._trainer(spec.change({"prize": 0}), Course(0.008, measures=False)).run().learned
        return Player(learned, effort)

    monkeypatch.setattr(play_off, "trained_player", trained_player)


def test_the_games_own_bot_judges_if_it_is_the_strongest_and_a_poor_trained_one_weighs_no_move(never_digs):
    audit = wb.audit(KnownMineSpec(id="mine"), effort=0.02)
    assert audit.bot == "digger" and row(audit, "skill").about.startswith("digger against random")
    assert set(audit.moves["verdict"]) == {"cannot tell"}
    assert any("plays far worse than digger" in note for note in audit.notes)


def test_a_move_is_tried_before_it_is_called_dead(never_digs):
    audit = wb.audit(MineSpec(id="mine"), effort=0.02)
    assert audit.moves["made"][2] < 0.01 and verdict(audit, "dig") == "cannot tell"
    assert row(audit, "seat advantage").verdict == "cannot tell"
    assert "dead move" not in kinds(audit) and any("made to use 'dig'" in note for note in audit.notes)


def test_liars_dice_has_no_seat_advantage():
    audit = wb.audit(LiarSpec(id="liar"), effort=0.05)
    assert "seat advantage" not in kinds(audit) and audit.seats["win"][0] == pytest.approx(0.486, abs=0.05)


def test_a_seat_advantage_that_only_the_search_has_is_withdrawn():
    audit = wb.audit(LiarSpec(id="liar"), 1000, bot="mcts:1000", effort=0.05)
    seats = row(audit, "seat advantage")
    assert seats.low > seats.at_most and seats.verdict == "cannot tell" and "seat advantage" not in kinds(audit)
    assert any("mcts:1000, and its games do not agree" in note for note in audit.notes)


class HeapSpec(kit.Spec):
    game: str = "heap"
    stones: Annotated[int, kit.Number(1, 40)] = 7


class HeapState(kit.State):
    turn: int
    taken: int


class Heap(kit.TurnGame):
    """Take one or two, and the last stone wins. There is no chance, and the first seat loses a multiple of three."""

    spec_type, state_type = HeapSpec, HeapState

    def players(self, spec):
        return 2

    def moves(self, spec):
        return ["one", "two"]

    def to_move(self, spec, s):
        return s.turn % 2

    def apply(self, spec, s, move, rng):
        s.turn, s.taken = s.turn + 1, s.taken + 1 + move

    def over(self, spec, s):
        return s.taken >= spec.stones

    def score(self, spec, s, player):
        return self.over(spec, s) and s.turn % 2 != player


def test_with_no_chance_a_seat_advantage_needs_separate_trainings_to_agree(monkeypatch):
    audit = wb.audit(HeapSpec(id="heap"), effort=0.04)
    assert audit.problems[0].detail.startswith("Seat 0 wins") and audit.bot.startswith("trained")
    # Trainings that came out otherwise: they always take two, and the second seat then wins.
    spec = HeapSpec(id="heap")
    unlucky = game_of(spec)._trainer(spec, Course(0.002, measures=False)).run().learned.without(["one"])
    monkeypatch.setattr("workbench.tools.audit.seats.train_enough", lambda *_: Player(unlucky, 0))
    audit = wb.audit(spec, effort=0.04)
    assert row(audit, "seat advantage").verdict == "cannot tell" and "seat advantage" not in kinds(audit)
    assert any("separate trainings disagree" in note for note in audit.notes)


def test_a_plain_deck_builder_keeps_its_forge_and_has_no_must_have():
    audit = wb.audit(MarketSpec(id="market"), effort=0.1)
    assert verdict(audit, "buy forge") == verdict(audit, "play forge") == "fine"
    assert not {"must-have move", "dominant move"} & set(kinds(audit))
    assert row(audit, "never legal").verdict == "fine" and not any("never legal" in p.detail for p in audit.problems)
    assert sum("'play copper'" in note for note in audit.notes) == 1


def test_an_overpowered_card_is_a_must_have():
    audit = wb.audit(MarketSpec(id="market").change(OVERPOWERED), effort=0.1)
    (problem,) = (each for each in audit.problems if each.kind == "must-have move")
    assert problem.moves == ("buy study",) and verdict(audit, "buy forge") != "never worth making"
    play = problem.watch()
    assert "buy study" in [play.game.moves(play.spec)[move] for move in play.game.legal_moves(play.spec, play.state)]


def test_ashdeck_is_audited_and_its_games_open_on_its_own_board(ember, tmp_path):
    spec = ember.change({f"cards.{ember.cards[0].id}.cost": 9})  # more energy than a turn has
    audit = wb.audit(spec, effort=0.05)
    problem = next(each for each in audit.problems if "never legal" in each.detail)
    assert f"play {ember.cards[0].id}" in problem.moves
    play = problem.watch()
    play.seek(play.length)
    runs = wb.simulate(spec, [problem.seed], problem.bot)
    assert play.game is game_of(ember) and play.state["over"] and play.state["won"] == runs["won"].iloc[0]
    assert audit.report(tmp_path / "audit.html").read_text("utf-8").count('class="stepper"') == len(audit.problems)
