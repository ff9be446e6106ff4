"""Handling cards: each vehicle is driven through fixed tests on an endless flat plain, under the race's own physics."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from workbench.games.racer.engine import physics
from workbench.games.racer.engine.course import CAR_RADIUS
from workbench.games.racer.engine.state import CAR, DT, GRAVITY, TICKS_PER_SECOND, pack
from workbench.games.racer.spec import RacerSpec, racer_spec
from workbench.games.racer.view.poses import LEAN
from workbench.kit import Record, Spec
from workbench.tools.history.recording import logged
from workbench.tools.study.plots import bars
from workbench.tools.study.result import Study
from workbench.widgets.charts import Chart, chart, title

_TEST_SPEED = 20.0
_TARGET_MASS = 2000.0
_BUMP_METRES = 100.0


class _TestRig:
    """One vehicle, alone."""

    def __init__(self, spec: RacerSpec, seat: int) -> None:
        self.rules = pack(spec).rules
        self.vehicle = self.rules["vehicles"][seat]

    def car(self, **fields: float) -> Record:
        car = np.zeros(1, CAR)[0]
        for name, value in ({"hx": 1, "throttle": 1} | fields).items():
            car[name] = value
        return car

    def drive(self, car: Record, seconds: float) -> Iterator[float]:
        """The speed after each tick."""
        for _ in range(round(seconds * TICKS_PER_SECOND)):
            physics.drive(self.rules["physics"], self.vehicle, car)
            physics.turn(car)
            yield math.hypot(car["vx"], car["vy"])

    def acceleration(self) -> float:
        ticks = (n for n, speed in enumerate(self.drive(self.car(), 120), start=1) if speed >= 80 / 3.6)
        return next(ticks, math.nan) * DT

    def top_speed(self) -> float:
        return 3.6 * max(self.drive(self.car(), 60))

    def cornering(self) -> float:
        """The mean sideways pull once it has settled at full lock, with its speed held."""
        car, turned = self.car(vx=_TEST_SPEED, steer=-1, throttle=0.3), []
        before = complex(_TEST_SPEED)
        for speed in self.drive(car, 6):
            after = complex(car["vx"], car["vy"]) * _TEST_SPEED / speed
            car["vx"], car["vy"] = after.real, after.imag
            turned.append(abs(after - before) / DT / GRAVITY)
            before = after
        return float(np.mean(turned[-TICKS_PER_SECOND:]))

    def oversteer(self) -> float:
        car = self.car(vx=_TEST_SPEED, steer=-1)
        return max(math.degrees(math.atan(abs(car["slip"]))) for _ in self.drive(car, 2))

    def sway(self) -> float:
        car, leans = self.car(vx=_TEST_SPEED), []
        for steer in (-1, 1, -1, 1):
            car["steer"] = steer
            leans += [abs(car["roll"]) for _ in self.drive(car, 1)]
        return math.degrees(LEAN * max(leans))

    def bump_loss(self) -> float:
        top = float(self.vehicle["top_speed"])
        car = self.car(vx=top, on_bumps=1)
        speeds = [speed for speed in self.drive(car, 60) if car["x"] <= _BUMP_METRES]
        return 100 * (1 - speeds[-1] / top)

    def shove(self) -> float:
        dummy = self.vehicle.copy()
        dummy["mass"], dummy["resistance"] = _TARGET_MASS, 0
        parked = self.car(x=2 * (physics.AXLE + CAR_RADIUS) - 0.01)
        physics.collide(self.rules["physics"], self.vehicle, self.car(vx=10), dummy, parked)
        return 3.6 * float(parked["vx"])

    def boost_gain(self) -> float:
        top = self.vehicle["top_speed"]
        car = self.car(vx=top, charge=1, boost=1)
        next(self.drive(car, 1))
        car["boost"] = 0
        ticks = 1 + len(list(self.drive(car, 25)))
        return float(car["x"] - top * ticks * DT)

    def boost_rate(self) -> float:
        return float(self.boost_gain() * 60 / (self.vehicle["boost_duration"] + self.vehicle["boost_recharge"]))


# name: test, heading, format, unit
_TESTS: dict[str, tuple[Callable[[_TestRig], float], str, str, str]] = {
    "acceleration": (_TestRig.acceleration, "0 to 80 km/h", "z.1f", " s"),
    "top_speed": (_TestRig.top_speed, "top speed", "z.0f", " km/h"),
    "cornering": (_TestRig.cornering, "cornering", "z.2f", " g"),
    "oversteer": (_TestRig.oversteer, "oversteer", "z.0f", "°"),
    "sway": (_TestRig.sway, "sway", "z.0f", "°"),
    "bump_loss": (_TestRig.bump_loss, "bump loss", "z.0f", "%"),
    "shove": (_TestRig.shove, "shove", "z.0f", " km/h"),
    "boost_gain": (_TestRig.boost_gain, "gain a boost", "z.0f", " m"),
    "boost_rate": (_TestRig.boost_rate, "boost gain a minute", "z.0f", " m"),
}


@logged
def handling(spec: Spec) -> Study:
    """A card for each vehicle. Every figure is measured by driving it, and none is read from the spec."""
    spec = racer_spec(spec)
    rigs = [_TestRig(spec, seat) for seat in range(len(spec.ids))]
    rows = [{name: test(rig) for name, (test, *_) in _TESTS.items()} for rig in rigs]
    table = pd.DataFrame(rows, pd.Index(spec.ids, name="vehicle"))
    most = table.drop(columns="acceleration").idxmax()
    finding = (
        f"{most['top_speed']} is fastest, {most['cornering']} corners hardest, {most['oversteer']} slides most, "
        f"{most['sway']} sways most and {most['shove']} shoves hardest."
    )
    slow = table.index[table["acceleration"].isna()]
    notes = [f"{vehicle} never reaches 80 km/h." for vehicle in slow]
    formats = {heading: f"{{{name}:{style}}}{unit}" for name, (_, heading, style, unit) in _TESTS.items()}
    return Study(finding, table, formats, lambda: _cards(spec, table), spec, notes)


def _cards(spec: RacerSpec, table: pd.DataFrame) -> Chart:
    rows = math.ceil(len(table) / 4)
    figure, subplots = chart(rows, min(len(table), 4), height=2.9 * rows, sharey=True)
    shares = (table / table.max().where(table.max() > 0)).fillna(0).T.rename(lambda name: _TESTS[name][1])
    for axes, vehicle in zip(subplots, spec.vehicles, strict=False):
        values = zip(table.loc[vehicle.id], _TESTS.values(), strict=True)
        labels = ["never" if math.isnan(value) else f"{value:{style}}{unit}" for value, (*_, style, unit) in values]
        axes.bar_label(bars(axes, shares[[vehicle.id]], [vehicle.ink], across=True)[0], labels, padding=3, size=8)
        axes.set(xlim=(0, 1.6), xticks=[])
        title(axes, vehicle.title)
    for axes in subplots[len(table) :]:
        axes.set_axis_off()
    return figure
