"""Rules that lean on containers, where Python itself runs mostly C, against themselves uncompiled."""

import heapq
from collections import Counter, deque
from dataclasses import dataclass
from functools import cache, partial
from itertools import permutations

import workbench as wb
from tests.benchmarks.timing import Figure, best_seconds
from tests.compiler.one_move import OneMoveSpec, one_move_game

SEEDS = 60
TABLE = {key * 7: key for key in range(20_000)}


def flood_fill(spec, s, size=128):
    seen, edge = {(0, 0)}, deque([(0, 0)])
    while edge:
        x, y = edge.popleft()
        for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= cell[0] < size * s.one and 0 <= cell[1] < size and cell not in seen:
                seen.add(cell)
                edge.append(cell)
    return len(seen)


def look_ups(spec, s):
    return sum(TABLE[step * 197 * s.one % 20_000 * 7] for step in range(50_000))


def _cards(s, count):
    return [(place * 7919 * s.one) % 5003 for place in range(count)]


def sorting(spec, s):
    cards = _cards(s, 5000)
    return sum(sorted(cards)[step] for step in range(10))


def sorting_again(spec, s):
    cards = sorted(_cards(s, 5000))
    return sum(sorted(cards)[step] + sorted(cards, reverse=True)[step] for step in range(20))


def set_algebra(spec, s):
    first, second = set(_cards(s, 2000)), set(range(0, 4000, 2))
    return sum(len(first | second) + len(first & second) + len(first - second) for _ in range(20))


def counting(spec, s):
    cards = _cards(s, 2000)
    return sum(len(Counter(cards).copy()) + cards.count(step) for step in range(30))


def copying(spec, s):
    cards = _cards(s, 2000)
    return sum(len(cards[step:] + cards.copy()) for step in range(300))


def taking_from_the_front(spec, s):
    cards = _cards(s, 5000)
    return sum(cards.pop(0) for _ in range(5000))


@dataclass(order=True)
class _Event:
    time: int
    size: int


def a_heap_of_events(spec, s):
    events = []
    for time in _cards(s, 2000):
        heapq.heappush(events, _Event(time, 1))
    return sum(heapq.heappop(events).size for _ in range(2000))


def orderings(spec, s):
    return max(permutations(range(8 * s.one)))[0]


@cache
def _reach(cell):
    return tuple(other for other in range(400) if abs(other - cell) < 4)


def cached_calls(spec, s):
    return sum(len(_reach(step * s.one % 400)) for step in range(50_000))


RULES = (flood_fill, look_ups, sorting, sorting_again, set_algebra, counting, copying, taking_from_the_front)


def measure():
    for rule in (*RULES, a_heap_of_events, orderings, cached_calls):
        game = one_move_game(rule)

        def play(compiled, game=game):
            game.compiled = compiled
            rows = wb.simulate(OneMoveSpec(), SEEDS, workers=1)
            assert rows.attrs["compiled"] == compiled
            return rows

        assert play(True).equals(play(False))
        seconds = best_seconds(3, compiled=partial(play, True), python=partial(play, False))
        detail = f"{1000 * seconds['compiled'] / SEEDS:.2f} ms a run"
        name = f"Speed: compiled / plain Python, {rule.__name__.replace('_', ' ')}"
        yield Figure(name, seconds["python"] / seconds["compiled"], at_least=1, detail=detail)
