"""Playing against bots, and giving lineups to the tools."""

import pytest

import workbench as wb
from tests.brief_training import train_briefly
from tests.legibility import words
from tests.turns.shown_games import PlainRaceSpec, PlainTricksSpec
from workbench import kit
from workbench.cli import main
from workbench.widgets.board.bot_menu import bot_menu
from workbench.widgets.board.toolbar import Controls
from workbench.widgets.panel import Panel
from workbench.widgets.progress import Progress

TRICKS, RACE = PlainTricksSpec(), PlainRaceSpec()


def lowest(spec, s, rng):
    return min(s.hands[s.player])


def timid(spec, s, rng):
    return 1 if s.pot else 0


def played_out(play):
    while play.picture().regions:
        play.act(play.picture().regions[0].value)
    return play


@pytest.mark.parametrize("seat", [0, 1])
def test_the_bot_answers_at_once_and_its_hand_stays_face_down(seat):
    play = wb.play(TRICKS, 5, against=lowest, seat=seat)
    assert play.position == seat
    while hand := list(play.state.hands[seat]):
        shown = {text.text for text in words(play.picture()) if text.text[-1] in "♠♥"}
        assert play.state.player == seat and len(shown) == len(hand) + len(play.state.table)
        assert play.act(min(hand)) == [{"kind": "move", "seat": seat, "move": f"card {min(hand)}"}]
    assert play.moves == wb.play(TRICKS, 5).finish(lowest).moves


def test_undo_goes_back_to_the_last_decision_and_next_comes_forward_again():
    play, decisions = wb.play(RACE, 4, against="ten", seat=1), []
    for _ in range(4):
        decisions.append(play.position)
        play.act("hold" if play.state.pot else "roll")
    end = play.position
    assert end > decisions[0] + 4
    for position in reversed(decisions):
        play.undo()
        assert play.position == position
    assert not play.can_undo
    for _ in decisions:
        play.redo()
    assert play.position == end
    play.seek(0)
    assert play.position == decisions[0] > 0


def test_undo_brings_back_the_game_before_a_deal_though_the_bot_has_opened():
    play = played_out(wb.play(TRICKS, 5, against="random", seat=1))
    moves, controls = play.moves, Controls(Panel(), play)
    play.restart(6)
    assert play.position == 1
    controls.undo.click()
    assert (play.seed, play.moves) == (5, moves)


def test_an_edit_takes_back_what_no_longer_fits_without_naming_the_bots_cards():
    play = played_out(wb.play(TRICKS, 1, against=lambda spec, s, rng: s.hands[0][-1], seat=1))
    moves = play.moves
    assert play.use(TRICKS.change({"hand": 3})) == 10  # the bot had led its fifth card
    assert "card" not in str(play.taken_back) and play.state.player == 1
    assert play.use(TRICKS) == 0 and play.moves == moves


def test_a_lineup_fills_the_other_seats_and_outlasts_a_change_in_their_number():
    play = wb.play(RACE.change({"seats": 3}), against=wb.lineup("ten", timid), seat=1)
    assert play.viewer.bots == {0: "ten", 2: "timid"}
    hot_seat = wb.play(play.spec).finish(wb.lineup("ten", "random", timid))
    assert play.finish("random").moves == hot_seat.moves
    play.restart()
    play.use(RACE.change({"seats": 4}))
    assert play.state.player == 1


def test_the_story_has_the_bots_answer_but_not_its_secret():
    play = wb.play(wb.load("bids"), against=kit.Bot("Bids two", choose=lambda spec, s, rng: 2))
    play.act("one")
    assert play.story == "You: one; Seat 1 (mine): a hidden move"


def test_a_game_against_the_search_is_saved_as_a_replay_and_a_case(tmp_path):
    play = played_out(wb.play(TRICKS, 2, against="mcts:5"))
    for path in (play.save(tmp_path / "replay.json"), play.save_case(tmp_path / "case.json")):
        assert wb.replay(path).snapshot() == play.snapshot()
    assert main(["check", str(tmp_path / "case.json")]) == 0


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        (RACE.change({"seats": 1}), {"against": "random"}, "has one seat"),
        (TRICKS, {"against": "mtcs"}, "Did you mean 'mcts'"),
        (TRICKS, {"against": "random vs random"}, "names 2 bots, and plain-tricks has 1 other seat"),
        (TRICKS, {"against": ["random"]}, "a lineup is written"),
        (TRICKS, {"against": "random", "seat": 2}, "seat: must be a whole number from 0 to 1"),
        (TRICKS, {"seat": 1}, "needs bots"),
    ],
)
def test_a_bad_seating_is_refused(spec, options, message):
    with pytest.raises(wb.SpecError, match=message):
        wb.play(spec, **options)


