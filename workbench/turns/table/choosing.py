"""A question's options as things to click on the table, a tuple's part by part."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from workbench.base.errors import SpecError, brief, unknown
from workbench.draw.default_board.scene import LIGHT, Cell, Viewer, button
from workbench.draw.faces import text_of
from workbench.draw.shapes import Pick
from workbench.turns.table.laying import Laid, Zone, cards_of, label_of

_QUIET_BUTTON = "#41566f"
_ENOUGH = 5  # chosen: numbers that were in a pile each time, this often, are its cards


class Offer(NamedTuple):
    """As a `Scene` has them."""

    buttons: Sequence[tuple[Cell, Any]] = ()
    question: str = ""
    clicks: Mapping[Hashable, Any] = MappingProxyType({})
    picked: Sequence[Hashable] = ()


class Sources:
    """Learns from sample games where each question's cards lie: "Play" in the hand, and "Buy" in the supply."""

    def __init__(self) -> None:
        self._zones: dict[tuple[str, int], set[Zone]] = {}
        self._times = Counter[tuple[str, int]]()

    def note(self, question: Any, laid: Laid) -> None:
        for place in range(max(len(_parts(option)) for option in question.options)):
            if _cards_at(question, place):
                self._zones[question.text, place] = set(self._holding(question, place, laid))
                self._times[question.text, place] += 1

    def zone(self, question: Any, place: int, laid: Laid) -> Zone | None:
        """Of those that have always held every option, the one that holds least besides."""
        are_numbers = int in map(type, _cards_at(question, place))
        sizes = self._holding(question, place, laid)
        if not sizes or (are_numbers and self._times[question.text, place] < _ENOUGH):
            return None
        return min(sizes, key=lambda zone: (sizes[zone], zone.seat != 0))

    def _holding(self, question: Any, place: int, laid: Laid) -> dict[Zone, int]:
        wanted, before = _cards_at(question, place), self._zones.get((question.text, place))
        fitting = ((zone, cards) for zone, cards in laid.cards() if before is None or zone in before)
        return {zone: len(cards) for zone, cards in fitting if wanted <= cards.keys()}


