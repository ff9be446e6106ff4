"""How a car moves and what it hits. Ground plane only: height comes from the road."""

import math

from workbench.games.racer.engine.course import CAR_RADIUS, Array
from workbench.games.racer.engine.state import BARRIER, BOOST, CONTACT, DT, GRAVITY, OBSTACLE, TRAIN
from workbench.kit import Record, inlined, kernel

AXLE = 1.1
"""To another car, a car is two discs, this far ahead of and behind its centre."""
TRAIN_HALF_WIDTH = 1.6
SPEED_LIMIT = 110.0
"""No pile-up can throw a car further in a tick than its own width."""
HARD_HIT = 2.0
"""A closing speed below this is a rub, and makes no event."""

# Fixed constants of the driving model. The numbers that a designer balances are in the spec.
_WHEEL_RATE = 7.0  # full locks a second, so that a key press turns the wheel gradually
_YAW_RESPONSE = 10.0
_TYRE_STIFFNESS = 9.0
_ROLL_STIFFNESS, _ROLL_DAMPING = 36.0, 3.5
_OVERSPEED_DRAG = 0.7
_BRUISE_TICKS = 30


@inlined
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inlined
def grip_of(physics: Record, vehicle: Record, on_ice: int, on_bumps: int) -> float:
    """In m/s²."""
    grip: float = vehicle.grip * GRAVITY
    if on_ice:
        grip *= physics.ice_grip
    if on_bumps:
        grip *= 1 - physics.bump_grip * (1 - vehicle.suspension)
    return grip


@inlined
def full_lock(vehicle: Record, grip: float, speed: float, throttle: float) -> float:
    """The yaw rate that full lock asks for. It is a little more than the tyres can follow, and so cars slide."""
    asked = (0.2 * grip + 0.9 * vehicle.grip * GRAVITY) * (1 + vehicle.oversteer * (0.3 + 0.85 * throttle))
    return min(speed / vehicle.turning_radius, asked / max(speed, 1.0))  # type: ignore[no-any-return]


@inlined
def meter(vehicle: Record, car: Record) -> None:
    """Boost fires only when full, drains, and then charges from nothing."""
    if car.boost and not car.boosting and car.charge >= 1:
        car.boosting, car.rash = 1, 0
        car.events |= BOOST
    if car.boosting:
        car.charge -= DT / vehicle.boost_duration
        if car.charge < 1e-9:
            car.charge, car.boosting = 0.0, 0
    else:
        car.charge += DT / vehicle.boost_recharge
        if car.charge > 1 - 1e-9:
            car.charge = 1.0


@inlined
def _push(physics: Record, vehicle: Record, car: Record, ahead: float, grip: float) -> float:
    """The speed along the heading after a tick of engine, boost, brakes and drag."""
    share = max(ahead, 0.0) / vehicle.top_speed
    engine = min(vehicle.power * 1000 / (vehicle.mass * max(ahead, 1.0)), grip)
    gain: float = car.throttle * engine * max(1 - share * share * share * share, 0.0)
    loss = physics.coasting * (1 - car.throttle)
    if car.boosting and not car.brake:
        room = vehicle.top_speed * (1 + vehicle.boost_strength) - ahead
        gain, loss = gain + clamp(room * 6, 0.0, physics.boost_push * vehicle.boost_strength), 0.0
    else:
        loss += _OVERSPEED_DRAG * max(ahead - vehicle.top_speed, 0.0)
    if car.on_bumps:
        loss += physics.bump_drag * (1 - vehicle.suspension) * abs(ahead)
    if ahead > 0.5:
        loss += car.brake * grip
    elif car.brake:
        gain -= car.brake * clamp((physics.reverse_speed + ahead) * 4, 0.0, 0.6 * grip)
        loss *= 1 - car.brake
    ahead += gain * DT
    return ahead - clamp(ahead, -loss * DT, loss * DT)


