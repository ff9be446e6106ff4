"""The free bots by name, and the function that plays for each bot."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from workbench.base.errors import SpecError
from workbench.bots.guided_search import guided_bot
from workbench.bots.learned import Learned, about_trained
from workbench.bots.rule_list import Ruled, rules_bot
from workbench.bots.rules import Terms
from workbench.bots.search import DEFAULT_PLAYOUTS, MOST_PLAYOUTS, WORDS_A_PLAYOUT, search_bot
from workbench.bots.simple import OwnBot, greedy_bot, random_bot
from workbench.bots.trained import trained_bot
from workbench.game.bot import Bot, given_with, seats_of
from workbench.learning.network import Network
from workbench.learning.policy import Policy
from workbench.state.model import State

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
    policy: Policy | None = None


def networks_of(seats: Sequence[Seat], seen: type[State]) -> tuple[Network, ...]:
    """One for each seat, or none if no bot is trained. A seat that needs none gets another's."""
    policies = [seat.policy for seat in seats if seat.policy]
    return tuple((seat.policy or policies[0]).network(seen) for seat in seats) if policies else ()


def words_to_think(seats: Sequence[Seat], terms: Terms) -> int:
    """The most memory that one of their searches needs."""
    return max((seat.budget * (WORDS_A_PLAYOUT + 8 * terms.moves * bool(seat.policy)) for seat in seats), default=0)


def playouts_of(name: str, kind: str = "mcts") -> int | None:
    """None for a bot of another kind."""
    if name == kind:
        return DEFAULT_PLAYOUTS if kind == "mcts" else 0
    if not name.startswith(f"{kind}:"):
        return None
    digits = re.fullmatch(r"[0-9]{1,7}(_[0-9]{3})*", name.partition(":")[2])
    if not digits or not 1 <= int(digits[0]) <= MOST_PLAYOUTS:
        raise SpecError(f"bot {name!r}: write {kind}:N, where N is from 1 to {MOST_PLAYOUTS:,} playouts a move")
    return int(digits[0])


def cost_of(lineup: str) -> float:
    """By how much to cut a default number of runs, for a lineup that searches."""
    given = [bot.choose.playouts for bot in given_with(lineup).values() if isinstance(bot.choose, Learned)]
    named = [playouts_of(name, kind) or 0 for name in seats_of(lineup) for kind in ("mcts", "trained")]
    return max(1, _SEARCH_COST * max(given + named) / DEFAULT_PLAYOUTS)


def free_bot_named(name: str) -> Bot | None:
    """For a name that no game lists: "mcts:N", "trained" or "trained:N"."""
    if (playouts := playouts_of(name)) is not None:
        return Bot(_SEARCH.format(playouts=playouts))
    return None if (playouts := playouts_of(name, "trained")) is None else Bot(about_trained(playouts))


def seat_for(name: str, bot: Bot) -> Seat:
    if isinstance(bot.choose, Ruled):
        return Seat(rules_bot, 0, bot.choose.policy)
    if isinstance(learned := bot.choose, Learned):
        return Seat(guided_bot if learned.playouts else trained_bot, learned.playouts, learned.policy)
    if bot.choose:
        return Seat(OwnBot(bot.choose, bot.sees_all))
    if playouts := playouts_of(name):
        return Seat(search_bot, playouts)
    return Seat({"random": random_bot, "greedy": greedy_bot}[name])
