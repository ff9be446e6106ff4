"""Telemetry: speed, slip, boost and gap against time, with a cursor at the present tick."""

from dataclasses import dataclass

import numpy as np

from workbench.draw.palette import GREY, GRID, INK, RED
from workbench.games.racer.engine.course import Array
from workbench.games.racer.engine.describe import clock_text
from workbench.games.racer.engine.timeline import RaceTrace
from workbench.games.racer.spec import racer_spec
from workbench.games.racer.view.poses import WIDTH
from workbench.kit import Picture, Play, Polygon, Rect, Shape, SpecError, Text
from workbench.widgets.bundle import Still

LEFT, RIGHT = 96, WIDTH - 38
_ROW, _TOP = 37, 4
PLOTS_HEIGHT = _TOP + 4 * _ROW + 16
_FORMATS = {"speed": "{:.0f} km/h", "slip": "{:+.0f}°", "boost": "{:.0f}%", "gap": "{:+.0f} m"}
WHILE_DRIVING: list[Shape] = [
    Rect(0, 0, WIDTH, PLOTS_HEIGHT, fill="#ffffff", alpha=0.8),
    Text(WIDTH / 2, PLOTS_HEIGHT / 2, "Recording. Pause to see the telemetry and scrub through it.", 13, GREY),
]


def channels(recording: RaceTrace, seat: int) -> dict[str, Array]:
    trace = recording.trace[:, seat]
    return {
        "speed": trace["speed"] * 3.6,
        "slip": np.degrees(np.arctan(trace["slip"])),
        "boost": trace["charge"] * 100,
        "gap": recording.gaps(seat),
    }


@dataclass
class TelemetryPlots:
    """One vehicle's telemetry. The ghost's, if there is one, is drawn behind it in grey."""

    recording: RaceTrace
    seat: int
    ghost: RaceTrace | None = None

    def __post_init__(self) -> None:
        self.channels = channels(self.recording, self.seat)
        self.span = max(len(self.recording.trace) - 1, 600)

    def _x(self, tick: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * min(tick / self.span, 1), 1)

    def curves(self) -> list[Shape]:
        spec, ghost = self.recording.spec, self.ghost
        vehicle = spec.vehicles[self.seat]
        series = [(self.channels, vehicle.ink)]
        if ghost and vehicle.id in ghost.spec.ids:
            series.insert(0, (channels(ghost, ghost.spec.seat(vehicle.id)), "#b8bcc4"))
        shapes: list[Shape] = [Rect(0, 0, WIDTH, PLOTS_HEIGHT, fill="#ffffff")]
        for row, name in enumerate(_FORMATS):
            top, height = _TOP + row * _ROW, _ROW - 5
            low = min(0, *(float(values[name].min()) for values, _ in series))
            high = max(1, *(float(values[name].max()) for values, _ in series))
            shapes.append(Rect(LEFT, top, RIGHT - LEFT, height, fill="#f5f7fa"))
            zero = round(top + height * high / (high - low), 1)
            shapes.append(Polygon([(LEFT, zero), (RIGHT, zero)], False, stroke="#d5d9e0"))
            shapes.append(Text(4, top + 9, name if name != "gap" else "gap to best rival", 10, GREY, "left"))
            shapes += [
                Text(RIGHT + 4, y, str(round(v)), 9, GREY, "left")
                for y, v in ((top + 4, high), (top + height - 4, low))
            ]
            for values, colour in series:
                ticks = np.arange(0, min(len(values[name]), self.span + 1), self.span // 900 + 1)
                ys = top + height * (high - values[name][ticks].astype(float)) / (high - low)
                points = list(zip(map(self._x, ticks.tolist()), ys.round(1).tolist(), strict=True))
                shapes.append(Polygon(points, False, stroke=colour, line=1.1))
        ends = np.cumsum([0, *self.recording.end.lap_times(self.seat)])
        for lap, seconds in enumerate(ends[: spec.race.laps].tolist()):
            x = self._x((seconds + spec.race.countdown) * 60)
            took = f": {clock_text(ends[lap + 1] - seconds)}" if lap + 1 < len(ends) and spec.race.laps <= 5 else ""
            shapes.append(Polygon([(x, _TOP), (x, PLOTS_HEIGHT - 4)], False, stroke=GRID if lap == 0 else GREY))
            shapes.append(Text(x + 4, PLOTS_HEIGHT - 10, f"lap {lap + 1}{took}", 10, GREY, "left"))
        return shapes

    def readings(self, tick: int) -> dict[str, str]:
        at = min(tick, len(self.recording.trace) - 1)
        return {name: _FORMATS[name].format(round(float(values[at]))) for name, values in self.channels.items()}

    def cursor(self, tick: int) -> list[Shape]:
        x, texts = self._x(tick), self.readings(tick).values()
        values = [Text(4, _TOP + row * _ROW + 23, text, 12, INK, "left", True) for row, text in enumerate(texts)]
        values.append(
            Text(4, PLOTS_HEIGHT - 10, f"{tick / 60 - self.recording.spec.race.countdown:.2f} s", 12, RED, "left", True)
        )
        return [*values, Polygon([(x, 0), (x, PLOTS_HEIGHT - 18)], False, stroke=RED, line=1.5)]


def telemetry(play: Play, vehicle: str | None = None, ghost: Play | None = None) -> Still:
    """A vehicle's telemetry over the play's whole line, by default the player's, with another play's behind it."""
    if not isinstance(play, Play) or not isinstance(ghost, Play | None):
        raise SpecError("expected a play of the racer, as `wb.play(spec)` returns")
    spec = racer_spec(play.spec)
    seat = int(play.state.now["player"]) if vehicle is None else spec.seat(vehicle)
    plots = TelemetryPlots(RaceTrace.of(play), seat, RaceTrace.of(ghost) if ghost else None)
    values = ", ".join(f"{name} {text}" for name, text in plots.readings(play.state.tick).items())
    caption = f"{spec.ids[seat]} at {play.state.clock:.2f} s: {values}."
    return Still(Picture(WIDTH, PLOTS_HEIGHT, caption, plots.curves() + plots.cursor(play.state.tick)))
