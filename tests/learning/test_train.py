"""`wb.train`, at small efforts. The benchmark has the full ones."""

import gc
import json
import os
import subprocess
import sys
from dataclasses import replace
from typing import Annotated

import numpy as np
import pytest

import workbench as wb
from tests.learning import games
from tests.learning.judging import kuhn_exploitability, pig_wins_against_perfect
from tests.learning.oracles import kuhn_best_reply, pig_holds
from workbench import kit
from workbench.tools.train.enough import train_enough
from workbench.turns import trainer
from workbench.turns.programs import RunsAsPython
from workbench.turns.shards import Shards

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def nothing_kept(monkeypatch, tmp_path):
    monkeypatch.setattr(trainer, "_STORE", trainer.Store(tmp_path / "bots", 9))


@pytest.fixture(scope="module")
def short_pig():
    return wb.train(games.PigSpec(goal=30), effort=0.01)


def test_the_oracles_give_the_published_values():
    assert pig_holds()[1] == pytest.approx(0.5306, abs=1e-4)
    third, lines = 1 / 3, ("", "p", "b", "pb")
    equilibrium = [(0, third, 0, 0), (0, 0, third, third), (0, 1, 1, 1)]
    bets = {(card, line): row[n] for card, row in enumerate(equilibrium) for n, line in enumerate(lines)}
    assert kuhn_best_reply(bets) == pytest.approx(0, abs=1e-12)
    assert kuhn_best_reply(dict.fromkeys(bets, 0.5)) == pytest.approx(11 / 24)


def test_it_nears_perfect_pig():
    assert pig_wins_against_perfect(wb.train(games.PigSpec(), effort=0.03), 20_000) > 0.475


def test_it_bluffs_at_poker():
    assert kuhn_exploitability(wb.train(games.KuhnSpec(), effort=0.05)) < 0.04


def test_it_finds_a_plan_that_pays_only_late():
    """Ten turns of digging bring three prizes, and the last two turns bring 2 each."""
    spec = games.MineSpec()
    assert wb.simulate(spec, 500, wb.train(spec, effort=0.004))["score_0"].mean() == pytest.approx(64, abs=1)


def test_a_seed_gives_one_bot_on_any_number_of_cores():
    digests = []
    for workers, seed in ((1, 5), (3, 5), (1, 6)):
        trainer._in_memory.clear()
        digests.append(wb.train(games.KuhnSpec(), effort=0.003, seed=seed, workers=workers).choose.policy.digest)
    assert digests[0] == digests[1] != digests[2]


def test_a_processor_with_no_wide_vectors_learns_the_same_bot(short_pig):
    code = "import workbench as wb; from tests.learning import games as g"
    code += "; print(wb.train(g.PigSpec(goal=30), effort=0.01).choose.policy.digest)"
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4"}
    code = "from workbench.turns import trainer; trainer._our_code = lambda: __import__('uuid').uuid4().hex; " + code
    found = subprocess.check_output([sys.executable, "-c", code], env=os.environ | plain, text=True)
    assert found.strip() == short_pig.choose.policy.digest


@pytest.mark.parametrize(
    ("halfway", "told"), [(0.265, "still improving"), (0.51, "no clear gain"), (0.735, "did better halfway")]
)
def test_the_finding_tells_a_gain_from_a_plateau_and_from_a_loss(short_pig, halfway, told):
    curve = trainer.Point(0.5, 500, halfway, halfway - 0.03, halfway + 0.03), trainer.Point(1, 1000, 0.5, 0.5, 0.5)
    bot = type(short_pig)(replace(short_pig._trained, curve=curve), short_pig._setting, {})
    assert told in bot.finding and bot.is_improving == (halfway < 0.5)


def test_it_is_a_result_and_a_bot(short_pig):
    assert isinstance(short_pig, kit.Bot) and "against itself" in short_pig.finding
    assert list(short_pig.table) == ["work", "games", "wins", "low", "high"] and short_pig.table["wins"].iloc[-1] == 0.5
    assert short_pig.plot().png().startswith(b"\x89PNG")
    wins = wb.simulate(games.PigSpec(goal=30), 1000, wb.lineup(short_pig, "random"))["win_0"]
    assert wins.mean() > 0.7


