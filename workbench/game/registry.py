"""The games that are loaded, by name."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.base.errors import SpecError
from workbench.game.bot import Bot
from workbench.spec.model import Spec, is_shipped_class

if TYPE_CHECKING:
    from workbench.game.interface import Game

_SHIPPED = Path(__file__).parents[1] / "games"
_GAMES: dict[str, "Game[Any, Any]"] = {}


def registered() -> Mapping[str, "Game[Any, Any]"]:
    return _GAMES


def register(game: "Game[Any, Any]") -> None:
    _GAMES[_checked_name(type(game))] = game


@contextmanager
def register_kept() -> Iterator[None]:
    """Games of one's own that are defined meanwhile replace none, and are then forgotten."""
    before = dict(_GAMES)
    try:
        yield
    finally:
        for name in [name for name, game in _GAMES.items() if not (name in before or game.is_shipped)]:
            del _GAMES[name]
        _GAMES.update(before)


def _checked_name(game: "type[Game[Any, Any]]") -> str:
    """The name of a game whose class has all that it needs."""
    missing = [name for name in ("bots", "outcome") if not getattr(game, name, None)]
    missing += [name for name in ("metrics", "reset", "step") if _is_abstract(getattr(game, name))]
    if missing:
        raise SpecError(f"the game {game.__name__} needs {', '.join(missing)}")
    if not (isinstance(game.bots, Mapping) and all(isinstance(bot, Bot) for bot in game.bots.values())):
        raise SpecError(f'{game.__name__}.bots must be like {{"name": Bot("how it plays", choose=function)}}')
    is_spec = isinstance(game.spec_type, type) and issubclass(game.spec_type, Spec)
    name = game.spec_type.model_fields["game"].default if is_spec else None
    if not isinstance(name, str) or not name:
        raise SpecError(f'{game.__name__}.spec_type must be a subclass of Spec with a line like game: str = "mine"')
    if (_SHIPPED / name / "game.py").is_file() and not is_shipped_class(game.spec_type):
        raise SpecError(f"{name!r} is the name of a shipped game. Give {game.spec_type.__name__}.game another")
    return name


def _is_abstract(method: Any) -> bool:
    return getattr(method, "__isabstractmethod__", False)
