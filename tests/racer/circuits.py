"""Circuits made up for the tests, and short ways to set a race up."""

import numpy as np

import workbench as wb
from workbench.games.racer.engine import rules
from workbench.games.racer.engine.course import beside

SHIPPED = wb.load("racer")


def rows(x, y, half):
    return [[float(a), float(b), float(w), float(w)] for a, b, w in np.broadcast(x, y, half)]


def stadium(straight=600, radius=60, half=8):
    """Starts in the middle of the lower straight, heading +x along y = 0."""
    turn = np.linspace(0, np.pi, int(radius * np.pi / 5), endpoint=False)
    lower = np.arange(-straight / 2, straight / 2, 5.0)
    x = np.concatenate([lower, straight / 2 + radius * np.sin(turn)])
    y = np.concatenate([0 * lower, radius - radius * np.cos(turn)])
    points = rows(np.concatenate([x, -x]), np.concatenate([y, 2 * radius - y]), half)
    return points[len(lower) // 2 :] + points[: len(lower) // 2]


def figure_eight(size=250, half=6):
    """Crosses itself at the origin, a quarter and three quarters of the way round."""
    t = np.linspace(0, 2 * np.pi, int(size * 1.2), endpoint=False)
    return rows(size * np.cos(t), size * np.sin(2 * t) / 2, half)


def winding(seed, length, half, crossing=False, noise=0.03):
    """A random circuit with hairpins and uneven widths, surveyed every 5 m."""
    dice, t = np.random.default_rng(seed), np.linspace(0, 2 * np.pi, 20_000, endpoint=False)
    swell = 1 + sum(dice.uniform(0.2, 0.7) / k * np.cos(k * t + dice.uniform(0, 7)) for k in range(3, 12))
    line = swell * (np.cos(t) + 0.5j * np.sin(2 * t) if crossing else np.exp(1j * t))
    along = np.cumsum(np.abs(line - np.roll(line, 1)))
    line = np.interp(np.linspace(along[0], along[-1], length // 5, endpoint=False), along, line) * length / along[-1]
    line += dice.normal(0, noise, len(line)) + 1j * dice.normal(0, noise, len(line))
    return rows(line.real, line.imag, half * (1.15 + 0.15 * np.sin(np.arange(len(line)) / 17)))


def racing_on(points, zones=(), only=None, **race):
    """The shipped vehicles, or `only` some of them, on a circuit, with no countdown."""
    vehicles = [vehicle for vehicle in SHIPPED.vehicles if only is None or vehicle.id in only]
    track = {"points": points, "zones": [{"id": f"z{n}"} | zone for n, zone in enumerate(zones)]}
    settings = {f"race.{name}": value for name, value in ({"countdown": 0, "rubber_band": False} | race).items()}
    return SHIPPED.change({"track": track, "vehicles": vehicles, **settings})


def put(play, seat, distance, offset=0.0, speed=0.0, turned=0.0, **fields):
    """Stand a car somewhere on the main road, as if it had driven there."""
    course, car = play.state.setup.course, play.state.cars[seat]
    index = int(np.abs(course.main["s"] - distance % course.length).argmin())
    node = course.nodes[index]
    laps = distance // course.length
    rules.place(course.nodes, car, index, offset, laps * course.length + node.s)
    heading = complex(node.tx, node.ty) * np.exp(1j * np.radians(turned))
    car["hx"], car["hy"], car["vx"], car["vy"] = heading.real, heading.imag, speed * heading.real, speed * heading.imag
    car["fresh"], car["gates"] = 0, max(3 * car["distance"] // course.length, 0)
    for name, value in fields.items():
        car[name] = value
    return car


def me(play):
    snapshot = play.snapshot()
    return snapshot["cars"][snapshot["player"]]


def kinds(events, vehicle="police"):
    return [event["kind"] for event in events if event["vehicle"] == vehicle]


def beyond_the_barrier(course, x, y):
    """How far each point lies outside every road, by brute force and not by the kernel's walk."""
    away = np.hypot(*(beside(course.nodes, 0)[None] - np.column_stack([x, y])[:, None]).transpose(2, 0, 1))
    return (away - course.nodes["half"]).min(axis=1)
