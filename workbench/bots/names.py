"""The free bots by name, and the function that plays for each bot."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from workbench.base.errors import SpecError
from workbench.bots.search import DEFAULT_PLAYOUTS, MOST_PLAYOUTS, search_bot
from workbench.bots.simple import OwnBot, greedy_bot, random_bot
from workbench.game.bot import Bot, seats_of

Chooser = Callable[..., Any]

_SEARCH_COST = 10  # chosen
_SEARCH = "Tries {playouts:,} imagined games before each move, and never sees what its seat cannot"
FREE_BOTS = {
    "random": Bot("Makes any legal move"),
    "greedy": Bot("Makes the move that gives it the largest lead at once"),
    "mcts": Bot(_SEARCH.format(playouts=DEFAULT_PLAYOUTS)),
}


class Seat(NamedTuple):
    chooser: Chooser
    budget: int = 0


def playouts_of(name: str) -> int | None:
    """None for a bot that is not the search."""
    if name == "mcts":
        return DEFAULT_PLAYOUTS
    if not name.startswith("mcts:"):
        return None
    if not (digits := re.fullmatch(r"mcts:([0-9]{1,7}(_[0-9]{3})*)", name)) or not 1 <= int(digits[1]) <= MOST_PLAYOUTS:
        raise SpecError(f"bot {name!r}: write mcts:N, where N is from 1 to {MOST_PLAYOUTS:,} playouts a move")
    return int(digits[1])


def cost_of(lineup: str) -> float:
    """By how much to cut a default number of runs, for a lineup that searches."""
    return max(1, _SEARCH_COST * max(playouts_of(name) or 0 for name in seats_of(lineup)) / DEFAULT_PLAYOUTS)


def search_named(name: str) -> Bot | None:
    playouts = playouts_of(name)
    return None if playouts is None else Bot(_SEARCH.format(playouts=playouts))


def seat_for(name: str, bot: Bot) -> Seat:
    if bot.choose:
        return Seat(OwnBot(bot.choose, bot.sees_all))
    if playouts := playouts_of(name):
        return Seat(search_bot, playouts)
    return Seat({"random": random_bot, "greedy": greedy_bot}[name])
