"""What the racer's golden vectors record. Runs are short, because a race magnifies the least error."""

from workbench.game.replays.cases import Fields, Recipe, Script
from workbench.game.replays.snapshots import Tolerance
from workbench.games.racer.engine.state import TICKS_PER_SECOND
from workbench.games.racer.spec import RacerSpec
from workbench.kit import Move

_RACE = ("tick", "over", "player", "order", "train_phase")
_CAR = ("x", "y", "vx", "vy", "hx", "hy", "distance", "charge", "gates", "crashes", "rescues")


def recipe(spec: RacerSpec) -> Recipe:
    countdown = {"ticks": max(round(spec.race.countdown * TICKS_PER_SECOND), 1)}
    by_hand: list[Move] = [
        {"ticks": 1, "throttle": 1},
        {"ticks": 120, "throttle": 1},
        {"ticks": 20, "throttle": 1, "steer": -0.5},
        {"ticks": 20, "steer": 0.5},
        {"ticks": 90, "brake": 1},
    ]
    scripts: list[Script] = [
        (vehicle, seed, [{"vehicle": vehicle}, countdown, *by_hand]) for seed, vehicle in enumerate(spec.ids, start=1)
    ]
    barrier = [{"ticks": 120, "throttle": 1}, {"ticks": 90, "throttle": 1, "steer": 1}, {"ticks": 600}]
    boost = [{"ticks": 600, "auto": True}, {"ticks": 60, "throttle": 1, "boost": True}]
    scripts += [
        ("barrier and rescue", 5, [countdown, {"vehicle": spec.ids[0]}, *barrier]),
        ("autopilot", 6, [countdown, *[{"ticks": 300, "auto": True}] * 2, *boost]),
    ]
    return Recipe(scripts, _keep, Tolerance(absolute=1e-3, relative=0), decimals=5)


def _keep(state: Fields) -> Fields:
    cars = {vehicle: {name: car[name] for name in _CAR} for vehicle, car in state["cars"].items()}
    return {name: state[name] for name in _RACE} | {"cars": cars}
