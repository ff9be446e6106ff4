import inspect
import json
import math
import random
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest

from tests.compiler import ordinary, traps, written
from tests.compiler.pieces import REALS, Hand, Level
from tests.compiler.running import STOPPED, Both
from workbench import kit
from workbench.compiler.program import Endless

pytestmark = pytest.mark.slow

WRITTEN = [
    function
    for module in (written, ordinary, traps)
    for function in vars(module).values()
    if inspect.isfunction(function) and function.__code__.co_varnames[:3] == ("s", "a", "b")
]


@pytest.mark.parametrize("function", WRITTEN, ids=lambda function: function.__name__)
def test_machine_code_gives_pythons_result_and_stops_just_where_python_raises(function):
    both = Both(function)
    assert both.program.refusal is None, both.program.refusal.place
    results = {(a, b): both.python(function, a, b) for a, b in product(range(-5, 8), repeat=2)}
    assert {pair: both.compiled(function, *pair) for pair in results} == results
    assert set(map(str, results.values())) != {STOPPED}


def test_numbers_near_64_bits_are_exact_or_left_to_python():
    functions = (
        lambda s, a, b: setattr(s, "n", a + b) or 0,
        lambda s, a, b: setattr(s, "n", a - b) or 0,
        lambda s, a, b: setattr(s, "n", a * b % 1000) or 0,
        lambda s, a, b: setattr(s, "n", a // b + a % b) or 0,
        lambda s, a, b: setattr(s, "n", (a + 0) % b + a // 8) or a % 8,
        lambda s, a, b: setattr(s, "n", -a) or abs(b) > 0,
        lambda s, a, b: setattr(s, "n", (a << b % 70) >> 60) or 0,
        lambda s, a, b: setattr(s, "n", int(a * 1.5)) or a / b,
        lambda s, a, b: len(range(a, b, 3)) + (a == float(b)),
    )
    both, edges = Both(*functions), [0, 1, -1, 3, 2**31, 2**53 + 1, 2**62, 2**63 - 1, -(2**63), -(2**62) - 1]
    for function in functions:
        found = {(a, b): both.compiled(function, a, b) for a, b in product(edges, repeat=2)}
        finished = {pair: result for pair, result in found.items() if result != STOPPED}
        assert finished == {pair: both.python(function, *pair) for pair in finished}
        assert 15 < len(finished) < len(found)


_OF_TWO_FLOATS = (
    lambda s, a, b: math.hypot(a / 7, b / 1e9),
    lambda s, a, b: math.hypot(a, b, a / 3),
    lambda s, a, b: math.fsum([a / 3, 2.0**60, b / 1e12, -(2.0**60), 2.0**-40, b / 7]),
    lambda s, a, b: math.fsum([1.0, (a % 3 - 1) * 2.0**-53, (b % 3 - 1) * 2.0**-106]),
    lambda s, a, b: math.remainder(a / 3, b / 7) + math.ulp(a / 7) + math.modf(b / 9)[0],
    lambda s, a, b: math.isqrt(a * a + b % 3 - 1) + math.lgamma(abs(a) / 9),
    lambda s, a, b: math.expm1(a / 2**31) + math.acosh(abs(b)) + math.erfc(a / 2**30) + math.exp2(b / 2**28),
    lambda s, a, b: round(a / 1000, b % 4) + round(a, -(b % 5)) + math.comb(a % 60, b % 60),
)


def test_math_is_pythons_to_the_last_bit():
    both, rng = Both(*_OF_TWO_FLOATS), random.Random(1)
    pairs = [(rng.randrange(-(2**31), 2**31), rng.randrange(-(2**31), 2**31)) for _ in range(400)]
    for function in _OF_TWO_FLOATS:
        assert [both.compiled(function, *pair) for pair in pairs] == [both.python(function, *pair) for pair in pairs]


@pytest.mark.parametrize(
    "function",
    [
        lambda s, a, b: (nan := math.inf * a) in [nan],
        lambda s, a, b: len({(nan := math.inf * a), nan}),
        lambda s, a, b: sorted([2.0, math.inf * a, 1.0])[0],
        lambda s, a, b: sorted([(2.0, 0), (math.inf * a, 1), (1.0, 2)])[0][1],
    ],
)
def test_nan_in_a_container_is_left_to_python_which_goes_by_its_identity(function):
    both = Both(function)
    assert (both.compiled(function, 0, 0), both.compiled(function, 1, 0)) == (STOPPED, both.python(function, 1, 0))


def test_an_endless_loop_is_named():
    def spin(s, a, b):
        while a != b:
            a = (a + 2) % 10
        return a

    with pytest.raises(Endless, match=r"line \d+ in spin .* over 100,000,000 times"):
        Both(spin).compiled(spin, 0, 1)


SEEN = []


def prints(s, a, b):
    print(a)


def writes_a_global(s, a, b):
    SEEN.append(a)


def uses_random(s, a, b):
    return random.randint(a, b)


def uses_a_library(s, a, b):
    return len(json.dumps(a))


def uses_numpy(s, a, b):
    return np.mean(s.row)


def makes_text(s, a, b):
    s.word = f"card {a}"


def tries(s, a, b):
    try:
        return s.row[a]
    except IndexError:
        return 0


def loops_over_a_set(s, a, b):
    return next(card for card in set(s.hand))


def sums_a_set_of_floats(s, a, b):
    return sum({a / 3, b / 7, 0.1})


def sorts_by_a_circular_order(s, a, b):
    return sorted([Hand(a), Hand(b)])[0]


def looks_for_its_own_equal(s, a, b):
    return Level(a) in [Level(b)]


def rounds_as_numpy(s, a, b):
    return round(REALS[a], 2)


def wraps_without_end(s, a, b):
    cards = iter(s.hand)
    for _ in range(a):
        cards = map(abs, cards)
    return sum(cards)


class Kept(kit.State):
    gold: int

    @cached_property
    def worth(self):
        return self.gold


def keeps_a_property(s, a, b):
    return Kept(gold=a).worth


@cache
def _first(s):
    return s.row[0]


def caches_a_state(s, a, b):
    return _first(s)


@cache
def _range_of(count):
    return list(range(count))


def changes_a_cached_list(s, a, b):
    _range_of(a).append(b)


class Started(kit.State):
    gold: int

    def __init__(self):
        super().__init__(gold=3)


def starts_a_state_its_own_way(s, a, b):
    return Started().gold


class Indexed(NamedTuple):
    value: int

    def __getitem__(self, index):
        return index


def indexes_a_tuple_its_own_way(s, a, b):
    return Indexed(a)[0]


class Worth(IntEnum):
    ACE = 1

    def __float__(self):
        return 11.0


def converts_an_enum_its_own_way(s, a, b):
    return math.sqrt(Worth(a))


@dataclass
class Anything:
    def __getattr__(self, name):
        return random.random()


ANYTHING = Anything()


def makes_up_an_attribute(s, a, b):
    return ANYTHING.luck


@dataclass(unsafe_hash=True)
class Token:
    place: int


def moves_a_key(s, a, b):
    return len({Token(a)})


def asks_which_equal_tuple(s, a, b):
    return (a, b) is tuple(s.row)


def misspells_a_field(s, a, b):
    s.score = a


def hashes_hugely(s, a, b):
    return a % 2**64


@pytest.mark.parametrize(
    ("function", "line", "reason"),
    [
        (prints, 1, "it prints"),
        (writes_a_global, 1, "it changes the spec or a global"),
        (uses_random, 1, "it uses the `random` module"),
        (uses_a_library, 1, "it calls json.dumps"),
        (uses_numpy, 1, "it calls numpy.mean"),
        (makes_text, 1, "it makes new text"),
        (tries, 3, "it uses `try`"),
        (loops_over_a_set, 1, "a set has no fixed order"),
        (sums_a_set_of_floats, 1, "a set has no fixed order"),
        (sorts_by_a_circular_order, 1, "it sorts by the order that a Hand defines"),
        (looks_for_its_own_equal, 1, "which has an == of its own"),
        (rounds_as_numpy, 1, "numpy rounds in its own way"),
        (wraps_without_end, 4, "its values nest without end"),
        (keeps_a_property, 1, "`worth` is a cached_property"),
        (caches_a_state, 1, "_first is cached, and takes or gives something that can change"),
        (changes_a_cached_list, 1, "it changes the spec or a global"),
        (starts_a_state_its_own_way, 1, "Started has a `__init__` of its own"),
        (indexes_a_tuple_its_own_way, 1, "Indexed has a `__getitem__` of its own"),
        (converts_an_enum_its_own_way, 1, "Worth has a `__float__` of its own"),
        (makes_up_an_attribute, 1, "does not know `.luck`"),
        (moves_a_key, 1, "Token is used as a key, and can change"),
        (asks_which_equal_tuple, 1, "with `is`: use =="),
        (misspells_a_field, 1, "a Table has no field `score`"),
        (hashes_hugely, 1, "does not fit in 64 bits"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_refusal_names_the_designers_line_and_the_cause(function, line, reason):
    refusal = Both(function).program.refusal
    assert reason in str(refusal)
    assert (refusal.place.code.co_name, refusal.place.line) == (
        function.__name__,
        function.__code__.co_firstlineno + line,
    )
