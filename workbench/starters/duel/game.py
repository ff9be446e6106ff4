"""A card duel for two to four: hidden hands, four factions, and the last one standing wins.

On your turn, fill your hand and play one card. A blow hits the next player who still stands.

    jab      A light blow
    smash    A heavy blow
    ward     While you hold it, it stops the next blow at you and is spent. Played, it mends you
    focus    Your next smash hits harder, and no ward stops it

The factions are the table factions.csv. Play it in notebook.ipynb, or run: workbench audit duel --game game.py
"""

from typing import Annotated

from workbench import kit

MOST_SEATS, MOST_HELD, MOST_COPIES = 4, 5, 12
CARDS = ["jab", "smash", "ward", "focus"]
JAB, SMASH, WARD, FOCUS = range(4)  # a card is also the move that plays it


class Faction(kit.Model):
    """A row of factions.csv."""

    id: kit.Id
    colour: str = "#8a9099"
    life: Annotated[int, kit.Number(1, 99, "life", usual=(25, 55))]
    jab: Annotated[int, kit.Number(1, 30, "damage", usual=(1, 10))]
    smash: Annotated[int, kit.Number(1, 30, "damage", usual=(5, 16))]
    mend: Annotated[int, kit.Number(0, 30, "life", "From a ward that is played", usual=(0, 10))]
    focus: Annotated[int, kit.Number(0, 30, "damage", "Added to the next smash", usual=(0, 12))]


FACTIONS = kit.read_table("factions.csv", Faction)
IN_ORDER = tuple(faction.id for faction in FACTIONS * MOST_SEATS)[:MOST_SEATS]


class Spec(kit.Spec):
    """Every number lives here, with its bounds. These values are chosen, and unfair on purpose."""

    game: str = "duel"
    seats: Annotated[int, kit.Number(2, MOST_SEATS, "players")] = 2
    picks: Annotated[tuple[str, ...], kit.RowOf("factions")] = IN_ORDER  # each seat's faction
    hand: Annotated[int, kit.Number(1, MOST_HELD, "cards")] = 3
    copies: Annotated[int, kit.Number(6, MOST_COPIES, "cards", "Of each card, in the shared deck")] = 8
    luck: Annotated[int, kit.Number(0, 10, "damage", "A blow adds a roll from 0 to this")] = 4
    late_life: Annotated[int, kit.Number(0, 20, "life", "For each seat that goes before you", usual=(0, 8))] = 0
    factions: kit.Table[Faction] = FACTIONS

    def model_post_init(self, _: object) -> None:
        """Refuses a spec that the rules could not play."""
        if len(self.picks) < self.seats:
            raise ValueError(f"picks: needs a faction for each of the {self.seats} seats")


class Fighter(kit.State):
    faction: int  # a row of spec.factions
    life: int
    focus: int  # focus cards played since the last smash
    played: int = -1  # the last card, and the life that it took or gave: for the board
    effect: int


class State(kit.State):
    """A bot sees only what its seat can. The other hands and the deck are dealt again for it."""

    player: int
    fighters: list[Fighter] = kit.array(MOST_SEATS)
    hands: list[kit.Pile] = kit.piles(MOST_SEATS, MOST_HELD, seen_by="owner")
    deck: kit.Pile = kit.pile(len(CARDS) * MOST_COPIES, seen_by="nobody")
    spent: kit.Pile = kit.pile(len(CARDS) * MOST_COPIES)


def next_standing(spec: Spec, s: State) -> int:
    seat = (s.player + 1) % spec.seats
    while s.fighters[seat].life == 0:
        seat = (seat + 1) % spec.seats
    return seat


def fill_hand(spec: Spec, s: State, seat: int, rng: kit.Rng) -> None:
    while len(s.hands[seat]) < spec.hand:
        if not s.deck:
            s.deck.extend(s.spent)
            s.spent.clear()
            rng.shuffle(s.deck)
        s.hands[seat].append(s.deck.pop())


def spend(s: State, seat: int, card: int) -> None:
    s.hands[seat].remove(card)
    s.spent.append(card)


def strength(spec: Spec, fighter: Fighter, card: int) -> int:
    faction = spec.factions[fighter.faction]
    return (faction.jab, faction.smash + fighter.focus * faction.focus, faction.mend, faction.focus)[card]


def wary(spec: Spec, s: State, rng: kit.Rng) -> int:
    """A bot of your own returns a move."""
    hand, is_focused = s.hands[s.player], s.fighters[s.player].focus > 0
    if SMASH in hand and is_focused:
        return SMASH
    if SMASH in hand and FOCUS in hand:
        return FOCUS
    return next(card for card in (JAB, FOCUS, SMASH, WARD) if card in hand)


