"""The bot that drives every car. It works the same four controls as the player, in its vehicle's style."""

import math

from workbench.compiler.kernels.minstd import MODULUS
from workbench.games.racer.engine.course import CAR_RADIUS, Array
from workbench.games.racer.engine.physics import TRAIN_HALF_WIDTH, clamp, full_lock, grip_of, locate, train_nose
from workbench.games.racer.engine.state import SECTORS
from workbench.kit import Record, advance, inlined

THINK_TICKS = 6
"""It decides ten times a second, and holds the controls in between."""
_MOOD_TICKS = 120
_PASSING_ROOM = 2 * CAR_RADIUS + 0.7
_STOP_LINE = 11.0
_ROOM_TO_TURN = 3.5
_LINING_UP_NODES = 24
_BOOST_MARGIN = 15.0


@inlined
def roll(car: Record) -> float:
    """A random number from 0 to 1, on the car's own stream."""
    car.rng = advance(car.rng)
    return car.rng / MODULUS  # type: ignore[no-any-return]


@inlined
def around(gap: float, length: float) -> float:
    """A gap in distance as the shorter way round the lap."""
    if abs(gap) < 0.49 * length:  # nearly always, and it saves a division
        return gap
    return gap - length * math.floor(gap / length + 0.5)


@inlined
def _onward(node: Record, car: Record) -> int:
    return node.fork if car.daring and node.fork >= 0 else node.next  # type: ignore[no-any-return]


@inlined
def _waypoint(nodes: Array, car: Record) -> int:
    """The car's node, or where two roads overlap, the one on the road that it means to take."""
    node = nodes[car.node]
    if node.twin >= 0 and (node.road > 0) != (car.daring > 0):
        twin, _, offset = locate(nodes, node.twin, car.x, car.y)
        if abs(offset) < nodes[twin].half + (4 if node.road == 0 else -1):
            return twin
    return car.node  # type: ignore[no-any-return]


@inlined
def _lined_up(nodes: Array, car: Record, index: int) -> float:
    """The share of its offset to keep. It falls to nothing at the narrow mouth of a shortcut that it means to take."""
    if car.daring:
        for step in range(_LINING_UP_NODES):
            if nodes[index].fork >= 0:
                return (step / _LINING_UP_NODES) ** 2
            index = nodes[index].next
    return 1.0


@inlined
def _pace(rules: Record, state: Record, seat: int, by_hand: bool) -> float:
    """The car's form after rubber-banding: toward the player, or toward its rivals' mean if only bots drive."""
    car, race = state.cars[seat], rules.race
    if not race.rubber_band or rules.cars == 1:
        return car.form  # type: ignore[no-any-return]
    rivals = -car.distance
    for other in range(rules.cars):
        rivals += state.cars[other].distance
    mark = state.cars[state.player].distance if by_hand else rivals / (rules.cars - 1)
    return car.form * (1 + race.rubber_strength * clamp((mark - car.distance) / race.rubber_reach, -1.0, 1.0))  # type: ignore[no-any-return]


@inlined
def _safe_speed(
    rules: Record, nodes: Array, vehicle: Record, car: Record, index: int, speed: float, pace: float
) -> float:
    """The fastest that it can go now and still brake for every corner in sight."""
    cornering = vehicle.nerve * car.judgement * pace * pace * (1 - rules.physics.sway_grip * vehicle.sway)
    least, braked = 1e9, 0.0
    for step in range(200):
        node = nodes[index]
        grip = grip_of(rules.physics, vehicle, node.ice_low < node.ice_high, node.bumps_low < node.bumps_high)
        least = min(least, cornering * grip * node.line_radius + braked)
        if step:
            braked += 2 * rules.drivers.braking * grip * node.step
        if braked > (speed + 3) * (speed + 3):
            break
        index = _onward(node, car)
    return max(math.sqrt(least), 4.0)


@inlined
def _speed_for_trains(rules: Record, state: Record, vehicle: Record, car: Record, s: float, speed: float) -> float:
    """No limit if it will be over before the train or arrive after it; otherwise one that stops at the line."""
    limit = 1e9
    for index in range(rules.crossing_count):
        crossing, train = rules.crossings[index], rules.train
        gap = around(crossing.s - s, rules.length)
        if TRAIN_HALF_WIDTH + 2 < gap < 200:
            nose = train_nose(rules, state, index)
            arrives = (-crossing.half - nose) / train.speed
            leaves = (crossing.half + rules.train_length - nose) / train.speed
            if leaves < 0:
                arrives, leaves = arrives + train.period, leaves + train.period
            too_late = (gap + 8) / max(0.9 * speed, 5.0) > arrives
            if too_late and (gap - _STOP_LINE) / max(speed, 1.0) < leaves:
                grip = grip_of(rules.physics, vehicle, car.on_ice, car.on_bumps)
                limit = min(limit, math.sqrt(2 * rules.drivers.braking * grip * max(gap - _STOP_LINE, 0.0)))
    return limit