class Chooser:
    def __init__(self, game: Any, spec: Any, question: Any, laid: Laid, viewer: Viewer, sources: Sources) -> None:
        self._question, self._laid, self._viewer, self._seats = question, laid, viewer, range(game.players(spec))
        self._card, self._cards = cards_of(game, spec), dict(laid.cards())
        places = range(max(len(_parts(option)) for option in question.options))
        self._meanings = [self._meaning(game, place, sources) for place in places]

    def offer(self, moves: Sequence[Any], on_regions: bool = False) -> Offer:
        """`moves` are the options, as `step` takes them. `on_regions` gives the spots of a board of the game's own."""
        button_for = self._on_region if on_regions else self._button
        picked, options = self._viewer.picked, [_parts(option) for option in self._question.options]
        left = [(parts, move) for parts, move in zip(options, moves, strict=True) if _starts(_keys(parts), picked)]
        if not left:  # the pick was made for another question
            picked, left = (), list(zip(options, moves, strict=True))
        place, groups = len(picked), dict[Hashable, list[tuple[Any, Any]]]()
        for parts, move in left:
            groups.setdefault(repr(_keys(parts[place : place + 1])), []).append((parts, move))
        buttons = []
        for (parts, move), *others in groups.values():
            is_whole = not others and all(part is None for part in parts[place + 1 :])
            cell = button_for(parts[place], place) if place < len(parts) else button("Done")
            buttons.append((cell, move if is_whole else Pick(_keys(parts[: place + 1]))))
        if picked:
            buttons.append((Cell("Back", _QUIET_BUTTON, LIGHT), Pick(picked[:-1])))
        so_far = [button_for(part, at) for at, part in enumerate(left[0][0][:place])]
        text = self._question.text + (f": {', '.join(cell.text for cell in so_far)} …" if so_far else "")
        clicks = {cell.spot: value for cell, value in buttons if cell.spot}
        return Offer(buttons, text, clicks, [cell.spot for cell in so_far if cell.spot])

    def words(self, text: str, option: Any) -> str:
        """For the log: "Buy Silver", or "Choose a card to keep: Silver"."""
        parts = [(place, part) for place, part in enumerate(_parts(option)) if part is not None]
        said = ", ".join(self._button(part, place).text for place, part in parts)
        if text.isalpha() and not isinstance(option, bool):
            return f"{text} {said or 'nothing'}"
        return f"{text}{':' * text[-1:].isalnum()} {said or 'pass'}"

    def _meaning(self, game: Any, place: int, sources: Sources) -> Zone | str | None:
        declared = getattr(game, "options_are", {})
        if not isinstance(declared, dict):
            raise SpecError(
                f'{type(game).__name__}.options_are: must be such as {{"Rob": "seat"}}, not {brief(declared)}'
            )
        named = declared.get(self._question.text)
        if isinstance(named, tuple | list):
            named = named[place] if place < len(named) else None
        if not named:
            is_cell = self._laid.grid and int in map(type, _cards_at(self._question, place))
            return "cell" if is_cell else sources.zone(self._question, place, self._laid)
        known: dict[str, Any] = {
            zone.label: zone for seat in (None, 0) for zone in self._laid.items if zone.seat == seat
        }
        known |= {word: word for word in ("cell", "seat", "number")}
        if (label := label_of(str(named))) not in known:
            raise SpecError(f"{type(game).__name__}.options_are: {unknown('field', named, known)}")
        return known[label]  # type: ignore[no-any-return]

    def _on_region(self, part: Any, place: int) -> Cell:
        """With a grid, a region's number is a cell. A piece is then clicked by the cell that it stands on."""
        cell = self._button(part, place)
        if type(part) is not int or not self._laid.grid or self._meanings[place] == "cell":
            return cell._replace(spot=spot_of(part))
        under = (spot_of(at) for at, piece in self._laid.pieces if cell.spot and piece.spot == cell.spot)
        return cell._replace(spot=next(under, None))

    def _button(self, part: Any, place: int) -> Cell:
        """With the spot where it may also lie on the table."""
        meaning, grid = self._meanings[place], self._laid.grid
        if hasattr(part, "id"):
            return self._card(part)._replace(spot=(meaning, part.id) if isinstance(meaning, Zone) else None)
        if part is None:
            return Cell("Skip" if place else "Pass", _QUIET_BUTTON, LIGHT)
        if type(part) is not int:
            return button(text_of(part).capitalize() if isinstance(part, bool) else text_of(part))
        if meaning == "seat" and part in self._seats:
            return button(self._viewer.name_of(part), ("seat", part))
        if meaning == "cell" and grid and part in grid.cells:
            there = [piece.text for cell, piece in self._laid.pieces if cell == part and not piece.text.isdigit()]
            return button(" at ".join([*there[:1], grid.name(part)]), ("cell", part))
        if not isinstance(meaning, Zone):
            return button(str(part))
        things = [*(piece for _, piece in self._laid.pieces), *self._cards.get(meaning, {}).values()]
        names = (each.text for each in things if each.spot == (meaning, part))
        return button(next(names, f"{meaning.label} {part}"), (meaning, part))


def by_name(names: Sequence[str], legal: Sequence[int], laid: Laid) -> Offer:
    """For a game that lists its moves. A card or a cell also makes the only move whose name ends in its own."""
    ends: dict[str, list[int]] = {}
    for move in legal:
        words = names[move].lower().split()
        for first in range(len(words)):
            ends.setdefault(" ".join(words[first:]), []).append(move)
    found = [(spot, ends[name][0]) for name, spot in _named(laid) if len(ends.get(name, ())) == 1]
    first_spots = {move: spot for spot, move in reversed(found)}
    clicks = {spot: move for move, spot in first_spots.items()}
    on_cells = {move for move, spot in first_spots.items() if spot[0] == "cell"}
    return Offer([(button(names[move]), move) for move in legal if move not in on_cells], clicks=clicks)


def _named(laid: Laid) -> Iterator[tuple[str, Any]]:
    """Only the seat's own cards, or a game's one hand. A bare number in a move's name could mean anything."""
    if laid.grid:
        yield from ((laid.grid.name(cell), ("cell", cell)) for cell in laid.grid.cells)
    for zone, cards in laid.cards():
        if zone in (Zone(0, "hand"), Zone(None, "hand")):
            yield from ((card.text.lower(), card.spot) for card in cards.values() if not card.text.isdigit())


def spot_of(value: Any) -> str:
    """Of a region's value, an option or a move."""
    return repr(_keys(_parts(value)))


def _parts(option: Any) -> tuple[Any, ...]:
    return tuple(option) if isinstance(option, tuple | list) else (option,)


def _keys(parts: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(getattr(part, "id", part) for part in parts)


def _starts(keys: tuple[Any, ...], picked: tuple[Any, ...]) -> bool:
    return repr(keys[: len(picked)]) == repr(picked)  # True is not 1


def _cards_at(question: Any, place: int) -> set[Any]:
    """The ids and numbers at that place of the options."""
    parts = (part for option in question.options for part in _parts(option)[place : place + 1])
    return {getattr(part, "id", part) for part in parts if hasattr(part, "id") or type(part) is int}