class Game(kit.TurnGame):
    spec_type, state_type = Spec, State
    bots = {"wary": kit.Bot("Jabs to draw out wards, and saves a smash for a focus", choose=wary)}

    def players(self, spec: Spec) -> int:
        return spec.seats

    def moves(self, spec: Spec) -> list[str]:
        return CARDS

    def setup(self, spec: Spec, s: State, rng: kit.Rng) -> None:
        s.deck.extend([card for card in range(len(CARDS)) for _ in range(spec.copies)])
        rng.shuffle(s.deck)
        for seat in range(spec.seats):
            fighter = s.fighters[seat]
            fighter.faction = [faction.id for faction in spec.factions].index(spec.picks[seat])
            fighter.life = spec.factions[fighter.faction].life + seat * spec.late_life
            fill_hand(spec, s, seat, rng)

    def to_move(self, spec: Spec, s: State) -> int:
        return s.player

    def legal(self, spec: Spec, s: State, move: int) -> bool:
        return move in s.hands[s.player]

    def apply(self, spec: Spec, s: State, move: int, rng: kit.Rng) -> None:
        me, rival = s.fighters[s.player], next_standing(spec, s)
        spend(s, s.player, move)
        me.played, me.effect = move, strength(spec, me, move)
        if move == WARD:
            me.life += me.effect
        elif move == FOCUS:
            me.focus += 1
        elif WARD in s.hands[rival] and not (move == SMASH and me.focus):
            spend(s, rival, WARD)
            me.effect = 0
        else:
            me.effect += rng.randint(0, spec.luck)  # all chance comes from rng
            s.fighters[rival].life = max(0, s.fighters[rival].life - me.effect)
        if move == SMASH:
            me.focus = 0
        s.player = next_standing(spec, s)
        fill_hand(spec, s, s.player, rng)

    def over(self, spec: Spec, s: State) -> bool:
        return sum(fighter.life > 0 for fighter in s.fighters) == 1

    def score(self, spec: Spec, s: State, player: int) -> int:
        return s.fighters[player].life

    def draw(self, spec: Spec, s: State, seat: int = 0) -> kit.Picture:
        """Optional: without it you get a plain board. The cards that `seat` cannot see arrive face down."""
        return board(spec, s, seat, self.over(spec, s))


# The rest is only the board. It is plain Python, and no rule depends on it.

WIDTH, HEIGHT = 640, 460
NIGHT, SLATE, EDGE, PAPER, INK, MIST, GOLD = "#161a26", "#232a3c", "#39425c", "#f6f0e2", "#262a35", "#aab2c8", "#f0c35a"
HINTS = [("A light", "blow"), ("A heavy", "blow"), ("Held: blocks", "Played: mends"), ("Next smash", "pierces wards")]
ICONS = [  # outlines around (0, 0): a dagger, a hammer, a shield and a star
    [(0, -23), (5, -12), (4, 7), (13, 9), (3, 12), (3, 21), (-3, 21), (-3, 12), (-13, 9), (-4, 7), (-5, -12)],
    [(-17, -20), (17, -20), (20, -11), (17, -2), (4, -2), (4, 21), (-4, 21), (-4, -2), (-17, -2), (-20, -11)],
    [(0, -21), (9, -17), (18, -16), (17, 2), (11, 14), (0, 22), (-11, 14), (-17, 2), (-18, -16), (-9, -17)],
    [(0, -23), (5, -5), (23, 0), (5, 5), (0, 23), (-5, 5), (-23, 0), (-5, -5)],
]


def board(spec: Spec, s: State, seat: int, is_over: bool) -> kit.Picture:
    names = [spec.factions[fighter.faction].id.title() for fighter in s.fighters[: spec.seats]]
    news = f"{names[s.player]} wins" if is_over else f"{names[s.player]} faces {names[next_standing(spec, s)]}"
    lives = ", ".join(f"{name} {fighter.life}" for name, fighter in zip(names, s.fighters, strict=False))
    picture = kit.Picture(WIDTH, HEIGHT, f"{news}. Life: {lives}", [kit.Rect(0, 0, WIDTH, HEIGHT, 12, fill=NIGHT)])
    for place in range(1, spec.seats):
        rival, x = (seat + place) % spec.seats, WIDTH / 2 + 206 * (place - spec.seats / 2)
        draw_fighter(picture, spec, s, rival, x - 98, 16)
        for at in range(len(s.hands[rival])):
            draw_back(picture, x + 34 * (at - len(s.hands[rival]) / 2) + 2, 136, 30)
    picture.add(kit.Rect(16, 196, WIDTH - 32, 64, 10, fill=SLATE), kit.Text(WIDTH / 2, 228, news, 19, GOLD, bold=True))
    draw_back(picture, 30, 207, 30)
    picture.add(kit.Text(70, 228, f"{len(s.deck)} to draw", 12, MIST, "left"))
    for card, icon in enumerate(ICONS):  # what has been spent, for those who count cards
        picture.add(kit.Polygon(kit.placed(icon, 524 + 26 * card, 227, 0.4), fill=MIST))
        picture.add(kit.Text(524 + 26 * card, 247, str(list(s.spent).count(card)), 11, MIST))
    picture.add(kit.Text(563, 207, "spent", 11, MIST))
    draw_fighter(picture, spec, s, seat, 16, 302)
    step = min(112, 404 / max(1, len(s.hands[seat])))
    for at, card in enumerate(sorted(s.hands[seat])):
        x, is_live = 426 + step * (at - len(s.hands[seat]) / 2), s.player == seat and not is_over
        draw_card(picture, spec, s.fighters[seat], card, kit.Rect(x + 3, 280, step - 6, 160, 9), is_live)
    return picture


