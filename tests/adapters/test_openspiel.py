import json
import sys
from collections import Counter
from functools import cache
from importlib.util import find_spec

import pytest

import workbench as wb
from tests.adapters.checks import assert_near, assert_reopens, words_on
from tests.brief_training import train_briefly
from tests.programs import require
from workbench import kit
from workbench.game.interface import game_of

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def pyspiel():
    require(find_spec("pyspiel"), "this test needs the openspiel extra")
    import pyspiel

    return pyspiel


def value_of_random_play(state):
    """For seat 0, from OpenSpiel's whole tree."""
    if state.is_terminal():
        return state.returns()[0]
    legal = state.legal_actions()
    branches = state.chance_outcomes() if state.is_chance_node() else [(action, 1 / len(legal)) for action in legal]
    return sum(chance * value_of_random_play(state.child(action)) for action, chance in branches)


@pytest.mark.parametrize("name", ["kuhn_poker", "kuhn_poker(players=3)"])
def test_kuhn_poker_has_the_value_of_its_tree(pyspiel, name):
    runs = wb.simulate(wb.from_openspiel(name), 3000, workers=1)
    assert_near(runs.score_0, value_of_random_play(pyspiel.load_game(name).new_initial_state()))


def test_tic_tac_toe_has_its_known_odds():
    runs = wb.simulate(wb.from_openspiel("tic_tac_toe"), 2500, workers=1)
    for share, odds in ((1, 737 / 1260), (0, 121 / 420), (0.5, 8 / 63)):
        assert_near(runs.win_0 == share, odds)


def test_uneven_chances_are_kept():
    """A new tile in 2048 is a 4 one time in ten."""
    spec = wb.from_openspiel("2048")
    tiles = [tile for seed in range(1, 400) for tile in wb.play(spec, seed).snapshot()["position"].split()]
    assert_near([tile == "4" for tile in tiles if tile != "0"], 0.1)


def test_the_search_beats_random_from_either_seat():
    spec = wb.from_openspiel("tic_tac_toe")
    assert wb.simulate(spec, 12, "mcts vs random", workers=1).win_0.mean() > 0.9
    assert wb.simulate(spec, 12, "random vs mcts", workers=1).win_1.mean() > 0.75


def test_a_bot_is_dealt_the_other_card_again():
    spec, seen = wb.from_openspiel("kuhn_poker"), Counter()

    def peek(spec, s, rng):
        seen[tuple(s.state.history()[:2])] += 1
        return 0

    for seed in range(1, 200):
        play, before = wb.play(spec, seed), seen.copy()
        play.hint(peek)
        (mine, theirs), true = next(iter(seen - before)), play.state.state.history()
        assert mine == true[0] != theirs
        seen["right"] += theirs == true[1]
    assert 70 < seen["right"] < 130


def test_the_search_moves_alike_whatever_it_cannot_see(pyspiel):
    spec = wb.from_openspiel("leduc_poker")
    game = game_of(spec)
    runs, moves = game.runs_of(spec, "mcts:20"), {}
    for other in range(6):
        if other != 2:
            s, state = game.reset(spec, 1), pyspiel.load_game("leduc_poker").new_initial_state()
            s._settle(state.child(2).child(other), kit.Rng())
            moves[other] = tuple(runs.move(s, 0, seed, 0) for seed in range(12))
    assert len(set(moves.values())) == 1 and len(set(moves[0])) > 1


def test_where_nothing_can_be_dealt_again_every_bot_that_looks_is_labelled():
    spec = wb.from_openspiel("liars_dice")

    def first(spec, s, rng):
        return s.state.legal_actions()[0]

    caveat = cache(lambda bot: wb.simulate(spec, 2, bot, workers=1).attrs["caveat"])
    assert caveat("random") == ""
    assert caveat("greedy") == caveat("mcts:5") == caveat(first) == "sees hidden information"
    assert caveat("random vs mcts:5") == "mcts:5 sees hidden information"
    assert "never sees" not in game_of(spec).bots["mcts"].about
    assert wb.simulate(wb.from_openspiel("kuhn_poker"), 2, "mcts:5").attrs["caveat"] == ""


def test_a_new_deal_that_cannot_be_played_out_is_not_used():
    """OpenSpiel's for hearts leaves a seat without cards."""
    runs = wb.simulate(wb.from_openspiel("hearts"), 1, "mcts:2")
    assert runs.attrs["caveat"] == "sees hidden information"


