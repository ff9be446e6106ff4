"""Gymnasium's environments with discrete actions, as games for one player whose score is the total reward."""

import copy
import inspect
import json
from collections.abc import Sequence
from importlib import import_module
from typing import Any, ClassVar, Self
from weakref import WeakKeyDictionary

import numpy as np

from workbench.adapters.adapter import Adapter, Wrapper, define, engine, learned_of, spec_of, spec_type_of
from workbench.adapters.gymnasium_board import items_shown
from workbench.adapters.gymnasium_documented import documented
from workbench.adapters.gymnasium_env import (
    Position,
    RegisteredEnv,
    SeekableEnv,
    check_repeats,
    digest,
    env_for,
    forget_envs,
)
from workbench.adapters.text_board import board
from workbench.base.errors import SpecError, brief, unknown
from workbench.base.plain import plain
from workbench.game.bot import WantedBot, given_with
from workbench.game.external import GYMNASIUM
from workbench.game.fingerprint import rules_fingerprint
from workbench.kit import Game, Metric, Number, Picture, Rng, Spec

_LIMIT = "max_episode_steps"
_CHOSEN_LIMIT = 1000
_STEP_SEEDS = 2**62
_MOST_SHOWN = 200
"""A snapshot has only a digest of a larger observation, such as an image."""

_last_rules: WeakKeyDictionary[RegisteredEnv, str] = WeakKeyDictionary()


def from_gymnasium(id: str) -> Spec:
    """A spec of a registered Gymnasium environment whose actions are discrete, such as "FrozenLake-v1".

    `max_episode_steps` is 1,000 (chosen) if none is registered. A mask is read from `info["action_mask"]`, the
    observation's `action_mask`, or `action_masks()`. One seed must give one episode. Training needs an observation of a
    fixed size, of at most 20,000 numbers. After you change its class, register it and call this again.
    """
    if not isinstance(id, str):
        raise SpecError(f'id: must be that of a Gymnasium environment, such as "FrozenLake-v1", not {brief(id)}')
    engine("gymnasium", "gymnasium")
    module, _, name = id.rpartition(":")
    if module:
        try:
            import_module(module)
        except (ImportError, TypeError) as error:
            raise SpecError(f"{id}: cannot import {module}: {error}") from None
    return spec_of(game_named(name), name)


def game_named(name: str) -> Game[Any, Any]:
    """The name may come from a saved file, so it is only looked up, and never reaches Gymnasium's own parser."""
    gymnasium = engine("gymnasium", "gymnasium")
    if name not in gymnasium.registry:
        advice = "For one that is not Gymnasium's own, first run the code that registers it"
        raise SpecError(f"{unknown('Gymnasium environment', name, gymnasium.registry)}. {advice}")
    registration = gymnasium.registry[name]
    try:
        entry = registration.entry_point
        creator = entry if callable(entry) else gymnasium.envs.registration.load_env_creator(entry)
    except Exception as error:
        raise SpecError(f"{name}: {_said(error)}") from None
    defaults = _arguments_of(creator, registration.kwargs)
    tuples = frozenset(key for key, value in defaults.items() if type(value) is tuple)
    source = RegisteredEnv(registration, creator, tuples)
    defaults = {
        key: _as_fractions(value) if key in source.documented.fractions else value for key, value in defaults.items()
    }

    def playable(spec: Any) -> Any:
        try:
            check_repeats(source, _arguments(spec))
        except Exception as error:
            raise ValueError(_said(error)) from None
        return spec

    spec_type = spec_type_of(
        GYMNASIUM + name,
        {**plain(defaults), _LIMIT: min(registration.max_episode_steps or _CHOSEN_LIMIT, Adapter.max_moves)},
        {_LIMIT: Number(1, Adapter.max_moves, "steps", "When an episode is cut off", usual=(1, 2))},
        playable,
        chosen=[] if registration.max_episode_steps else [_LIMIT],
    )
    spec_type.from_data({}, name)
    caveat = "" if source.documented.is_open else "may see hidden information"
    is_binding = not documented(creator).mask_is_advice
    return define(GymnasiumGame, spec_type, source=source, search_caveat=caveat, _keeps_to_mask=is_binding)


