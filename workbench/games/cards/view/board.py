"""Ashdeck's board, as shapes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from workbench.games.cards.engine import rules
from workbench.games.cards.engine.describe import last_turn, snapshot
from workbench.games.cards.engine.state import intents_of, pack
from workbench.games.cards.spec import CardsSpec
from workbench.games.cards.view import art
from workbench.games.cards.view.art import CARD_HEIGHT, CARD_WIDTH, FAINT, INK, SMALL_HEIGHT
from workbench.kit import Ellipse, Picture, Polygon, Record, Rect, Region, Text, fitted, shortened, text_width

WIDTH, HEIGHT = 620, 480
_GROUND, _HAND_TOP, _TRAY_TOP = 148, 222, 380
_PLAYER_X, _ENEMY_X = 115, 505
_MOST_IN_A_ROW = 7


def board(spec: CardsSpec, state: Record) -> Picture:
    now, packed = snapshot(spec, state), pack(spec)
    picture = Picture(WIDTH, HEIGHT, _caption(now))
    _scenery(picture)
    picture.add(*art.knight(_PLAYER_X, _GROUND), *art.golem(_ENEMY_X, _GROUND))
    _vitals(picture, _PLAYER_X, state["player"], spec.params.playerHp, art.MOSS)
    _vitals(picture, _ENEMY_X, state["enemy"], spec.params.enemyHp, art.BLOOD)
    picture.add(Text(WIDTH / 2, 20, f"Turn {last_turn(now)} of {spec.params.turnLimit}", 14, INK, bold=True))
    if now["over"]:
        _result(picture, spec, now)
    else:
        _intent(picture, spec, state, now["incoming"])
    _hand(picture, spec, packed, state)
    picture.add(Rect(0, _TRAY_TOP, WIDTH, HEIGHT - _TRAY_TOP, fill=art.PANEL))
    _bag(picture, spec, now["draw"])
    _energy_and_button(picture, spec, now)
    _discard(picture, spec, now)
    return picture


def _caption(now: dict[str, Any]) -> str:
    status = "Won on turn" if now["won"] else "Lost on turn" if now["over"] else "Turn"
    return (
        f"{status} {last_turn(now)}: player {now['playerHp']} HP, enemy {now['enemyHp']} HP, "
        f"energy {now['energy']}, block {now['block']}. Hand: {', '.join(now['hand']) or 'empty'}. "
        f"Bag {len(now['draw'])}, discard {len(now['discard'])}."
    )


def _scenery(picture: Picture) -> None:
    peaks = [(0, 96), (60, 62), (150, 112), (235, 76), (330, 122), (420, 58), (530, 104), (WIDTH, 70)]
    picture.add(
        Rect(0, 0, WIDTH, HEIGHT, fill=art.NIGHT),
        Rect(0, 0, WIDTH, _GROUND, fill="#33253a"),
        *(Rect(0, top, WIDTH, _GROUND - top, fill=art.EMBER, alpha=0.05) for top in range(30, 120, 15)),
        Polygon([*peaks, (WIDTH, _GROUND), (0, _GROUND)], fill="#261f2f"),
        *(Ellipse(x, _GROUND, 62, 6, fill="#000000", alpha=0.35) for x in (_PLAYER_X, _ENEMY_X)),
    )


def _vitals(picture: Picture, x: float, fighter: Record, full_hp: int, colour: str) -> None:
    left, top, width, hp, block = x - 75, _GROUND + 14, 160, int(fighter["hp"]), int(fighter["block"])
    picture.add(Rect(left, top, width, 18, 6, fill="#0f0d13", stroke=art.EDGE))
    if hp:
        picture.add(Rect(left, top, max(width * hp / full_hp, 3), 18, 6, fill=colour, alpha=0.8))
    picture.add(
        fitted(Text(left + width / 2, top + 9, f"{hp} / {full_hp} HP", 12, "#ffffff", bold=True), width - 8),
        *art.shield(left - 17, top + 9, 1.5, art.STEEL if block else art.PANEL),
        fitted(Text(left - 17, top + 8, str(block), 12, "#ffffff" if block else FAINT, bold=True), 32),
    )
    colours = {"strength": art.EMBER, "vulnerable": art.VIOLET, "weak": art.GOLD}
    labels = {f"{name} {fighter[name]}": colour for name, colour in colours.items() if fighter[name]}
    left = min(left - 28, WIDTH - 6 - sum(6.4 * len(label) + 14 for label in labels))
    for label, colour in labels.items():
        width = int(6.4 * len(label)) + 10
        picture.add(
            Rect(left, top + 27, width, 16, 8, fill=colour),
            Text(left + width / 2, top + 35, label, 10.5, art.NIGHT),
        )
        left += width + 4


def _intent(picture: Picture, spec: CardsSpec, state: Record, damage: int) -> None:
    intent = intents_of(spec)[state["intent"]]
    amount = f"{damage // intent.hits} × {intent.hits}" if damage and intent.hits > 1 else str(damage)
    extras = [name for name in ("block", "strength", "vulnerable", "weak") if getattr(intent, name)]
    notes = [f"{name} {getattr(intent, name)}" for name in extras]
    if damage:
        notes.insert(0, f"you would lose {max(damage - state['player']['block'], 0)} HP")
    if state["turn"] == spec.params.turnLimit:
        notes.append("last turn!")
    x, top = WIDTH / 2 + 10, 42
    blow = fitted(Text(x + 14, top + 38, amount, 22, INK, bold=True), 130)
    sword = art.sword(blow.x - 16 - text_width(amount, blow.size, bold=True) / 2, blow.y, 1)
    picture.add(
        Polygon([(x + 84, top + 14), (x + 104, top + 20), (x + 84, top + 30)], fill=art.BLOOD),
        Rect(x - 85, top, 170, 58 + 14 * len(notes), 9, fill=art.NIGHT, stroke=art.BLOOD, line=1.5),
        Text(x, top + 14, shortened(f"Enemy next: {intent.id}", 160, 11), 11, FAINT),
        *([*sword, blow] if damage else [Text(x, top + 38, "no attack", 15, INK, bold=True)]),
        *(fitted(Text(x, top + 60 + 14 * line, note, 11, art.GOLD), 162) for line, note in enumerate(notes)),
    )


def _result(picture: Picture, spec: CardsSpec, now: dict[str, Any]) -> None:
    if now["won"]:
        title, note, colour = "Victory", f"+{now['gold']} gold", art.GOLD
    elif now["turn"] > spec.params.turnLimit:
        title, note, colour = "Out of turns", f"it costs {spec.params.punishHp} HP", art.BLOOD
    else:
        title, note, colour = "Defeat", f"the enemy had {now['enemyHp']} HP left", art.BLOOD
    picture.add(
        Rect(WIDTH / 2 - 105, 48, 210, 76, 10, fill=art.NIGHT, stroke=colour, line=2),
        Text(WIDTH / 2, 76, title, 24, colour, bold=True),
        Text(WIDTH / 2, 105, note, 12, INK),
    )


def _hand(picture: Picture, spec: CardsSpec, packed: Record, state: Record) -> None:
    held = int(state["held"])
    if not held:
        picture.add(Text(WIDTH / 2, _HAND_TOP + CARD_HEIGHT / 2, "No cards in hand", 14, FAINT))
    two_rows = held > _MOST_IN_A_ROW
    for slot, place in enumerate(_places(held, two_rows)):
        kind = state["hand"][slot]
        card, playable = spec.cards[kind], rules.refusal(packed, state, slot) == rules.LEGAL
        hit = rules.attack(packed, packed["cards"][kind], state["player"], state["enemy"]) // card.hits
        if not two_rows and not playable:
            place = replace(place, y=place.y + 8)
        face = art.small_face if two_rows else art.card_face
        picture.add(*face(card, place.x, place.y, hit, playable, place.width))
        picture.regions.append(place)


def _places(held: int, two_rows: bool) -> Iterator[Region]:
    """Where the cards lie, in reading order. They get narrower, and never overlap."""
    across = -(-held // 2) if two_rows else max(held, 1)
    pitch = min(CARD_WIDTH + 14, (WIDTH - 12) / across)
    width = min(CARD_WIDTH, pitch - 7)
    left = (WIDTH - width - pitch * (across - 1)) / 2
    top, height = (_HAND_TOP - 9, SMALL_HEIGHT) if two_rows else (_HAND_TOP, CARD_HEIGHT)
    for slot in range(held):
        row, column = divmod(slot, across)
        yield Region(left + column * pitch, top + row * (height + 8), width, height, f"p{slot}")


def _bag(picture: Picture, spec: CardsSpec, bag: list[str]) -> None:
    """What is left to draw, by kind: a player may know that, but not the order."""
    _pile(picture, 14, len(bag))
    picture.add(Text(70, _TRAY_TOP + 15, f"Shuffle bag {len(bag)}", 12, INK, "left", bold=True))
    _contents(picture, spec, bag, 70)


def _discard(picture: Picture, spec: CardsSpec, now: dict[str, Any]) -> None:
    _pile(picture, WIDTH - 60, len(now["discard"]))
    picture.add(Text(396, _TRAY_TOP + 15, f"Discard {len(now['discard'])}", 12, INK, "left", bold=True))
    if now["exhausted"]:
        picture.add(Text(WIDTH - 12, _TRAY_TOP + 15, f"exhausted {len(now['exhausted'])}", 10.5, FAINT, "right"))
    _contents(picture, spec, now["discard"], 396)


def _pile(picture: Picture, x: float, count: int) -> None:
    picture.add(Rect(x, _TRAY_TOP + 30, 42, 58, 5, stroke=art.EDGE, line=1.5))
    for layer in range(min(count, 3)):
        picture.add(*art.card_back(x + 2 * layer, _TRAY_TOP + 30 - 2 * layer, 42, 58))


def _contents(picture: Picture, spec: CardsSpec, pile: list[str], left: float) -> None:
    counts = Counter(pile)
    entries = [(f"{counts[card.id]} {card.title}", art.colour_of(card)) for card in spec.cards if counts[card.id]]
    if len(entries) > 10:
        entries[9:] = [(f"{len(entries) - 9} more", art.EDGE)]
    for index, (label, colour) in enumerate(entries):
        x, y = left + 82 * (index // 5), _TRAY_TOP + 33 + 13.5 * (index % 5)
        picture.add(
            Rect(x, y - 4.5, 6, 9, 1, fill=colour), Text(x + 10, y, shortened(label, 70, 10), 10, FAINT, "left")
        )


def _energy_and_button(picture: Picture, spec: CardsSpec, now: dict[str, Any]) -> None:
    x, live = WIDTH / 2, not now["over"]
    button = Region(x - 58, _TRAY_TOP + 54, 116, 36, "e")
    picture.add(
        Ellipse(x - 30, _TRAY_TOP + 27, 21, 21, fill=art.GOLD if now["energy"] else FAINT, stroke="#8a5a12"),
        fitted(Text(x - 30, _TRAY_TOP + 27, f"{now['energy']}/{spec.params.energyMax}", 14, art.NIGHT, bold=True), 38),
        Text(x - 2, _TRAY_TOP + 27, "Energy", 12, INK, "left", bold=True),
        Rect(button.x, button.y, button.width, button.height, 8, fill=art.EMBER if live else art.EDGE),
        Text(x, button.y + 18, "End turn", 14, art.NIGHT, bold=True),
    )
    picture.regions.append(button)
