"""Python whose meaning is easy to miss. Each function takes a state and two small numbers, and may raise."""

import itertools
import math
from collections import Counter
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from tests.compiler.pieces import Hand, Pos, count_from, deal, paths
from tests.compiler.written import digits
from workbench import kit

WALLS = {(2, 1)}
ARMOUR = np.array([3, 2])


class Reversed(NamedTuple):
    value: int

    def __radd__(self, other):
        return len(other)

    def __eq__(self, other):
        return True


class Loud(IntEnum):
    NO = 0
    YES = 1

    def __bool__(self):
        return self is Loud.NO


class Clamped(kit.State):
    hp: int = 5

    def __setattr__(self, name, value):
        super().__setattr__(name, max(0, value))


def an_inner_function_sees_a_later_assignment(s, a, b):
    damage = 3

    def hit():
        return damage

    if a > 0:
        damage *= 2
    return hit()


def a_generator_reads_its_variables_late(s, a, b):
    factor = 1
    scaled = (card * factor for card in s.hand)
    factor = a
    for card in (card + b for card in s.hand):
        b += card
    return sum(scaled) + b


def lambdas_share_the_loops_variable(s, a, b):
    place = b
    found = [lambda: place for place in range(a)]  # noqa: B023
    return found[0]() + 10 * place


def a_variable_may_be_captured_before_it_is_set(s, a, b):
    def read():
        return late

    if a > 0:
        late = b
    return read()


def lists_in_a_tuple_outlive_the_call_that_fills_them(s, a, b):
    first, second = [], []
    deal((first, second) if a else (first,), [b])
    other = [12345] * 100
    return first[0][0] + len(second) + other[0]


def a_named_tuple_has_its_own_operators_and_fields(s, a, b):
    s.row = [Pos(a, 1) + Pos(1, 0) in WALLS, bool(Pos(7, b).count), Pos(a) + (1, 1) == (a + 1, 1), (a, b) + Reversed(a)]
    return (Reversed(a) == b) + 2 * (Reversed(a) != Reversed(b)) + 4 * ((a,) == Reversed(b)) + len(2 * Pos(a))


def an_enum_has_its_own_operators(s, a, b):
    first, second = Hand(a % 3), Hand(b % 3)
    s.row = [first > second, first < second, 1 < first, b + first]  # noqa: SIM300
    return max(first, second) + bool(Loud(b % 2)) + 0.5 + first


def a_state_has_its_own_setattr(s, a, b):
    unit = Clamped(hp=a)
    unit.hp -= b
    return unit.hp


def a_list_seems_empty_while_it_is_sorted(s, a, b):
    s.hand.sort(key=s.hand.count, reverse=a > 0)
    s.row.sort(key=s.row.count, reverse=a > 0)
    return 0


def views_follow_their_dict(s, a, b):
    counts = {0: 1, 1: 1, 2: 1}
    keys = counts.keys()
    for key, count in counts.items():
        if key + 1 in counts:
            counts[key + 1] += count
    counts[a] = b
    s.row = [len(keys), keys == {2: 0, 1: 0, 0: 0}.keys(), Counter([a, b]).keys() <= keys, next(reversed(counts))]
    return counts[2]


def a_dict_may_not_shrink_in_its_loop(s, a, b):
    counts = {0: 0, 1: 0, 2: 0}
    for key in counts:
        if key == a:
            del counts[key]
    return len(counts)


def a_frozenset_is_not_changed_in_place(s, a, b):
    return paths(a % 3, frozenset()) + 100 * paths(b % 3, set())


def itertools_take_their_copy_at_once(s, a, b):
    pairs, backwards = itertools.combinations(s.hand, 2), reversed(s.hand)
    s.hand.append(a)
    return sum(1 for _ in pairs) + 100 * next(backwards)


def each_round_has_its_own_generator(s, a, b):
    old, total = count_from(100), 0
    for turn in range(a):
        new = count_from(10 * turn)
        total += next(old)
        old = new
    return total


def an_iterator_that_has_ended_stays_so_but_zip_does_not(s, a, b):
    cards, others = iter(s.hand), iter(range(9))
    pairs = zip(others, range(a), strict=False)
    total = sum(cards) + len(list(pairs)) + len(list(pairs))
    s.hand.append(b)
    return total + next(cards, -1) + next(others, -1)


def only_an_iterator_has_a_next(s, a, b):
    return next(list(s.hand), -1) if a > 0 else 0


def a_whole_number_stays_whole_beside_a_float(s, a, b):
    best = -math.inf
    for card in s.hand[a % 5 :]:
        best = max(best, card)
    s.yes = isinstance(best, int)
    return best * 1103515245 * 1103515245 % 100


def a_bool_stays_a_bool_beside_a_whole_number(s, a, b):
    found = b if a > 0 else b == 1
    return (found is True) + 2 * isinstance(found | False, bool)


def equal_keys_are_one_key(s, a, b):
    names = {a: 1, b / 1: 2, True: 3, Hand.SCISSORS: 4, (a, 0): 5, Pos(b, False): 6}
    return digits(list(names.values())) + isinstance(next(iter(names)), int)


def numpys_bools_do_not_count(s, a, b):
    return int((ARMOUR[1] > a) + (ARMOUR[0] > b)) + int(~(ARMOUR[0] > a)) * 10 + isinstance(ARMOUR[a % 2], int)


def a_sum_of_floats_is_as_exact_as_pythons(s, a, b):
    return sum([a, 0.1, 1e16, b, 0.2, -1e16, True]) + sum([0.1] * abs(a), b)


def a_row_of_a_grid_is_not_the_grid(s, a, b):
    if a > 0:
        s.grid[0] = s.grid
    if b > 0:
        s.row.extend([])
    return 0


def an_iterator_chosen_in_one_round_is_not_the_next_rounds(s, a, b):
    earlier, total = iter(()), 0
    for step in range(3):
        chosen = (card + step for card in s.hand) if a > step else iter(range(step, b))
        total = total * 100 + 10 * next(chosen, 9) + next(earlier, 8)
        earlier = chosen
    return total


def a_generator_keeps_what_a_later_line_gave_it(s, a, b):
    def counted(limit):
        for step in range(limit):
            if step > b:
                yield late + sum(card > step for card in s.hand) + next(cards, 0)  # noqa: F821
            late, cards = 7, iter(s.row)  # noqa: F841
            yield step

    return sum(place * item for place, item in enumerate(counted(a)))


def a_sum_may_wrap_round_any_number_of_times(s, a, b):
    return ((a + 3) % b * 100 + (a + a) // b) * 100 + a % 4 * 10 + a // 4 + a % 1 + a // 1


def every_place_of_a_list_is_looked_in(s, a, b):
    items = list(range(-2, a + 4))
    items[-1:] = []
    return (b in items) + 2 * (a + 3 in items) + 4 * (a + 2 in items) + 8 * (b in s.row) + 16 * (b in s.grid[1])
