"""Everything that stands still, generated from the track: land, road, barriers, rails, town and forest."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from workbench.games.racer.engine.course import Array, Course, beside, course_of
from workbench.games.racer.engine.geometry import closest, distances_nearby
from workbench.games.racer.track.model import Track
from workbench.games.racer.track.parts import MAIN_ROAD
from workbench.games.racer.view import props
from workbench.games.racer.view.mesh import PAINT, ROAD, Mesh, box, faces, join, rgb
from workbench.games.racer.view.terrain import RAIL_REACH, Land, waves

_HOUSES = [
    ("#b5402f", "#4b5563", 1),
    ("#d9a441", "#7a3b2e", 2),
    ("#3f7391", "#3d4450", 1),
    ("#8a5a34", "#2f5d4a", 1),
    ("#4f8a68", "#5a3a2a", 2),
]
_KERB_RADIUS = 60


@dataclass(frozen=True, eq=False)
class Scenery:
    mesh: Mesh
    centres: Array
    falls: list[tuple[Array, float]]


@lru_cache(maxsize=4)
def scenery_of(track: Track) -> Scenery:
    course = course_of(track)
    land = Land(track, course)
    town, house_sites = _town(land)
    parts = [land.mesh(), *_roads(land), *_railway(course), *_landmarks(land), *town, *_forest(land, house_sites)]
    mesh = join(*parts).lit()
    return Scenery(mesh, mesh.quads.mean(axis=1), land.falls)


def _spot(nodes: Array, offset: ArrayLike, lift: ArrayLike = 0) -> Array:
    return np.concatenate([beside(nodes, offset), np.asarray(nodes["z"] + lift)[..., None]], axis=-1)


def _bearing(nodes: Array) -> Array:
    return np.asarray(np.arctan2(nodes["ty"], nodes["tx"]))


def _strip(a: Array, b: Array, right: tuple[Array, Array], left: tuple[Array, Array], lift: float) -> Array:
    """A quad from each node of `a` to its node of `b`, between two offsets at each."""
    corners = [_spot(a, right[0], lift), _spot(b, right[1], lift), _spot(b, left[1], lift), _spot(a, left[0], lift)]
    return np.stack(corners, axis=1)


def _roads(land: Land) -> Iterator[Mesh]:
    nodes = land.course.nodes
    for name, part in land.course.roads.items():
        a = nodes[part]
        b, is_main = nodes[a["next"]], name == MAIN_ROAD
        if not is_main:
            a, b = a[:-1], b[:-1]
        bridge = land.within("bridge", a["s"]) & is_main
        yield from _surface(a, b, bridge, is_main)
        yield from _patches(a, b)
        yield from _barriers(land, a, b, bridge, is_main)


def _surface(a: Array, b: Array, bridge: Array, is_main: bool) -> Iterator[Mesh]:
    count = np.arange(len(a))

    def band(share: float, shift: float, width: float, lift: float) -> Array:
        """`width` metres wide, to the left of a share of the half-width plus `shift` metres."""
        edge = (a["half"] * share + shift, b["half"] * share + shift)
        return _strip(a, b, edge, (edge[0] + width, edge[1] + width), lift)

    whole = _strip(
        a, b, (-a["half"] - 0.3, -b["half"] - 0.3), (a["half"] + 0.3, b["half"] + 0.3), 0.0 if is_main else -0.1
    )
    if not is_main:
        yield faces(whole, rgb("#94714f", "#8d6a49")[count // 2 % 2], ROAD - 1)
        for shift in (-1.2, 0.7):
            yield faces(band(0, shift, 0.5, -0.06), "#73553a", ROAD - 1)
        return
    yield faces(whole[~bridge], rgb("#585d68", "#555a65")[count // 3 % 2][~bridge], ROAD)
    for plank, (near, far) in enumerate(((0, 1 / 3), (1 / 3, 2 / 3), (2 / 3, 1))):
        deck = whole[bridge]
        ends = [deck[:, [0, 3]] + (deck[:, [1, 2]] - deck[:, [0, 3]]) * share + (0, 0, 0.05) for share in (near, far)]
        quads = np.stack([ends[0][:, 0], ends[1][:, 0], ends[1][:, 1], ends[0][:, 1]], axis=1)
        yield faces(quads, ("#b07d4c", "#96663a", "#bf8e5b")[plank], PAINT)
    yield faces(whole[bridge], "#4a3222", ROAD)
    yield faces(band(0, -0.12, 0.24, 0.04)[(count % 4 < 2) & ~bridge], "#f2c744", PAINT)
    for share, shift in ((-1, 0.35), (1, -0.55)):
        yield faces(band(share, shift, 0.2, 0.04)[~bridge & (a["twin"] < 0)], "#e8ebef", PAINT)


def _patches(a: Array, b: Array) -> Iterator[Mesh]:
    for kind in ("bumps", "ice"):
        covered = a[f"{kind}_low"] < a[f"{kind}_high"]
        near, far = a[covered], b[covered]
        low, high = (np.clip(near[f"{kind}_{edge}"], -near["half"], near["half"]) for edge in ("low", "high"))
        for lane in range(5):
            right, left = (low + (high - low) * (lane + side) / 5 for side in (0, 1))
            middle = _spot(near, (right + left) / 2)
            if kind == "ice":
                shades = rgb("#a9dcf2", "#b9e5f7", "#9dd3ee", "#dcf4fd")
                pick = np.digitize(waves(middle, 1.1), (-0.3, 0.2, 0.65))
                yield faces(_strip(near, far, (right, right), (left, left), 0.09), shades[pick], PAINT)
            else:
                ridge = box((0, 0, -0.1), (1.3, 1, 0.34), "#4d4038", "#8f8073", (0.45, 0.45, 0.08))
                ridge = faces(ridge.quads, ridge.colours, PAINT)
                shown = (np.arange(len(near)) + lane) % 2 == 0
                sizes = np.column_stack([np.ones(len(near)), (left - right) * 0.9, np.ones(len(near))])
                yield ridge.stamped(middle[shown], (_bearing(near) + waves(middle, 1) * 0.2)[shown], sizes[shown])


def _barriers(land: Land, a: Array, b: Array, bridge: Array, is_main: bool) -> Iterator[Mesh]:
    course, count = land.course, np.arange(len(a))
    raised = (a["z"] - land.height(beside(a, 0)) > 1.5) & ~bridge
    railed = (a["radius"] < _KERB_RADIUS) | raised
    fenced = bridge | land.within("town", a["s"]) & ~railed if is_main else np.ones(len(a), bool)
    for side in (1, -1):
        start, end = _spot(a, side * a["half"]), _spot(b, side * b["half"])
        middle, run = (start + end) / 2, (end - start) * side
        # No barrier across the mouth of another road, or across the rails.
        twins = course.nodes[a["twin"]]
        across = (middle[:, 1] - twins["y"]) * twins["tx"] - (middle[:, 0] - twins["x"]) * twins["ty"]
        stands = (a["twin"] < 0) | (np.abs(across) > twins["half"])
        for crossing in course.crossings:
            stands &= (np.abs(a["s"] + 1.25 - crossing.s) > 2.6) | (not is_main)
        length = np.hypot(run[:, 0], run[:, 1])
        angles, slopes = np.arctan2(run[:, 1], run[:, 0]), run[:, 2] / np.maximum(length, 0.1)
        sizes = np.column_stack([length * 1.04, np.ones(len(a)), np.ones(len(a))])
        for model, where in (
            (props.fence(), fenced),
            (props.guard_rail("#d8382f"), ~fenced & railed & (count % 2 == 0)),
            (props.guard_rail("#fbfbf8"), ~fenced & railed & (count % 2 == 1)),
            (props.snowbank(props.SNOW), ~fenced & ~railed),
        ):
            at = stands & where
            yield model.stamped(middle[at], angles[at], sizes[at], slopes[at])
        piers = raised & (count % 4 == 0)
        piers[piers] = _off_other_roads(course, middle[piers])
        for model, at in (
            (box((0, 0.5, 2), (0.8, 0.8, 8.2), props.TIMBER, props.SNOW), bridge & (count % 3 == 0)),
            (box((0, 0.5, 0), (1.2, 1.2, 7.6), "#a7a39a"), piers),
        ):
            yield model.stamped(middle[at] - (0, 0, 8), angles[at])


def _off_other_roads(course: Course, points: Array) -> Array:
    """Whether a pier under each point would miss any road below."""
    clear, halves = np.empty(len(points), bool), course.nodes["half"]
    for rows, near, away in distances_nearby(points[:, :2], beside(course.nodes, 0), halves.max() + 1.5):
        clear[rows] = ~((away < halves[near] + 1.5) & (course.nodes["z"][near] < points[rows, 2:] - 3)).any(axis=1)
    return clear


def _railway(course: Course) -> Iterator[Mesh]:
    def flat(length: float, width: float, y: float, z: float, colour: str) -> Mesh:
        return faces(box((0, y, z), (length, width, 0), colour).quads[4], colour, PAINT)

    for crossing in course.crossings:
        bearing, across = float(_bearing(crossing)), np.arange(-RAIL_REACH, RAIL_REACH + 1, 1.5)
        sleeper = join(flat(4.6, 1.52, 0, 0.1, "#8d8a86"), flat(3.2, 0.55, 0, 0.14, "#5b3d26"))
        yield sleeper.stamped(np.column_stack([beside(crossing, across), np.full(len(across), crossing.z)]), bearing)
        for rail in (-0.9, 0.9):
            steel = flat(1.52, 0.2, rail, 0.2, "#dfe3e8")
            yield steel.stamped(
                np.column_stack([beside(crossing, across), np.full(len(across), crossing.z)]), bearing + np.pi / 2
            )
        line = course.at(crossing.s - 7)
        yield flat(0.7, 2 * line.half - 1, 0, 0.12, "#ffffff").stamped(_spot(line, 0), _bearing(line))
        for side in (-1, 1):
            yield props.tunnel().stamped(_spot(crossing, side * RAIL_REACH), bearing + side * np.pi / 2)
        yield props.crossbuck().stamped(signal_posts(crossing), bearing)


def signal_posts(crossing: Array) -> Array:
    back = np.array([crossing["tx"], crossing["ty"], 0]) * -5
    return np.array([_spot(crossing, side * (crossing["half"] + 1.6)) + back for side in (-1, 1)])


def _landmarks(land: Land) -> Iterator[Mesh]:
    course = land.course
    line = course.main[0]
    yield props.gantry(line.half).stamped(_spot(line, 0), _bearing(line))
    count = max(round(line.half * 2), 2)
    size = line.half * 2 / count
    squares = [
        faces(box((row * size, (y + 0.5) * size - line.half, 0.1), (size, size, 0), "#000000").quads[4], shade, PAINT)
        for row in range(-1, 2)
        for y in range(count)
        for shade in ["#1b1d22" if (y + row) % 2 else "#ffffff"]
    ]
    yield join(*squares).stamped(_spot(line, 0), _bearing(line), slopes=line.slope)
    yield props.boulder().stamped(_spot(course.obstacles, 0), 0, course.obstacles["radius"])
    for foot, facing in land.falls:
        yield props.waterfall().stamped(foot, facing)


def _town(land: Land) -> tuple[list[Mesh], Array]:
    """Houses line the streets, and a cabin stands here and there. Also returns where they are."""
    main, dice = land.course.main, np.random.default_rng(1)
    parts, house_sites = [], [np.full((1, 2), 1e9)]
    street, houses = main[::6], [props.house(*style) for style in _HOUSES]
    in_town = land.within("town", street["s"])
    for side in (1, -1):
        for setback, chance in ((8.5, np.where(in_town, 0.9, 0.05)), (23, in_town * 0.6)):
            xy = beside(street, side * (street["half"] + setback + dice.uniform(0, 2, len(street))))
            built = (dice.random(len(street)) < chance) & (land.verge(xy) > 7) & land.is_free(xy, 7)
            built &= closest(xy, np.concatenate(house_sites))[0] > 12
            built &= np.hypot(*(xy - np.roll(xy, 1, axis=0)).T) > 11
            xy, styles, facing = xy[built], dice.integers(len(_HOUSES), size=len(xy))[built], _bearing(street[built])
            places = np.column_stack([xy, land.height(xy) + 0.2])
            for number, house in enumerate(houses):
                parts.append(house.stamped(places[styles == number], facing[styles == number] - side * np.pi / 2))
            house_sites.append(xy)
        lit = street[in_town][side > 0 :: 2]
        parts.append(props.lamp_post().stamped(_spot(lit, side * (lit["half"] + 1.3), -0.3)))
    return parts, np.concatenate(house_sites)


def _forest(land: Land, house_sites: Array) -> Iterator[Mesh]:
    dice, cells = np.random.default_rng(2), land.cells()
    xy = np.repeat(cells, 2, axis=0) + dice.uniform(0, 8, (2 * len(cells), 2))
    luck = dice.random(len(xy)) / (0.42 + 0.3 * waves(xy, 23))
    xy, luck = xy[luck < 1], luck[luck < 1]
    verge = land.verge(xy)
    xy = xy[luck < np.where(verge < 28, 1, 0.4) * (verge > 4) * (verge < 60)]  # thinner away from the road
    xy = xy[land.is_free(xy, 4) & (closest(xy, house_sites)[0] > 8)]
    places = np.column_stack([xy, land.height(xy)])
    models = [
        props.spruce("#2a6b4a", True),
        props.spruce("#1f5a41", True),
        props.spruce("#3a7d4e", False),
        props.boulder(),
    ]
    kinds = dice.choice(len(models), len(xy), p=(0.36, 0.3, 0.24, 0.1))
    for kind, model in enumerate(models):
        at = places[kinds == kind]
        yield model.stamped(at, dice.uniform(0, 6.3, len(at)), dice.uniform(0.75, 1.35, len(at)))