def test_the_parameters_are_the_games_own():
    spec = wb.from_openspiel("connect_four(rows=1, columns=3)")
    assert {path: each.value for path, each in spec.parameters().items()} == {
        "columns": 3,
        "egocentric_obs_tensor": False,
        "rows": 1,
        "x_in_row": 4,
    }
    assert (spec.origin("rows"), spec.origin("x_in_row")) == ("chosen", "given")
    # Nobody can get four in one short row, so the row fills.
    assert wb.sweep(spec, {"columns": [2, 3]}, 5).table["length"].tolist() == [2, 3]
    assert wb.compare(spec, spec.change({"columns": 2}), 30).table.loc["length", "diff"] == -1


def test_a_size_that_follows_another_does_so_until_it_is_given():
    spec = wb.from_openspiel("hex(board_size=2)")
    assert len(game_of(spec).move_names(spec)) == 4
    assert len(game_of(spec).move_names(spec.change({"num_cols": 11}))) == 22


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("kuhn_pokr", "Did you mean 'kuhn_poker'"),
        ("goofspiel", "move at the same time"),
        ("mfg_garnet", "mean-field"),
        ("misere", "made from another game"),
        ("negotiation", "own generator"),
        ("kuhn_poker(player=3)", "Did you mean 'players'"),
        ("kuhn_poker(players=9)", "players: must be a whole number from 2 to 8"),
        ("kuhn_poker(players=two)", "players: must be a whole number"),
        ("kuhn_poker(3", "parameters are written"),
        ("connect_four(rows=-1)", "rows=-1: OpenSpiel"),
        ("connect_four(rows=100000,columns=100000)", "OpenSpiel"),
        ("hanabi(colors=7)", "colors=7: OpenSpiel crashes"),
        (None, "name: must be"),
    ],
)
def test_what_cannot_be_played_is_refused_in_silence(name, message, capfd):
    with pytest.raises(wb.SpecError, match=message):
        wb.from_openspiel(name)
    assert capfd.readouterr().err == ""


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(wb.SpecError, match=r"pip install .*\[openspiel\]"):
        wb.from_openspiel("oware")


def test_a_click_on_a_cell_fills_it():
    play = wb.play(wb.from_openspiel("tic_tac_toe"))
    picture = play.picture()
    centre = [shape for shape in picture.shapes if isinstance(shape, kit.Ellipse)][-5]
    play.act(picture.region_at(centre.x, centre.y).value)
    assert play.act("o(0,2)") == [{"kind": "move", "seat": 1, "move": "o(0,2)"}]
    assert play.snapshot()["position"] == "..o\n.x.\n..."
    for move in ("x(1,1)", 4, "x(1,1) / o(1,1)"):
        with pytest.raises(wb.IllegalMove):
            play.act(move)


def test_the_board_shows_only_the_movers_card_until_the_end():
    play = wb.play(wb.from_openspiel("kuhn_poker"), 5)
    cards = [f"Seat {seat} holds card {card}" for seat, card in enumerate(play.state.state.history())]
    shown = []
    for move in ("Bet", "Bet", None):
        shown.append([card in words_on(play.picture()) for card in cards])
        move and play.act(move)
    assert shown == [[True, False], [False, True], [True, True]]


def test_a_move_is_secret_if_another_would_look_the_same():
    for name, is_secret in (("kuhn_poker", False), ("tic_tac_toe", False), ("phantom_ttt", True)):
        play = wb.play(wb.from_openspiel(name))
        assert play.game.is_secret(play.spec, play.state, 1, seat=1) is is_secret


def test_against_a_bot_its_hidden_move_is_not_told_and_its_label_is():
    play = wb.play(wb.from_openspiel("phantom_ttt"), against="greedy", seat=1)
    assert play.story == "Seat 0 (greedy): a hidden move"
    assert play.picture().caption == "Your move. Scores: ?, ?"
    assert "greedy sees hidden information." in words_on(play.picture())
    assert "x" not in words_on(play.picture()).split()


def test_an_audit_finds_the_first_seats_edge_and_no_dead_move_in_the_numbering():
    """Taking the last match loses, so seat 0 wins by leaving one. Two of the game's five actions are never legal."""
    audit = wb.audit(wb.from_openspiel("nim(pile_sizes=1;2)"), 100, bot="mcts:10", effort=0.01, workers=1)
    assert "seat advantage" in [problem.kind for problem in audit.problems]
    assert "never legal" not in audit.table.measure.tolist()


