import inspect
import json
import random
from itertools import product

import numpy as np
import pytest

from tests.compiler import written
from tests.compiler.running import STOPPED, Both
from workbench.compiler.program import Endless

pytestmark = pytest.mark.slow

WRITTEN = [
    function
    for name, function in vars(written).items()
    if inspect.isfunction(function) and function.__code__.co_varnames[:3] == ("s", "a", "b")
]


@pytest.mark.parametrize("function", WRITTEN, ids=lambda function: function.__name__)
def test_machine_code_gives_pythons_result_and_stops_just_where_python_raises(function):
    both = Both(function)
    assert both.program.refusal is None, both.program.refusal.place
    results = {(a, b): both.python(function, a, b) for a, b in product(range(-5, 8), repeat=2)}
    if function is written.shifts_and_powers:
        results = {(a, b): result for (a, b), result in results.items() if b >= 0}
    assert {pair: both.compiled(function, *pair) for pair in results} == results
    assert set(map(str, results.values())) != {STOPPED}


def test_numbers_near_64_bits_are_exact_or_left_to_python():
    functions = (
        lambda s, a, b: setattr(s, "n", a + b) or 0,
        lambda s, a, b: setattr(s, "n", a - b) or 0,
        lambda s, a, b: setattr(s, "n", a * b % 1000) or 0,
        lambda s, a, b: setattr(s, "n", a // b + a % b) or 0,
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


def mixes_kinds(s, a, b):
    return len([a, "b"])


def changes_a_captured_name(s, a, b):
    for card in (card + a for card in s.hand):
        a += card
    return a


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
        (tries, 2, "it uses `try`"),
        (loops_over_a_set, 1, "a set has no fixed order"),
        (mixes_kinds, 1, "both a whole number and text"),
        (changes_a_captured_name, 2, "`a` changes while an inner function still uses it"),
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
