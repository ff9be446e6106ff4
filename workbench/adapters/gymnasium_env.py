"""A live environment, which can be put at any point of any episode.

Many environments cannot be copied, and some lose their state in a copy without an error. So a position is the seed
and the steps that led to it, and an environment gets back there by playing them again.
"""

import copy
import hashlib
import json
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from workbench.adapters.adapter import engine
from workbench.adapters.gymnasium_chance import fixed_chance, generators_in, reseed, shared_generators, state_of
from workbench.adapters.gymnasium_documented import Documented, documented
from workbench.base.plain import plain

_MOST_ACTIONS = 100_000
_TRIAL_SEEDS, _TRIAL_STEPS = 8, 50  # chosen


@dataclass(frozen=True, eq=False)
class RegisteredEnv:
    """What Gymnasium has registered. It goes to workers whole, since they lack what a notebook registers."""

    registration: Any
    creator: Any
    tuples: frozenset[str]
    """The arguments whose defaults are tuples, which JSON lacks."""

    @property
    def documented(self) -> Documented:
        return Documented() if self.registration.additional_wrappers else documented(self.creator)


@dataclass(eq=False, slots=True)
class Position:
    """`seed` is that of the step that led here, or at the start the reset."""

    before: "Position | None" = field(repr=False)
    action: int
    seed: int
    is_imagined: bool = False
    """A bot tried the step, so it reseeds every other generator too."""
    attributes: dict[str, Any] | None = field(default=None, repr=False)
    """Restored in place of playing again, for an environment whose whole state they are known to be."""


class Outcome(NamedTuple):
    """`mask` says which actions may come next, or is None if the environment does not say."""

    position: Position
    observation: Any
    mask: tuple[bool, ...] | None
    reward: float = 0
    terminated: bool = False
    truncated: bool = False
    is_random: bool = False


class SeekableEnv:
    def __init__(self, source: RegisteredEnv, arguments: str) -> None:
        """`arguments` is JSON."""
        gymnasium = engine("gymnasium", "gymnasium")
        given = {
            key: tuple(value) if key in source.tuples and isinstance(value, list) else value
            for key, value in json.loads(arguments).items()
        }
        if "render_mode" in source.registration.kwargs or _has_text(source.creator):
            given["render_mode"] = "ansi" if _has_text(source.creator) else None
        with fixed_chance():  # a map that is drawn now must be the same for every spec, and in every process
            self.env = gymnasium.make(source.registration, max_episode_steps=-1, disable_env_checker=True, **given)
        self._restores_attributes = source.documented.is_open
        self._at: Position | None = None
        if not isinstance(space := self.env.action_space, gymnasium.spaces.Discrete):
            kind = "continuous" if isinstance(space, gymnasium.spaces.Box) else type(space).__name__
            raise ValueError(f"its actions are {kind}, and the workbench needs one choice from a list (Discrete)")
        if space.n > _MOST_ACTIONS:
            raise ValueError(f"it has {space.n:,} actions, and the most is {_MOST_ACTIONS:,}")
        self.actions = range(int(space.start), int(space.start + space.n))
        self._flatten = gymnasium.spaces.flatten
        self._own_mask = self.env.has_wrapper_attr("action_masks")
        self._others: list[Any] | None = None
        self._shared = [] if self._restores_attributes else self._seeded_by_reset(shared_generators(self.env))

    def start(self, seed: int) -> Outcome:
        self._at = None
        observation, info = self._reset(seed)
        return Outcome(self._arrive(Position(None, 0, seed)), copy.deepcopy(observation), self._mask(observation, info))

    def step(self, position: Position, action: int, seed: int, is_imagined: bool = False) -> Outcome:
        self._go_to(position)
        self._at, after = None, Position(position, action, seed, is_imagined and not self._restores_attributes)
        seeded, (observation, reward, terminated, truncated, info) = self._step(after)
        is_random = any(state_of(generator) != state for generator, state in seeded)
        mask = None if terminated or truncated else self._mask(observation, info)
        ending = bool(terminated), bool(truncated)
        return Outcome(self._arrive(after), copy.deepcopy(observation), mask, float(reward), *ending, is_random)

    def _mask(self, observation: Any, info: Any) -> tuple[bool, ...] | None:
        """From where Gymnasium, PettingZoo or Stable-Baselines3 would look for it."""
        given = (each.get("action_mask") for each in (info, observation) if isinstance(each, Mapping))
        mask = next((each for each in given if each is not None), None)
        if mask is None and self._own_mask:
            mask = self.env.get_wrapper_attr("action_masks")
            mask = mask() if callable(mask) else mask
        if mask is None:
            return None
        if np.size(mask) != len(self.actions):
            raise ValueError(f"its action mask has {np.size(mask)} items, and it has {len(self.actions)} actions")
        return tuple(np.asarray(mask, bool).ravel().tolist())

    def flattened(self, observation: Any) -> Any:
        """A discrete part becomes one-hot."""
        return self._flatten(self.env.observation_space, observation)

    def text(self, position: Position) -> str:
        if self.env.render_mode != "ansi":
            return ""
        self._go_to(position)
        shown = self.env.render()
        return str(shown.getvalue() if hasattr(shown, "getvalue") else shown or "")

    def _reset(self, seed: int) -> Any:
        if not self._restores_attributes:  # some environments sample their own spaces
            self.env.action_space.seed(seed + 1)
            self.env.observation_space.seed(seed + 2)
        self._others = None
        return self.env.reset(seed=seed)

    def _seeded_by_reset(self, generators: list[Any]) -> list[Any]:
        self._reset(0)
        before = list(map(state_of, generators))
        self._reset(1)
        return [each for each, state in zip(generators, before, strict=True) if state_of(each) != state]

    def _step(self, to: Position) -> tuple[list[tuple[Any, Any]], Any]:
        """Each generator that it seeded with its state then, and what the environment returned."""
        generators = [self.env.np_random]
        if type(bits := generators[0].bit_generator) is not np.random.PCG64:
            raise ValueError(
                f"its np_random is a {type(bits).__name__}, not the generator that Gymnasium's `reset` makes"
            )
        if to.is_imagined:  # in real play the others run on from the reset, so a bot could foresee them
            if self._others is None:
                self._others = [*generators_in(self.env), *self._shared]
            generators += self._others
        seeded = {id(each): (each, reseed(each, to.seed, stream)) for stream, each in enumerate(generators)}
        return list(seeded.values()), self.env.step(self.actions[to.action])

    def _arrive(self, position: Position) -> Position:
        if self._restores_attributes:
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
            self._reset(first.seed)
            for step in reversed(steps):
                self._step(step)
        self._at = position


