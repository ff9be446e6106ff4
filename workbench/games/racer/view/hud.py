"""What is drawn over the 3D scene: the HUD and the screens. A region's value is the command of its button."""

import math

from workbench.games.racer.engine.course import Course
from workbench.games.racer.engine.describe import clock_text, lap_of, ordinal
from workbench.games.racer.engine.physics import is_shut
from workbench.games.racer.engine.state import RaceState
from workbench.games.racer.spec import RacerSpec, Vehicle
from workbench.games.racer.view import maps
from workbench.games.racer.view.poses import HEIGHT, WIDTH
from workbench.kit import Picture, Polygon, Rect, Region, Shape, Text, placed, shortened
from workbench.tools.common.phrases import counted

_NIGHT, _WHITE, _PALE, _GOLD = "#141b29", "#ffffff", "#b9c6da", "#ffd23c"
_BOLT = [(2, -10), (-6, 2), (-1, 2), (-3, 10), (6, -3), (1, -3)]
_MIDDLE = WIDTH / 2
KEYS = "Arrows or WASD to drive, space to boost, Esc to pause"
NO_KEYS = "Click the picture to use the keys"


def _plate(x: float, y: float, width: float, height: float, alpha: float = 0.72) -> Rect:
    return Rect(x, y, width, height, 8, fill=_NIGHT, alpha=alpha)


def minimap_inset(course: Course) -> maps.Inset:
    return maps.Inset.of(course, WIDTH - 152, 20, 132, 76)


def minimap(course: Course) -> list[Shape]:
    """The part of the HUD that never changes."""
    return [_plate(WIDTH - 162, 10, 152, 96), *maps.outline(course, minimap_inset(course), "#dfe6f0", 3)]


def charge_colour(charge: float) -> str:
    """Red, through yellow, to green."""
    stops = ((226, 52, 44), (250, 208, 46), (58, 200, 84))
    low, high = stops[charge > 0.5 :][:2]
    share = 2 * charge - (charge > 0.5)
    return "#" + bytes(round(a + (b - a) * share) for a, b in zip(low, high, strict=True)).hex()


def battery(charge: float, boosting: bool, tick: int) -> list[Shape]:
    x, y, width, height = WIDTH - 118, HEIGHT - 70, 104, 56
    full, shapes = charge >= 1, list[Shape]()
    if full:
        glow = round(6 + 3 * math.sin(tick * 0.2), 1)
        shapes.append(Rect(x - glow, y - glow, width + 2 * glow, height + 2 * glow, 12, fill="#7dff8f", alpha=0.6))
    for left, colour, sign in ((x + 12, "#e2342c", "+"), (x + width - 34, "#3b4a63", "−")):
        shapes += [
            Rect(left, y - 14, 22, 16, 3, fill=colour, stroke=_WHITE),
            Text(left + 11, y - 7, sign, 14, _WHITE, bold=True),
        ]
    shapes.append(Rect(x, y, width, height, 6, fill=_NIGHT, stroke=_WHITE, line=2))
    if charge > 0:
        shapes.append(Rect(x + 5, y + 5, round((width - 10) * charge, 1), height - 10, 3, fill=charge_colour(charge)))
    if full:
        bolt = Polygon(placed(_BOLT, x + 19, y + height / 2, 1.4), fill=_WHITE, stroke=_NIGHT)
        return [*shapes, bolt, Text(x + 63, y + height / 2, "BOOST", 16, _NIGHT, bold=True)]
    label = "»»»" if boosting else f"{math.floor(charge * 100)}%"
    return [*shapes, *_outlined(x + width / 2, y + height / 2, label, 16, _WHITE)]


def _outlined(x: float, y: float, text: str, size: float, colour: str) -> list[Shape]:
    drop = size / 16
    return [Text(x + drop, y + drop, text, size, _NIGHT, bold=True), Text(x, y, text, size, colour, bold=True)]