def test_by_name_it_is_the_default_training(monkeypatch):
    monkeypatch.setattr(trainer, "WORK", trainer.WORK / 300)
    spec = games.PigSpec(goal=17)
    bot = wb.train(spec)
    assert wb.simulate(spec, 200, "trained").equals(wb.simulate(spec, 200, bot))
    assert wb.simulate(spec, 20, "trained:30").equals(wb.simulate(spec, 20, bot.searching(30)))
    with pytest.raises(wb.SpecError, match="write trained:N"):
        wb.simulate(spec, 20, "trained:many")


def test_hand_play_and_batches_remember_the_same_moves():
    spec = games.LiarSpec()
    bot = wb.train(spec, effort=0.005)
    assert bot.choose.policy.encoding.window
    rows = wb.simulate(spec, range(1, 31), bot)
    game = wb.game.interface.game_of(spec)
    for seed, length in zip(rows["seed"], rows["length"], strict=True):
        assert len(list(game.bot_moves(spec, game.reset(spec, seed), game.check_bot(spec, bot), seed))) == length


def test_a_tool_stops_training_once_it_gains_nothing():
    spec = games.PigSpec(goal=10)
    found = train_enough(wb.game.interface.game_of(spec), spec, 1)
    assert found.effort < 0.1 and not found.is_improving


def test_it_exploits_a_given_bot():
    """Against one who always passes, to bet wins the ante every time."""
    bot = wb.train(games.KuhnSpec(), effort=0.01, against=lambda spec, s, rng: 0)
    assert bot.table["score"].iloc[-1] > 0.97 and "against mine" in bot.finding


def test_it_goes_on_from_another_after_a_number_changes():
    start = wb.train(games.MineSpec(), effort=0.02)
    poor = games.MineSpec(prize=2)
    adapted = wb.train(poor, effort=0.02, start=start)
    assert adapted.table["games"].iloc[-1] < start.table["games"].iloc[-1] / 3
    # Twelve turns at 2, against at most three prizes of 2 and two turns.
    assert wb.simulate(poor, 500, adapted)["score_0"].mean() == pytest.approx(24, abs=1)
    assert wb.simulate(poor, 500, start)["score_0"].mean() < 11


def test_a_saved_bot_plays_as_it_did(short_pig, tmp_path):
    again = wb.load_bot(short_pig.save(tmp_path / "bot.json"))
    spec = games.PigSpec(goal=30)
    assert repr(again) == repr(short_pig) and wb.simulate(spec, 300, again).equals(wb.simulate(spec, 300, short_pig))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda data: data.update(weights=data["weights"][8:]), "damaged: its checksum"),
        (lambda data: data.pop("checksum"), "damaged: it has no 'checksum'"),
        (lambda data: data.update(bot_version=2), "Upgrade the workbench"),
        (lambda data: data.clear(), "not a saved bot"),
    ],
)
def test_a_damaged_bot_is_refused(short_pig, tmp_path, edit, message):
    data = json.loads((path := short_pig.save(tmp_path / "bot.json")).read_bytes())
    edit(data)
    path.write_text(json.dumps(data), "utf-8")
    with pytest.raises(wb.SpecError, match=message):
        wb.load_bot(path)


def test_a_bot_plays_only_the_rules_that_it_learnt(short_pig, monkeypatch):
    with pytest.raises(wb.SpecError, match="trained on the game 'pig-test'"):
        wb.simulate(games.KuhnSpec(), 10, short_pig)
    monkeypatch.setattr(games.Pig, "over", lambda self, spec, s: max(s.banked) > 9)
    with pytest.raises(wb.SpecError, match="other rules of pig-test"):
        wb.simulate(games.PigSpec(), 10, short_pig)


def test_an_interrupt_keeps_the_bot_as_it_stood(monkeypatch):
    def interrupt(self, count):
        if count:
            raise KeyboardInterrupt

    monkeypatch.setattr("workbench.widgets.progress.Progress.advance", interrupt)
    with pytest.raises(wb.Interrupted):
        wb.train(games.PigSpec(goal=29), effort=0.2)
    monkeypatch.undo()
    assert "was interrupted" in (bot := wb.partial_result()).finding
    assert len(wb.simulate(games.PigSpec(goal=29), 10, bot)) == 10


