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
from workbench.widgets.bundle import PHONE_WIDTH, Still

LEFT, _MARGIN = 76, 38
RIGHT = WIDTH - _MARGIN
# Chosen. Under the live race the rows are lower, so that both fit on a laptop's screen.
_TOP, _GAP, _AXIS, _LIVE_ROW, _STILL_ROW = 20, 8, 16, 56, 96
PLOTS_HEIGHT = _TOP + 4 * _LIVE_ROW + _AXIS
_SECONDS_APART = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600)
_QUIET = "#5d636c"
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
    width: int = WIDTH
    row: int = _LIVE_ROW

    def __post_init__(self) -> None:
        self.channels = channels(self.recording, self.seat)
        self.span = max(len(self.recording.trace) - 1, 600)
        self._right, self._bottom = self.width - _MARGIN, _TOP + 4 * self.row - _GAP
        self.height = self._bottom + _GAP + _AXIS

    def _x(self, tick: float) -> float:
        return round(LEFT + (self._right - LEFT) * min(tick / self.span, 1), 1)

    def curves(self) -> list[Shape]:
        spec, ghost = self.recording.spec, self.ghost
        vehicle = spec.vehicles[self.seat]
        series = [(self.channels, vehicle.ink)]
        if ghost and vehicle.id in ghost.spec.ids:
            series.insert(0, (channels(ghost, ghost.spec.seat(vehicle.id)), "#b8bcc4"))
        shapes: list[Shape] = [Rect(0, 0, self.width, self.height, fill="#ffffff"), *self._time_axis()]
        for row, name in enumerate(_FORMATS):
            top, height = _TOP + row * self.row, self.row - _GAP
            low = min(0, *(float(values[name].min()) for values, _ in series))
            high = max(1, *(float(values[name].max()) for values, _ in series))
            shapes.append(Rect(LEFT, top, self._right - LEFT, height, stroke="#d5d9e0"))
            zero = round(top + height * high / (high - low), 1)
            shapes.append(Polygon([(LEFT, zero), (self._right, zero)], False, stroke="#d5d9e0"))
            shapes.append(Text(4, top + 9, name if name != "gap" else "gap to rival", 11, _QUIET, "left"))
            shapes += [
                Text(self._right + 4, y, str(round(v)), 10, _QUIET, "left")
                for y, v in ((top + 5, high), (top + height - 5, low))
            ]
            for values, colour in series:
                ticks = np.arange(0, min(len(values[name]), self.span + 1), self.span // 900 + 1)
                ys = top + height * (high - values[name][ticks].astype(float)) / (high - low)
                points = list(zip(map(self._x, ticks.tolist()), ys.round(1).tolist(), strict=True))
                shapes.append(Polygon(points, False, stroke=colour, line=1.3))
        ends = np.cumsum([0, *self.recording.end.lap_times(self.seat)])
        has_room = self._right - LEFT > 100 * spec.race.laps
        for lap, seconds in enumerate(ends[: spec.race.laps].tolist()):
            x = self._x((seconds + spec.race.countdown) * 60)
            took = f": {clock_text(ends[lap + 1] - seconds)}" if lap + 1 < len(ends) and has_room else ""
            shapes.append(Polygon([(x, 4), (x, self._bottom)], False, stroke=GREY))
            shapes.append(Text(x + 4, 10, f"lap {lap + 1}{took}", 11, _QUIET, "left"))
        return shapes

    def _time_axis(self) -> list[Shape]:
        """In the race's own time, which starts when the countdown ends."""
        start, seconds = self.recording.spec.race.countdown, self.span / 60
        apart = next((each for each in _SECONDS_APART if each / seconds * (self._right - LEFT) > 48), 7200)
        shapes: list[Shape] = []
        for time in range(0, int(seconds - start) + 1, apart):
            x = self._x(60 * (time + start))
            shapes.append(Polygon([(x, _TOP), (x, self._bottom + 4)], False, stroke=GRID))
            shapes.append(Text(x, self._bottom + 13, f"{time} s", 11, _QUIET))
        return shapes

    def readings(self, tick: int) -> dict[str, str]:
        at = min(tick, len(self.recording.trace) - 1)
        return {name: _FORMATS[name].format(round(float(values[at]))) for name, values in self.channels.items()}

    def cursor(self, tick: int) -> list[Shape]:
        x, texts = self._x(tick), self.readings(tick).values()
        values = [Text(4, _TOP + row * self.row + 25, text, 12, INK, "left", True) for row, text in enumerate(texts)]
        values.append(Text(4, 10, f"{tick / 60 - self.recording.spec.race.countdown:.2f} s", 12, RED, "left", True))
        return [*values, Polygon([(x, _TOP), (x, self._bottom + 4)], False, stroke=RED, line=1.5)]


def telemetry(play: Play, vehicle: str | None = None, ghost: Play | None = None) -> Still:
    """A vehicle's telemetry over the play's whole line, by default the player's, with another play's behind it."""
    if not isinstance(play, Play) or not isinstance(ghost, Play | None):
        raise SpecError("expected a play of the racer, as `wb.play(spec)` returns")
    spec = racer_spec(play.spec)
    seat = int(play.state.now["player"]) if vehicle is None else spec.seat(vehicle)
    traces, tick = (RaceTrace.of(play), RaceTrace.of(ghost) if ghost else None), play.state.tick

    def picture(width: int) -> Picture:
        plots = TelemetryPlots(traces[0], seat, traces[1], width, _STILL_ROW)
        values = ", ".join(f"{name} {text}" for name, text in plots.readings(tick).items())
        return Picture(width, plots.height, f"{opening}: {values}.", plots.curves() + plots.cursor(tick))

    opening = f"{spec.ids[seat]} at {play.state.clock:.2f} s"
    return Still(picture(WIDTH), lambda: Still(picture(PHONE_WIDTH)).png())