def gauges(spec: RacerSpec, state: RaceState, seat: int, inset: maps.Inset) -> list[Shape]:
    car, laps = state.cars[seat], state.lap_times(seat)
    running = laps[-1] if car["finish_time"] else max(state.clock - sum(laps), 0)
    shapes: list[Shape] = [
        _plate(10, 10, 168, 86),
        Text(20, 33, ordinal(state.order().index(seat) + 1), 28, _GOLD, "left", True),
        Text(168, 35, f"LAP {lap_of(spec, state, seat)}/{spec.race.laps}", 15, _WHITE, "right", True),
    ]
    for y, label, seconds in ((63, "LAP TIME", running), (81, "BEST LAP", min(laps, default=None))):
        shapes += [Text(20, y, label, 10, _PALE, "left"), Text(168, y, clock_text(seconds), 14, _WHITE, "right", True)]
    shapes += [
        _plate(10, HEIGHT - 52, 112, 42),
        Text(76, HEIGHT - 31, f"{3.6 * math.hypot(car['vx'], car['vy']):.0f}", 26, _WHITE, "right", True),
        Text(82, HEIGHT - 26, "km/h", 11, _PALE, "left"),
        *maps.dots(spec, state, seat, inset),
        *battery(float(car["charge"]), bool(car["boosting"]), state.tick),
    ]
    if state.clock < 0.8 and spec.race.countdown:
        count = math.ceil(-state.clock)
        shapes += _outlined(_MIDDLE, 110, str(count) if count > 0 else "GO!", 72, _GOLD if count > 0 else "#5be36f")
    elif notice := _notice(spec, state, seat):
        shapes += [
            _plate(_MIDDLE - 124, HEIGHT - 42, 248, 28),
            Text(_MIDDLE, HEIGHT - 28, notice, 14, _GOLD, bold=True),
        ]
    return shapes


def _notice(spec: RacerSpec, state: RaceState, seat: int) -> str:
    car, course, laps = state.cars[seat], state.setup.course, state.lap_times(seat)
    node = course.nodes[car["node"]]
    if car["finish_time"]:
        return f"FINISHED {ordinal(state.order().index(seat) + 1)}"
    if car["stuck"] > spec.race.stuck_seconds / 2 and not car["fresh"]:
        return f"STUCK: RESCUE IN {math.ceil(spec.race.stuck_seconds - car['stuck'])}"
    if car["hx"] * node["tx"] + car["hy"] * node["ty"] < -0.3:
        return "WRONG WAY"
    for index, crossing in enumerate(course.crossings):
        if 0 < crossing["s"] - node["s"] < 130 and is_shut(state.setup.rules, state.now, index):
            return "TRAIN AHEAD"
    if laps and state.clock - sum(laps) < 2.5:
        return f"{'FINAL LAP' if len(laps) + 1 == spec.race.laps else 'LAST LAP TIME'}  {clock_text(laps[-1])}"
    if car["on_ice"]:
        return "ICE"
    forks = (zone for zone in spec.track.zones if zone.kind == "shortcut")
    return "SHORTCUT AHEAD" if any(-15 < zone.start - node["s"] < 60 for zone in forks) else ""


def _button(picture: Picture, x: float, y: float, width: float, label: str, command: str, main: bool = False) -> None:
    picture.add(Rect(x, y, width, 34, 8, fill=_GOLD if main else "#3b4a63"))
    picture.add(Text(x + width / 2, y + 17, label, 14, _NIGHT if main else _WHITE, bold=True))
    picture.regions.append(Region(x, y, width, 34, command))


def _with_key(label: str, key: str, has_keys: bool) -> str:
    """A key is named only while the picture has the focus. Otherwise it would go to the notebook."""
    return f"{label} ({key})" if has_keys else label


def start_screen(spec: RacerSpec, has_keys: bool = True) -> Picture:
    picture = Picture(WIDTH, HEIGHT, "Start screen")
    picture.add(_plate(_MIDDLE - 220, 18, 440, 104, 0.82), *_outlined(_MIDDLE, 58, "THAW RACER", 46, _WHITE))
    laps = counted(spec.race.laps, "lap")
    picture.add(Text(_MIDDLE, 100, f"{shortened(spec.track.name, 320, 15)} · {laps}", 15, _GOLD))
    picture.add(_plate(_MIDDLE - 220, HEIGHT - 92, 440, 80, 0.82))
    picture.add(Text(_MIDDLE, HEIGHT - 28, KEYS if has_keys else NO_KEYS, 12, _PALE))
    _button(picture, _MIDDLE - 90, HEIGHT - 82, 180, _with_key("Start", "Enter", has_keys), "choose", main=True)
    return picture