class SignalSpec(kit.Spec):
    game: str = "signal-test"
    shown: Annotated[bool, kit.Switch("Whether the first seat's call is made aloud")] = False
    fault: Annotated[int, kit.Number(0, 3)] = 0


class SignalState(kit.State):
    turn: int
    right: bool
    hands: list[kit.Pile] = kit.piles(2, 2, seen_by="owner")
    laid: list[kit.Pile] = kit.piles(2, 1, seen_by="owner")


class Signal(kit.TurnGame):
    """Partners. One sees a coin and calls, and the other guesses it. The state keeps no public trace of a call."""

    spec_type, state_type = SignalSpec, SignalState

    def players(self, spec):
        return 2

    def team_of(self, spec, seat):
        return 0

    def moves(self, spec):
        return ["heads", "tails"]

    def setup(self, spec, s, rng):
        s.hands[0].extend(rng.choice([(0, 1), (1, 0)]))

    def to_move(self, spec, s):
        return s.turn % 2

    def apply(self, spec, s, move, rng):
        if s.turn == 0 and not spec.shown:
            s.laid[0].append(move)
        if spec.fault == 1 and rng.below(5000) == 0:
            s.laid[1].pop()
        if spec.fault == 2 and rng.below(5000) == 0:
            s.right = rng.randint(2, 9) ** 70 < 0
        s.right = s.turn == 1 and move == s.hands[0][0]
        s.turn += 1

    def imagine(self, spec, s, player, rng):
        for pile in (s.hands[0], s.laid[0]) if player else ():
            pile[:] = [rng.below(2) for _ in pile]

    def over(self, spec, s):
        return s.turn == 2

    def score(self, spec, s, player):
        return s.right


def test_partners_signal_by_public_moves_and_never_by_secret_ones():
    aloud, unseen = (
        wb.simulate(spec, 4000, wb.train(spec, effort=0.01))["score_0"].mean()
        for spec in (SignalSpec(shown=True), SignalSpec())
    )
    assert aloud > 0.95 and unseen == pytest.approx(0.5, abs=0.03)


def test_a_rare_error_in_the_rules_is_told_with_its_line():
    with pytest.raises(wb.SpecError, match=r"s.laid\[1\] is empty.*line \d+.*Bot trained, seed \d+"):
        wb.train(SignalSpec(fault=1), effort=0.01)


def test_games_that_only_python_can_finish_are_finished():
    assert wb.train(SignalSpec(shown=True, fault=2), effort=0.01).table["score"].iloc[-1] > 0.9


def test_a_game_that_does_not_compile_trains_and_is_told_the_cost():
    class SlowSpec(games.MineSpec):
        game: str = "slow-mine-test"

    class Slow(games.Mine):
        spec_type = SlowSpec

        def apply(self, spec, s, move, rng):
            s.gold[s.turn % 2] += len(f"{10**move}")
            s.turn += 1

    with pytest.warns(RunsAsPython):
        bot = wb.train(SlowSpec(), effort=0.02)
        assert "plain Python on one core" in bot.notes[0]
        assert np.mean(wb.simulate(SlowSpec(), 20, bot, workers=1)["score_0"]) > 35


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"effort": 0}, "effort: must be a number"),
        ({"effort": "much"}, "effort: must be a number"),
        ({"start": "mcts"}, "start: must be a bot from wb.train"),
        ({"against": "mcts vs random"}, "against: must be one bot"),
        ({"against": "nobody"}, "nobody"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(wb.SpecError, match=message):
        wb.train(games.PigSpec(), **options)


def test_a_training_frees_its_gradients_without_waiting_for_the_collector():
    spec = games.PigSpec(goal=30)
    wb.train(spec, effort=0.001, seed=71)  # compiled code may keep its first
    gc.collect()
    gc.disable()
    try:
        before = sum(type(each) is Shards for each in gc.get_objects())
        wb.train(spec, effort=0.001, seed=72)
        assert sum(type(each) is Shards for each in gc.get_objects()) == before
    finally:
        gc.enable()