@inlined
def _traffic(rules: Record, nodes: Array, state: Record, seat: int, speed: float) -> tuple[float, float]:
    """The offset from the racing line that passes or rams the nearest rival, and a speed that queues behind it."""
    car = state.cars[seat]
    node = nodes[car.node]
    lane, limit, nearest = car.drift, 1e9, 1e9
    for other in range(rules.cars):
        rival = state.cars[other]
        gap = around(rival.distance - car.distance, rules.length)
        if other == seat or not -4 < gap < min(nearest, 60.0) or nodes[rival.node].road != node.road:
            continue
        theirs = max(rival.vx * node.tx + rival.vy * node.ty, 0.0)
        if gap > 8 + 1.5 * max(speed - theirs, 0.0):
            continue
        nearest = gap
        if car.ramming and theirs > 10:
            lane = rival.offset - node.line
            continue
        left, right = rival.offset + _PASSING_ROOM, rival.offset - _PASSING_ROOM
        if right < node.line + car.drift < left or gap < 5:
            go_left = left <= node.high + 0.7 and (car.offset > rival.offset or right < node.low - 0.7)
            wanted = max(left, node.line + car.drift) if go_left else min(right, node.line + car.drift)
            lane = wanted - node.line
        if gap > 3 and abs(rival.offset - car.offset) < 2 * CAR_RADIUS:
            limit = theirs + gap - 4.5
    return lane, limit


@inlined
def _clear_to_boost(rules: Record, nodes: Array, vehicle: Record, car: Record) -> bool:
    """Whether the whole of a boost would be spent on a dry main road with no sharp corner."""
    reach = vehicle.top_speed * (1 + vehicle.boost_strength) * vehicle.boost_duration + _BOOST_MARGIN
    index = car.node
    while reach > 0:
        node = nodes[index]
        if node.ice_low < node.ice_high or node.radius < rules.drivers.sharp_radius or node.road or node.twin >= 0:
            return False
        reach, index = reach - node.step, node.next
    return True


@inlined
def _change_mood(rules: Record, state: Record, vehicle: Record, car: Record) -> None:
    if state.tick % _MOOD_TICKS == 0:
        car.judgement = 1 + rules.drivers.wobble * (2 * roll(car) - 1) * 2
        car.drift = rules.drivers.wander * (2 * roll(car) - 1)
        car.ramming = roll(car) < vehicle.aggression
    if car.planned_lap <= car.gates // SECTORS:
        car.planned_lap = car.gates // SECTORS + 1
        car.daring = roll(car) < vehicle.daring


@inlined
def think(rules: Record, nodes: Array, state: Record, seat: int, by_hand: bool) -> None:
    """Set a car's controls."""
    car, vehicle = state.cars[seat], rules.vehicles[seat]
    _change_mood(rules, state, vehicle, car)
    index, speed = _waypoint(nodes, car), car.vx * car.hx + car.vy * car.hy
    pace = _pace(rules, state, seat, by_hand)
    lane, queue = _traffic(rules, nodes, state, seat, speed)
    car.lane += clamp(lane - car.lane, -0.5, 0.5)
    corners = _safe_speed(rules, nodes, vehicle, car, index, speed, pace)
    trains = _speed_for_trains(rules, state, vehicle, car, nodes[index].s, speed)
    # Unless a train is coming it never stops for a rival, since a car parked on a narrow road has to be pushed along.
    queue = max(queue, 4.0) if trains > 1e8 else queue - 1.5
    wanted = min(corners, queue, trains, 1e9 if car.boosting or speed > vehicle.top_speed else vehicle.top_speed * pace)

    # Pure pursuit of a waypoint, further ahead the faster it goes.
    for _ in range(2 + int((1.5 + 0.36 * abs(speed)) / nodes[index].step)):
        index = _onward(nodes[index], car)
    goal = nodes[index]
    offset = clamp((goal.line + car.lane) * _lined_up(nodes, car, index), goal.low, goal.high)
    dx, dy = goal.x - goal.ty * offset - car.x, goal.y + goal.tx * offset - car.y
    forward, leftward, squared = dx * car.hx + dy * car.hy, dy * car.hx - dx * car.hy, dx * dx + dy * dy + 1e-9
    bend = 2 * (leftward - 0.7 * car.slip * forward) / squared
    grip = grip_of(rules.physics, vehicle, car.on_ice, car.on_bumps)
    rolling = max(speed, 2.0)
    yaw = 1.7 * bend * rolling - 0.5 * car.spin - 1.2 * car.slip
    car.steer = clamp(-yaw / full_lock(vehicle, grip, rolling, car.throttle), -1.0, 1.0)
    if forward < 0:
        car.steer, wanted = -1.0 if leftward > 0 else 1.0, min(wanted, 6.0)
        if goal.half < _ROOM_TO_TURN and forward < -abs(leftward) and not car.fresh:
            wanted = 0.0  # it waits for the rescue
    car.throttle = clamp((wanted - speed) * 1.5 + 0.5, 0.0, 1.0) if wanted > 1 else 0.0
    car.brake = clamp((speed - wanted) * 0.6, 0.0, 1.0) if speed > 1 else 0.0

    if car.reversing:
        car.reversing -= 1
        car.throttle, car.brake, car.steer = 0.0, 1.0, 1.0 if leftward > 0 else -1.0
    elif wanted > 3 and abs(speed) < 1 and 1.2 < car.stuck < 1.9:
        car.reversing = 9
    settled = forward > 0 and abs(car.steer) < 0.4 and speed > 0.6 * vehicle.top_speed
    unhindered = min(corners, queue) > speed + 2 and trains > 1e8
    car.boost = car.charge >= 1 and settled and unhindered and _clear_to_boost(rules, nodes, vehicle, car)