def _said(error: Exception) -> str:
    text = " ".join(str(error).split())[:300]
    return text if type(error) is ValueError else f"the environment raises {type(error).__name__}: {text}"


def _arguments_of(creator: Any, registered: dict[str, Any]) -> dict[str, Any]:
    """Those that JSON can hold. The rest stay as they were registered."""
    parameters = inspect.signature(creator).parameters
    found = {key: each.default for key, each in parameters.items() if each.default is not each.empty} | registered
    for key, value in found.items():
        if type(value) is int and key in parameters and parameters[key].annotation in (float, "float"):
            found[key] = float(value)
    return {key: value for key, value in found.items() if key not in ("render_mode", _LIMIT) and _is_json(value)}


def _is_json(value: Any) -> bool:
    if type(value) in (list, tuple):
        return all(map(_is_json, value))
    if type(value) is dict:
        return all(type(key) is str and _is_json(each) for key, each in value.items())
    return value is None or type(value) in (bool, int, str) or (type(value) is float and bool(np.isfinite(value)))


def _as_fractions(value: Any) -> Any:
    return [float(each) for each in value] if isinstance(value, Sequence) else float(value)


def _arguments(spec: Any) -> str:
    return json.dumps({key: value for key, value in spec.to_numbers().items() if key != _LIMIT})


def _is_function(bot: str) -> bool:
    """A bot of your own, which reads only the observation."""
    return bool(given_with(bot)) and not learned_of(bot)


class GymnasiumState(Wrapper):
    """A bot of your own reads `observation`, `action_mask` (None if there is none) and `total`, the reward so far."""

    timed_out: bool

    def __init__(self) -> None:
        super().__init__()
        self.observation: Any = None
        self._arguments, self._position = "", Position(None, 0, 0)
        self.total, self._steps, self._has_ended = 0.0, 0, False
        self.action_mask: tuple[bool, ...] | None = None
        self._is_original = False

    def become(self, other: Self) -> None:
        super().become(other)
        self._is_original = False

    @property
    def _is_imagined(self) -> bool:
        """Real play is on the state that was set up, or on hand play's copies of it."""
        return not (self._is_original or "_run" in vars(self))

    def _words(self) -> list[int]:
        return [self.timed_out, self._has_ended, hash(self.total), digest(self.observation)]

    def _data(self) -> dict[str, Any]:
        is_large = isinstance(self.observation, np.ndarray) and self.observation.size > _MOST_SHOWN
        observation = f"{digest(self.observation):x}" if is_large else plain(self.observation)
        return {"score": self.total, "observation": observation, "timed_out": self.timed_out}

    def __repr__(self) -> str:
        return repr(self._data())


