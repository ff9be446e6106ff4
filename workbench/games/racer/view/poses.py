"""Where the camera and each moving thing are at a tick. The live scene and the still picture both ask here."""

import math

import numpy as np

from workbench.games.racer.engine.course import Array, beside, course_of
from workbench.games.racer.engine.physics import is_shut, train_nose
from workbench.games.racer.engine.state import DT, RaceState
from workbench.games.racer.spec import WAGON_LENGTH, RacerSpec
from workbench.games.racer.view import models, props
from workbench.games.racer.view.mesh import Mesh, cone, faces, pose, rgb
from workbench.games.racer.view.scenery import scenery_of, signal_posts
from workbench.games.racer.view.terrain import RAIL_REACH
from workbench.kit import Record

WIDTH, HEIGHT = 704, 396
FIELD_OF_VIEW = 56.0
PITCH = math.radians(50)
LEAN = 0.24
"""Radians of body roll at full lean."""
SKY = "#dfe9f3"
_DISTANCE, _LOOK_AHEAD, _PULL_BACK = 34.0, 11.0, 5.0

Poses = dict[str, Array]
"""A 4x4 matrix for the camera and for each actor that shows."""


def cast(spec: RacerSpec) -> dict[str, Mesh]:
    """The model of every actor, by name."""
    actors = {"marker": cone((0, 0, 0), 0.55, 0.9, "#ffd23c", sides=4).posed(pose((0, 0, 0.9), roll=np.pi))}
    lid = cone((0, 0, 0.9), 0.55, 0.01, "#ffd23c", 0.55, 4)
    actors["marker"] = faces(np.concatenate([actors["marker"].quads, lid.quads]), "#ffd23c").lit()
    for seat, vehicle in enumerate(spec.vehicles):
        body = models.vehicle(vehicle.look, vehicle.colour)
        pale = faces(body.quads, body.colours * 0.45 + rgb("#bff0ff") * 0.55)
        actors |= {f"shadow {seat}": models.shadow(vehicle.look), f"car {seat}": body}
        actors |= {f"flame {seat}": models.flame(), f"ghost {seat}": pale}
    for index in range(len(course_of(spec.track).crossings)):
        actors |= {f"wagon {index} {n}": models.rolling_stock(n) for n in range(spec.train.wagons)}
        actors |= {f"lamp {index} {n}": models.warning_lamps() for n in range(2)}
    return actors | {f"spray {index}": props.droplets() for index in range(len(scenery_of(spec.track).falls))}


def opacity(name: str) -> float:
    return {"shadow": 0.3, "ghost": 0.55}.get(name.partition(" ")[0], 1)


def camera(target: Array, heading: tuple[float, float], pitch: float, distance: float) -> Array:
    """Looks along its own -z, with y up, as three.js has it."""
    frame = pose(target, heading, -pitch)
    ahead, left, up = frame[:3, :3].T.copy()
    frame[:3] = np.column_stack([-left, up, -ahead, target - ahead * distance])
    return frame


def chase(car: Record) -> Array:
    size = math.hypot(car["aim_x"], car["aim_y"]) or 1
    hx, hy = car["aim_x"] / size, car["aim_y"] / size
    target = np.array([car["x"] + hx * _LOOK_AHEAD, car["y"] + hy * _LOOK_AHEAD, car["z"]])
    return camera(target, (hx, hy), PITCH, _DISTANCE + _PULL_BACK * car["surge"])


def race(spec: RacerSpec, state: RaceState, seat: int) -> Poses:
    """The race as the camera behind `seat` sees it."""
    cars, seconds = state.cars, state.tick * DT
    poses = {"camera": chase(cars[seat])}
    for index, (car, vehicle) in enumerate(zip(cars, spec.vehicles, strict=True)):
        node, at, heading = (
            state.setup.course.nodes[car["node"]],
            (car["x"], car["y"], car["z"]),
            (car["hx"], car["hy"]),
        )
        pitch = node["slope"] * (heading[0] * node["tx"] + heading[1] * node["ty"])
        shake = car["on_bumps"] * (1.1 - vehicle.suspension) * 0.09
        lean = LEAN * car["roll"] + shake * math.sin(car["distance"] * 0.9)
        body = pose(
            (at[0], at[1], at[2] + 0.1 + abs(lean)), heading, pitch + shake * math.sin(car["distance"] * 1.3), lean
        )
        poses[f"shadow {index}"], poses[f"car {index}"] = pose(at, heading, pitch), body
        if car["boosting"]:
            length = (2.5 + 7 * vehicle.boost_strength) * (1 + 0.18 * math.sin(state.tick * 1.1))
            poses[f"flame {index}"] = body @ pose((-2.3, 0, models.EXHAUST_HEIGHT[vehicle.look]), scale=(length, 1, 1))
    if state.clock < 3:
        poses["marker"] = pose((cars[seat]["x"], cars[seat]["y"], cars[seat]["z"] + 4.4 + 0.3 * math.sin(seconds * 6)))
    for index, (foot, facing) in enumerate(scenery_of(spec.track).falls):
        drop = 3.2 * (1 - seconds * 1.6 % 1)
        poses[f"spray {index}"] = pose(foot, (math.cos(facing), math.sin(facing))) @ pose((-0.1 - 0.21 * drop, 0, drop))
    return poses | _trains(spec, state)


def _trains(spec: RacerSpec, state: RaceState) -> Poses:
    poses, rules = {}, state.setup.rules
    for index, crossing in enumerate(state.setup.course.crossings):
        nose = train_nose(rules, state.now, index)
        for number in range(spec.train.wagons):
            if abs(across := nose - (number + 0.5) * WAGON_LENGTH) < RAIL_REACH + WAGON_LENGTH / 2 + 2:
                at = (*beside(crossing, across), crossing["z"] + 0.2)
                poses[f"wagon {index} {number}"] = pose(at, (-crossing["ty"], crossing["tx"]))
        if is_shut(rules, state.now, index):
            swing = 0.5 if state.tick // 20 % 2 else -0.5
            for number, post in enumerate(signal_posts(crossing)):
                poses[f"lamp {index} {number}"] = pose(post, (crossing["tx"], crossing["ty"])) @ pose(
                    (-0.2, swing, 2.4)
                )
    return poses


def ghost(sample: Record, seat: int) -> Poses:
    return {f"ghost {seat}": pose((sample["x"], sample["y"], sample["z"] + 0.12), (sample["hx"], sample["hy"]))}


def showroom(state: RaceState, seat: int, seconds: float) -> Poses:
    """One vehicle, turning on the start straight, to the left of the picture."""
    node = state.setup.course.at(-25)
    at, angle = np.array([node.x, node.y, node.z + 0.05]), math.atan2(node.ty, node.tx) + 2.4 + 0.8 * seconds
    turning = pose(at, (math.cos(angle), math.sin(angle)))
    target = np.append(beside(node, -3.3), node.z + 1.1)
    return {"camera": camera(target, (node.tx, node.ty), 0.5, 9.5), f"shadow {seat}": turning, f"car {seat}": turning}
