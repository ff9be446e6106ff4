"""Handling cards: each vehicle is driven through fixed tests on an endless flat plain, under the race's own physics."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from workbench.games.racer.engine import physics
from workbench.games.racer.engine.course import CAR_RADIUS
from workbench.games.racer.engine.state import CAR, DT, GRAVITY, TICKS_PER_SECOND, pack
from workbench.games.racer.spec import RacerSpec, racer_spec
from workbench.games.racer.view.poses import LEAN
from workbench.kit import Record, Spec
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.widgets.charts import Chart, chart, title

_TEST_SPEED = 20.0
_TARGET_MASS = 2000.0
_BUMP_METRES = 100.0


class _Bench:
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


# name: test, heading, format
_TESTS: dict[str, tuple[Callable[[_Bench], float], str, str]] = {
    "acceleration": (_Bench.acceleration, "0 to 80 km/h", "{:.1f} s"),
    "top_speed": (_Bench.top_speed, "top speed", "{:.0f} km/h"),
    "cornering": (_Bench.cornering, "cornering", "{:.2f} g"),
    "oversteer": (_Bench.oversteer, "oversteer", "{:.0f}°"),
    "sway": (_Bench.sway, "sway", "{:.0f}°"),
    "bump_loss": (_Bench.bump_loss, "bump loss", "{:.0f}%"),
    "shove": (_Bench.shove, "shove", "{:.0f} km/h"),
    "boost_gain": (_Bench.boost_gain, "gain a boost", "{:.0f} m"),
    "boost_rate": (_Bench.boost_rate, "boost gain a minute", "{:.0f} m"),
}


def handling(spec: Spec) -> "Handling":
    """A card for each vehicle. Every figure is measured by driving it, and none is read from the spec."""
    spec = racer_spec(spec)
    benches = [_Bench(spec, seat) for seat in range(len(spec.ids))]
    rows = [{name: test(bench) for name, (test, _, _) in _TESTS.items()} for bench in benches]
    return Handling(spec, pd.DataFrame(rows, pd.Index(spec.ids, name="vehicle")))


def _formatted(name: str, value: Any) -> str:
    return "never" if math.isnan(value) else _TESTS[name][2].format(abs(value))


class Handling(Result):
    """`table` has a row a vehicle and a column a test."""

    shows_table = False

    def __init__(self, spec: RacerSpec, table: pd.DataFrame) -> None:
        super().__init__(table, [Provenance.of(spec, None, "")])
        self._spec = spec

    @property
    def finding(self) -> str:
        most = self.table.drop(columns="acceleration").idxmax()
        return (
            f"{most['top_speed']} is fastest, {most['cornering']} corners hardest, {most['oversteer']} slides most, "
            f"{most['sway']} sways most and {most['shove']} shoves hardest."
        )

    def _readable(self) -> pd.DataFrame:
        columns = {
            heading: [_formatted(name, value) for value in self.table[name]] for name, (_, heading, _) in _TESTS.items()
        }
        return pd.DataFrame({"vehicle": self.table.index, **columns})

    def _chart(self) -> Chart:
        count = len(self.table)
        rows = math.ceil(count / 4)
        figure, subplots = chart(rows, min(count, 4), height=2.9 * rows, sharey=True)
        shares = (self.table / self.table.max().where(self.table.max() > 0)).fillna(0)
        for axes, vehicle in zip(subplots, self._spec.vehicles, strict=False):
            bars = axes.barh(
                [heading for _, heading, _ in _TESTS.values()], shares.loc[vehicle.id], 0.62, color=vehicle.ink
            )
            axes.bar_label(bars, [_formatted(*cell) for cell in self.table.loc[vehicle.id].items()], padding=3, size=8)
            axes.set(xlim=(0, 1.6), xticks=[], ylim=(len(_TESTS) - 0.5, -0.5))
            axes.grid(visible=False)
            axes.spines["bottom"].set_visible(False)
            title(axes, vehicle.title)
        for axes in subplots[count:]:
            axes.set_axis_off()
        return figure
