"""The mistakes in a `TurnGame`'s class that can be named as soon as it is defined."""

import inspect
from types import FunctionType
from typing import Any

from workbench.base.errors import SpecError, brief, check_count
from workbench.bots.names import FREE_BOTS
from workbench.game.bot import Bot, seats_of
from workbench.state.model import State, leaves_of
from workbench.turns.trial_games import never_asks

_NEEDED = ("moves", "apply", "over", "score")
_IN_A_FLOW = ("moves", "legal", "apply", "to_move", "over", "setup")
_RULES = (
    *_NEEDED,
    "flow",
    "players",
    "team_of",
    "beat_game",
    "setup",
    "to_move",
    "legal",
    "estimate",
    "imagine",
    "metrics",
)
_SHOWING = ("draw", "card_name", "card_face", "is_secret", "narrate")
_ALSO_REPLACEABLE = (*_SHOWING, "figures", "exhibits", "undo_limit", "default_bot", "live_board")


def check_definition(game: Any, base: Any) -> None:
    name, state = game.__name__, getattr(game, "state_type", None)
    given = [rule for rule in _RULES if getattr(game, rule) is not getattr(base, rule)]
    if missing := [rule for rule in (["score"] if "flow" in given else _NEEDED) if rule not in given]:
        other_way = ", or a `flow` in place of moves, apply and over" * ("apply" in missing)
        raise SpecError(f"the game {name} needs {', '.join(missing)}{other_way}")
    if "flow" in given and (both := [rule for rule in _IN_A_FLOW if rule in given]):
        raise SpecError(f"{name} has a `flow`, which does the work of `{both[0]}`. Keep one of the two")
    if "flow" in given and not inspect.isgeneratorfunction(game.flow):
        raise never_asks(game)
    if not (isinstance(state, type) and issubclass(state, State)):
        raise SpecError(f"{name}.state_type must be a subclass of kit.State")
    check_count(f"{name}.playout_moves", game.playout_moves, 0, 1_000_000)
    if game.plays_for not in ("win", "score"):
        raise SpecError(f'{name}.plays_for: must be "win" or "score", not {brief(game.plays_for)}')
    if game.players is not base.players and (unowned := [leaf.name for leaf in leaves_of(state) if leaf.lacks_seat]):
        raise SpecError(
            f'{state.__name__}.{unowned[0]} is in no array, so seen_by="owner" and pool="{{seat}}" cannot tell whose '
            "it is. Keep one for each seat, in a kit.array or in kit.piles, or name its seat, as in seen_by=1"
        )
    secrets = [leaf.path[0] for leaf in leaves_of(state) if not (leaf.is_public or leaf.slot.is_pile)]
    if secrets and game.imagine is base.imagine:
        raise SpecError(
            f"{state.__name__}.{secrets[0]} is hidden, and is no pile that could be dealt again. "
            f"Give {name} an `imagine(self, spec, s, player, rng)` that makes up its value"
        )
    for member, function in vars(game).items():
        if isinstance(function, FunctionType) and not member.startswith("__") and hasattr(base, member):
            _check_method(game, member, function, getattr(base, member))
    for label, bot in game.bots.items() if isinstance(game.bots, dict) else ():
        if isinstance(bot, Bot) and not bot.choose and bot != FREE_BOTS.get(label):
            raise SpecError(f"{name}.bots: {label!r} needs choose=function")
        if not isinstance(label, str) or seats_of(label) != [label]:
            raise SpecError(f"{name}.bots: {label!r} cannot be a bot's name, since a lineup would split it")


def _check_method(game: Any, name: str, function: FunctionType, inherited: Any) -> None:
    label = f"{game.__name__}.{name}"
    if name not in (*_RULES, *_ALSO_REPLACEABLE):
        if game.is_adapted:
            return
        raise SpecError(f"{label}: the workbench uses that name itself. Give yours another")
    wanted = list(inspect.signature(getattr(inherited, "func", inherited)).parameters)
    if name == "draw":
        given = list(inspect.signature(function).parameters)
        if len(given) not in (3, 4) or given[3:] == ["rng"]:
            raise SpecError(
                f"{label} draws the board. To draw cards, use another name. "
                "It must take (self, spec, s), or (self, spec, s, seat)"
            )
        return
    try:
        inspect.signature(function).bind(*wanted)
    except TypeError:
        raise SpecError(f"{label} must take ({', '.join(wanted)})") from None