class GymnasiumGame(Adapter):
    state_type: ClassVar[type[GymnasiumState]] = GymnasiumState
    source: ClassVar[RegisteredEnv]
    _keeps_to_mask: bool
    _slowness = 1.6  # fitted, to CartPole, FrozenLake and Taxi
    playout_moves = 100  # chosen

    def outside_rules(self) -> Any:
        registration = self.source.registration
        wrappers = [(each.entry_point, each.kwargs) for each in registration.additional_wrappers]
        return (
            registration.id,
            engine("gymnasium", "gymnasium").__version__,
            self.source.creator,
            registration.kwargs,
            wrappers,
        )

    def _seekable(self, spec: Any) -> SeekableEnv:
        return env_for(self.source, _arguments(spec))

    def moves(self, spec: Any) -> list[str]:
        seekable = self._seekable(spec)
        names = self.source.documented.actions or getattr(seekable.env.unwrapped, "get_action_meanings", tuple)()
        return list(names) if len(names) == len(seekable.actions) else [f"action {each}" for each in seekable.actions]

    def setup(self, spec: Any, s: GymnasiumState, rng: Rng) -> None:
        s._arguments, s._is_original = _arguments(spec), True
        s._position, s.observation, s.action_mask, *_ = env_for(self.source, s._arguments).start(rng.below(_STEP_SEEDS))

    def legal(self, spec: Any, s: GymnasiumState, move: int) -> bool:
        return s.action_mask is None or s.action_mask[move] or not self._keeps_to_mask

    def runs_of(self, spec: Any, bot: str) -> Any:
        """Where the mask is only advice, our bots take it. A person or a bot of your own need not."""
        return Adapter.runs_of(self if _is_function(bot) else self._masked(), spec, bot)

    def _trainer(self, spec: Any, course: Any) -> Any:
        self._renew()
        return Adapter._trainer(self._masked(), spec, course)

    def _masked(self) -> Self:
        if self._keeps_to_mask:
            return self
        masked = copy.copy(self)
        masked._keeps_to_mask = True
        return masked

    def _tensor(self, spec: Any, s: GymnasiumState, seat: int) -> Any:
        return env_for(self.source, s._arguments).flattened(s.observation)

    def _tensor_size(self, spec: Any) -> int:
        if not (space := self._seekable(spec).env.observation_space).is_np_flattenable:
            raise SpecError(f"train: the observations of {spec.id} have no fixed size, so a network cannot read them")
        return int(engine("gymnasium", "gymnasium").spaces.flatdim(space))

    def apply(self, spec: Any, s: GymnasiumState, move: int, rng: Rng) -> None:
        """Each step is seeded afresh, so a step that a bot imagines tells it nothing of the real one."""
        seekable = env_for(self.source, s._arguments)
        outcome = seekable.step(s._position, move, rng.below(_STEP_SEEDS), s._is_imagined)
        s._position, s.observation, s.action_mask, reward, terminated, truncated, drew = outcome
        if not drew:  # so that the bots know that the move has one outcome
            rng.drawn -= 1
        s.total, s._steps = s.total + reward, s._steps + 1
        s.timed_out = not terminated and (truncated or s._steps >= spec.max_episode_steps)
        s._has_ended = terminated or s.timed_out

    def over(self, spec: Any, s: GymnasiumState) -> bool:
        return s._has_ended

    def score(self, spec: Any, s: GymnasiumState, player: int) -> float:
        return s.total

    def estimate(self, spec: Any, s: GymnasiumState, player: int) -> float:
        return s.total

    def metrics(self, spec: Any) -> dict[str, Metric]:
        return {"timed_out": Metric("The episode was cut off before its end", "bool", title="share that time out")}

    def looks_ahead(self, bot: str) -> bool:
        return super().looks_ahead(bot) and not _is_function(bot)

    def why_no_search(self, spec: Any) -> str:
        switch = self.source.documented.hides_if
        return f"with {switch} the environment keeps a secret" if switch and getattr(spec, switch) else ""

    # A notebook may have changed what its own environment reads as it is made. Then it is made again.

    def check_bot(self, spec: Any, bot: WantedBot | None) -> str:
        self._renew()
        return super().check_bot(spec, bot)

    def reset(self, spec: Any, seed: int) -> Any:
        self._renew()
        return super().reset(spec, seed)

    def _renew(self) -> None:
        if (rules := rules_fingerprint(self)) != _last_rules.get(self.source):
            _last_rules[self.source] = rules
            forget_envs()

    def draw(self, spec: Any, state: GymnasiumState) -> Picture:
        seekable = self._seekable(spec)
        ending = "Out of time. " if state.timed_out else "The episode is over. " if state._has_ended else ""
        heading = f"{ending}Step {state._steps:,}, total reward {state.total:,.6g}"
        names = [] if state._has_ended else self.moves(spec)
        moves = {move: name for move, name in enumerate(names) if self.legal(spec, state, move)}
        text, space = seekable.text(state._position), seekable.env.observation_space
        return board(heading, dict(items_shown(text, state.observation, space, self.source.documented)), moves)
