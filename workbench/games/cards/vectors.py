"""What Ashdeck's golden vectors record."""

from workbench.game.replays.cases import Recipe, Script
from workbench.game.replays.snapshots import EXACT
from workbench.games.cards.spec import CardsSpec
from workbench.kit import Play
from workbench.spec.seeds import MAX_SEED


def recipe(spec: CardsSpec) -> Recipe:
    def fight(bot: str, seed: int) -> Script:
        return f"{bot} {seed}", seed, [*Play(spec, seed).finish(bot).moves, "e"]

    fights = [fight("greedy", spec.seed), fight("random", 1), fight("random", MAX_SEED)]
    # Playing the first card again and again runs out of energy or cards, so some moves are refused.
    hasty = list(spec.strategy) or (["p0"] * 5 + ["e"]) * 3
    passive = ["e"] * min(spec.params.turnLimit + 1, 40)
    return Recipe([*fights, ("script", spec.seed, hasty), ("passive", 2, passive)], tolerance=EXACT)
