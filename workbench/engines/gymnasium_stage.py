"""A live environment, which can be put at any point of any episode.

Many environments cannot be copied, and some lose their state in a copy without an error. So a position is the seed
and the steps that led to it, and an environment gets back there by playing them again.
"""

import copy
import hashlib
import json
import threading
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from workbench.core.plain import plain
from workbench.engines.adapter import engine
from workbench.engines.gymnasium_known import Known, known

_MOST_ACTIONS = 100_000
_TRIAL_SEEDS, _TRIAL_STEPS = 8, 50  # chosen


@dataclass(frozen=True, eq=False)
class Source:
    """What Gymnasium has registered. It goes to workers whole, since they lack what a notebook registers."""

    registration: Any
    creator: Any
    tuples: frozenset[str]
    """The arguments whose defaults are tuples, which JSON lacks."""

    @property
    def known(self) -> Known:
        return Known() if self.registration.additional_wrappers else known(self.creator)


@dataclass(eq=False, slots=True)
class Position:
    """`luck` seeds the step that led here, or at the start the reset."""

    before: "Position | None" = field(repr=False)
    action: int
    luck: int
    attributes: dict[str, Any] | None = field(default=None, repr=False)
    """A short cut, for an environment whose whole state they are known to be."""


class Stage:
    def __init__(self, source: Source, arguments: str) -> None:
        """`arguments` is JSON."""
        gymnasium = engine("gymnasium", "gymnasium")
        given = {
            key: tuple(value) if key in source.tuples and isinstance(value, list) else value
            for key, value in json.loads(arguments).items()
        }
        if "render_mode" in source.registration.kwargs or _has_text(source.creator):
            given["render_mode"] = "ansi" if _has_text(source.creator) else None
        self.env = gymnasium.make(source.registration, max_episode_steps=-1, disable_env_checker=True, **given)
        self._has_short_cut = source.known.is_open
        self._at: Position | None = None
        if not isinstance(space := self.env.action_space, gymnasium.spaces.Discrete):
            kind = "continuous" if isinstance(space, gymnasium.spaces.Box) else type(space).__name__
            raise ValueError(f"its actions are {kind}, and the workbench needs one choice from a list (Discrete)")
        if space.n > _MOST_ACTIONS:
            raise ValueError(f"it has {space.n:,} actions, and the most is {_MOST_ACTIONS:,}")
        self.actions = range(int(space.start), int(space.start + space.n))

    def start(self, luck: int) -> tuple[Position, Any]:
        self._at = None
        observation = self._reset(luck)
        return self._arrive(Position(None, 0, luck)), copy.deepcopy(observation)

    def step(self, position: Position, action: int, luck: int) -> tuple[Position, Any, float, bool, bool, bool]:
        """Gives the observation, the reward, `terminated` and `truncated` too, and whether it drew on the luck."""
        self._go_to(position)
        self._at = None
        seeded, (observation, reward, terminated, truncated, _) = self._step(action, luck)
        is_lucky = self.env.np_random.bit_generator.state != seeded
        after = self._arrive(Position(position, action, luck))
        return after, copy.deepcopy(observation), float(reward), bool(terminated), bool(truncated), is_lucky

    def text(self, position: Position) -> str:
        if self.env.render_mode != "ansi":
            return ""
        self._go_to(position)
        shown = self.env.render()
        return str(shown.getvalue() if hasattr(shown, "getvalue") else shown or "")

    def _reset(self, luck: int) -> Any:
        if not self._has_short_cut:  # some environments sample their own spaces
            self.env.action_space.seed(luck + 1)
            self.env.observation_space.seed(luck + 2)
        return self.env.reset(seed=luck)[0]

    def _step(self, action: int, luck: int) -> tuple[Any, Any]:
        # In place, since the environment may hold its generator under another name too.
        bits = self.env.np_random.bit_generator
        if type(bits) is np.random.PCG64:
            seeded = {"bit_generator": "PCG64", "state": {"state": luck, "inc": 1}, "has_uint32": 0, "uinteger": 0}
            bits.state = seeded  # type: ignore[assignment]
            return seeded, self.env.step(self.actions[action])
        raise ValueError(f"its np_random is a {type(bits).__name__}, not the generator that Gymnasium's `reset` makes")

    def _arrive(self, position: Position) -> Position:
        if self._has_short_cut:
            position.attributes = dict(vars(self.env.unwrapped))
            del position.attributes["_np_random"]
        self._at = position
        return position

    def _go_to(self, position: Position) -> None:
        if position is self._at:
            return
        is_started, self._at = self._at is not None, None
        if position.attributes is not None:
            if not is_started:
                self._reset(0)
            vars(self.env.unwrapped).update(position.attributes)
        else:
            steps, first = [], position
            while first.before:
                steps.append(first)
                first = first.before
            self._reset(first.luck)
            for step in reversed(steps):
                self._step(step.action, step.luck)
        self._at = position


def _has_text(creator: Any) -> bool:
    metadata = getattr(creator, "metadata", None)
    return isinstance(metadata, dict) and "ansi" in metadata.get("render_modes", ())


def stage_for(source: Source, arguments: str) -> Stage:
    return _stage(source, arguments, threading.get_ident())


@lru_cache(maxsize=16)
def _stage(source: Source, arguments: str, thread: int) -> Stage:
    return Stage(source, arguments)


forget_stages = _stage.cache_clear


@lru_cache(maxsize=4096)
def check_repeats(source: Source, arguments: str) -> None:
    """Raises whatever the environment does, or ValueError if a seed does not fix an episode."""
    stage, seeds = stage_for(source, arguments), range(1 if source.known.is_open else _TRIAL_SEEDS)
    if [_episode(stage, seed) for seed in seeds] != [_episode(stage, seed) for seed in reversed(seeds)][::-1]:
        raise ValueError(
            "the same seed and actions give two different episodes. An environment must draw all its chance from "
            "self.np_random, call super().reset(seed=seed), and keep nothing from one episode to the next"
        )


def _episode(stage: Stage, seed: int) -> str:
    generator = np.random.default_rng(seed)
    position, *seen = stage.start(seed)
    for action, luck in generator.integers([len(stage.actions), 2**62], size=(_TRIAL_STEPS, 2)).tolist():
        position, observation, reward, terminated, truncated, _ = stage.step(position, action, luck)
        seen += [digest(observation), reward]
        if terminated or truncated:
            break
    return repr([digest(seen[0]), *seen[1:]])


def digest(observation: Any) -> int:
    is_array = isinstance(observation, np.ndarray) and observation.dtype != object
    content = observation.tobytes() if is_array else repr(plain(observation)).encode()
    return int.from_bytes(hashlib.blake2b(content, digest_size=7).digest())
