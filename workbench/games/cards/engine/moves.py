"""Moves as users write them: "e", or "p0", "p1", ... for a card of the hand. They are checked here."""

from workbench.games.cards.engine import describe, rules
from workbench.games.cards.engine.state import encode, pack
from workbench.games.cards.spec import CardsSpec, check_move
from workbench.kit import Event, IllegalMove, Move, Record


def apply(spec: CardsSpec, state: Record, move: Move) -> list[Event]:
    code, packed = encode(check_move(move)), pack(spec)
    if (answer := rules.refusal(packed, state, code)) != rules.LEGAL:
        raise IllegalMove(describe.refusal_reason(spec, state, code, answer))
    before = describe.snapshot(spec, state)
    rules.step(packed, state, code)
    return describe.events(spec, code, before, describe.snapshot(spec, state))
