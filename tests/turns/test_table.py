"""The default board of a game of questions: what lies where, and what a click does."""

import random

import pytest

import workbench as wb
from tests.legibility import unreadable, words, words_in
from tests.turns.table_games import GRID, BazaarSpec, BurglarySpec, Raid, RaidSpec
from workbench import kit
from workbench.game.registry import register_kept


def until_asked(spec, text, seed=2):
    play, chance = wb.play(spec, seed), random.Random(1)
    while play.game.question(spec, play.state).text != text:
        play.act(chance.choice(play.game.legal_moves(spec, play.state)))
    return play


def place_of(picture, text):
    return next((each.x, each.y) for each in words(picture) if each.text == text)


def clickable(play, picked=()):
    """Every move that clicks can make."""
    for value in {repr(region.value): region.value for region in play.picture(picked).regions}.values():
        if not isinstance(value, kit.Pick):
            yield value
        elif len(value.parts) > len(picked):
            yield from clickable(play, value.parts)


@pytest.mark.parametrize("spec", [BazaarSpec(), BurglarySpec(seats=3), RaidSpec()], ids=lambda spec: spec.game)
def test_clicks_make_every_legal_move_and_no_other(spec):
    play, chance = wb.play(spec, 5), random.Random(1)
    for _ in range(3 if spec.game == "hex-raid" else 16):
        legal = play.game.legal_moves(spec, play.state)
        assert sorted(map(repr, clickable(play))) == sorted(map(repr, legal))
        play.act(chance.choice(legal))


def test_a_card_is_played_from_the_hand_and_bought_from_the_supply():
    for text, zone, next_zone in (("Play", "You", "Your move"), ("Buy", "supply", "You")):
        play = until_asked(BazaarSpec(), text)
        seat = play.game.seat_to_move(play.spec, play.state)
        picture = play.game.picture_for(play.spec, play.state, kit.Viewer(seat, dict.fromkeys(range(4), "bot")))
        *cards, passing = picture.regions
        assert cards and (passing.value, words_in(picture, passing)) == (None, ["Pass"])
        for region in cards:
            assert play.spec.cards[region.value].name in " ".join(words_in(picture, region))
            assert place_of(picture, zone)[1] < region.y + region.height / 2 < place_of(picture, next_zone)[1]


@pytest.mark.parametrize(("is_narrow", "width", "height"), [(False, 820, 480), (True, 390, 780)])
def test_four_seats_and_twelve_piles_fit_the_screen_with_every_word(is_narrow, width, height):
    play = until_asked(BazaarSpec(), "Buy")
    picture = play.game.picture_for(play.spec, play.state, kit.Viewer(0, is_narrow=is_narrow))
    shown = " ".join(text.text for text in words(picture))
    assert picture.width == width and picture.height <= height and unreadable(picture) == []
    assert [card.id for card in play.spec.cards[:12] if card.text not in shown] == []


def test_an_absent_seat_has_no_area_and_a_seat_is_clicked_by_its_own():
    play = until_asked(BurglarySpec(seats=3), "Rob")
    picture, robber = play.picture(), play.game.seat_to_move(play.spec, play.state)
    assert "Seat 3" not in [text.text for text in words(picture)]
    clicked = [picture.region_at(*place_of(picture, f"Seat {seat}")) for seat in range(3)]
    assert [region and region.value for region in clicked] == [None if n == robber else n for n in range(3)]


def test_a_waiting_seat_is_shown_neither_the_question_nor_its_options():
    play = until_asked(BurglarySpec(), "Demand")
    waiting = kit.Viewer(1 - play.game.seat_to_move(play.spec, play.state))
    picture = play.game.picture_for(play.spec, play.state, waiting)
    assert not picture.regions and "Demand" not in [picture.caption, *(text.text for text in words(picture))]


def test_a_rivals_cards_show_once_a_spy_has_seen_them():
    play = wb.play(BurglarySpec(), next(filter(holds_a_spy, range(1, 99))))
    theirs = {card.id for card in play.state.players[1].hand}

    def named_above_the_deck():
        picture = play.game.picture_for(play.spec, play.state, kit.Viewer(0))
        shown = {text.text.split("\xa0")[-1] for text in words(picture) if text.y < place_of(picture, "deck")[1] - 9}
        return shown & {card.id for card in play.spec.cards}

    assert named_above_the_deck() == set()
    play.act("spy")
    assert named_above_the_deck() == theirs


def test_a_dog_that_is_kept_back_is_in_the_log_of_its_owner_alone():
    play = until_asked(BurglarySpec(), "Set the dog on them?", seed=2)
    owner = play.question.seat
    play.act(False)
    assert play.log[-1] == f"Seat {1 - owner}: Play thief; Rob Seat {owner}"
    play.act("coin")
    assert play.question.seat == owner and play.log[-2] == f"Seat {owner}: Set the dog on them? No"


def holds_a_spy(seed):
    return "spy" in wb.play(BurglarySpec(), seed).state.players[0].hand


def test_an_order_is_a_piece_then_a_cell_then_a_target():
    play, picked = wb.play(RaidSpec()), ()
    play.act([1, 17, None])
    for cell in (21, 19, 17):  # the archer of seat 1 steps left, and shoots the one that has come up
        picture = play.picture(picked)
        value = picture.region_at(*cell_on(picture, cell)).value
        picked = getattr(value, "parts", None)
    play.act(value)
    assert value == [4, 19, 1]
    assert play.log == ["Seat 0: Order archer, c4", "Seat 1: Order archer, e4, archer"]


def cell_on(picture, cell):
    outlines = [s.points for s in picture.shapes if isinstance(s, kit.Polygon) and s.fill and s.alpha == 1]
    return [sum(each) / 6 for each in zip(*outlines[cell], strict=True)]


def test_a_board_of_the_games_own_takes_an_option_part_by_part():
    with register_kept():

        class Drawn(Raid):
            def draw(self, spec, s):
                regions = [kit.Region.inside(GRID.outline(cell, 50), cell) for cell in GRID.cells]
                return kit.Picture(400, 330, "", regions=regions)

        play = wb.play(RaidSpec())
        assert play.picture().region_at(*GRID.centre(15, 50)).value == kit.Pick((1,))
        assert play.picture().region_at(*GRID.centre(21, 50)) is None
        assert sorted(map(repr, clickable(play))) == sorted(map(repr, play.game.legal_moves(play.spec, play.state)))


def test_options_that_stand_for_no_field_are_refused():
    with register_kept():
        type("Misnamed", (Raid,), {"options_are": {"Order": "unit"}})
        with pytest.raises(wb.SpecError, match=r"Misnamed.options_are: unknown field 'unit'. Did you mean 'units'"):
            wb.play(RaidSpec()).picture()
