"""The farm's solvers beside CP-SAT and simanneal, and the economy and the board against the clock. All on one core."""

import random
import signal

from simanneal import Annealer

import workbench as wb
from tests.benchmarks.timing import Figure, best_seconds
from tests.farm.cpsat import proven_field
from tests.farm.oracle import NEIGHBOURS, PLACES, SEASONS, Season
from workbench.games import farm
from workbench.games.farm.bots.runs import plan
from workbench.games.farm.solvers.annealing import SWAPS, temperatures
from workbench.games.farm.solvers.best_field import solve
from workbench.games.farm.solvers.optimum import puzzle_of
from workbench.widgets.board.live_board import board_widget
from workbench.widgets.panel import Panel

ROUNDS, ITERS, PEER_ROUNDS = 40, 12_000, 3


class Peer(Annealer):
    """simanneal at its best: the same moves and schedule, incremental scoring and the cheapest copy.

    The state is a list: 24 crops, the sum of the plots, and the multiplier.
    """

    copy_strategy, steps, updates = "slice", ITERS, 0

    def __init__(self, spec, season):
        self.rules = rules = Season(spec, season)
        self.crops = list(rules.crops)
        self.sides = [[PLACES.index(other) for other in NEIGHBOURS[place]] for place in PLACES]
        strength, yields = rules.factors["pair_strength"], rules.yields
        self.edge = {
            a: {b: strength * rules.bonus.get((a, b), 0) * (yields[a] + yields[b]) for b in self.crops}
            for a in self.crops
        }
        self.gains = {
            key: (crop["field_bonus"], crop["cap"]) for key, crop in rules.crops.items() if crop["field_bonus"]
        }
        field = {place: random.choice(self.crops) for place in PLACES}
        total = sum(rules.plot(field, place) for place in PLACES)
        on_interrupt = signal.getsignal(signal.SIGINT)
        super().__init__([*field.values(), total, rules.multiplier(field, "field_bonus")])
        signal.signal(signal.SIGINT, on_interrupt)
        self.Tmax, self.Tmin = temperatures(puzzle_of(spec, season, 24, None)[0])

    def put(self, plot, new):
        state = self.state
        old, state[plot] = state[plot], new
        gained, lost, change = self.edge[new], self.edge[old], self.rules.yields[new] - self.rules.yields[old]
        for side in self.sides[plot]:
            change += gained[state[side]] - lost[state[side]]
        state[24] += change
        return old

    def move(self):
        state, plot = self.state, int(24 * random.random())
        before = state[24] * state[25]
        if random.random() < SWAPS:
            other = int(24 * random.random())
            self.put(other, self.put(plot, state[other]))
        else:
            new = self.crops[int(len(self.crops) * random.random())]
            old = self.put(plot, new)
            if old != new and old in self.gains and state.count(old) < self.gains[old][1]:
                state[25] -= self.gains[old][0]
            if old != new and new in self.gains and state.count(new) <= self.gains[new][1]:
                state[25] += self.gains[new][0]
        return before - state[24] * state[25]

    def energy(self):
        return -self.state[24] * self.state[25]


class PlainPeer(Peer):
    """simanneal as it is usually written, scoring the whole field after each move."""

    def move(self):
        super().move()

    def energy(self):
        return -self.rules.score(dict(zip(PLACES, self.state, strict=False)))


def proofs(spec):
    def ours():
        solve.cache_clear()
        return [farm.best(spec, season).score for season in SEASONS]

    fields = []
    seconds = best_seconds(1, peer=lambda: fields.extend(proven_field(spec, season) for season in SEASONS))
    for season, field, score in zip(SEASONS, fields, ours(), strict=True):
        assert abs(Season(spec, season).score(field) - score) < 1e-6
    seconds |= best_seconds(ours=ours)
    detail = f"{1000 * seconds['ours']:.0f} ms and {seconds['peer']:.1f} s"
    yield Figure("Speed: `best` / CP-SAT, four seasons", seconds["peer"] / seconds["ours"], at_least=500, detail=detail)


def annealers(spec):
    random.seed(1)
    state, energy = Peer(spec, "spring").anneal()
    assert abs(Season(spec, "spring").score(dict(zip(PLACES, state, strict=False))) + energy) < 1e-6 < -energy - 85
    seconds = best_seconds(
        5,
        ours=lambda: farm.anneal(spec, "spring", rounds=ROUNDS, iters=ITERS),
        peer=lambda: [Peer(spec, "spring").anneal() for _ in range(PEER_ROUNDS)],
        plain=lambda: PlainPeer(spec, "spring").anneal(),
    )
    ours, peer, plain = (n * ITERS / seconds[k] for k, n in (("ours", ROUNDS), ("peer", PEER_ROUNDS), ("plain", 1)))
    detail = f"{ours / 1e6:.1f} and {peer / 1e6:.2f} million moves a second"
    yield Figure("Speed: `anneal` / simanneal, incremental scoring", ours / peer, at_least=50, detail=detail)
    yield Figure(
        "Speed: `anneal` / simanneal, whole-field scoring", ours / plain, detail=f"{plain:,.0f} moves a second"
    )


def economies(spec):
    def fifteen():
        wb.simulate(spec, range(1, 16), workers=1)

    seconds = best_seconds(5, fresh=lambda: (plan.cache_clear(), fifteen()), again=fifteen)
    detail = f"{seconds['again']:.3f} s once the fields are planned"
    yield Figure("Seconds for fifteen 24-hour economies", seconds["fresh"], at_most=1, detail=detail)


def slider(spec):
    """A step of the plots slider in the kernel: a new proof, and the board painted."""
    panel, play = Panel(), wb.play(spec)
    board_widget(panel, play)
    play.act(["season", "autumn"])
    play.act("best")
    steps = {str(n): lambda n=n: (solve.cache_clear(), play.act(["plots", n])) for n in range(3, 25)}
    yield Figure("Slowest step of the plots slider, ms", 1000 * max(best_seconds(3, **steps).values()), at_most=100)
    panel.close()


def measure():
    spec = wb.load("farm")
    for part in (proofs, annealers, economies, slider):
        yield from part(spec)
