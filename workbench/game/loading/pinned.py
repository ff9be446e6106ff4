"""Specs that are pinned to one version of their game's rules, so that two versions can be played side by side.

An ordinary spec plays whichever game of its name was defined last.
"""

import os
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from workbench.base.errors import SpecError, brief
from workbench.base.paths import PathLike
from workbench.game.interface import Game
from workbench.game.loading.game_file import run_game_file_aside
from workbench.game.registry import registered
from workbench.spec.annotations import models_in
from workbench.spec.model import Spec
from workbench.spec.subclasses import CLASS, classes_by_name, parts_of

AnyGame = Game[Any, Any]
WantedRules = AnyGame | type[AnyGame] | PathLike


def rules_from(rules: WantedRules) -> AnyGame:
    """A game, given as itself, as its class or as its file."""
    if isinstance(rules, Game):
        return rules
    if isinstance(rules, type) and issubclass(rules, Game) and hasattr(rules, "spec_type"):
        return next((game for game in registered().values() if type(game) is rules), None) or rules()
    if isinstance(rules, str | os.PathLike):
        return run_game_file_aside(rules)
    raise SpecError(f"rules: each must be a game's file, its class, or what wb.load_game returns, not {brief(rules)}")


def name_of_game(game: AnyGame) -> str:
    return str(game.spec_type.model_fields["game"].default)


def pinned(game: AnyGame, data: Mapping[str, Any], source: str = "", other: type[Spec] | None = None) -> Spec:
    """A spec that plays by `game` for good, as do its changed copies.

    `data` may have been written for the spec of an `other` version. The keys that only that one has are left out.
    """
    name = name_of_game(game)
    if other and data.get("game") == other.model_fields["game"].default:
        data = {**data, "game": name}
    if data.get("game", name) != name:
        raise SpecError(f"{source}: is a spec of {brief(data['game'])}, and these rules are those of {name!r}")
    fitted = _less_keys_of(other, game.spec_type, {"game": name, **data})
    return _pinned_type(game, game.spec_type).from_data(fitted, source or name)


def is_pinned(spec: Spec) -> bool:
    return hasattr(type(spec), "__pinned_game__")


def _less_keys_of(other: type[BaseModel] | None, ours: type[BaseModel] | None, data: Any) -> Any:
    if other is None or ours is None or not isinstance(data, Mapping | list):
        return data
    if isinstance(data, list):
        return [_less_keys_of(other, ours, row) for row in data]
    if CLASS in data:  # a row of a subclass, which this version may lack
        name = str(data[CLASS])
        other, ours = (classes_by_name([base]).get(name, base) for base in (other, ours))
        if ours.__name__ != name == other.__name__:
            data = {key: value for key, value in data.items() if key != CLASS}
    return {
        key: _less_keys_of(_model_at(other, key), _model_at(ours, key), value)
        for key, value in data.items()
        if key in ours.model_fields or key not in other.model_fields
    }


def _model_at(model: type[BaseModel], key: str) -> type[BaseModel] | None:
    """The model that a field holds, alone or as the rows of a table."""
    return next(iter(models_in(model.model_fields[key].annotation)), None) if key in model.model_fields else None


def _sent(spec: Spec) -> Any:
    """The classes of its rows go too, since one that a cell defined is nowhere else."""
    game, classes = type(spec).__pinned_game__, [type(part.value) for part in parts_of(spec)]  # type: ignore[attr-defined]
    return _received, (game, spec.to_data(), classes)


def _received(game: AnyGame, data: Mapping[str, Any], classes: list[type]) -> Spec:
    return pinned(game, data)


@lru_cache(maxsize=16)
def _pinned_type(game: AnyGame, plain: type[Spec]) -> type[Spec]:
    if game.is_shipped and type(game) is type(registered().get(name_of_game(game))):
        return plain
    members = {
        "__module__": plain.__module__,
        "__qualname__": f"{plain.__qualname__}.pinned",  # a cell's class of the same name would replace the game's
        "__pinned_game__": game,
        "__reduce__": _sent,
    }
    return type(plain.__name__, (plain,), members)
