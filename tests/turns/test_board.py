"""The default board, and what a seat is shown."""

import pytest

import workbench as wb
from tests.checks.pig import PLAIN, edited, run_cell
from tests.legibility import unreadable, words, words_in
from tests.turns.shown_games import PlainTricks, PlainTricksSpec
from workbench import kit
from workbench.game.registry import register_kept


@pytest.fixture(autouse=True)
def games_are_forgotten():
    with register_kept():
        yield


def texts(play):
    return {text.text for text in words(play.picture())}


def named(cards):
    return {f"{card // 2 + 1}{'♠♥'[card % 2]}" for card in cards}


def tricks_drawn_by(draw):
    type("Drawn", (PlainTricks,), {"draw": draw})
    return PlainTricksSpec()


def test_hot_seat_shows_the_hand_of_the_seat_to_move_and_no_other_card():
    play = wb.play(PlainTricksSpec(), 3).follow("random")
    while play.upcoming:
        s = play.state
        assert texts(play) & named(range(20)) == named([*s.hands[s.player], *s.table])
        assert f"Seat {s.player} to move" in play.picture().caption
        play.redo()
    assert play.picture().caption == f"Seat {int(play.state.won[1] > 2)} wins. Scores: " + str(play.state.won)[1:-1]
    assert play.picture().regions == []


def test_each_legal_move_has_a_button_with_its_name():
    play = wb.play(PlainTricksSpec(), 3)
    picture = play.picture()
    buttons = {region.value: words_in(picture, region) for region in picture.regions}
    assert buttons == {card: [f"card {card}"] for card in play.state.hands[0]}


def test_each_seat_in_play_has_an_area_with_its_own_hand():
    play = wb.play(PlainTricksSpec(), 3, against="random", seat=1)
    tops = {text.text: text.y for text in words(play.picture())}
    assert tops["Seat 0 (random)"] < tops["deck"] < tops["You"] < min(tops[n] for n in named(play.state.hands[1]))


def test_a_move_that_is_named_after_a_cell_is_made_by_a_click_on_it():
    class Placing(PlainTricks):
        grid = kit.HexGrid(5, 4)

        def moves(self, spec):
            return [f"place {self.grid.name(cell)}" for cell in self.grid.cells]

    play = wb.play(PlainTricksSpec(), 3)
    picture = play.picture()
    clicks = {text.text: picture.region_at(text.x, text.y) for text in words(picture)}
    assert {name: region.value for name, region in clicks.items() if region} == {
        f"{'abcde'[cell % 5]}{cell // 5 + 1}": cell for cell in play.state.hands[0]
    }


def test_a_button_keeps_its_place_when_another_comes():
    play = wb.play(wb.load("plain-race"), 1)
    (roll,) = play.picture().regions
    while not play.state.pot:
        play.act("roll")
    assert play.picture().regions[0] == roll and len(play.picture().regions) == 2


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "options", "wordy"), [(1, 2, True), (5, 40, True), (8, 200, False)])
def test_the_board_keeps_its_size_and_can_be_read(seats, options, wordy):
    play = wb.play(wb.load("sprawl").change({"seats": seats, "options": options, "wordy": wordy}), 9).follow("random")
    pictures = [play.picture()]
    while play.upcoming:
        assert [r.value for r in pictures[-1].regions] == list(range(0, options, 1 + play.position % 3))
        play.redo()
        pictures.append(play.picture())
    assert len({(picture.width, picture.height) for picture in pictures}) == 1
    assert unreadable(pictures[8]) == []
    assert {"thunderstorm", "is stunned", "hero gold"} <= texts(play)


def test_a_score_that_rests_on_something_hidden_is_shown_only_at_the_end():
    play = wb.play(wb.load("bids"))
    play.act("two")
    assert play.picture().caption == "Seat 1 to move. Scores: ?, 0"
    for move in ("one", "none", "one"):
        play.act(move)
    assert play.picture().caption == "A draw. Scores: 2, 2"


@pytest.mark.parametrize("move", ["none", "one", "two"])
def test_a_sealed_bid_and_a_card_laid_face_down_are_not_told(move):
    play = wb.play(wb.load("bids"))
    for seat in (0, 1, 0):
        play.act(move)
        assert play.story == f"Seat {seat}: a hidden move"


def test_a_card_that_is_played_openly_is_told_even_when_the_table_is_cleared():
    play = wb.play(PlainTricksSpec(), 3).follow("random")
    for card in play.upcoming:
        seat = play.state.player
        play.redo()
        assert play.story == f"Seat {seat}: card {card}"


def test_the_log_is_that_of_the_seat_that_looks():
    play = wb.play(wb.load("bids"))
    play.act("two")
    play.act("one")
    assert play.log == ["Seat 0: two", "Seat 1: a hidden move"]
    play.undo()
    play.act("none")
    play.act("one")
    assert play.log == ["Seat 0: a hidden move", "Seat 1: none", "Seat 0: a hidden move"]


def test_a_seats_moves_in_a_row_share_a_line_of_the_log():
    play = wb.play(wb.load("plain-race"), 1)
    play.act("roll")
    play.act("hold")
    assert play.log == ["Seat 0: roll; hold"]


def test_a_draw_that_ignores_the_seat_cannot_show_a_hidden_pile():
    spec = tricks_drawn_by(lambda self, spec, s: kit.Picture(9, 9, f"{s.hands} {s.deck[0]} {len(s.deck)}"))
    play = wb.play(spec, 3, against="random", seat=1)
    assert play.picture().caption == f"[[?, ?, ?, ?], {play.state.hands[1]}] ? 10"


def test_a_face_down_card_is_never_taken_for_a_real_one():
    spec = tricks_drawn_by(lambda self, spec, s: kit.Picture(9, 9, "abcdefghijklmnopqrst"[s.deck[0]]))
    with pytest.raises(wb.SpecError, match="is kit.FACE_DOWN"):
        wb.play(spec).picture()


def test_a_draw_may_take_the_seat_and_add_to_the_default_board():
    def draw(self, spec, s, seat):
        picture = kit.TurnGame.draw(self, spec, s, seat)
        picture.caption += f". Seen by {seat}"
        return picture

    play = wb.play(tricks_drawn_by(draw), 3, against="random", seat=1)
    assert play.picture().caption == "Your move. Scores: 0, 0. Seen by 1"


def test_a_game_of_whole_runs_needs_no_draw_either():
    run_cell(edited(PLAIN, "def draw(", "def paint("))
    play = wb.play(wb.load("pig"), 3)
    opening = play.picture()
    assert {region.value: words_in(opening, region) for region in opening.regions} == {m: [m] for m in ("roll", "hold")}
    end = play.finish().picture()
    assert (end.height, end.regions) == (opening.height, []) and f"banked {play.state.banked}" in end.caption
