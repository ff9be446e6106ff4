"""About the cheapest move that a game of turns can have, which is the hardest case for the cost of a curve."""

from workbench import kit


class GachaSpec(kit.Spec):
    game: str = "gacha"
    days: int = 180


class GachaState(kit.State):
    day: int
    gold: int
    misses: int
    rares: int


class Gacha(kit.TurnGame):
    spec_type, state_type = GachaSpec, GachaState

    def moves(self, spec):
        return ["wait", "pull"]

    def legal(self, spec, s, move):
        return move == 0 or s.gold >= 160

    def apply(self, spec, s, move, rng):
        if move == 0:
            s.day += 1
            s.gold += 40 + rng.below(60)
            return
        s.gold -= 160
        s.misses += 1
        if s.misses == 40 or rng.random() < 0.02:
            s.misses, s.rares = 0, s.rares + 1

    def over(self, spec, s):
        return s.day == spec.days

    def score(self, spec, s, player):
        return s.rares
