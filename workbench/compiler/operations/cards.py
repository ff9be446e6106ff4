"""Cards: the words that stand for them, and the watch that follows them from pile to pile."""

from collections.abc import Callable
from typing import Any

from workbench.compiler.assembly import RNG, STATE, WATCH, WATCHED
from workbench.compiler.emitter import Emitter, by_case, flag, whole
from workbench.compiler.kinds import (
    CARD,
    IDENTITY,
    INT,
    KNOWERS,
    NONE,
    PILE,
    TEXT,
    Cards,
    Layout,
    RecordAt,
    Value,
    View,
    constant,
)
from workbench.compiler.operations.classes import bare, python_type
from workbench.compiler.refusals import CannotCompile, DeadEnd

_NOTHING = Value(NONE)
_WATCH_WORDS, _CLEARED = 80, 11


def cards_in(value: Value) -> Cards:
    if (cards := getattr(value.kind, "cards", None)) is None:
        raise DeadEnd
    return cards  # type: ignore[no-any-return]


def raw_of(at: Emitter, holder: Value) -> Value:
    return Value(View(Layout(INT), writable=True) if isinstance(holder.kind, View) else PILE, holder.parts)


def word_for(at: Emitter, cards: Cards, card: Value) -> Value:
    """-1 for what the pile could never hold."""

    def of_case(case: Value) -> Value:
        case = case if case.kind == NONE else at.general(bare(at, case))
        if not cards.of:
            if python_type(case.kind)[0] not in (int, bool):
                raise CannotCompile(f"it uses {case.kind.noun} as a card") if case.kind != NONE else DeadEnd
            number = case.only if case.kind is INT else at.op(f"zext i1 {case.only} to i64")
            at.stop_if(at.op(f"icmp ugt i64 {at.op(f'add i64 {number}, {1 << KNOWERS - 1}')}, {CARD}"))
            return whole(at.op(f"and i64 {number}, {CARD}"))
        if case.kind is TEXT:
            case = at.call(_row_by_id, at.table(cards), case)
        if case.kind != at.row_kind(cards):
            if python_type(case.kind)[0] is at.row_kind(cards).source:
                raise CannotCompile(f"it uses a row from outside spec.{cards.of} as a card")
            return whole(-1)
        assert isinstance(case.kind, RecordAt)
        rank = at.op(f"sub i64 {at.word(case.only, case.kind.fields[IDENTITY][0], is_fixed=True)}, {cards.first}")
        at.stop_if(at.op(f"icmp uge i64 {rank}, {len(cards.ids)}"))
        return whole(rank)

    if cards.of and (name := getattr(card.kind, "value", None)) in cards.ids:
        return whole(cards.ids.index(name))
    return at.cases(card, of_case)


def _row_by_id(rows: Any, name: str) -> Any:
    return rows[name]


def enter(at: Emitter, s: Value, rng: Value) -> Value:
    """From here on, the rules play on this state."""
    if at.unit.step is None:
        at.unit.learn()
    at.unit.step = s.kind, rng.kind
    at.set_word("%context", STATE, s.only, "ptr")
    at.set_word("%context", RNG, rng.only, "ptr")
    return _NOTHING


def stepping(at: Emitter, which: int = STATE) -> Value:
    if at.unit.step is None:
        raise DeadEnd
    return Value(at.unit.step[which == RNG], (at.word("%context", which, "ptr"),))


def _start_watch(at: Emitter, s: Value, rng: Value) -> Value:
    for word in range(_CLEARED):
        at.set_word("%context", WATCH + word, "0")
    at.set_word("%context", WATCHED, str(s.kind.words))  # type: ignore[attr-defined]
    return enter(at, s, rng)


def _stop_watch(at: Emitter) -> Value:
    at.set_word("%context", WATCHED, "0")
    return _NOTHING


def offset_in_state(at: Emitter, address: str, which: int = STATE) -> str:
    distance = at.op(f"sub i64 {at.op(f'ptrtoint ptr {address} to i64')}, {at.word('%context', which)}")
    return at.op(f"ashr i64 {distance}, 3")


def _place_of(at: Emitter, holder: Value) -> Value:
    if not _is_watched(at):
        return constant(-1)
    offset = offset_in_state(at, holder.only)
    return whole(at.select(at.op(f"icmp ult i64 {offset}, {at.word('%context', WATCHED)}"), offset, "-1"))


def _is_watched(at: Emitter) -> bool:
    return at.unit.step is not None and at.unit.step[0].source._is_tracked


def _of_holder(name: str) -> Callable[[Emitter, Value], Value]:
    def look_up(at: Emitter, place: Value) -> Value:
        state: Any = stepping(at).kind
        if (key := (name, state)) not in at.unit.objects:
            holders = state.source()._holders()
            found = {offset: getattr(holder, name) for offset, holder in holders.items()}
            at.unit.objects[key] = [found.get(offset, 0) for offset in range(max(found) + 1)]
        return whole(at.word(at.unit.table(at.unit.objects[key]), at.general(place).only, is_fixed=True))

    return look_up


def _words_at(at: Emitter, place: Value) -> Value:
    """Its capacity is not known, and is not needed."""
    return Value(PILE, (at.offset(stepping(at).only, at.general(place).only), str(2**40)))


NATIVES: dict[str, Callable[..., Value]] = {
    "raw_of": by_case(raw_of),
    "holds_cards": lambda at, items: at.cases(
        items,
        lambda case: constant(case.kind.is_pile and case.kind.cards is not None),
    ),
    "cards_of": by_case(lambda at, holder: constant(cards_in(holder))),
    "word_of": by_case(lambda at, holder, card: word_for(at, cards_in(holder), card)),
    "card_of": by_case(lambda at, holder, word: at.card(cards_in(holder), word.only)),
    "stepping": stepping,
    "start_watch": _start_watch,
    "stop_watch": _stop_watch,
    "is_watching": lambda at: flag(at.word("%context", WATCHED, "i1")) if _is_watched(at) else constant(False),
    "watch": lambda at: Value(View(Layout(INT), writable=True), (at.offset("%context", WATCH), str(_WATCH_WORDS))),
    "watched_rng": lambda at: stepping(at, RNG),
    "place_of": by_case(_place_of),
    "sight_at": _of_holder("_sight"),
    "aside_of": _of_holder("_aside"),
    "words_at": _words_at,
    "unmodelled": lambda at, *_: _NOTHING,
}
