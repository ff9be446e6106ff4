"""Python that a designer would expect to compile. Each function takes a state and two small numbers, and may raise."""

import bisect
import heapq
import itertools
import math
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass, field, replace
from functools import cache, partial, reduce
from operator import attrgetter, itemgetter, mul
from types import MappingProxyType

from tests.compiler.pieces import EFFECTS, Box, Chest, Heal, Hit, Level, Pos, Trait, leaves, ways, weighed
from tests.compiler.written import CARDS, digits

Cell = namedtuple("Cell", "row column")
COSTS = MappingProxyType({"poke": 1, "wall": 4})
STATS = {"rat": {"hp": 3, "speed": 1.5}, "ogre": {"hp": 12}}


@dataclass(slots=True)
class Fighter:
    hp: float
    name: str = "rat"
    wounds: list = field(default_factory=list)

    def __post_init__(self):
        self.hp = max(self.hp, 1)


@dataclass(order=True)
class Job:
    due: int
    what: Pos = field(compare=False)


class Link:
    def __init__(self, value, rest=None):
        self.value, self.rest = value, rest

    @classmethod
    def of(cls, items):
        return reduce(lambda rest, item: cls(item, rest), items, None)


def the_rest_of_math(s, a, b):
    x = a / 7
    s.row = [math.comb(abs(a) + 5, abs(b)), math.isqrt(a * a + b * b), math.lcm(a, b), math.factorial(abs(b))]
    s.x = (
        math.hypot(a, b, x) + math.dist((a, x), s.piles[1]) + math.fsum([x, 1e16, 0.1, -1e16]) + math.gamma(abs(x) + 1)
    )
    s.yes = math.isclose(x * 7, a) and not (math.isnan(x) or math.isinf(x)) and (x * 7).is_integer()
    return math.asin(x / 2) + math.sinh(x) + math.erf(x) + math.radians(b) + math.ldexp(*math.frexp(x)) + math.cbrt(b)


def a_recursive_inner_function(s, a, b):
    seen = set()

    def flood(row: int, column: int) -> list[int]:
        if not (0 <= row < 2 and 0 <= column < 3) or (row, column) in seen or s.grid[row][column] <= a:
            return []
        seen.add((row, column))
        return [s.grid[row][column], *flood(row + 1, column), *flood(row, column + 1), *flood(row, column - 1)]

    return digits(flood(0, b))


def nonlocals(s, a, b):
    best = count = 0

    def consider(card, *, bonus=b):
        nonlocal best, count
        best, count = max(best, card + bonus), count + 1

    for card in s.hand[a:]:
        consider(card)
    return 10 * best + count


def stars(s, a, b):
    first, *middle, last = s.hand[a:]
    *_, top = sorted((a, *s.row, b))
    return (
        first
        + digits(middle)
        + last
        + top
        + weighed(b, *middle, scale=3, luck=1)
        + max(a, b, *middle)
        + weighed(*middle)
    )


def matching_tuples_and_classes(s, a, b):
    match EFFECTS[a % 5] if b else (a, b, 1):
        case Hit(amount, times=1) | Heal(amount):
            return amount
        case Hit():
            return -1
        case ("draw", count) if count > b:
            return 10 * count
        case (int(first), *rest):
            return first + len(rest)
    return 99


def instances(s, a, b):
    found = [a, b / 2, None, "x", (a, b), Hit(a), [b], True][b]
    kinds = isinstance(found, int), isinstance(found, float | str), isinstance(found, (tuple, list)), callable(found)
    return digits(kinds) + (found.amount if isinstance(found, Hit) else 0) + (type(found) is int)


def dataclasses(s, a, b):
    team = [Fighter(a), Fighter(b / 2, name="ogre")]
    team[b % 2].wounds.append(a)
    for fighter in team:
        fighter.hp -= sum(fighter.wounds)
    twin = replace(team[0], name="ogre")
    s.word = min(team, key=attrgetter("hp")).name
    return twin.hp + (twin == team[1]) + (twin.wounds is team[0].wounds) + len({Hit(a), Hit(b)}) + (twin in team)


def classes(s, a, b):
    link, total = Link.of(s.hand[a:]), 0
    while link:
        total, link = 10 * total + link.value, link.rest
    box = Chest(b * 3) if a % 2 else Box(b)
    return total + box.put(a).worth() + sum(box) + (Level(a) > Level(b)) + Level(a)(b)


def named_tuples(s, a, b):
    cell = Cell(a, column=b)._replace(row=2)
    card = CARDS[a % 3]._replace(cost=b)
    row, _ = cell
    return row + cell.column + card.worth() + (cell == (2, 1)) + (-Pos(a) + cell).size + cell.index(2)


def dict_methods(s, a, b):
    stock = dict.fromkeys(s.hand, 1) | dict(zip(s.row, range(a), strict=False))
    stock.update({b: 7})
    s.n = stock.pop(a, -1) + stock.popitem()[1] + dict(stock, x=a)["x"] + len({**stock, 9: 9})
    del stock[2]
    return digits(list(stock)) + digits(list(stock.copy().values())) + (stock == {5: 1}) + len(stock.keys() & {5, 7})