@inlined
def drive(physics: Record, vehicle: Record, car: Record) -> None:
    """One tick under the car's four controls, on the surface that it stands on. `turn` must follow."""
    meter(vehicle, car)
    grip = grip_of(physics, vehicle, car.on_ice, car.on_bumps) * (1 - physics.sway_grip * min(abs(car.roll), 1.5))
    ahead, aside = car.vx * car.hx + car.vy * car.hy, car.vy * car.hx - car.vx * car.hy
    car.slip = aside / max(abs(ahead), 5.0)
    car.wheel += clamp(-car.steer - car.wheel, -_WHEEL_RATE * DT, _WHEEL_RATE * DT)
    asked = car.wheel * full_lock(vehicle, grip, abs(ahead), car.throttle)
    straightening = clamp(car.slip, -1.0, 1.0) * (2.6 - 1.3 * vehicle.oversteer)
    asked = asked + straightening if ahead >= 0 else -asked - straightening
    car.spin += (asked - car.spin) * _YAW_RESPONSE * (1 - 0.35 * vehicle.sway) * DT
    sideways = clamp(-aside * _TYRE_STIFFNESS, -grip, grip)
    lean = vehicle.sway * sideways / (vehicle.grip * GRAVITY)
    car.roll_rate += (_ROLL_STIFFNESS * (lean - car.roll) - _ROLL_DAMPING * car.roll_rate) * DT
    car.roll += car.roll_rate * DT
    ahead = clamp(_push(physics, vehicle, car, ahead, grip), -SPEED_LIMIT, SPEED_LIMIT)
    aside += sideways * DT
    car.vx, car.vy = ahead * car.hx - aside * car.hy, ahead * car.hy + aside * car.hx
    car.x += car.vx * DT
    car.y += car.vy * DT


@inlined
def turn(car: Record) -> None:
    """The end of a tick of `drive`. Done for every car in a loop of its own, their slow divisions overlap."""
    hx, hy = car.hx - car.hy * car.spin * DT, car.hy + car.hx * car.spin * DT
    scale = 1 / math.sqrt(hx * hx + hy * hy)
    car.hx, car.hy = hx * scale, hy * scale


@inlined
def _bruise(car: Record, kind: int, closing: float) -> None:
    """One event for a knock, however many ticks it lasts."""
    if closing > HARD_HIT:
        if not car.bruised:
            car.events |= kind
        car.bruised = _BRUISE_TICKS


@kernel
def collide(physics: Record, first: Record, a: Record, second: Record, b: Record) -> None:
    """Part two cars that overlap. Each gives way in proportion to the other's mass and resistance."""
    nearest, nx, ny, end_a, end_b = 4 * CAR_RADIUS * CAR_RADIUS, 0.0, 0.0, 0.0, 0.0
    for i in (-AXLE, AXLE):
        for j in (-AXLE, AXLE):
            dx, dy = b.x + j * b.hx - a.x - i * a.hx, b.y + j * b.hy - a.y - i * a.hy
            if dx * dx + dy * dy < nearest:
                nearest, nx, ny, end_a, end_b = dx * dx + dy * dy, dx, dy, i, j
    if not end_a:
        return
    gap = math.sqrt(nearest)
    nx, ny = (nx / gap, ny / gap) if gap > 1e-9 else (-a.hy, a.hx)
    weight_a, weight_b = first.mass * (1 + first.resistance), second.mass * (1 + second.resistance)
    closing = max((a.vx - b.vx) * nx + (a.vy - b.vy) * ny, 0.0)
    overlap = min(2 * CAR_RADIUS - gap, 0.5)
    for car, vehicle, share, end in ((a, first, -weight_b, end_a), (b, second, weight_a, end_b)):
        share /= weight_a + weight_b
        kick = share * closing * (1 + physics.bounce)
        car.x += nx * share * overlap
        car.y += ny * share * overlap
        car.vx += nx * kick
        car.vy += ny * kick
        car.spin += clamp(0.4 * kick * end * (car.hx * ny - car.hy * nx) * (1 - vehicle.resistance), -3.0, 3.0)
        _bruise(car, CONTACT, closing)


@kernel
def rebound(physics: Record, vehicle: Record, car: Record, nx: float, ny: float, depth: float, kind: int) -> None:
    """Put a car back out of something solid, whose surface faces along `nx, ny`."""
    car.x += nx * depth
    car.y += ny * depth
    closing = -(car.vx * nx + car.vy * ny)
    if closing > 0:
        along = car.vy * nx - car.vx * ny
        loss = physics.scrape * closing * (1 - vehicle.resistance)
        along -= clamp(along, -loss, loss)
        car.vx, car.vy = nx * closing * physics.bounce - ny * along, ny * closing * physics.bounce + nx * along
        # A glancing blow turns the nose along the barrier.
        into = -(car.hx * nx + car.hy * ny)
        if into > 0:
            car.spin += (car.hx * ny - car.hy * nx) * min(0.25 * closing + into, 2.5)
            car.spin = clamp(car.spin, -4.0, 4.0)
        _bruise(car, kind, closing)


