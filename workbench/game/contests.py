"""Who meets whom, in which seats. A contest is checked here in full, and nothing is played."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import permutations, product
from typing import Any, NamedTuple

from workbench.base.errors import SpecError, brief, unknown
from workbench.game.bot import BotName, WantedBot, given_with, lineup, name_of, seats_of
from workbench.game.interface import Game, game_of
from workbench.game.sides import Sides
from workbench.spec.model import Spec

MOST_SEATINGS = 10_000  # chosen: each is played on every seed
_NO_OPTION = "no such option"


class Seating(NamedTuple):
    """The entrant on each side, and the spec and the lineup that put them there."""

    entrants: tuple[int, ...]
    spec: Spec
    bot: str


@dataclass(frozen=True)
class Contest:
    """The entrants are bots, or values of a spec's parameters. Each sits in each seat equally often.

    An entrant takes all the seats of a team, so here a team counts as one seat.
    """

    spec: Spec
    sides: Sides
    entrants: tuple[Any, ...]
    seatings: tuple[Seating, ...]

    @property
    def names(self) -> list[str]:
        return [entrant_name(entrant) for entrant in self.entrants]

    @property
    def seats(self) -> int:
        return len(self.seatings[0].entrants)

    @property
    def is_complete(self) -> bool:
        """Whether each entrant meets every set of opponents, copies of itself included."""
        return bool(len(self.seatings) == len(self.entrants) ** self.seats - len(self.entrants))


def entrant_name(entrant: Any) -> str:
    return str(entrant.value if isinstance(entrant, Enum) else entrant)


def rival_sides(spec: Spec, tool: str) -> Sides:
    if (sides := game_of(spec).sides_for(spec)).count < 2:
        found = "all its seats are one team" if sides.has_teams else "this is not one"
        raise SpecError(
            f"{spec.id}: {tool} needs a game of turns (a kit.TurnGame) with two or more players, and {found}. "
            f"For a game of one {'team' if sides.has_teams else 'player'}, use wb.compare or wb.sweep"
        )
    return sides


def bots_contest(spec: Spec, bots: Iterable[WantedBot] | Mapping[str, WantedBot]) -> Contest:
    """No bot sits twice at a table, unless there are more seats than bots. Then all are at every table."""
    game, sides = game_of(spec), rival_sides(spec, "a tournament")
    seats, names = sides.count, list[str]()
    if isinstance(bots, Mapping):
        bots = [_called(label, bot, game) for label, bot in bots.items()]
    wanted = _as_list("bots", bots, '["random", "greedy", "mcts"]')
    for place, bot in enumerate(wanted):
        if bot in wanted[:place]:
            raise SpecError(f"bots: {name_of(bot)!r} is given twice")
        name = name_of(bot, [*game.bots, *names])
        if len(seats_of(name)) > 1:
            raise SpecError(f"bots: {name!r} is a lineup. Name each bot alone: the tournament seats them")
        names.append(game.check_bot(spec, name))
    _check_entrants("bots", names)
    size = len(names)
    if size >= seats:
        _check_size("bots", size, seats, math.perm(size, seats))
        orders = list(permutations(range(size), seats))
    else:
        onto = sum((-1) ** out * math.comb(size, out) * (size - out) ** seats for out in range(size))
        _check_size("bots", size, seats, onto)
        orders = [order for order in product(range(size), repeat=seats) if len(set(order)) == size]
    lineups = (lineup(*(names[order[side]] for side in sides.of_seat)) for order in orders)
    seatings = (Seating(order, spec, game.check_bot(spec, each)) for order, each in zip(orders, lineups, strict=True))
    return Contest(spec, sides, tuple(names), tuple(seatings))


def _called(label: str, bot: WantedBot, game: Game[Any, Any]) -> str:
    if not (isinstance(label, str) and label.isidentifier()) or label in game.bots or label == "trained":
        raise SpecError(f"bots: {brief(label)} cannot name a bot. Use one word that is not the name of a bot already")
    if not (given := given_with(name := name_of(bot))):
        raise SpecError(f"bots: {name!r} has a name already. Only a function, or a bot that you made, takes a new one")
    return BotName(label, {label: given[name]})


def options_contest(spec: Spec, paths: Iterable[str], options: Iterable[Any] | str, bot: WantedBot | None) -> Contest:
    """Every way to give the options to the seats, but for one option in all of them: that game is even."""
    game, sides = game_of(spec), rival_sides(spec, "a table of matchups")
    paths = _as_list("paths", paths, '["faction_0", "faction_1"]')
    if len(paths) not in (seats := sides.count, sides.seats):
        each = f"{sides.seats} seats" + (f", or of the {seats} teams," if sides.has_teams else "")
        raise SpecError(f"paths: needs one parameter for each of the {each} of {spec.id}, and has {len(paths)}")
    side_at = range(seats) if len(paths) == seats else sides.of_seat
    for place, path in enumerate(paths):
        if not isinstance(path, str):
            raise SpecError(f"paths: must be names of parameters, not {brief(path)}")
        spec.get(path)
        if path in paths[:place]:
            raise SpecError(f"paths: {path!r} is given twice. Each seat needs a parameter of its own")
    values = _ids_in(spec, options) if isinstance(options, str) else _as_list("options", options, '["red", "blue"]')
    _check_entrants("options", [entrant_name(value) for value in values])
    _check_known(spec, paths, values)

    def changes(order: Sequence[int]) -> dict[str, Any]:
        return {path: values[order[side]] for path, side in zip(paths, side_at, strict=True)}

    size = len(values)
    if size >= seats > 2 and not _accepts(spec, changes([0, *range(size)])):
        _check_size("options", size, seats, math.perm(size, seats))
        orders = list(permutations(range(size), seats))
    else:
        _check_size("options", size, seats, size**seats - size)
        orders = [order for order in product(range(size), repeat=seats) if len(set(order)) > 1]
    name = game.check_bot(spec, bot)
    seatings = (Seating(order, spec.change(changes(order)), name) for order in orders)
    return Contest(spec, sides, tuple(values), tuple(seatings))


def _as_list(argument: str, given: Any, example: str) -> list[Any]:
    if isinstance(given, str | bytes | set | frozenset) or not isinstance(given, Iterable):
        raise SpecError(f"{argument}: must be a list such as {example}, not {brief(given)}")
    return list(given)


def _check_entrants(argument: str, names: Sequence[str]) -> None:
    if len(names) < 2:
        raise SpecError(f"{argument}: needs two or more to set against each other, and has {len(names)}")
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise SpecError(f"{argument}: {name!r} is given twice")


def _check_size(argument: str, size: int, seats: int, seatings: int) -> None:
    if seatings > MOST_SEATINGS:
        raise SpecError(
            f"{argument}: {size} can sit in {seats} seats in {seatings:,} ways, and at most {MOST_SEATINGS:,} are "
            "played. Give fewer at a time"
        )


def _tables(spec: Spec) -> dict[str, list[str]]:
    rows = {name: spec.get(name) or () for name in spec.table_names() if name != "targets"}
    return {name: [row.id for row in table] for name, table in rows.items() if table and hasattr(table[0], "id")}


def _ids_in(spec: Spec, table: str) -> list[Any]:
    if table not in (tables := _tables(spec)):
        raise SpecError(f"options: must be a list, or a table's name: {unknown('table', table, tables)}")
    return list(tables[table])


def _check_known(spec: Spec, paths: Sequence[str], values: Sequence[Any]) -> None:
    """A spec may take any text where its rules expect a row's id. A mistyped one would then play as something."""
    now = [spec.get(path) for path in paths]
    ids = [each for table in _tables(spec).values() if all(value in table for value in now) for each in table]
    strangers = [value for value in values if value not in ids]
    if ids and strangers and _accepts(spec, {paths[0]: _NO_OPTION}):
        raise SpecError(f"options: {unknown('option', strangers[0], ids)}")


def _accepts(spec: Spec, changes: Mapping[str, Any]) -> bool:
    try:
        spec.change(changes)
    except SpecError:
        return False
    return True
