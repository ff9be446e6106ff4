"""What designers write. Each function takes a state and two small numbers, and may raise."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations, pairwise, product
from typing import NamedTuple

import numpy as np

from tests.compiler.running import Phase, Suit, Unit
from workbench import kit


class Card(NamedTuple):
    name: str
    cost: int
    bonus: float = 0.5

    def worth(self):
        return self.cost + self.bonus


@dataclass(frozen=True)
class Monster:
    hp: int
    attacks: tuple[int, ...]


CARDS = [Card("poke", 1), Card("wall", 2, 1.5), Card("axe", 3)]
MONSTERS = {"rat": Monster(3, (1, 2)), "ogre": Monster(12, (5,))}
LINES = [(0, 1, 2), (1, 2, 3), (0, 2, 3)]
RAGGED = [[], [1], [2, 3]]
PRICES = {"poke": 3, "wall": 5}
GRID = np.arange(6).reshape(2, 3)
BLACK = {Suit.CLUBS, Suit.SPADES}


def digits(items):
    total = 0
    for item in items:
        total = total * 10 + item
    return total + len(items) / 100


def whole_arithmetic(s, a, b):
    s.row[:] = a // b, a % b, -a + ~b, (a & b) + (a | b) * (a ^ b)
    return abs(a) + divmod(a, b)[1] + math.gcd(a, b) + a.bit_count() + b.bit_length()


def shifts_and_powers(s, a, b):
    return (a << abs(b)) + (a >> (b + 4)) + a**b + 2**-1 + pow(a, 2)


def float_arithmetic(s, a, b):
    x, y = a * 0.7, b / 4
    s.x = x // y + x % y + abs(x) ** y + x / y
    return math.sqrt(x) + math.exp(y) + math.log(x + 1, 2) + math.tanh(y)


def rounding(s, a, b):
    s.row = [round(a / 2), int(a / 3), math.floor(a / 3), math.ceil(a / 3)]
    return round(a * 0.05, 1) + round(a / 8, 2) * 100 + round(2.675 * b, 2) + round(a, 1)


def truth(s, a, b):
    s.yes = (a > 0) & (b > 0) or (not a and bool(s.hand))
    return float(a == b) + (a or b) + (a and 3) + (0 <= a < b <= 4) * 7 + (s.yes is True) + (True + True)


def indexes(s, a, b):
    s.grid[a][b] += s.row[a] + s.hand[b]
    return s.piles[a][b]


def totals(s, a, b):
    return sum(s.hand) + sum(card * 0.1 for card in s.hand if card > a) + sum([a, b], 3) + math.prod(s.row)


def extremes(s, a, b):
    s.n = max(s.hand, key=lambda card: -abs(card - a)) + min(range(4), key=lambda i: s.row[i] * b)
    return max(a, b) + min(a, b, 1) + max((c for c in s.hand if c < a), default=-1) + min(s.hand[b:])


def anys(s, a, b):
    lined = any(all(s.row[i] > a for i in line) for line in LINES)
    return lined + 2 * any(card == b for card in s.hand) + 4 * all(s.row) + 8 * all([])


def comprehensions(s, a, b):
    pairs = [(r, c) for r in range(2) for c in range(3) if s.grid[r][c] > a]
    rows = [[cell + b for cell in row] for row in s.grid]
    s.hand = [card for card in s.hand if card != b]
    return len(pairs) + sum(r * c for r, c in pairs) + rows[1][2]


def loops(s, a, b):
    for index, (card, cell) in enumerate(zip(s.hand, reversed(s.row), strict=False), 1):
        if card == a:
            continue
        if cell == b:
            break
        s.n += index * card
    else:
        s.yes = True
    while a > 0:
        a -= 2
    return a + digits(list(range(a, 9, b))) + (a in range(-4, 4, 3))


def columns_and_combinations(s, a, b):
    groups = {}
    for card in s.hand:
        groups.setdefault(card % 3, []).append(card)
    s.n = sum(column[0] * column[1] for column in zip(*s.grid)) + len(groups[2])  # noqa: B905
    return sum(digits(picked) * place for place, picked in enumerate(combinations(s.hand[b:], a)))


def pile_methods(s, a, b):
    s.hand.insert(a, 9)
    s.hand.remove(2)
    s.n = s.hand.pop(b) + s.hand.count(2) + s.hand.index(7)
    s.hand.extend(s.piles[1])
    s.hand.reverse()
    del s.hand[0]
    s.piles[0] += [a, b]
    s.piles[1].clear()
    return s.hand.pop()


def full_piles(s, a, b):
    for card in range(a):
        s.piles[1].append(card)
    for _ in range(b):
        s.piles[0].extend(s.piles[0])
    return s.units[0].bag.pop() if b == 3 else 0


def removing_while_looping(s, a, b):
    for card in s.hand:
        if card > a:
            s.hand.remove(card)
    return len(s.hand)


def slices(s, a, b):
    s.n = int(digits(s.hand[a:b]) + digits(s.row[::-1]) + digits(s.hand[a::b]))
    s.hand[a:b] = [6, 6]
    del s.hand[:1]
    return digits((1, 2, 3)[a:])


def sorting(s, a, b):
    s.hand.sort(key=lambda card: card % 3, reverse=a > 0)
    s.row.sort()
    ranked = sorted(((card % 2, -card) for card in s.hand), reverse=True)
    return ranked[b][1] + digits(sorted(s.hand)) + (sorted(s.row) == [1, 1, 3, 4]) + (s.row < [a, b])


def lists(s, a, b):
    counts = [0] * 8
    for card in s.hand:
        counts[card] += 1
    both = [*counts[:2], a] + list(s.row) + 2 * [0.5]
    alias = both
    alias.append(b)
    first, second = s.piles[1]
    return sum(both) + len(both) + first * second + (counts != both) + digits(RAGGED[a])


def tuples(s, a, b):
    s.row[0], s.row[1] = s.row[1], s.row[0]
    a, b = b, a + b
    best = (a, b) if a > b else (b, 0.5)
    other = () if a == 1 else (a, b)
    return best[1] + len(other) + ((a, b) < (1, 2)) + ((a, b) in LINES) + (tuple(s.row) == (1, 3, 4, 1)) + max(*best)


def sets(s, a, b):
    seen = {a, b}
    seen.add(2)
    seen.discard(b)
    shared = seen & set(s.hand)
    s.yes = {1, 2} <= seen | {1}
    return len({card for card in s.hand}) + sum(shared) + digits(sorted(seen - {0})) + (a in {1, 2})  # noqa: C416


def dicts(s, a, b):
    counts = Counter(s.hand)
    doubled = {card: 2 * count for card, count in counts.items()}
    names = {"x": a}
    names["y"] = names.get("y", 0) + b
    s.n = counts.most_common(1)[0][0] + counts[a] + max(counts.values()) + max(doubled, key=doubled.get)
    return doubled[b] + sum(names.values()) + ("x" in names) + len(names)


def enums(s, a, b):
    suit = Suit(a)
    s.phase = s.phase.after() if b > 0 else s.phase
    s.word = s.phase.value
    s.hand.append(suit)
    weights = sum(each.value for each in Suit if each in BLACK)
    return (
        suit + suit.is_red + weights + (suit == b) + (suit.name == "SPADES") + (s.phase == Phase.PLAY) + Suit["CLUBS"]
    )


def string_ids(s, a, b):
    card = CARDS[a]
    s.word = card.name if b else ""
    monster = MONSTERS["rat" if b % 2 else "ogre"]
    name, cost, _ = card
    s.n = PRICES.get(name, 0) + cost + (name in ("poke", "axe")) + monster.attacks[-1] + bool(s.word)
    return card.worth() + PRICES[card.name] + Card("new", b).worth() + GRID[1, a] + GRID[0][b]


def nones(s, a, b):
    best = None
    for card in s.hand:
        if card > a and (best is None or card < best):
            best = card
    s.last = best
    return (s.last is None) + (best == 5) + next((c for c in s.hand if c == b), -1) + (best + 1 if b == 0 else 0)


def states(s, a, b):
    other = s.copy()
    other.units[a].hurt(amount=b * 4)
    s.units[0].become(other.units[a])
    s.units[1].become(Unit(hp=b))
    return sum(unit.is_alive for unit in s.units) + s.units[1].hurt() + (s.units[a] is s.units[1]) + other.n


def fields_check_their_values(s, a, b):
    s.n = a / 2
    s.yes = b
    s.x = a
    return s.n


def piles_are_not_shared(s, a, b):
    if a > 0:
        s.piles[0] = s.piles[1]
    if b > 0:
        s.row = [1, 2]
    return 0


def _fill(s, r, c, mark):
    if not (0 <= r < 2 and 0 <= c < 3) or s.grid[r][c] <= mark:
        return 0
    s.grid[r][c] = mark
    return 1 + sum(_fill(s, *place, mark) for place in _neighbours(r, c))


def _neighbours(r, c):
    for up, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        yield r + up, c + right


@cache
def _fibonacci(n):
    return n if n < 2 else _fibonacci(n - 1) + _fibonacci(n - 2)


def recursion(s, a, b):
    return _fill(s, 1, a, b) + _fibonacci(a + 3)


def _gain(s, amount):
    s.n += amount


def _lose(s, amount, factor=1):
    s.n -= amount * factor


EFFECTS = {"poke": _gain, "wall": _lose, "axe": partial(_lose, factor=3)}


def functions_as_values(s, a, b):
    def scaled(value, by=2):
        return value * by + b

    EFFECTS[CARDS[a].name](s, scaled(b))
    return sum(map(scaled, filter(None, s.hand))) + sum(x * y for x, y in product(s.row, range(b)))


def one_name_for_two_things(s, a, b):
    card = a
    card = CARDS[card]
    total = 0
    total += card.bonus
    if b > 0:
        late = b
    return total + late + sum(y - x for x, y in pairwise(s.hand))


def matching(s, a, b):
    match a:
        case 0 | 1:
            return 10
        case Suit.SPADES:
            return 20
    assert b != 2, f"b is {b}"
    if (double := 2 * b) > 4:
        raise ValueError(f"{double!r} is over {4:.1f}")
    return double


def chance(s, a, b):
    rng = kit.Rng(key=a)
    rng.shuffle(s.hand)
    s.row = [rng.below(b), rng.randint(a, 7), rng.choice(s.hand), rng.weighted([1, b, 0.5])]
    return sum(rng.stream(name).random() for name in ("loot", "foes", "loot")) + rng.stream(b).below(9)


def kernels(s, a, b):
    return kit.below(kit.advance(abs(a) + 1), abs(b) + 1)


def membership(s, a, b):
    """The places past a pile's end hold 0, which it must not seem to hold."""
    del s.hand[max(a, 0) :]
    s.piles[1] += [a, 7]
    return (b in s.hand) + 2 * (b in s.piles[0]) + 4 * (b in s.piles[1]) + 8 * (b not in s.units[0].bag)


def repetition(s, a, b):
    counts, pairs, shared = [a] * min(b, 9), [(a, 0.5)] * 2, [[1]] * 3
    counts.append(3)
    shared[0].append(b)
    return sum(counts) + len(counts) + pairs[1][1] + shared[2][1] + len((a,) * min(a, 3))
