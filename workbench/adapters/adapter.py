"""What the games of other Python engines share: each is a `TurnGame` whose state wraps the engine's own."""

import copy
import re
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field, create_model, model_validator

from workbench.adapters.numbers_file import NumbersSpec, spec_type_for
from workbench.base.errors import SpecError
from workbench.bots.learned import Learned
from workbench.game.bot import Bot, WantedBot, given_with, seats_of
from workbench.game.interface import Game
from workbench.game.registry import registered
from workbench.kit import Number, Spec, State, TurnGame, array
from workbench.spec.model import Origin
from workbench.turns.trainer import Course, Trainer

MOST_OBSERVED = 20_000  # chosen: more is a picture, which this network cannot read
_NUMBERS_A_MOVE = 700  # fitted: to read so many of a tensor takes as long as the rest of a move
_CHANCE = re.compile(r"(^|_)prob(ability)?(_|$)|^success_rate$")
_HONEST = ", and never sees what its seat cannot"


def engine(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise SpecError(
            f'this game needs the {extra} extra. Install it with: pip install "game-balance-workbench[{extra}]"'
        ) from None


class Wrapper(State):
    """It holds any Python values, and copies share them. So replace a value, and never change one in place."""

    __setattr__ = object.__setattr__  # type: ignore[assignment]

    def copy(self) -> Self:
        made = object.__new__(type(self))
        made.become(self)
        return made

    def become(self, other: Self) -> None:
        vars(self).update(vars(other))
        vars(self).pop("_run", None)  # it holds the generator of hand play, which no bot may see

    def __reduce__(self) -> Any:
        return type(self), (), vars(self)


class Adapter(TurnGame):
    is_adapted = True
    compiled = False
    default_runs = 1000
    _observes = True
    search_caveat: ClassVar[str] = ""
    """The label of a bot that gets the true state, where no other can be imagined."""

    def names_of_indexes(self, spec: Any) -> list[str]:
        """None: the indexes are the engine's own, and it is the names that change, even within a game."""
        return []

    def looks_ahead(self, bot: str) -> bool:
        """Whether the bot at one seat is given more than what its seat observes."""
        if learned := learned_of(bot):
            return learned.playouts > 0
        return bool(given_with(bot)) or bot not in ("random", "trained")

    def why_no_search(self, spec: Any) -> str:
        """For a game whose bots are fair with most parameters, but would not be with these."""
        return ""

    def bot_named(self, name: str) -> Bot:
        bot = super().bot_named(name)
        if not self.search_caveat or len(seats := seats_of(name)) > 1 or not self.looks_ahead(seats[0]):
            return bot
        return replace(bot, about=bot.about.removesuffix(_HONEST), caveat=bot.caveat or self.search_caveat)

    def check_bot(self, spec: Any, bot: WantedBot | None) -> str:
        self._refuse_unfair(spec, name := super().check_bot(spec, bot))
        return name

    def runs_of(self, spec: Any, bot: str) -> Any:
        self._refuse_unfair(spec, bot)
        return super().runs_of(spec, bot)

    def _refuse_unfair(self, spec: Any, lineup: str) -> None:
        for seat in seats_of(lineup):
            is_labelled = any(bot.sees_all for bot in given_with(seat).values())
            if self.looks_ahead(seat) and not is_labelled and (reason := self.why_no_search(spec)):
                raise SpecError(
                    f"bot: {str(seat)!r} would see hidden information, because {reason}. Use random or trained"
                )

    # A network reads the engine's own tensor for its seat, so a trained bot is fair in every game.

    @abstractmethod
    def _tensor(self, spec: Any, s: Any, seat: int) -> Any: ...

    @abstractmethod
    def _tensor_size(self, spec: Any) -> int: ...

    def _observation(self, spec: Any, s: Any, seat: int) -> Any:
        return np.array(self._tensor(spec, s, seat), np.float64).view(np.int64)

    def _seen_type(self, spec: Any) -> type[State]:
        if (size := self._tensor_size(spec)) > MOST_OBSERVED:
            raise SpecError(
                f"train: a seat of {spec.id} observes {size:,} numbers, and the most that can be learnt from is "
                f"{MOST_OBSERVED:,}"
            )
        return _tensor_type(size)

    def _trainer(self, spec: Any, course: Course) -> Trainer:
        self._seen_type(spec)  # it may refuse
        priced = copy.copy(self)
        priced._slowness += self._tensor_size(spec) / _NUMBERS_A_MOVE
        return TurnGame._trainer(priced, spec, course)

    # The engine's numbers are not fields, so they are read from snapshots.

    def trace_fields(self, spec: Any) -> list[str]:
        return list(Game.trace_fields(self, spec))

    def recorder(self, spec: Any, bot: str, fields: Sequence[str]) -> Any:
        return Game.recorder(self, spec, bot, fields)


def learned_of(bot: str) -> Learned | None:
    """For the bot at one seat, if it was given as a trained bot."""
    return next((each.choose for each in given_with(bot).values() if isinstance(each.choose, Learned)), None)


@cache
def _tensor_type(size: int) -> type[State]:
    return type("Observation", (State,), {"__annotations__": {"tensor": list[float]}, "tensor": array(size)})


def spec_type_of(
    game: str,
    defaults: Mapping[str, Any],
    numbers: Mapping[str, Number],
    check: Callable[[Any], Any],
    chosen: Sequence[str] = (),
) -> type[NumbersSpec]:
    """`numbers` has the bounds that are known. `check` gets each new spec, and returns it or raises ValueError."""
    base = spec_type_for(game, defaults)
    chances = {key: Number(0, 1) for key, value in defaults.items() if _is_chance(key, value)}
    origins: dict[str, Origin] = {"*": "given", **dict.fromkeys(chosen, "chosen")}
    fields: dict[str, Any] = {"origins": (dict[str, Origin], origins)}
    for name, field in base.model_fields.items():
        if number := {**chances, **numbers}.get(field.title or ""):
            fields[name] = Annotated[type(field.default), number], Field(field.default, title=field.title)
    validators: dict[str, Any] = {"_playable": model_validator(mode="after")(check)}
    return create_model("Parameters", __base__=base, __validators__=validators, **fields)


def _is_chance(key: str, value: Any) -> bool:
    """The engines take a chance of 2 without a word, and give wrong results."""
    return isinstance(value, float) and 0 <= value <= 1 and bool(_CHANCE.search(key))


def define(base: type[Adapter], spec_type: type[NumbersSpec], **members: Any) -> Game[Any, Any]:
    type(base.__name__, (base,), {"__module__": __name__, "spec_type": spec_type, **members})
    game = registered()[spec_type.model_fields["game"].default]
    type(game).bots = {name: game.bot_named(name) for name in game.bots}  # with their labels, for the menus
    return game


def spec_of(game: Game[Any, Any], name: str, changes: Mapping[str, Any] | None = None) -> Spec:
    spec: Any = game.spec_type.from_data({"id": name.replace("/", "-")[:80]}, name)
    return spec.change(changes) if changes else spec  # type: ignore[no-any-return]
