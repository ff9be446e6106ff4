"""Bots, and their names. A lineup names one for each seat: "mcts:200 vs random"."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

from workbench.base.errors import SpecError, brief
from workbench.inspection.source_digest import source_digest
from workbench.inspection.uses import Walk

Choose = Callable[..., Any]

_BETWEEN_SEATS = re.compile(r"\s+vs\.?\s+")


@dataclass(frozen=True)
class Bot:
    """A way of playing. `caveat` labels every result of a bot that sees hidden information."""

    about: str
    choose: Choose | None = None
    """(spec, state, generator) -> the next move. In a `Game`, None stops the run."""
    caveat: str = ""
    sees_all: bool = False
    """In a game of turns it gets the true state, not an imagined one."""

    def __post_init__(self) -> None:
        if not isinstance(self.about, str) or not (self.choose is None or callable(self.choose)):
            raise SpecError('a bot is written Bot("how it plays", choose=function)')
        if self.sees_all and not self.caveat:
            object.__setattr__(self, "caveat", "sees hidden information")


WantedBot = str | Bot | Choose


class BotName(str):
    """A name that carries the bots which were given as functions, since their game does not list them."""

    given: Mapping[str, Bot]

    def __new__(cls, name: str, given: Mapping[str, Bot] | None = None) -> Self:
        made = super().__new__(cls, name)
        made.given = dict(given or {})
        return made


class PersonName(str):
    """Stands where a bot's name would, for a seat that a person has."""

    __slots__ = ()


def given_with(name: str) -> Mapping[str, Bot]:
    return name.given if isinstance(name, BotName) else {}


def seats_of(lineup: str) -> list[str]:
    """The name at each seat. Each still carries its own bot."""
    given = given_with(lineup)
    names = [lineup] if lineup in given else _BETWEEN_SEATS.split(lineup.strip())
    return [BotName(name, {name: given[name]}) if name in given else str(name) for name in names]


def name_of(bot: WantedBot, taken: Collection[str] = ()) -> str:
    """A function is called by its own name, and never by one that is `taken`."""
    if isinstance(bot, str):
        return bot
    if not isinstance(bot, Bot):
        if not callable(bot):
            raise SpecError(f"bot: must be a name, a kit.Bot or a function, not {brief(bot)}")
        bot = Bot((getattr(bot, "__doc__", None) or "A function of your own").strip().splitlines()[0], bot)
    if bot.choose is None:
        raise SpecError(f"bot: {bot.about!r} has no `choose` function. Give a game's own bot by its name")
    name = getattr(bot.choose, "__name__", "")
    name = name if name.partition(":")[0].isidentifier() else "mine"
    while name in taken:
        name += "'"
    return BotName(name, {name: bot})


def lineup(*bots: WantedBot) -> str:
    """A bot for each seat, where some are functions: `bot=wb.lineup(mine, "mcts")`."""
    if not bots:
        raise SpecError("lineup: needs a bot for each seat")
    names: list[str] = []
    given: dict[str, Bot] = {}
    for seat, bot in enumerate(bots):
        taken = [*names, *(other for other in bots if isinstance(other, str))]
        names.append(names[bots.index(bot)] if bot in bots[:seat] else name_of(bot, taken))
        given |= given_with(names[-1])
    return BotName(" vs ".join(names), given)


def code_of_given(name: str) -> str:
    """Six hex digits that identify the bots which were given as functions. Empty if there are none."""
    functions = tuple(bot.choose for bot in given_with(name).values())
    return Walk("__main__", source_digest).digest(functions)[:6] if functions else ""
