"""No move that was made by hand is lost to an edit, a new start or a bot."""

import pytest

import workbench as wb

MOVES = ["p1", "p1", "e"]  # heavy for 2 energy, strike for 1, and the end of the turn


@pytest.fixture
def play(ashdeck):
    play = wb.play(ashdeck)
    for move in MOVES:
        play.act(move)
    return play


@pytest.fixture
def poorer(ashdeck):
    return ashdeck.change({"params.energyMax": 2})


def standing(play):
    return play.spec, play.seed, play.moves, play.upcoming, play.snapshot()


def test_an_edit_says_what_it_took_back_until_the_moves_fit_again(play, ashdeck, poorer):
    play.use(poorer)
    assert (play.taken_back.count, play.taken_back.first) == (2, 2) and "energy" in play.taken_back.reason
    play.use(ashdeck.change({"params.energyMax": 1}))
    assert (play.taken_back.count, play.taken_back.first) == (3, 1)
    assert [game.spec for game in play.former_games] == [ashdeck]
    play.use(ashdeck)
    assert (play.moves, play.taken_back, play.former_games) == (MOVES, None, ())


@pytest.mark.parametrize("go_on", [lambda play: play.act("e"), lambda play: play.undo(), lambda play: play.finish()])
def test_reverting_restores_the_moves_after_the_game_went_on(play, ashdeck, poorer, go_on):
    before = standing(play)
    play.use(poorer)
    go_on(play)
    assert play.taken_back is None
    play.revert(ashdeck)
    assert standing(play) == before


def test_the_moves_that_reverting_replaces_are_kept(play, ashdeck, poorer):
    play.use(poorer)
    play.act("e")
    play.revert(ashdeck)
    play.bring_back()
    assert play.moves == ["p1", "e"]


def test_reverting_keeps_the_present_moves_where_the_old_ones_do_not_fit(play, poorer):
    play.use(poorer)
    play.act("e")
    play.revert(poorer)
    assert (play.moves, list(play.former_games[0].line)) == (["p1", "e"], MOVES)


def test_bringing_back_swaps_two_games_with_their_specs(play, poorer):
    first = standing(play)
    play.use(poorer)
    play.act("e")
    second = standing(play)
    for expected in (first, second, first):
        play.bring_back()
        assert standing(play) == expected and len(play.former_games) == 1


def test_new_starts_and_bots_games_do_not_bury_a_game_played_by_hand(play):
    play.undo()
    before = standing(play)
    for seed in range(1, 31):
        play.restart(seed)
        assert not play.can_undo
        play.finish()
    play.bring_back()
    assert standing(play) == before and play.former_games == ()
    with pytest.raises(wb.IllegalMove, match="no such game"):
        play.bring_back()


@pytest.mark.parametrize("replace", [lambda play: play.act("e"), lambda play: play.follow()])
def test_undone_moves_are_kept_when_others_replace_them(play, replace):
    play.seek(0)
    replace(play)
    play.bring_back()
    assert play.moves == MOVES


def test_a_correction_and_a_refused_seed_keep_nothing(play):
    play.act("e")
    play.undo()
    play.act("p0")
    with pytest.raises(wb.SpecError):
        play.restart(0)
    assert play.former_games == ()


def test_only_the_newest_games_are_kept(play):
    for seed in range(1, 31):
        play.restart(seed)
        play.act("e")
    assert [game.seed for game in play.former_games] == list(range(29, 9, -1))