@pytest.mark.parametrize(
    "bot",
    ["mcts:3", "ten vs random", timid, wb.lineup(timid, "ten")],
    ids=lambda bot: getattr(bot, "__name__", str(bot)),
)
def test_the_studio_and_its_menu_keep_a_bot_that_the_game_does_not_list(bot):
    studio = wb.studio(RACE.change({"goal": 6}), 4, bot)
    name, menu = wb.simulate(studio.spec, 4, bot).attrs["bot"], bot_menu(Panel(), studio.play, "88px")
    assert studio.plotted.subject.bot == menu.value == name
    menu.value = "random"
    menu.value = name
    assert studio.play.finish(studio.play.bot).moves == wb.play(studio.spec).finish(bot).moves


@pytest.mark.slow
def test_the_tools_take_a_lineup(tmp_path):
    bot = wb.lineup(timid, "ten")
    short = RACE.change({"goal": 5})
    wins = {spec.goal: wb.simulate(spec, 60, bot)["win_0"].mean() for spec in (RACE, short)}
    assert wins[20] != wb.simulate(RACE, 60)["win_0"].mean()

    result = wb.compare(RACE, short, 60, bot)
    assert list(result.table.loc["win_0", ["a", "b"]]) == pytest.approx([wins[20], wins[5]])
    seed, before, after = result.flips.iloc[0][["seed", "a", "b"]]
    ends = [result.replay(int(seed), side).finish(bot).state.banked for side in "ab"]
    assert [float(banked[0] > banked[1]) for banked in ends] == [before, after]
    assert bot in result.report(tmp_path / "report.html").read_text(encoding="utf-8")

    assert list(wb.sweep(RACE, {"goal": [5, 20]}, 60, bot).table["win_0"]) == pytest.approx([wins[5], wins[20]])
    assert bot in str(wb.tune(RACE, {"goal": (3, 5)}, maximise="win_0", bot=bot, seeds=30, trials=2).provenance)


@pytest.mark.slow
def test_the_command_line_takes_a_lineup(tmp_path, capsys):
    target = {"id": "ten wins", "metric": "win_1", "bot": "random vs ten", "low": 0.5, "runs": 200}
    path = str(RACE.change({"targets": [target]}).save(tmp_path / "race.json"))
    runs = ["--bot", "random vs ten", "--seeds", "30"]
    for command in (["simulate", path, *runs], ["compare", path, "--set", "goal=9", *runs], ["check", path]):
        assert main(command) == 0
        assert "random vs ten" in capsys.readouterr().out
    assert "random vs ten" in str(wb.tune(wb.load(path), {"goal": (19, 20)}, trials=2))
    assert main(["vectors", path, "--out", str(tmp_path / "vectors")]) == 0
    assert main(["check", str(tmp_path / "vectors" / "race.json")]) == 0


@pytest.mark.slow
def test_a_trained_opponent_is_ready_before_the_first_move(monkeypatch, tmp_path):
    train_briefly(monkeypatch, tmp_path)
    shown = []
    monkeypatch.setattr(Progress, "advance", lambda self, count: shown.append(count))
    play = wb.play(RACE, 3, against="trained")
    assert sum(shown) >= 100
    shown.clear()
    assert played_out(play).moves == played_out(wb.play(RACE, 3, against=wb.train(RACE))).moves
    assert not shown


@pytest.mark.slow
@pytest.mark.parametrize("spec", [RACE, wb.load("cards")])
def test_the_menu_offers_a_trained_bot(spec, monkeypatch, tmp_path):
    train_briefly(monkeypatch, tmp_path)
    play = wb.play(spec, 3)
    bot_menu(Panel(), play, "88px").value = "trained"
    Controls(Panel(), play)._bot_move()
    assert [*play.moves, *play.upcoming] == wb.play(spec, 3).finish(wb.train(spec)).moves


def test_the_menu_of_a_game_that_cannot_be_trained():
    assert "trained" not in dict(bot_menu(Panel(), wb.play(wb.load("farm")), "88px").options)
