"""What is drawn over the board: chains for the player, neighbours and landing places for the designer."""

import math
from collections.abc import Sequence
from itertools import pairwise

from workbench.games.balloons.engine import moves
from workbench.games.balloons.engine.timeline import Balloon, Scene, in_words
from workbench.games.balloons.spec import BalloonsSpec
from workbench.games.balloons.view import art
from workbench.games.balloons.view.board import LEFT, TOP, at, board
from workbench.kit import Ellipse, Event, Picture, Polygon, Shape


def members(scene: Scene, ids: Sequence[int]) -> list[Balloon]:
    by_id = {balloon["id"]: balloon for balloon in scene["balloons"]}
    return [by_id[id_] for id_ in ids]


def _bar(a: Balloon, b: Balloon, colour: str, line: float, alpha: float = 1) -> Shape:
    """A line between two balloons that stops short of their figures."""
    (ax, ay), (bx, by) = at(a), at(b)
    length = math.dist((ax, ay), (bx, by)) or 1
    shares = (0.52 * a["radius"] / length, 1 - 0.52 * b["radius"] / length)
    points = [(ax + (bx - ax) * share, ay + (by - ay) * share) for share in shares]
    return Polygon(points, closed=False, stroke=colour, line=line, alpha=alpha)


def ring(balloon: Balloon, colour: str, line: float = 3) -> Shape:
    (x, y), radius = at(balloon), balloon["radius"]
    return Ellipse(x, y - 0.02 * radius, 0.95 * radius, 0.99 * radius, stroke=colour, line=line)


def chain(linked: Sequence[Balloon], colour: str) -> list[Shape]:
    """The last balloon, where the chain gathers, has the heaviest ring."""
    shapes = [ring(balloon, colour, 4.5 if balloon is linked[-1] else 2.5) for balloon in linked]
    for a, b in pairwise(linked):
        shapes += [_bar(a, b, art.WHITE, 9), _bar(a, b, colour, 5)]
    return shapes


def tag(linked: Sequence[Balloon], text: str, colour: str) -> list[Shape]:
    """A small label on the first of some linked balloons, on the side away from the second."""
    (x, y), away = at(linked[0]), 1 if linked[1]["y"] < linked[0]["y"] - 1 else -1
    return art.pill(x, y + away * 0.82 * linked[0]["radius"], text, 11, colour)


def neighbours(spec: BalloonsSpec, scene: Scene) -> list[Shape]:
    """Blue where the numbers could follow each other in a chain, and grey where not."""
    return [
        _bar(a, b, art.ACCENT, 3) if abs(a["number"] - b["number"]) <= 1 else _bar(a, b, art.FAINT, 1.2, 0.8)
        for a, b in moves.neighbour_pairs(spec, scene["balloons"])
    ]


def landings(drop: Event) -> list[Shape]:
    """Each place that a drop tried: its score at the top of its lane, its way down, and where it came to rest."""
    shapes: list[Shape] = []
    radius = drop["balloon"]["radius"]
    for index, place in sorted(enumerate(drop["places"]), key=lambda pair: pair[0] == drop["taken"]):
        colour, line = (art.BERRY, 3) if index == drop["taken"] else (art.FAINT, 1.5)
        lane, (x, y) = LEFT + place["entry"], at(place)
        way = [(lane, TOP + 14), (lane, TOP + max(place["touch"] - radius, 14)), (x, y - radius)]
        shapes += [
            Ellipse(x, y, radius, radius, stroke=colour, line=line),
            Polygon(way, closed=False, stroke=colour, line=1.5, alpha=0.7),
            *art.pill(lane, TOP + 14, str(place["worth"]) if place["fits"] else "full", 12, colour),
        ]
    return shapes


def step(spec: BalloonsSpec, before: Scene, event: Event, after: Scene, with_neighbours: bool = False) -> Picture:
    """One event of a move. A merge shows its chain just before it gathers; anything else shows what it led to."""
    scene = before if event["kind"] in ("merge", "fly") else after
    picture = board(spec, scene)
    if with_neighbours:
        picture.add(*neighbours(spec, scene))
    if event["kind"] == "merge":
        picture.add(*chain(members(before, event["ids"]), art.BERRY if event["combo"] > 1 else art.ACCENT))
    elif event["kind"] == "fly":
        picture.add(ring(event["balloon"], art.GOLD, 4.5))
    elif event["kind"] == "drop":
        picture.add(*landings(event))
    picture.caption = in_words(event)
    return picture
