"""What Pop & Link's golden vectors record. Runs are short, because a falling pile magnifies the least error."""

from itertools import islice

from workbench.game.interface import game_of
from workbench.game.replays.cases import Fields, Recipe, Script
from workbench.game.replays.snapshots import Tolerance
from workbench.games.balloons.spec import BalloonsSpec
from workbench.kit import Move

_BOARD = ("score", "highest", "energy", "rainbow", "preview", "rng", "balloons")
_GESTURES = 6


def recipe(spec: BalloonsSpec) -> Recipe:
    game, top = game_of(spec), spec.chain.fly_at
    hinted = list(islice(game.bot_moves(spec, game.reset(spec, 1), "hint", 1), _GESTURES))
    scripts: list[Script] = [
        ("hints", 1, hinted),
        ("chain and breeze", 2, [_row(spec, 1, 2, 3), [1, 2], [1, 3, 2], [1, 2, 3], "breeze"]),
        ("flying off", 3, [_row(spec, top - 1, top - 1, top - 1), [1, 2, 3]]),
        ("rainbow", 4, [_row(spec, 2, 2, 2) | {"energy": spec.rainbow.threshold - 1}, [3, 2, 1]]),
    ]
    return Recipe(scripts, _keep, Tolerance(absolute=1e-3, relative=0), decimals=5)


def _row(spec: BalloonsSpec, *numbers: int) -> Move:
    """Balloons side by side on the floor, a pixel apart."""
    placed, left = [], 1.0
    for number in numbers:
        radius = spec.radius(number)
        placed.append(
            {"number": number, "x": round(left + radius, 2), "y": round(spec.board.height - radius - 0.01, 2)}
        )
        left += 2 * radius + 1
    return {"setup": placed}


def _keep(state: Fields) -> Fields:
    balloons = [{name: value for name, value in each.items() if name != "radius"} for each in state["balloons"]]
    return {name: state[name] for name in _BOARD} | {"balloons": balloons}
