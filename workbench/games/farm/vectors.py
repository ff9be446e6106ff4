"""What the farm's golden vectors record: scores of fields, and the economy. A port needs no solver or bot."""

from itertools import islice

from workbench.game.replays.cases import Fields, Recipe, Script
from workbench.game.replays.snapshots import Tolerance
from workbench.games.farm.constants import SEASONS
from workbench.games.farm.spec import FarmSpec
from workbench.kit import Move, Play

_TOOLS_OWN = ("set_aside", "locked", "following", "rng")
_EARLY_MOVES = 40


def recipe(spec: FarmSpec) -> Recipe:
    return Recipe([_fields(spec), _early(spec), _hours(spec)], _keep, Tolerance(absolute=1e-6, relative=1e-9))


def _keep(state: Fields) -> Fields:
    return {name: value for name, value in state.items() if name not in _TOOLS_OWN}


def _fields(spec: FarmSpec) -> Script:
    """Every crop, in stripes and in a scramble, in each season."""
    ids, moves = [crop.id for crop in spec.crops], list[Move]()
    for down, across in ((1, 0), (5, 7), (6, 1)):
        moves.append(["layout", [[ids[(down * y + across * x) % len(ids)] for x in range(6)] for y in range(4)]])
        moves += [["season", season] for season in (*SEASONS[1:], SEASONS[0])]
    return "fields", 1, [*moves, ["plant", None, [1, 2]], ["plots", 9], ["plant", ids[0], [0, 0]], "clear"]


def _early(spec: FarmSpec) -> Script:
    moves = islice(Play(spec, 1).follow("greedy").upcoming, 1, _EARLY_MOVES)
    return "first minutes", 1, ["click", "start", "click", ["buy", spec.goods[0].id], "prestige", *moves]


def _hours(spec: FarmSpec) -> Script:
    """Long waits and purchases in bulk, to reach milestones, later seasons and a prestige in few moves."""
    moves: list[Move] = ["start", ["layout", Play(spec, 1).follow("greedy").upcoming[1][1]]]
    for goods in (spec.goods[:1], spec.goods[:3], spec.goods[:5], spec.goods, spec.goods):
        moves.append(["wait", spec.economy.hours * 500, 5])
        moves += [["buy", good.id, 12 if good in spec.facilities else 2] for good in goods]
    moves += [["wait", spec.economy.hours * 500], "prestige", "click", ["wait", spec.economy.hours * 3600], "click"]
    return "a day", 1, moves
