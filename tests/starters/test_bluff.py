"""Low Tide's rules on tides worked by hand, and what each seat may know."""

import pytest

import workbench as wb
from workbench.draw.default_board.scene import Viewer
from workbench.game.registry import register_kept
from workbench.starters.copying import starters


@pytest.fixture(scope="module")
def game():
    with register_kept():
        yield wb.load_game(starters()["bluff"] / "game.py")


@pytest.fixture
def spec(game):
    return wb.load("bluff").change({"good_name": 2})


def tide(game, spec, crates, answers):
    """Pearls are worth 12, brandy 6, kelp 0 and an eel -6."""
    s = game.reset(spec, 1)
    for player, find in zip(s.players, crates.split(), strict=True):
        player.crate = [spec.finds[find]]
    for answer in answers:
        game.step(spec, s, answer)
    return s


@pytest.mark.parametrize(
    ("said", "grabs", "gold", "lies"),
    [
        ("pearls brandy eel", [0, 0, 0], [4 + 2, 4 + 6 + 2, 4 - 6 + 2], [0, 0, 0]),
        ("kelp brandy pearls", [1, 2, 1], [12 + 3, -6 + 2, 3], [1, 0, 1]),
        ("eel eel eel", [2, 2, 0], [-3, 6 - 3, 12 + 2], [1, 1, 0]),
    ],
)
def test_crates_are_shared_or_kept_and_the_truth_is_paid(game, spec, said, grabs, gold, lies):
    s = tide(game, spec, "pearls brandy eel", [*said.split(), None, None, None, *grabs])
    assert [player.gold for player in s.players] == gold and [player.lies for player in s.players] == lies
    assert [s.opened[find] for find in spec.finds] == [1, 1, 0, 1]
    assert (s.tide, game.question(spec, s).seat) == (2, 1)


def test_a_candle_burns_once(game, spec):
    s = tide(game, spec, "kelp kelp kelp", ["kelp"] * 3 + [None, 0, 0] + [0, 1, 2] + ["kelp"] * 3)
    assert game.question(spec, s) == (0, "Peek at", [1, 2, None])


def seen(game, spec, s, seat):
    return game.picture_for(spec, s, Viewer(seat)).shapes


def test_only_the_seat_that_peeks_sees_the_crate(game, spec):
    one, other = (tide(game, spec, f"brandy {find} kelp", ["kelp"] * 3 + [1]) for find in ("pearls", "eel"))
    assert [seen(game, spec, one, seat) == seen(game, spec, other, seat) for seat in range(3)] == [False, False, True]


def test_nobody_sees_a_grab_until_all_have_grabbed(game, spec):
    one, other = (tide(game, spec, "eel eel eel", ["kelp"] * 3 + [None] * 3 + [grab]) for grab in (0, 2))
    assert seen(game, spec, one, 1) == seen(game, spec, other, 1)


def test_the_log_tells_how_the_crates_were_opened(game, spec):
    play = wb.play(
        spec.change({"seats": 2, "candles": 0} | {f"finds.{id}.count": 0 for id in ("pearls", "brandy", "kelp")})
    )
    for answer in ["eel", "pearls", 1, 1]:
        play.act(answer)
    assert play.log[-2:] == [
        "Seat 0 had eel: the truth earns 2; seat 0 gets -6",
        "Seat 1 had eel: a lie; seat 0 gets -3; seat 1 gets -3",
    ]


def test_a_deck_that_would_run_out_is_refused(spec):
    with pytest.raises(wb.SpecError, match="the deck has 18 cards, and needs from 20"):
        spec.change({"seats": 4, "tides": 5})
