"""A play's line of moves as time: going to any tick, and a recording of every tick."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real

import numpy as np

from workbench.games.racer.bots.time_trial import time_trial
from workbench.games.racer.engine import moves
from workbench.games.racer.engine.course import Array
from workbench.games.racer.engine.state import DT, SAMPLE, TICKS_PER_SECOND, RaceState, pack
from workbench.games.racer.spec import RacerSpec, racer_spec
from workbench.kit import Move, Play, Record, SpecError, brief


def merged(line: Iterable[Move]) -> list[Move]:
    """The same driving in fewer moves: neighbours with equal controls are joined, up to a second."""
    joined: list[Move] = []
    for move in line:
        ticks = moves.ticks_of(move)
        if joined and ticks and joined[-1] | {"ticks": 0} == move | {"ticks": 0}:
            ticks += moves.ticks_of(joined[-1])
            if ticks <= TICKS_PER_SECOND or ticks >= moves.MAX_TICKS // 2:
                joined[-1] = move | {"ticks": min(ticks, moves.MAX_TICKS)}
                continue
        joined.append(move)
    return joined


def seek_tick(play: Play, tick: int) -> None:
    """Go to a tick of the line, or to its end. A move that spans the tick is split, and the rest stays upcoming."""
    line, position, reached = play.moves + play.upcoming, 0, 0
    while position < len(line) and reached + moves.ticks_of(line[position]) <= tick:
        reached, position = reached + moves.ticks_of(line[position]), position + 1
    with play.as_one_change():
        # A move at a time, because after an edit the race may be over before its moves are.
        play.seek(min(position, play.position))
        while play.position < position and not play.state.now["over"]:
            play.redo()
        if position < len(line) and reached < tick and not play.state.now["over"]:
            move, head = line[position], tick - reached
            tail = move | {"ticks": moves.ticks_of(move) - head}
            play.line_up([move | {"ticks": head}, *merged([tail, *line[position + 1 :]])])
            play.redo()


def without_removed_vehicle(play: Play) -> list[Move]:
    """If the line is that of a vehicle which an edit has removed: as long a race, of bots alone."""
    line, ids = play.upcoming, racer_spec(play.spec).ids
    if all(move.get("vehicle", ids[0]) in ids for move in line):
        return []
    return [{"ticks": min(max(sum(map(moves.ticks_of, line)), 1), moves.MAX_TICKS), "auto": True}]


def scrub(play: Play, seconds: float) -> Play:
    """Go to a moment of the race, in seconds from the start. Acting there takes the wheel, and `redo` carries on."""
    spec = racer_spec(play.spec)
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not -spec.race.countdown <= seconds < 1e7:
        raise SpecError(f"seconds: must be a number from {-spec.race.countdown} up, not {brief(seconds)}")
    seek_tick(play, round((seconds + spec.race.countdown) * TICKS_PER_SECOND))
    return play


def handed_over(play: Play, seat: int) -> list[Move] | None:
    """Moves that reach this moment with the player in `seat`, or None if driving by hand has changed the race."""
    spec, tick = racer_spec(play.spec), play.state.tick
    driving = [{"ticks": tick, "auto": True}] if tick else []
    state = moves.on_the_grid(play.state.setup, play.seed)
    for move in driving:
        moves.hold(state, move)
    same = all(np.array_equal(state.cars[name], play.state.cars[name]) for name in ("x", "y", "vx", "vy", "charge"))
    return [{"vehicle": spec.ids[seat]}, *driving] if same else None


@dataclass(frozen=True, eq=False)
class RaceTrace:
    """A whole line of moves. `trace[tick, seat]` is a SAMPLE, and `end` is the state after the last move."""

    spec: RacerSpec
    seed: int
    trace: Array
    end: RaceState
    _trials: dict[str, float | None] = field(default_factory=dict)

    @classmethod
    def of(cls, play: Play) -> "RaceTrace":
        spec, line = racer_spec(play.spec), play.moves + (without_removed_vehicle(play) or play.upcoming)
        state = moves.on_the_grid(pack(spec), play.seed)
        room = min(sum(map(moves.ticks_of, line)), state.setup.rules["last_tick"])
        trace = np.zeros((room + 1, len(spec.vehicles)), SAMPLE)
        for name in set(SAMPLE.names or ()) - {"speed"}:
            trace[name][0] = state.cars[name]
        for move in line:
            if "vehicle" not in move:
                moves.hold(state, move, trace=trace[state.tick + 1 :])
            else:
                state.now["player"] = spec.seat(move["vehicle"])
        return cls(spec, play.seed, trace[: state.tick + 1].copy(), state)

    @property
    def clock(self) -> Array:
        """The seconds from the start at each tick."""
        return np.arange(len(self.trace)) * DT - self.spec.race.countdown

    def gaps(self, seat: int) -> Array:
        """Metres ahead of the best-placed rival at each tick: negative when behind."""
        distances = self.trace["distance"]
        rivals = np.delete(distances, seat, axis=1)
        return np.asarray(distances[:, seat] - (rivals.max(axis=1) if rivals.size else distances[:, seat]))

    def best_lap(self, vehicle: str) -> float | None:
        return min(self.end.lap_times(self.spec.seat(vehicle)), default=None)

    def time_trial(self, vehicle: str) -> float | None:
        if vehicle not in self._trials:
            self._trials[vehicle] = time_trial(self.spec, vehicle)
        return self._trials[vehicle]

    def ghost(self, vehicle: str, now: RaceState, seat: int) -> Record | None:
        """A vehicle's sample in this recording, at the same lap and lap time as the car in `seat` has now."""
        if vehicle not in self.spec.ids:
            return None
        old = self.spec.seat(vehicle)
        laps, old_laps = now.lap_times(seat), self.end.lap_times(old)
        clock = now.clock - sum(laps) + sum(old_laps[: len(laps)])
        tick = round((clock + self.spec.race.countdown) * TICKS_PER_SECOND)
        return self.trace[tick, old] if len(old_laps) >= len(laps) and 0 <= tick < len(self.trace) else None