def _has_text(creator: Any) -> bool:
    metadata = getattr(creator, "metadata", None)
    return isinstance(metadata, dict) and "ansi" in metadata.get("render_modes", ())


def env_for(source: RegisteredEnv, arguments: str) -> SeekableEnv:
    return _seekable(source, arguments, threading.get_ident())


@lru_cache(maxsize=16)
def _seekable(source: RegisteredEnv, arguments: str, thread: int) -> SeekableEnv:
    return SeekableEnv(source, arguments)


forget_envs = _seekable.cache_clear


@lru_cache(maxsize=4096)
def check_repeats(source: RegisteredEnv, arguments: str) -> None:
    """Raises whatever the environment does, or ValueError if a seed does not fix an episode."""
    seekable, seeds = env_for(source, arguments), range(1 if source.documented.is_open else _TRIAL_SEEDS)
    episodes = [_episode(seekable, seed) for seed in seeds]
    if episodes != [_episode(seekable, seed) for seed in reversed(seeds)][::-1]:
        raise ValueError(
            "the same seed and actions give two different episodes. An environment must draw all its chance from "
            "self.np_random, call super().reset(seed=seed), and keep nothing from one episode to the next"
        )
    with (twin := SeekableEnv(source, arguments)).env:
        if episodes != [_episode(twin, seed) for seed in seeds]:
            raise ValueError(
                "it plays differently each time that it is made. Draw its map in `reset`, from self.np_random, "
                "or give its constructor a fixed seed"
            )


def _episode(seekable: SeekableEnv, seed: int) -> str:
    generator, now = np.random.default_rng(seed), seekable.start(seed)
    seen: list[Any] = [digest(now.observation)]
    for _ in range(_TRIAL_STEPS):
        allowed = np.flatnonzero(now.mask) if now.mask else len(seekable.actions)
        if now.terminated or now.truncated or not np.size(allowed):
            break
        now = seekable.step(now.position, int(generator.choice(allowed)), int(generator.integers(2**62)))
        seen += [digest(now.observation), now.reward, now.mask]
    return repr(seen)


def digest(observation: Any) -> int:
    is_array = isinstance(observation, np.ndarray) and observation.dtype != object
    content = observation.tobytes() if is_array else repr(plain(observation)).encode()
    return int.from_bytes(hashlib.blake2b(content, digest_size=7).digest())
