"""The live game with no widget in it: screens, keys, the clock and the ghost, all on top of a play."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Literal

from workbench.games.racer.engine import moves
from workbench.games.racer.engine.state import DT, TICKS_PER_SECOND, RaceState
from workbench.games.racer.engine.timeline import RaceTrace, handed_over, seek_tick, without_removed_vehicle
from workbench.games.racer.spec import RacerSpec, racer_spec
from workbench.games.racer.view import hud, poses
from workbench.games.racer.view.poses import HEIGHT, WIDTH, Poses
from workbench.kit import Move, Picture, Play

Mode = Literal["start", "choose", "drive", "watch", "paused", "review"]
"""`paused` and `review` both stand still: the first offers to drive on. `watch` plays the line back."""

LOOKAHEAD_TICKS = 9
_LONGEST_STEP = 0.25
"""After a longer stall, such as a blocking cell, the race loses that time instead of jumping ahead."""
_AFTER_THE_FLAG = 2.0


def controls(keys: Collection[str]) -> Move:
    held = {"throttle": "up" in keys, "brake": "down" in keys, "steer": ("right" in keys) - ("left" in keys)}
    return {name: int(value) for name, value in held.items() if value} | ({"boost": True} if "boost" in keys else {})


class Session:
    """`state` runs up to a second ahead of the play while the race is moving, and the two agree whenever it stops.

    Driving reaches the play as one move for each stretch of unchanged keys. So the moves depend on the
    ticks at which keys changed, and not on the frame rate.
    """

    def __init__(self, play: Play, changed: Callable[[], None] = lambda: None) -> None:
        self.play, self._changed = play, changed
        self.keys: frozenset[str] = frozenset()
        self.has_keys = False
        """Whether the picture has the keyboard's focus."""
        self.ghost: RaceTrace | None = None
        self.recording = RaceTrace.of(play)
        self.state: RaceState = play.state.copy()
        self.seat = int(self.state.now["player"])
        self.mode: Mode = "review" if play.length else "start"
        self.seconds = 0.0
        self._held: Move = {}
        self._before_showroom: tuple[Mode, int] = (self.mode, self.seat)
        self._turning = False
        self._ahead: list[Move] = []
        self._owed, self._quiet = 0.0, False
        self.close = play.watch(self._follow_play)

    @property
    def spec(self) -> RacerSpec:
        return racer_spec(self.play.spec)

    @property
    def moving(self) -> bool:
        return self.mode in ("drive", "watch") or (self.mode == "choose" and self._turning)

    @property
    def player(self) -> int:
        return int(self.state.now["player"])

    @property
    def wheel(self) -> int:
        """The seat that taking the wheel gives: the one followed, unless another has been driven by hand."""
        return self.seat if self.seat != self.player and handed_over(self.play, self.seat) else self.player

    def _follow_play(self) -> None:
        """The play was changed from outside: by code, the editor or the studio."""
        if self._quiet:
            return
        old, spec = self.recording, self.spec
        followed, player = old.spec.ids[self.seat], int(self.play.state.now["player"])
        is_same_driver = old.spec.ids[self.player] == spec.ids[player]
        self.seat = spec.seat(followed) if is_same_driver and followed in spec.ids else player
        if old.seed != self.play.seed:
            self.ghost = None
        elif old.spec is not spec:
            # A slider sends many changes, and the ghost stays the race from before the first of them.
            before = self.ghost or (old if old.clock[-1] > 0 else None)
            same_track = before and before.spec.track.points == spec.track.points
            self.ghost = before if before and same_track and before.spec.hash != spec.hash else None
            edited = [n for n, vehicle in enumerate(spec.vehicles) if vehicle not in old.spec.vehicles]
            self.seat = edited[0] if len(edited) == 1 else self.seat
        if self.play.length or self.mode not in ("start", "choose"):
            self.mode = "review" if self.play.length else "start"
        self._settle()

    @contextmanager
    def _acting(self) -> Iterator[None]:
        self._quiet = True
        try:
            yield
        finally:
            self._quiet = False

    def _settle(self, record: bool = True) -> None:
        self.state, self._owed = self.play.state.copy(), 0.0
        if record:
            self.recording = RaceTrace.of(self.play)
        self._changed()

    def _commit(self) -> None:
        if ticks := self.state.tick - self.play.state.tick:
            with self._acting():
                if self.mode == "drive":
                    self.play.act({"ticks": ticks} | self._held)
                else:
                    seek_tick(self.play, self.state.tick)

    def pause(self) -> None:
        self.keys = frozenset()
        if self.mode in ("drive", "watch"):
            self._commit()
            driving = self.mode == "drive"
            self.mode = "paused" if driving else "review"
            self._settle(record=driving)
        elif self.moving:
            self._turning = False
            self._changed()

    def command(self, name: str) -> None:
        """A button of a screen, or its key."""
        if self.mode in ("drive", "watch"):
            self.pause()
        self._turning, player = True, self.player
        if name in ("previous", "next"):
            self.seat = (self.seat + (1 if name == "next" else -1)) % len(self.spec.vehicles)
        elif name == "choose" and self.mode != "choose":
            self._before_showroom, self.mode = (self.mode, self.seat), "choose"
        elif name == "back" and self.mode == "choose":
            self.mode, seat = self._before_showroom
            self.seat = min(seat, len(self.spec.vehicles) - 1)
        elif name == "race":
            self.seat = self.seat if self.mode == "choose" else player
            with self._acting():
                self.play.restart()
                self.play.act({"vehicle": self.spec.ids[self.seat]})
            self.mode = "drive"
        elif name == "drive" and not self.state.now["over"]:
            self._take_wheel()
        self._settle(record=name == "race" or self.play.state.now["player"] != player)

    def _take_wheel(self) -> None:
        # The vehicle is named in a move, or an edit to the table's rows would give these keys to another.
        is_named = self.seat == self.player and any("vehicle" in move for move in self.play.moves[:1])
        if not is_named and (line := handed_over(self.play, self.seat)):
            with self._acting(), self.play.as_one_change():
                self.play.seek(0)
                for move in line:
                    self.play.act(move)
        self.mode, self.seat = "drive", int(self.play.state.now["player"])

    def press(self, key: str) -> None:
        """What a key does besides driving."""
        if self.mode in ("drive", "watch"):
            return self.pause() if key == "escape" else None
        if self.mode == "start":
            meanings = {"enter": "choose", "boost": "choose"}
        elif self.mode == "choose":
            meanings = {"left": "previous", "right": "next", "enter": "race", "boost": "race", "escape": "back"}
        elif self.state.now["over"]:
            meanings = {"enter": "race", "vehicle": "choose"}
        else:
            meanings = {"enter": "drive", "vehicle": "choose"}
        return self.command(meanings[key]) if key in meanings else None

    def go_to(self, tick: int) -> None:
        self.pause()
        with self._acting():
            if rest := without_removed_vehicle(self.play):
                self.play.line_up(rest)
            seek_tick(self.play, max(tick, 0))
        self.mode = "review"
        self._settle(record=False)

    def step(self, ticks: int) -> None:
        """Along the line, and past its end with the bot at the wheel."""
        self.pause()
        wanted = self.state.tick + ticks
        self.go_to(wanted)
        if wanted > self.state.tick and not self.state.now["over"]:
            with self._acting():
                self.play.act({"ticks": wanted - self.state.tick, "auto": True})
            self._settle()

    def watch(self) -> None:
        """Play the line back from here. Where it stops short of the finish, the bot takes over."""
        self.go_to(0 if self.state.now["over"] else self.state.tick)
        if not self.recording.end.now["over"]:
            with self._acting():
                rest = list(moves.autopilot(self.recording.end.copy()))
                self.play.line_up(self.play.upcoming + rest)
        self.mode, self._ahead = "watch", self.play.upcoming
        self._settle()

    def advance(self, seconds: float) -> None:
        """Let time pass. The race moves by whole ticks, and the remainder is carried over."""
        self.seconds += seconds
        if self.mode not in ("drive", "watch"):
            return
        ticks, self._owed = divmod(self._owed + min(seconds, _LONGEST_STEP) + 1e-9, DT)
        if self.mode == "watch":
            self._ahead = _played(self.state, self._ahead, int(ticks))
        elif ticks:
            if controls(self.keys) != self._held or self.state.tick - self.play.state.tick >= TICKS_PER_SECOND:
                self._commit()
                self._held = controls(self.keys)
            moves.hold(self.state, {"ticks": int(ticks)} | self._held)
        finish = self.state.cars["finish_time"][self.seat]
        if self.mode == "drive" and finish and self.state.clock > finish + _AFTER_THE_FLAG:
            self._commit()
            self._held = {"auto": True}
            moves.hold(self.state, moves.TO_THE_END)
        if self.state.now["over"] or (self.mode == "watch" and not self._ahead):
            self.pause()

    def poses(self, ticks_ahead: int = 0) -> Poses:
        """The scene now, or as it will be if the keys stay as they are."""
        if self.mode == "choose":
            return poses.showroom(self.state, self.seat, self.seconds + ticks_ahead * DT)
        state = self.state
        if ticks_ahead and self.moving:
            line = self._ahead if self.mode == "watch" else [{"ticks": ticks_ahead} | controls(self.keys)]
            _played(state := state.copy(), line, ticks_ahead)
        racing = poses.race(self.spec, state, self.seat)
        old = self.ghost.ghost(self.spec.ids[self.seat], state, self.seat) if self.ghost else None
        return racing if old is None else racing | poses.ghost(old, self.seat)

    @property
    def shows_gauges(self) -> bool:
        return self.mode not in ("start", "choose") and not self.state.now["over"]

    def screen(self) -> Picture:
        """What lies over the scene, besides the gauges."""
        if self.mode == "start":
            return hud.start_screen(self.spec, self.has_keys)
        if self.mode == "choose":
            return hud.choice_screen(self.spec, self.seat, self.has_keys)
        if self.state.now["over"]:
            return hud.results_screen(self.spec, self.state, self.has_keys)
        return hud.paused_screen(self.has_keys) if self.mode == "paused" else Picture(WIDTH, HEIGHT, "")


def _played(state: RaceState, line: list[Move], ticks: int) -> list[Move]:
    """Run some ticks of a line of moves, and return what is left of it."""
    for index, move in enumerate(line):
        left = moves.ticks_of(move) - ticks
        moves.hold(state, move | {"ticks": min(moves.ticks_of(move), ticks)})
        if left > 0:
            return [move | {"ticks": left}, *line[index + 1 :]]
        ticks = -left
    return []
