"""A fight as plain data and as words: snapshots, events and refusals."""

from typing import Any

from workbench.games.cards.engine import rules
from workbench.games.cards.engine.state import END_TURN, intents_of, pack
from workbench.games.cards.spec import CardsSpec
from workbench.kit import Event, Record

_CONDITIONS = ("strength", "vulnerable", "weak")


def snapshot(spec: CardsSpec, state: Record) -> dict[str, Any]:
    def ids(pile: Any) -> list[str]:
        return [spec.cards[kind].id for kind in pile]

    player, enemy = state["player"], state["enemy"]
    packed = pack(spec)
    return {
        "turn": int(state["turn"]),
        "over": bool(state["over"]),
        "won": bool(state["won"]),
        "playerHp": int(player["hp"]),
        "enemyHp": int(enemy["hp"]),
        "block": int(player["block"]),
        "enemyBlock": int(enemy["block"]),
        "energy": int(state["energy"]),
        "played": int(state["played"]),
        "playedThisTurn": int(state["played_this_turn"]),
        "dealt": int(state["dealt"]),
        "gold": spec.params.rewardGold * int(state["won"]),
        "hand": ids(state["hand"][: state["held"]]),
        "draw": ids(state["bag"][state["drawn"] : state["bag_size"]]),
        "discard": ids(state["discard"][: state["discarded"]]),
        "exhausted": ids(state["exhaust"][: state["exhausted"]]),
        "reshuffles": int(state["reshuffles"]),
        "intent": intents_of(spec)[state["intent"]].id,
        "incoming": rules.attack(packed, packed["intents"][state["intent"]], enemy, player),
        "playerConditions": {name: int(player[name]) for name in _CONDITIONS},
        "enemyConditions": {name: int(enemy[name]) for name in _CONDITIONS},
        "rng": int(state["rng"]),
    }


def last_turn(now: dict[str, Any]) -> int:
    """A snapshot's turn as players count it. The move that loses a fight has already advanced the counter."""
    return int(now["turn"] - (now["over"] and not now["won"]))


def refusal_reason(spec: CardsSpec, state: Record, move: int, answer: int) -> str:
    if answer == rules.FIGHT_OVER:
        return "the fight is over"
    if answer == rules.NO_SUCH_CARD:
        playable = f"holds p0 to p{state['held'] - 1}" if state["held"] else "is empty"
        return f"there is no card p{move}: the hand {playable}"
    if answer == rules.TOO_DEAR:
        card = spec.cards[state["hand"][move]]
        return f"{card.id} costs {card.cost} energy, and only {state['energy']} is left"
    return f"only {spec.rules.playsPerTurn} cards may be played in a turn (rules.playsPerTurn)"


def events(spec: CardsSpec, move: int, before: dict[str, Any], after: dict[str, Any]) -> list[Event]:
    """What a move did, read from the snapshots on either side of it."""
    timed_out = after["turn"] > spec.params.turnLimit
    if move == END_TURN:
        # Not the whole fall in HP, which on the last turn includes the punishment.
        lost = min(max(before["incoming"] - before["block"], 0), before["playerHp"])
        found: list[Event] = [{"kind": "enemy", "intent": before["intent"], "hpLost": lost}]
        kept = 0 if spec.rules.discardHand else len(before["hand"])
        if dropped := before["hand"][kept:]:
            found.append({"kind": "discard", "cards": dropped})
    else:
        card = next(card for card in spec.cards if card.id == before["hand"][move])
        dealt, block = after["dealt"] - before["dealt"], after["block"] - before["block"]
        found = [{"kind": "play", "card": card.id, "cost": card.cost, "damage": dealt, "block": block}]
        kept = len(before["hand"]) - 1
        if card.exhaust:
            found.append({"kind": "exhaust", "card": card.id})
    for side in ("player", "enemy"):
        for name, amount in after[f"{side}Conditions"].items():
            if amount > before[f"{side}Conditions"][name]:
                found.append({"kind": "condition", "on": side, "name": name, "amount": amount})
    if after["reshuffles"] > before["reshuffles"]:
        found.append({"kind": "reshuffle"})
    if drawn := after["hand"][kept:]:
        found.append({"kind": "draw", "cards": drawn})
    if after["over"]:
        found.append({"kind": "over", "won": after["won"], "timedOut": timed_out, "gold": after["gold"]})
    return found


def narrate(happened: list[Event]) -> str:
    return " ".join(filter(None, map(_sentence, happened)))


def _sentence(event: Event) -> str:
    match event:
        case {"kind": "play", "card": card}:
            gains = [f"{event[name]} {name}" for name in ("damage", "block") if event[name]]
            return f"Played {card}{': ' if gains else ''}{', '.join(gains)}."
        case {"kind": "enemy", "intent": intent, "hpLost": lost}:
            return f"Enemy's {intent}: you lose {lost or 'no'} HP."
        case {"kind": "condition", "on": side, "name": name, "amount": amount}:
            return f"{side.capitalize()}: {name} {amount}."
        case {"kind": "reshuffle"}:
            return "Reshuffled."
        case {"kind": "draw", "cards": cards}:
            return f"Drew {', '.join(cards)}."
        case {"kind": "over", "won": won, "timedOut": timed_out}:
            return "Victory." if won else "Out of turns." if timed_out else "Defeat."
    return ""