def _stats(vehicle: Vehicle) -> dict[str, float]:
    return {
        "Top speed": vehicle.top_speed**3,  # cubed, or the bars would look alike
        "Acceleration": vehicle.power / vehicle.mass,
        "Grip": vehicle.grip**2,
        "Stability": 2.2 - vehicle.oversteer - vehicle.sway,
        "Shove": vehicle.mass * (1 + vehicle.resistance),
        "Over bumps": vehicle.suspension + 0.05,
        "Boost power": vehicle.boost_strength,
        "Boost length": vehicle.boost_duration,
        "Recharge rate": 1 / vehicle.boost_recharge,
    }


def choice_screen(spec: RacerSpec, seat: int, has_keys: bool = True) -> Picture:
    """Each bar is relative to the best vehicle's."""
    vehicle, left = spec.vehicles[seat], WIDTH - 296
    picture = Picture(WIDTH, HEIGHT, f"Choose a vehicle: {vehicle.title}")
    picture.add(_plate(left, 12, 284, HEIGHT - 24, 0.88))
    picture.add(Text(left + 142, 42, shortened(vehicle.title, 260, 19, bold=True), 19, _WHITE, bold=True))
    picture.add(Text(left + 142, 66, f"vehicle {seat + 1} of {len(spec.vehicles)}", 11, _PALE))
    for row, (label, value) in enumerate(_stats(vehicle).items()):
        y, best = 96 + 26 * row, max(_stats(other)[label] for other in spec.vehicles)
        picture.add(Text(left + 16, y, label, 12, _PALE, "left"), Rect(left + 116, y - 6, 152, 12, 4, fill="#33405a"))
        picture.add(Rect(left + 116, y - 6, 152 * value / best, 12, 4, fill="#5be36f" if row > 5 else "#5cc2ee"))
    _button(picture, 12, 12, 112, _with_key("Back", "Esc", has_keys), "back")
    _button(picture, left + 16, HEIGHT - 60, 44, "◀", "previous")
    _button(picture, left + 68, HEIGHT - 60, 148, _with_key("Race", "Enter", has_keys), "race", main=True)
    _button(picture, left + 224, HEIGHT - 60, 44, "▶", "next")
    return picture


def results_screen(spec: RacerSpec, state: RaceState, has_keys: bool = True) -> Picture:
    picture, step = Picture(WIDTH, HEIGHT, "Results"), min(36, 200 // len(spec.vehicles))
    height = 140 + step * len(spec.vehicles)
    left, top = _MIDDLE - 230, (HEIGHT - height) / 2
    picture.add(_plate(left, top, 460, height, 0.92), Text(_MIDDLE, top + 28, "RESULTS", 24, _WHITE, bold=True))
    picture.add(
        *(Text(left + x, top + 60, label, 10, _PALE, "right") for x, label in ((350, "TIME"), (438, "BEST LAP")))
    )
    for place, seat in enumerate(state.order()):
        y, vehicle, time = top + 72 + step * (place + 0.5), spec.vehicles[seat], state.cars[seat]["finish_time"]
        colour = _GOLD if seat == state.now["player"] else _WHITE
        picture.add(
            Text(left + 22, y, ordinal(place + 1), 15, colour, "left", True),
            Rect(left + 64, y - 6, 12, 12, 3, fill=vehicle.colour, stroke=_WHITE),
            Text(left + 86, y, shortened(vehicle.title, 185, 15), 15, colour, "left"),
            Text(left + 350, y, clock_text(time) if time else "no finish", 15, colour, "right", True),
            Text(left + 438, y, clock_text(min(state.lap_times(seat), default=None)), 14, _PALE, "right"),
        )
    _button(picture, left + 22, top + height - 52, 200, _with_key("Race again", "Enter", has_keys), "race", main=True)
    _button(picture, left + 238, top + height - 52, 200, _with_key("Change vehicle", "V", has_keys), "choose")
    return picture


def paused_screen(has_keys: bool = True) -> Picture:
    picture = Picture(WIDTH, HEIGHT, "Paused")
    _button(
        picture, _MIDDLE - 125, HEIGHT - 46, 250, _with_key("Paused. Drive on", "Enter", has_keys), "drive", main=True
    )
    return picture