def draw_fighter(picture: kit.Picture, spec: Spec, s: State, seat: int, x: float, y: float) -> None:
    fighter = s.fighters[seat]
    faction = spec.factions[fighter.faction]
    colour, full = faction.colour if fighter.life else EDGE, max(fighter.life, faction.life + seat * spec.late_life)
    picture.add(
        kit.Rect(x, y, 196, 112, 10, fill=SLATE, stroke=GOLD if seat == s.player else EDGE, line=2),
        kit.Polygon(kit.placed(ICONS[WARD], x + 30, y + 32, 0.95), fill=colour),
        kit.Text(x + 30, y + 31, faction.id[0].upper(), 18, NIGHT, bold=True),
        kit.Text(x + 56, y + 24, kit.shortened(faction.id.title(), 86, 15, True), 15, PAPER, "left", True),
        kit.Text(x + 56, y + 43, f"seat {seat}", 11, MIST, "left"),
        kit.Text(x + 184, y + 30, str(fighter.life), 22 if fighter.life < 100 else 17, PAPER, "right", True),
        kit.Rect(x + 12, y + 62, 172, 10, 5, fill=NIGHT),
        kit.Rect(x + 12, y + 62, 172 * fighter.life / full, 10, 5, fill=colour),
        kit.Text(x + 12, y + 92, last_play(fighter), 12, MIST, "left"),
    )
    if fighter.focus:
        picture.add(kit.Polygon(kit.placed(ICONS[FOCUS], x + 156, y + 92, 0.45), fill=GOLD))
        picture.add(kit.Text(x + 169, y + 92, str(fighter.focus), 13, GOLD, "left", True))


def last_play(fighter: Fighter) -> str:
    if fighter.life == 0 or fighter.played < 0:
        return "Ready" if fighter.life else "Fallen"
    if fighter.played in (WARD, FOCUS):
        return f"Mended {fighter.effect}" if fighter.played == WARD else "Focused"
    return CARDS[fighter.played].title() + (f" for {fighter.effect}" if fighter.effect else " was warded")


def draw_back(picture: kit.Picture, x: float, y: float, width: float) -> None:
    picture.add(kit.Rect(x, y, width, 1.4 * width, 4, fill=EDGE, stroke=MIST))
    picture.add(kit.Polygon(kit.placed(ICONS[FOCUS], x + width / 2, y + 0.7 * width, 0.4), fill=SLATE))


def draw_card(picture: kit.Picture, spec: Spec, fighter: Fighter, card: int, at: kit.Rect, is_live: bool) -> None:
    colour, x = spec.factions[fighter.faction].colour, at.x + at.width / 2
    least, small = strength(spec, fighter, card), min(11, at.width / 8.5)
    number = f"+{least}" if card in (WARD, FOCUS) else f"{least}-{least + spec.luck}" if spec.luck else str(least)
    picture.add(
        kit.Rect(at.x, at.y, at.width, at.height, at.radius, fill=PAPER if is_live else MIST),
        kit.Rect(at.x + 5, at.y + 26, at.width - 10, 66, 6, fill=colour),
        kit.Polygon(kit.placed(ICONS[card], x, at.y + 59, 1.1), fill=PAPER),
        kit.Text(x, at.y + 14, CARDS[card].title(), 14, INK, bold=True),
        kit.Text(x, at.y + 109, number, 1.8 * small, INK, bold=True),
        *(kit.Text(x, at.y + 132 + 14 * line, words, small, INK) for line, words in enumerate(HINTS[card])),
    )
    if is_live:
        picture.regions.append(kit.Region(at.x, at.y, at.width, at.height, card))