def set_methods(s, a, b):
    held, wanted = set(s.hand), frozenset(range(a, b))
    held ^= {a}
    held -= {b}
    held.intersection_update(range(6))
    s.row = [held.isdisjoint(wanted), held < wanted, held.issuperset([2]), wanted in {frozenset(), frozenset(held)}]
    return digits(sorted(held.union(s.piles[0], wanted))) + max(held | {0})


def counters(s, a, b):
    held, cost = Counter(s.hand), Counter({2: a, 7: b})
    s.yes = cost <= held
    held.subtract(s.row)
    return digits(sorted((held - cost).elements())) + (held + cost).total() + len(+held)


def default_dicts(s, a, b):
    groups, totals = defaultdict(list), defaultdict(lambda: defaultdict(float))
    for card in s.hand:
        groups[card % (abs(a) + 1)].append(card)
        totals[card > b][card] += 0.5
    return digits(groups[b]) + len(groups) + sum(totals[True].values())


def a_shortest_path(s, a, b):
    queue, costs = [(0, (0, 0))], {}
    while queue:
        cost, (row, column) = heapq.heappop(queue)
        if 0 <= row < 2 and 0 <= column < 3 and costs.setdefault((row, column), cost) == cost:
            for step in ((row + 1, column), (row, column + 1)):
                heapq.heappush(queue, (cost + abs(s.grid[row][column] - a), step))
    return costs[1, b]


def heaps(s, a, b):
    jobs = [Job(card % 3, Pos(card)) for card in s.hand]
    heapq.heapify(jobs)
    heapq.heapify(s.hand)
    heapq.heappush(s.hand, a)
    return heapq.heapreplace(jobs, Job(b, Pos(9))).what.x + jobs[1].what.x + digits(heapq.nlargest(b, s.hand))


def queues(s, a, b):
    turns, recent = deque(s.hand), deque(maxlen=3)
    turns.rotate(a)
    for _ in range(b):
        recent.appendleft(turns.popleft())
    return digits(turns) + digits(recent) + turns[-1]


def bisecting(s, a, b):
    s.hand.sort()
    bisect.insort(s.hand, a)
    return bisect.bisect_left(s.hand, b) + 10 * bisect.bisect([0.5, 2, 4], a, hi=2)


def combinatorics(s, a, b):
    rolls = sum(sum(roll) > a for roll in itertools.product(range(1, 4), repeat=3))
    orders = [digits(order) for order in itertools.permutations(s.row, abs(b))]
    hands = sum(reduce(mul, hand) for hand in itertools.combinations_with_replacement(s.row, 2))
    return rolls + sum(place * order for place, order in enumerate(orders)) + hands


def streams(s, a, b):
    seats = itertools.islice(itertools.cycle(range(3)), abs(a), abs(a) + 4)
    runs = [len(list(run)) for _, run in itertools.groupby(sorted(itertools.chain(s.hand, s.row)))]
    rising = itertools.takewhile(partial(max, 0), itertools.accumulate(itertools.count(b, -1), min))
    pairs = itertools.zip_longest(s.hand, s.row, fillvalue=a)
    return digits(list(seats)) + digits(runs) + sum(rising) + sum(map(itemgetter(1), pairs))


def yielding_from(s, a, b):
    return digits(list(leaves([a, b, 7], 2)))


@cache
def _neighbours(cell):
    return [other for other in range(9) if abs(other - cell) in (1, 3)]


def caches(s, a, b):
    return ways(80 + a) % 1000 + digits(_neighbours(b)) + digits(_neighbours(4))


def flags(s, a, b):
    traits = Trait.FLYING if a > 0 else Trait(0)
    traits ^= Trait(b % 4)
    return (Trait.UNDEAD in traits) + 2 * bool(traits & Trait.FLYING) + 4 * (~traits).value


def tables_of_tables(s, a, b):
    stats = STATS["rat" if a > 0 else "ogre"]
    return stats["hp"] * stats.get("speed", 1) + COSTS.get(CARDS[b].name, 0)


def growing_paths(s, a, b):
    def longest(path, left):
        onward = (at for at, card in enumerate(left) if card > path[-1])
        return max((longest((*path, left[at]), left[:at] + left[at + 1 :]) for at in onward), default=len(path))

    return longest((a,), list(s.hand[b:]))


def long_sorts_and_large_tables(s, a, b):
    cards = [(place * 37 + a) % 101 for place in range(300)]
    places = {card: place for place, card in enumerate(cards)}
    for card in cards[: 20 * abs(b)]:
        places.pop(card, None)
    ranked = sorted(range(300), key=lambda place: cards[place] % 7, reverse=b > 0)
    return sum(place * each for place, each in enumerate(ranked + sorted(cards) + list(places)))
