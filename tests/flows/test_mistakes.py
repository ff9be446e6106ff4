"""Each mistake in a flow gets one sentence, with its line. So does a secret that a bot would read in a variable."""

import linecache
import textwrap

import pytest

import workbench as wb
from workbench.game.interface import game_of
from workbench.game.play import Play
from workbench.game.registry import register_kept

SOURCE = """
from tests.flows.games import *

def choose(seat):
    return (yield kit.ask(seat, "Choose", [1, 2]))

def deeper(depth):
    yield from deeper(depth + 1)
    yield kit.ask(0, "Never", [1])

class Table(HeistState):
    down: kit.Pile = kit.pile(4, of="cards", seen_by="nobody")
    roll: int

class Flawed(Heist):
    state_type, max_moves, compiled = Table, 50, COMPILED

    def flow(self, spec, s, rng):
        deal(spec, s, rng, 3)
        me, you = s.players
"""


@pytest.fixture(autouse=True)
def _own_register():
    with register_kept():
        yield


def spec_with(body, compiled=False):
    source = SOURCE + textwrap.indent(body.replace("¦", "\n"), " " * 8) + "\n"
    name, names = f"<flawed {hash(source)}>", {"__name__": "flawed", "COMPILED": compiled}
    linecache.cache[name] = 0, None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), names)
    return names["HeistSpec"]()


ASK = "yield kit.ask(0, 'Go', [1])"
MISTAKES = {
    "no options": ("yield kit.ask(0, 'Go', [])", r"'Go' has no options for seat 0.*line 21 in flow"),
    "no such seat": ("yield kit.ask(2, 'Go', [1])", r"asked of seat 2, and the seats are 0 to 1, at line 21"),
    "no yield": (f"{ASK}¦x = kit.ask(0, 'Go', [1])¦me.gold = x", r"kit.ask has no `yield`.*line 22"),
    "yield from ask": ("yield from kit.ask(0, 'Go', [1])", r"`yield from`, where it needs `yield`.*line 21"),
    "no yield from": (
        f"{ASK}¦me.gold += choose(0)",
        r"choose asks, so it must be called with `yield from`, at line 22",
    ),
    "yield of a part": ("yield choose(0)", r"must be called with `yield from`, at line 21"),
    "dropped from a table": (f"[choose][0](0)¦{ASK}", r"choose is called without `yield from`.*line 21"),
    "unknown id": (f"me.hand.append(spec.cards['gen'])¦{ASK}", r"'gen'.*gem.*line 21"),
    "no generator": ("pass", r"flow at line 18 .* ends without asking"),
    "never asks": (f"if me.gold:¦    {ASK}", r"flow at line 18 .* ends without asking"),
    "never ends": (f"while True:¦    {ASK}", r"still going after 50 moves, asking at line 22"),
    "spins": (f"{ASK}¦while me.gold < 1:¦    pass", r"loop at line 2[23] .* 1,000,000 times"),
    "too deep": ("yield from deeper(0)", r"over 64 calls deep, at line 8"),
    "a float": ("yield kit.ask(0, 'Go', [0.5])", r"an option must be a whole number.*line 21"),
    "no question": ("yield 5", r"yields 5.*line 21"),
    "try": (f"try:¦    {ASK}¦except KeyError:¦    pass", r"line 2\d .* cannot be paused, because it uses `try`"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_named_with_its_line(name):
    body, message = MISTAKES[name]
    with pytest.raises(wb.SpecError, match=message):
        wb.simulate(spec_with(body), [1], "random", workers=1)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["no options", "never ends", "spins", "too deep", "dropped from a table"])
def test_machine_code_names_it_too(name):
    body, message = MISTAKES[name]
    with pytest.raises(wb.SpecError, match=message):
        wb.simulate(spec_with(body, compiled=True), [1], "random", workers=1)


GUESS = "me.gold = int(x == (yield kit.ask(0, 'Guess', {})))"
SECRETS = {
    "a drawn card": "x = s.deck.pop()¦" + GUESS.format("spec.cards"),
    "a glance at the deck": f"{ASK}¦x = s.deck[-1]¦" + GUESS.format("spec.cards"),
    "a roll": "x = rng.below(4)¦" + GUESS.format("range(4)"),
    "a sum of another's hand": f"{ASK}¦x = sum(card.gold for card in you.hand)¦" + GUESS.format("range(9)"),
    "a card laid face down": f"{ASK}¦x = yield kit.ask(1, 'Lay', you.hand)¦you.hand.remove(x)¦s.down.append(x)¦"
    + GUESS.format("spec.cards"),
}
OPEN = {
    "a roll in a field": "x = s.roll = rng.below(4)¦" + GUESS.format("range(4)"),
    "a roll in the text": "x = rng.below(4)¦" + GUESS.format("range(4)").replace("'Guess'", "f'Not {x}'"),
    "an open answer": f"{ASK}¦x = yield from choose(1)¦" + GUESS.format("range(4)"),
    "cards on offer": "x = [s.deck.pop() for _ in range(4)]¦x.remove((yield kit.ask(0, 'Keep', x)))¦s.down.extend(x)",
    "one's own card": "x = me.hand[0]¦" + GUESS.format("spec.cards"),
    "a card that was shown": "you.hand.show(to=0)¦x = sum(card.gold for card in you.hand)¦" + GUESS.format("range(9)"),
    "answers that are all in": "x = sum((yield kit.ask_all('Bid', [range(3)] * 2)))¦" + GUESS.format("range(5)"),
}


@pytest.mark.parametrize(
    ("name", "compiled"), [*((name, False) for name in SECRETS), pytest.param("a roll", True, marks=pytest.mark.slow)]
)
def test_a_secret_in_a_variable_is_refused_to_a_bot_that_would_read_it(name, compiled):
    spec, line = spec_with(SECRETS[name], compiled), 21 + SECRETS[name].count("¦")
    assert len(wb.simulate(spec, [1], "random", workers=1)) == 1
    for bot in ("greedy", "mcts:5"):
        with pytest.raises(
            wb.SpecError, match=f"`x` is not known to seat 0, and is kept across the question at line {line}"
        ):
            Play(spec, 1).hint(bot)


@pytest.mark.parametrize("name", OPEN)
def test_what_the_seat_knows_may_stay_in_a_variable(name):
    assert Play(spec_with(OPEN[name]), 1).finish("greedy").question is None


def test_no_bot_sees_an_answer_that_is_given_at_the_same_time():
    spec = spec_with("a, b = yield kit.ask_all('Pick', [range(8)] * 2)¦you.gold = int(a == b)")
    replies = set()
    for first in range(8):
        (play := Play(spec, 1)).act(first)
        assert game_of(spec).is_secret(spec, play.state_before, first, 1)
        replies.add((play.hint("greedy"), play.hint("mcts:20")))
    assert len(replies) == 1