def test_it_keeps_a_games_promises():
    assert wb.check_game(wb.from_openspiel("kuhn_poker"), 2)


def test_a_curve_follows_the_score():
    spec = wb.from_openspiel("kuhn_poker")
    table = wb.trace(spec, ["score.0"], 20).table
    assert table["mean"].tolist()[:2] == [0, 0] and table.runs.tolist()[:3] == [20, 20, 20]


def test_saved_work_opens(tmp_path):
    spec = wb.from_openspiel("kuhn_poker(players=3)")
    assert_reopens(spec, tmp_path)
    (tmp_path / "bad.json").write_text(json.dumps({"game": "openspiel-kuhn_poker(players=3)"}))
    with pytest.raises(wb.SpecError, match=r"bad\.json: game: unknown OpenSpiel game"):
        wb.load(tmp_path / "bad.json")


@pytest.mark.parametrize(
    ("name", "teams", "outcome", "wins"),
    [
        ("tic_tac_toe", (0, 1), "win_0", 2),
        ("kuhn_poker", (0, 1), "score_0", 2),
        ("tiny_bridge_4p", (0, 1, 0, 1), "score_0", 4),
        ("tiny_hanabi", (0, 0), "score_0", 0),
        ("catch", (0,), "score_0", 1),
    ],
)
def test_who_wins_comes_from_the_game(name, teams, outcome, wins):
    spec = wb.from_openspiel(name)
    runs, game = wb.simulate(spec, 40, workers=1), game_of(spec)
    assert (game.sides_for(spec).teams, game.outcome_for(spec)) == (teams, outcome)
    assert runs.filter(like="win_").shape[1] == wins and runs.attrs["notes"] == ()
    assert not wins or runs["win_0"].eq(1).equals(runs["score_0"] > 0)


def test_a_poker_tournament_goes_by_chips():
    def always_bet(spec, s, rng):
        return 1

    def careful(spec, s, rng):
        """It bets or calls with the king, and calls with the queen."""
        history, seat = s.state.history(), s.state.current_player()
        return int(history[seat] == 2 or (history[seat] == 1 and 1 in history[2:]))

    # The king wins 2, the queen wins as often as it loses, and the jack folds for 1. It wins only half the hands.
    found = wb.tournament(wb.from_openspiel("kuhn_poker"), [always_bet, careful], 600, workers=1)
    best = found.table.loc["careful"]
    assert found.finding.startswith("careful is the strongest")
    assert best["score_low"] < 1 / 3 < best["score_high"] and best["low"] < 0.5 < best["high"]


def test_a_trained_bot_exploits_random_poker_as_far_as_can_be():
    """In Kuhn poker, seat 0's best reply to random play wins half a chip a hand."""
    poker = wb.from_openspiel("kuhn_poker")
    bot = wb.train(poker, effort=0.05, against="random")
    runs = wb.simulate(poker, 3000, wb.lineup(bot, "random"), workers=1)
    assert 0.33 < runs["score_0"].mean() < 0.6
    assert runs.attrs["caveat"] == ""


def test_a_network_reads_only_what_its_seat_knows():
    poker = wb.from_openspiel("kuhn_poker")
    game, seen = game_of(poker), {}
    for seed in range(1, 30):
        s = game.reset(poker, seed)
        seen.setdefault(s.state.history()[0], set()).add(game._observation(poker, s, 0).tobytes())
    assert [len(each) for each in seen.values()] == [1, 1, 1]
    assert len(set.union(*seen.values())) == 3


def test_a_trained_bot_is_labelled_only_if_it_searches_the_true_state(monkeypatch, tmp_path):
    train_briefly(monkeypatch, tmp_path)
    dice = wb.from_openspiel("liars_dice")
    bot = wb.train(dice)
    caveats = [wb.simulate(dice, 3, each).attrs["caveat"] for each in ("trained", bot, "trained:3", bot.searching(3))]
    assert caveats == ["", "", "sees hidden information", "sees hidden information"]


def test_a_game_with_no_tensor_cannot_be_trained():
    with pytest.raises(wb.SpecError, match="gives no tensor"):
        wb.train(wb.from_openspiel("coin_game"))
