"""A move's events laid out in time. It only reads them, so no frame rate can change the board."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from workbench.games.balloons.engine import timeline
from workbench.games.balloons.engine.timeline import Balloon, Scene
from workbench.games.balloons.spec import BalloonsSpec
from workbench.games.balloons.view import art, board, overlays
from workbench.kit import Ellipse, Event, Picture, Polygon, Shape

_GATHERED = 0.55  # of a merge; then the new balloon pops up
_STAGGER = 0.3  # of a refill, from the first drop's start to the last's
_COMBO_COLOURS = (art.ACCENT, art.BERRY, "#8a5cf0")


@dataclass(frozen=True)
class _Span:
    """`draw` takes how far through the span the clock is, from 0 to 1."""

    start: float
    length: float
    draw: Callable[[float], Any]

    def holds(self, ms: float) -> bool:
        return self.start <= ms < self.start + self.length

    def at(self, ms: float) -> Any:
        return self.draw((ms - self.start) / self.length)


class Animation:
    """Times are in milliseconds. Balloons move until `busy`; labels may linger until `end`."""

    def __init__(self, spec: BalloonsSpec, before: Mapping[str, Any], events: list[Event]) -> None:
        self._spec, self.busy = spec, 0.0
        self._beats: list[_Span] = []
        self._effects: list[_Span] = []
        self.cues: list[dict[str, Any]] = []
        scenes = timeline.scenes(before, events)
        self._last = scenes[-1]
        for index, event in enumerate(events):
            old, new = scenes[index : index + 2]
            if event["kind"] == "merge":
                self._merge(old, event, new, [later for later in events[index + 1 :] if later["kind"] == "merge"])
            elif event["kind"] == "fly":
                self._cue("fly")
                self._effect(partial(_flight, spec, event))
            elif event["kind"] == "settle":
                stop = next(later for later in range(index + 1, len(events)) if events[later]["kind"] != "drop")
                self._beat(spec.feel.refill, partial(_refill, scenes[index : stop + 1], events[index + 1 : stop]))
            elif event["kind"] == "energy" and event["rainbow"] and not old["rainbow"]:
                self._cue("rainbow")
                self._effect(partial(_banner, spec, f"Rainbow! Scores ×{spec.rainbow.multiplier}", art.BERRY, -29))
            elif event["kind"] == "breeze":
                self._cue("breeze")
                self._effect(partial(_gusts, spec), spec.feel.breeze)
                if event["automatic"]:
                    self._effect(partial(_banner, spec, "No chains: a breeze!", art.FAINT, 106))
                self._beat(spec.feel.breeze, partial(_stirred, old, new))
        self.end = max([self.busy, *(effect.start + effect.length for effect in self._effects)])

    def scene(self, ms: float) -> Scene:
        return next((beat.at(ms) for beat in self._beats if beat.holds(ms)), self._last)

    def decorate(self, picture: Picture, ms: float) -> None:
        for effect in self._effects:
            if effect.holds(ms):
                picture.add(*effect.at(ms))

    def _merge(self, old: Scene, event: Event, new: Scene, later: list[Event]) -> None:
        feel, combo, linked = self._spec.feel, event["combo"], overlays.members(old, event["ids"])
        if combo > 1:
            self._effect(lambda _: overlays.chain(linked, art.BERRY), feel.pause)
            self._beat(feel.pause, lambda _: old)
        self._beat(feel.merge * _GATHERED, partial(_gathering, old, linked))
        self._cue("merge", combo)
        self._effect(partial(_burst, event["balloon"]), 2 * feel.merge)
        # Relays happen on one spot, so each score and combo label gives way to the next.
        stay = feel.pause + feel.merge if later else feel.linger
        self._effect(partial(_floating_score, self._spec, event, stay / feel.linger), stay)
        if combo > 1:
            colour = _COMBO_COLOURS[min(combo - 2, len(_COMBO_COLOURS) - 1)]
            self._effect(partial(_banner, self._spec, f"{combo} COMBO" + "!" * (combo - 1), colour, 30), stay)
        self._beat(feel.merge * (1 - _GATHERED), partial(_popping, new, event["balloon"]))

    def _beat(self, length: float, draw: Callable[[float], Scene]) -> None:
        self._beats.append(_Span(self.busy, length, draw))
        self.busy += length

    def _effect(self, draw: Callable[[float], list[Shape]], length: float | None = None) -> None:
        self._effects.append(_Span(self.busy, self._spec.feel.linger if length is None else length, draw))

    def _cue(self, sound: str, step: int = 1) -> None:
        self.cues.append({"sound": sound, "step": step, "ms": self.busy})


def _eased(t: float) -> float:
    return t * t * (3 - 2 * t)


def _between(a: Mapping[str, Any], b: Mapping[str, Any], t: float) -> dict[str, float]:
    return {axis: a[axis] + (b[axis] - a[axis]) * t for axis in ("x", "y")}


def _with_on_top(scene: Scene, moved: list[Balloon]) -> Scene:
    ids = {balloon["id"] for balloon in moved}
    return scene | {"balloons": [balloon for balloon in scene["balloons"] if balloon["id"] not in ids] + moved}


def _gathering(scene: Scene, linked: list[Balloon], t: float) -> Scene:
    """Each balloon slides along the chain to its end."""
    moved, links = [], len(linked) - 1
    for index, balloon in enumerate(linked):
        along = index + (links - index) * t
        link = min(int(along), links - 1)
        place = _between(linked[link], linked[link + 1], along - link)
        moved.append(balloon | place | {"radius": balloon["radius"] * (1 - 0.25 * t)})
    return _with_on_top(scene, moved)


def _popping(scene: Scene, made: Balloon, t: float) -> Scene:
    return _with_on_top(scene, [made | {"radius": made["radius"] * (0.8 + 0.2 * t + 0.32 * math.sin(math.pi * t))}])


def _refill(scenes: list[Scene], drops: list[Event], t: float) -> Scene:
    """`scenes` runs from before the settling to after the last drop."""
    pairs = zip(scenes[0]["balloons"], scenes[1]["balloons"], strict=True)
    balloons = [new | _between(old, new, _eased(min(1.25 * t, 1))) for old, new in pairs]
    falling = 0
    for index, drop in enumerate(drops):
        own = min((t - _STAGGER * index / len(drops)) / (1 - _STAGGER), 1)
        if own > 0:
            balloons.append(_falling(drop, own**1.5))
            falling += 1
    return scenes[1 + falling] | {"balloons": balloons}


def _falling(drop: Event, t: float) -> Balloon:
    balloon: Balloon = drop["balloon"]
    place = drop["places"][drop["taken"]]
    top, touch = {"x": place["entry"], "y": -balloon["radius"]}, {"x": place["entry"], "y": place["touch"]}
    fall, roll = touch["y"] - top["y"], math.hypot(balloon["x"] - touch["x"], balloon["y"] - touch["y"])
    gone = t * (fall + roll)
    return balloon | (
        _between(top, touch, gone / fall) if gone <= fall else _between(touch, balloon, (gone - fall) / roll)
    )


def _stirred(old: Scene, new: Scene, t: float) -> Scene:
    before, after = ({balloon["id"]: balloon for balloon in scene["balloons"]} for scene in (old, new))
    balloons, gust = [], math.sin(math.pi * t)
    for id_ in before | after:
        start, end = before.get(id_) or after[id_], after.get(id_) or before[id_]
        place = _between(start, end, _eased(t))
        place["y"] -= gust * (14 + 5 * (id_ % 4))
        alpha = 1 - t if id_ not in after else t if id_ not in before else 1
        balloons.append((start if t < 0.5 else end) | place | {"alpha": alpha})
    return (old if t < 0.5 else new) | {"balloons": balloons}


def _fading(t: float) -> float:
    return min(1, 4 * (1 - t))


def _burst(made: Balloon, t: float) -> list[Shape]:
    (x, y), reach = board.at(made), made["radius"] * (1.05 + 0.6 * math.sqrt(t))
    return [Ellipse(x, y, reach, reach, stroke=art.colours(made["number"])[1], line=5 * (1 - t), alpha=1 - t)]


def _floating_score(spec: BalloonsSpec, event: Event, share: float, t: float) -> list[Shape]:
    (x, y), text = board.at(event["balloon"]), f"+{event['score']:,}"
    half = art.pill_width(text, 15) / 2
    x = min(max(x, board.LEFT + half), board.LEFT + spec.board.width - half)
    return art.pill(x, y - event["balloon"]["radius"] - 8 - 46 * t * share, text, 15, art.WHITE, art.INK, _fading(t))


def _banner(spec: BalloonsSpec, text: str, colour: str, y: float, t: float) -> list[Shape]:
    size = 19 if t > 0.1 else 14 + 70 * t
    return art.pill(board.LEFT + spec.board.width / 2, board.TOP + y, text, size, colour, alpha=_fading(t))


def _flight(spec: BalloonsSpec, event: Event, t: float) -> list[Shape]:
    balloon = event["balloon"]
    (x, y), radius = board.at(balloon), balloon["radius"] * (1 + min(1.5 * t, 0.3))
    x, y = x + 14 * math.sin(7 * t), y - (y + 2 * radius) * t * t
    shapes: list[Shape] = []
    for ray in range(12):
        dx, dy = math.cos(ray * math.tau / 12 + t), math.sin(ray * math.tau / 12 + t)
        points = [(x + dx * radius * out, y + dy * radius * out) for out in (1.15, 1.35 + 0.4 * t)]
        shapes.append(Polygon(points, closed=False, stroke=art.RAINBOW[ray % len(art.RAINBOW)], line=4))
    text = f"{balloon['number']} flies! +{event['score']:,}"
    return [*_banner(spec, text, art.GOLD, 68, t), *shapes, *art.token(balloon["number"], x, y, radius)]


def _gusts(spec: BalloonsSpec, t: float) -> list[Shape]:
    shapes: list[Shape] = []
    for row in range(1, 7):
        left, y = (spec.board.width + 160) * t - 160 + 40 * (row % 3), board.TOP + spec.board.height * row / 7
        points = [(left + 12 * step, y + 5 * math.sin(0.7 * step + row)) for step in range(11)]
        shapes.append(Polygon(points, closed=False, stroke=art.WHITE, line=4, alpha=math.sin(math.pi * t)))
    return shapes