@inlined
def hit_obstacles(rules: Record, vehicle: Record, car: Record, s: float) -> None:
    for index in range(rules.obstacle_count):
        obstacle = rules.obstacles[index]
        dx, dy, reach = car.x - obstacle.x, car.y - obstacle.y, obstacle.radius + CAR_RADIUS
        if 0 < dx * dx + dy * dy < reach * reach and abs(s - obstacle.s) < reach + 20:
            gap = math.sqrt(dx * dx + dy * dy)
            rebound(rules.physics, vehicle, car, dx / gap, dy / gap, reach - gap, OBSTACLE)


@inlined
def train_nose(rules: Record, state: Record, index: int) -> float:
    """How far left of the road's centre the nose of a crossing's train is. It comes from the right."""
    train = rules.train
    seconds = (state.tick * DT + (state.train_phase + 0.37 * index) * train.period) % train.period
    return (seconds - train.warning) * train.speed - rules.crossings[index].half  # type: ignore[no-any-return]


@inlined
def is_shut(rules: Record, state: Record, index: int) -> bool:
    """Whether a crossing's lights are flashing."""
    return train_nose(rules, state, index) - rules.train_length < rules.crossings[index].half  # type: ignore[no-any-return]


@inlined
def hit_train(rules: Record, state: Record, car: Record, index: int) -> None:
    crossing, nose = rules.crossings[index], train_nose(rules, state, index)
    dx, dy = car.x - crossing.x, car.y - crossing.y
    along, across = dx * crossing.tx + dy * crossing.ty, dy * crossing.tx - dx * crossing.ty
    reach = TRAIN_HALF_WIDTH + CAR_RADIUS + AXLE
    if abs(along) < reach and nose - rules.train_length - CAR_RADIUS < across < nose + CAR_RADIUS:
        back = rules.train.knockback * (1.0 if along > TRAIN_HALF_WIDTH else -1.0)
        carried = 0.25 * rules.train.knockback
        car.vx, car.vy = crossing.tx * back - crossing.ty * carried, crossing.ty * back + crossing.tx * carried
        car.spin = -2.0
        if car.bruised <= _BRUISE_TICKS:
            car.events |= TRAIN
        car.bruised = 2 * _BRUISE_TICKS


@inlined
def locate(nodes: Array, index: int, x: float, y: float) -> tuple[int, float, float]:
    """From a node nearby: the node that a point has passed, its share of the way to the next, and its offset."""
    for _ in range(8):
        node = nodes[index]
        if (x - node.x) * node.tx + (y - node.y) * node.ty >= 0:
            break
        index = node.previous
    for _ in range(8):
        following = nodes[nodes[index].next]
        if (x - following.x) * following.tx + (y - following.y) * following.ty < 0:
            break
        index = nodes[index].next
    node = nodes[index]
    following = nodes[node.next]
    past = (x - node.x) * node.tx + (y - node.y) * node.ty
    short = (following.x - x) * following.tx + (following.y - y) * following.ty
    share = clamp(past / max(past + short, 1e-9), 0.0, 1.0)
    here = (y - node.y) * node.tx - (x - node.x) * node.ty
    there = (y - following.y) * following.tx - (x - following.x) * following.ty
    return index, share, here + (there - here) * share


@inlined
def _room(nodes: Array, index: int, share: float, car: Record) -> float:
    """How far from the middle of the road the car's centre may be."""
    node = nodes[index]
    half: float = node.half + (nodes[node.next].half - node.half) * share
    return max(half - CAR_RADIUS - AXLE * abs(car.hy * node.tx - car.hx * node.ty), 0.2)


@inlined
def keep_on_road(rules: Record, nodes: Array, vehicle: Record, car: Record) -> float:
    """Follow the car to its node, and return its distance round the lap.

    A barrier is a limit on the offset, not a thin thing to be hit, so no speed can tunnel through one.
    """
    index, share, offset = locate(nodes, car.node, car.x, car.y)
    room = _room(nodes, index, share, car)
    if abs(offset) > room and nodes[index].twin >= 0:
        other, other_share, other_offset = locate(nodes, nodes[index].twin, car.x, car.y)
        other_room = _room(nodes, other, other_share, car)
        if abs(other_offset) <= other_room:
            index, share, offset, room = other, other_share, other_offset, other_room
    node = nodes[index]
    following = nodes[node.next]
    if abs(offset) > room:
        inward = -1.0 if offset > 0 else 1.0
        rebound(rules.physics, vehicle, car, -node.ty * inward, node.tx * inward, abs(offset) - room, BARRIER)
        offset = -inward * room
    car.node, car.offset, car.z = index, offset, node.z + (following.z - node.z) * share
    car.on_ice, car.on_bumps = node.ice_low < offset < node.ice_high, node.bumps_low < offset < node.bumps_high
    return node.s + ((following.s if node.next else rules.length) - node.s) * share  # type: ignore[no-any-return]
