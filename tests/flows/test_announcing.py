"""`kit.announce` reaches every seat's log, and costs the rules nothing."""

import pytest

import workbench as wb
from tests.flows.games import Heist, HeistSpec
from workbench import kit
from workbench.draw.default_board.scene import Viewer
from workbench.hosting.match import Match


class CrierSpec(HeistSpec):
    id: kit.Id = "crier"
    game: str = "crier"


def announce(text):
    """A game's own function of that name gets its text as it is."""
    return text


def pay(s, seat, bid):
    s.players[seat].gold += bid
    kit.announce(f"Seat {seat} bid {bid:02} {{gold}}")


class Crier(Heist):
    spec_type = CrierSpec

    def flow(self, spec, s, rng):
        for turn in range(2):
            bids = yield kit.ask_all("Bid", [[1, 2], [3, 4]])
            kit.announce(f"Turn {turn} is over")
            for seat, bid in enumerate(bids):
                pay(s, seat, bid)


class TrapSpec(kit.Spec):
    game: str = "trap"


class TrapState(kit.State):
    is_set: bool = kit.hidden()


class Trap(kit.TurnGame):
    spec_type, state_type = TrapSpec, TrapState

    def players(self, spec):
        return 2

    def score(self, spec, s, player):
        return 0

    def imagine(self, spec, s, player, rng):
        s.is_set = rng.below(2) == 0

    def flow(self, spec, s, rng):
        kit.announce("Dusk")
        s.is_set = yield kit.ask(0, "Set a trap?", [True, False])
        kit.announce("Night falls")
        yield kit.ask_all("Betray?", [[True, False]] * 2)
        yield kit.ask(0, f"Your trap is {'set' if s.is_set else 'unset'}. Go", ["left", "right"])


class EchoSpec(HeistSpec):
    id: kit.Id = "echo"
    game: str = "echo"


class Echo(Heist):
    spec_type = EchoSpec

    def flow(self, spec, s, rng):
        yield kit.ask(0, "Say", [announce(f"seat {spec.seats}")])


def test_the_log_tells_what_was_announced_under_the_move_that_led_to_it():
    play = wb.play(CrierSpec())
    play.act(2)
    assert play.log == ["Seat 0: a hidden move"]
    play.act(3)
    told = ["Turn 0 is over", "Seat 0 bid 02 {gold}", "Seat 1 bid 03 {gold}"]
    assert play.log == ["Seat 0: Bid 2", "Seat 1: a hidden move", *told]
    assert play._told(2, Viewer(1)).splitlines() == ["Seat 1: Bid 3", *told]
    play.undo()
    assert play.log == ["Seat 0: a hidden move"]


def test_rules_that_announce_compile_and_what_a_bot_imagines_is_not_told():
    runs = wb.simulate(CrierSpec(), 5, "greedy")
    assert runs.attrs["compiled"] and set(runs["score_1"]) == {8}
    play = wb.play(CrierSpec(), against="greedy")
    play.act(1)
    assert play.log[2:] == ["Turn 0 is over", "Seat 0 bid 01 {gold}", "Seat 1 bid 04 {gold}"]


def test_what_is_announced_before_the_first_move_opens_the_log_in_a_notebook_and_at_a_hosted_table():
    play = wb.play(TrapSpec())
    assert play.log == [play.story] == ["Dusk"]
    play.act(True)
    told = ["Dusk", "Seat 0: Set a trap? Yes", "Night falls"]
    assert play.log == Match(play.spec, 1, [True]).shown_to(Viewer(0)).story == told


@pytest.mark.parametrize("answer", [True, False])
def test_the_log_is_the_same_after_a_secret_yes_and_a_secret_no_and_keeps_what_was_announced(answer):
    play = wb.play(TrapSpec())
    play.act(answer)
    play.act(answer)
    assert play.question.seat == 1 and play.log == ["Dusk", "Night falls"]


def test_the_values_in_a_question_are_logged_only_for_the_seat_that_was_asked():
    play = wb.play(TrapSpec())
    for answer in (True, True, True, "left"):
        play.act(answer)
    told = [play._told(4, Viewer(seat)) for seat in range(2)]
    assert told == ["Seat 0: Your trap is set. Go: left", "Seat 0: Your trap is …. Go: left"]


def test_a_function_of_the_same_name_is_left_alone():
    assert wb.play(EchoSpec()).question.options == ["seat 2"]
