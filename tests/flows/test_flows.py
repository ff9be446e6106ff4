"""A flow plays as Python's own generator does, compiled or not, and is copied, saved and searched as any game is."""

import warnings

import cloudpickle
import pandas as pd
import pytest

import workbench as wb
from tests.brief_training import train_briefly
from tests.flows.games import CARDS, HeistSpec, MedleySpec, played_plainly
from tests.turns.test_runs import as_python
from workbench import kit
from workbench.game.interface import game_of
from workbench.game.play import Play

SPECS = [HeistSpec(seats=3), MedleySpec()]
every_spec = pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.id)
slow = pytest.mark.slow


@every_spec
def test_it_plays_as_pythons_own_generator_does(spec):
    for seed in range(1, 9):
        play = Play(spec, seed)
        for s, answer in played_plainly(spec, seed):
            assert play.state._data() == s._data()
            if answer is not ...:
                play.act(answer)
        assert play.question is None


def test_a_question_has_each_option_once_and_a_row_may_be_given_by_its_id():
    play = Play(spec := HeistSpec(), 1)
    hand = list(play.state.players[0].hand)
    assert (len(hand), len(set(hand))) == (3, 2)
    assert play.question == (0, "Play", [*dict.fromkeys(hand), None])
    play.act(hand[0].id)
    play.undo()
    play.act(spec.cards[hand[0].id])
    assert play.moves == [hand[0].id]
    assert play.state.played[hand[0]] == 1
    with pytest.raises(wb.IllegalMove, match="'ruby' is not an option of 'Play'. The options are '"):
        play.act("ruby")


def test_undo_leaves_no_trace_in_the_variables_and_a_saved_game_opens(tmp_path):
    spec = MedleySpec()
    answers = [answer for _, answer in played_plainly(spec, 3)][:-1]
    play = Play(spec, 3)
    for answer in answers:
        play.act(play.question.options[-1])
        play.undo()
        play.act(answer)
    *_, (end, _) = played_plainly(spec, 3)
    assert play.state._data() == end._data()
    assert wb.replay(play.save(tmp_path / "game.json")).snapshot() == play.snapshot()


def test_a_text_with_values_is_shown_whole():
    play = Play(MedleySpec(), 1)
    play.act(0)
    assert (play.question.seat, play.question.text) == (1, "Turn 0: go")
    assert play.act(["LEFT", 2]) == [{"kind": "move", "seat": 1, "move": "Turn …: go: LEFT, 2"}]


def richest(spec, s, question, rng):
    if question.text == "Play":
        return max((card for card in question.options if card is not None), key=lambda card: card.gold)
    return rng.choice(question.options)


@slow
@every_spec
def test_compiled_and_plain_python_give_the_same_rows(spec):
    bot = wb.lineup("mcts:6", "greedy", richest)
    with warnings.catch_warnings(action="error"):
        rows = wb.simulate(spec, range(1, 5), bot, workers=1)
    assert rows.attrs["compiled"]
    pd.testing.assert_frame_equal(rows, as_python(spec, range(1, 5), bot))
    assert Play(spec, 2).finish(bot).state.players[1].gold == rows["score_1"][1]


@slow
def test_sorting_the_sheet_changes_no_move():
    names, other = (game_of(spec).move_names(spec) for spec in (HeistSpec(), HeistSpec(cards=CARDS[::-1])))
    assert names == other
    assert {"Play: gem", "Play: none", "Demand: dog", "Set the dog on them? yes"} <= set(names)


@slow
def test_it_is_checked_and_learnt(monkeypatch, tmp_path):
    train_briefly(monkeypatch, tmp_path)
    spec = HeistSpec()
    assert wb.check_game(spec, seeds=2).passed
    bot = wb.train(spec, effort=8)
    assert wb.simulate(spec, 2_000, wb.lineup(bot, "random"))["win_0"].mean() > 0.7
    more = HeistSpec(cards=(*CARDS, CARDS[0].model_copy(update={"id": "zinc"})))
    assert wb.simulate(more, 500, wb.lineup(bot, "random"))["win_0"].mean() > 0.65


class Plain(kit.State):
    hands: list[kit.Pile] = kit.per_seat(kit.pile(3), seen_by="owner")
    deck: kit.Pile = kit.pile(9, seen_by="nobody")
    turn: int


def test_per_seat_and_show_need_no_flow():
    class PeekSpec(kit.Spec):
        game: str = "peek"

    class Peek(kit.TurnGame):
        spec_type, state_type = PeekSpec, Plain

        def players(self, spec):
            return 3

        def moves(self, spec):
            return ["peek"]

        def setup(self, spec, s, rng):
            s.deck.extend(range(9))
            rng.shuffle(s.deck)
            for hand in s.hands:
                hand.append(s.deck.pop())

        def apply(self, spec, s, move, rng):
            s.hands[1].show(to=0)
            s.turn += 1

        def over(self, spec, s):
            return s.turn == 2

        def score(self, spec, s, player):
            return s.hands[player][0]

    (play := Play(spec := PeekSpec(id="peek"), 1)).act("peek")
    imagined = [play.state.copy() for _ in range(30)]
    for key, each in enumerate(imagined):
        play.game.imagine(spec, each, 0, kit.Rng(key=key))
    assert [len({each.hands[seat][0] for each in imagined}) > 1 for seat in range(3)] == [False, False, True]


def test_a_paused_state_can_be_sent_to_another_process():
    (play := Play(spec := HeistSpec(), 1)).act("coin")
    sent = cloudpickle.loads(cloudpickle.dumps(play.state))
    vars(sent)["_run"] = play.game.copy(play.state)._run
    play.game.step(spec, sent, "gem")
    play.act("gem")
    assert sent._data() == play.state._data()
