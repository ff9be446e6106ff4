"""`kit.ask` and `kit.ask_all`. The same lines run as machine code and as Python."""

from collections.abc import Generator
from operator import index
from typing import Any, NamedTuple

from pydantic import BaseModel

from workbench.base.errors import brief
from workbench.compiler.primitives import ASKED, code_of, folded, holds_cards, merges_calls, mixed
from workbench.flows.context import NO_ANSWER, answer, held_word, listener, note_text, stepping
from workbench.flows.numbering import MOST_OPTIONS, PLACE_BITS, key_of, new_numbering, number_for
from workbench.state.knowledge import ANSWERED, UNWATCHED, is_watching, place_of, sight_at, watch


class Question(NamedTuple):
    """What a seat is being asked. No two of its options are equal."""

    seat: int
    text: str
    options: list[Any]


def ask(seat: int, text: str, options: Any, optional: bool = False) -> "Asking":
    """One decision: `card = yield kit.ask(seat, "Play", me.hand)`.

    Options are whole numbers, booleans, strings written in the rules, enum members, rows, or tuples of those. Equal
    options are one, and `optional` adds None. A hidden pile that is given as the options is shown to the seat.
    """
    return Asking(seat, text, options, optional)


def ask_all(text: str, options_by_seat: Any) -> "AskingAll":
    """All seats decide at once: `bids = yield kit.ask_all("Bid", [p.hand for p in s.players])`.

    No seat learns another's answer until all have given theirs. A seat whose options are None sits out, and its answer
    is None. The arguments are worked out anew for each seat, so they must change nothing.
    """
    return AskingAll(text, options_by_seat)


class Asking(NamedTuple):
    seat: int
    text: Any
    options: Any
    optional: bool

    def posed(self) -> Generator[Any, None, Any]:
        seat, text, options, optional = self.seat, self.text, _in_order(self.options), self.optional
        while True:
            _post(listener(), seat, text, options, optional)
            yield ASKED
            if (place := answer()) != NO_ANSWER:
                break
        if optional and place == len(options):
            return None
        chosen = options[place]
        if is_watching() and isinstance(chosen, BaseModel):
            watch()[ANSWERED] = held_word(chosen)
        return chosen


class AskingAll(NamedTuple):
    text: Any
    options_by_seat: Any

    def poll(self, wanted: Any) -> Any:
        """The answers, or else None, once the next seat has been asked."""
        s, given = stepping(), _in_order(self.options_by_seat)
        if len(given) != s._sizes.seats or isinstance(self.options_by_seat, dict):
            raise ValueError(f"ask_all needs a list with the options of each of the {s._sizes.seats} seats, or None")
        for seat in range(s._asked if s._is_together and answer() == NO_ANSWER else 0, len(given)):
            if (options := given[seat]) is not None and not s._answers[seat]:
                _post(wanted, seat, self.text, _in_order(options), False)
                s._is_together = True
                return None
        answers = [_answer_of(given[seat], s._answers[seat] - 1) for seat in range(len(given))]
        for seat in range(len(given)):
            s._answers[seat] = 0
        return answers


def _answer_of(given: Any, place: int) -> Any:
    if given is None:
        return None
    options = _in_order(given)
    return options[place % len(options)]


def _in_order(options: Any) -> Any:
    if isinstance(options, (list, tuple, range)):
        return options
    if isinstance(options, (set, frozenset)):
        keyed = {key_of(0, option): option for option in options}
        return [keyed[key] for key in sorted(keyed)]
    if isinstance(options, (str, int)) or options is None:
        raise TypeError(f"a question needs a list of options, not {brief(options)}")
    return list(options)


def _mixed_in(total: int, tag: int, word: int) -> int:
    return mixed(mixed(total, tag), word)


@merges_calls
def _post(wanted: Any, seat: int, text: Any, options: Any, optional: bool) -> None:
    s, fixed = stepping(), text[0] if isinstance(text, tuple) else text
    if not isinstance(fixed, str):
        raise TypeError(f"a question's text must be a string, not {brief(text)}")
    if not 0 <= (seat := index(seat)) < s._sizes.seats:
        raise ValueError(f"{fixed!r} is asked of seat {brief(seat)}, and the seats are 0 to {s._sizes.seats - 1}")
    if not (len(options) or optional):
        raise ValueError(f"{fixed!r} has no options for seat {seat}. Ask only when there is one, or add optional=True")
    if len(options) > MOST_OPTIONS:
        raise ValueError(f"{fixed!r} has {len(options):,} options, and the most is {MOST_OPTIONS:,}. Ask it in parts")
    if holds_cards(options) and (at := place_of(options)) != UNWATCHED and not sight_at(at) >> seat & 1:
        options.show(to=seat)
    note_text(text)
    s._asked, s._text, s._is_together = seat, fixed, False
    s._wording = folded(_mixed_in, 0, text[2:]) if isinstance(text, tuple) else 0
    s._offers_cards = holds_cards(options) or (len(options) > 0 and isinstance(options[0], BaseModel))
    numbering, offered, code = new_numbering(), s._frames, code_of(fixed)
    for place in range(len(options)):
        if (number := number_for(numbering, code, option := options[place])) >= 0:
            offered.append(number << PLACE_BITS | place)
            if wanted is not None:
                wanted.append(option)
        else:  # a seat that is offered cards sees the copies too
            s._wording = folded(_mixed_in, s._wording ^ place, option)
    if optional and (number := number_for(numbering, code, None)) >= 0:
        offered.append(number << PLACE_BITS | len(options))
        if wanted is not None:
            wanted.append(None)
    s._offered = len(offered)
