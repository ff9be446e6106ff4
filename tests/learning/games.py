"""Games whose best play is known, or that have a well-known strategy. None was shaped for the learner."""

from typing import Annotated

from workbench import kit

# ---- A market deck-builder.

MARKET = [  # id, cost, supply, coins, points, cards, actions, buys
    ("copper", 0, 46, 1, 0, 0, 0, 0),
    ("silver", 3, 40, 2, 0, 0, 0, 0),
    ("gold", 6, 30, 3, 0, 0, 0, 0),
    ("field", 2, 8, 0, 1, 0, 0, 0),
    ("manor", 5, 8, 0, 3, 0, 0, 0),
    ("castle", 8, 8, 0, 6, 0, 0, 0),
    ("forge", 4, 10, 0, 0, 3, 0, 0),
    ("hamlet", 3, 10, 0, 0, 1, 2, 0),
    ("study", 5, 10, 0, 0, 2, 1, 0),
    ("bazaar", 5, 10, 1, 0, 1, 1, 1),
    ("fair", 5, 10, 2, 0, 0, 2, 1),
    ("sawyer", 3, 10, 2, 0, 0, 0, 1),
    ("burrow", 2, 10, 0, 0, 2, 0, 0),
]
COPPER, SILVER, GOLD, FIELD, MANOR, CASTLE, FORGE = range(7)
KINDS = len(MARKET)


class Card(kit.Model):
    id: kit.Id
    cost: Annotated[int, kit.Number(0, 12)]
    supply: Annotated[int, kit.Number(0, 60)]
    coins: Annotated[int, kit.Number(0, 9)]
    points: Annotated[int, kit.Number(0, 12)]
    cards: Annotated[int, kit.Number(0, 6)]
    actions: Annotated[int, kit.Number(0, 4)]
    buys: Annotated[int, kit.Number(0, 4)]


class MarketSpec(kit.Spec):
    game: str = "market-test"
    seats: Annotated[int, kit.Number(2, 4)] = 2
    turn_limit: Annotated[int, kit.Number(10, 99)] = 40
    cards: kit.Table[Card] = tuple(Card(**dict(zip(Card.model_fields, row, strict=True))) for row in MARKET)


class Buyer(kit.State):
    points: int
    deck: kit.Pile = kit.pile(120, seen_by="nobody", pool="{seat}")
    hand: kit.Pile = kit.pile(120, seen_by="owner", pool="{seat}")
    table: kit.Pile = kit.pile(120)
    discard: kit.Pile = kit.pile(120)


class MarketState(kit.State):
    turn: int
    buying: bool
    actions: int
    buys: int
    coins: int
    ended: bool
    supply: list[int] = kit.array(KINDS)
    buyers: list[Buyer] = kit.array(4)


def draw_cards(me, count, rng):
    for _ in range(count):
        if not me.deck:
            me.deck.extend(me.discard)
            me.discard.clear()
            rng.shuffle(me.deck)
        if me.deck:
            me.hand.append(me.deck.pop())


def buy_if_done(spec, s, me):
    if s.buying or not (s.actions and any(card >= FORGE for card in me.hand)):
        s.buying = True
        s.coins += sum(spec.cards[card].coins for card in me.hand if card < FORGE)


def end_turn(spec, s, me, rng):
    me.discard.extend(me.hand)
    me.discard.extend(me.table)
    me.hand.clear()
    me.table.clear()
    draw_cards(me, 5, rng)
    s.turn += 1
    s.ended = not s.supply[CASTLE] or s.supply.count(0) >= 3 or s.turn == spec.turn_limit * spec.seats
    start_turn(spec, s)


def start_turn(spec, s):
    s.buying, s.actions, s.buys, s.coins = False, 1, 1, 0
    buy_if_done(spec, s, s.buyers[s.turn % spec.seats])


def money(spec, s, rng):
    """Money with a card that draws three. Its thresholds are the best of a grid, by matches among themselves."""
    me, left = s.buyers[s.turn % spec.seats], s.supply[CASTLE]
    if not s.buying:
        return 1 + FORGE if FORGE in me.hand else 0
    owned = [card for pile in (me.deck, me.hand, me.table, me.discard) for card in pile]
    treasure = sum(spec.cards[card].coins for card in owned)
    wishes = (
        (CASTLE, treasure > 14),
        (MANOR, left <= 4),
        (FIELD, left <= 2),
        (GOLD, True),
        (MANOR, left <= 6),
        (FORGE, owned.count(FORGE) < len(owned) / 17),
        (SILVER, True),
    )
    for card, is_wanted in wishes:
        if is_wanted and s.supply[card] and spec.cards[card].cost <= s.coins:
            return 1 + KINDS + card
    return 0


class Market(kit.TurnGame):
    spec_type, state_type = MarketSpec, MarketState

    def players(self, spec):
        return spec.seats

    def moves(self, spec):
        return ["done", *(f"{verb} {card.id}" for verb in ("play", "buy") for card in spec.cards)]

    def setup(self, spec, s, rng):
        s.supply = [card.supply for card in spec.cards]
        for seat in range(spec.seats):
            me = s.buyers[seat]
            me.discard.extend([COPPER] * 7 + [FIELD] * 3)
            me.points = 3 * spec.cards[FIELD].points
            draw_cards(me, 5, rng)
        start_turn(spec, s)

    def to_move(self, spec, s):
        return s.turn % spec.seats

    def legal(self, spec, s, move):
        if move > KINDS:
            card = move - 1 - KINDS
            return s.buying and s.supply[card] > 0 and spec.cards[card].cost <= s.coins
        return move == 0 or (not s.buying and move > FORGE and move - 1 in s.buyers[s.turn % spec.seats].hand)

    def apply(self, spec, s, move, rng):
        me = s.buyers[s.turn % spec.seats]
        if move > KINDS:
            row = spec.cards[card := move - 1 - KINDS]
            s.supply[card] -= 1
            s.coins, s.buys, me.points = s.coins - row.cost, s.buys - 1, me.points + row.points
            me.discard.append(card)
            if not s.buys or len(me.discard) + len(me.deck) + len(me.hand) + len(me.table) > 75:
                end_turn(spec, s, me, rng)
        elif move:
            row = spec.cards[move - 1]
            me.hand.remove(move - 1)
            me.table.append(move - 1)
            s.actions, s.buys, s.coins = s.actions - 1 + row.actions, s.buys + row.buys, s.coins + row.coins
            draw_cards(me, row.cards, rng)
            buy_if_done(spec, s, me)
        elif s.buying:
            end_turn(spec, s, me, rng)
        else:
            s.buying = True
            buy_if_done(spec, s, me)

    def over(self, spec, s):
        return s.ended

    def score(self, spec, s, player):
        return s.buyers[player].points


# ---- Yahtzee alone, with no jokers or extra bonuses. Perfect play gives a mean of 245.87.

BOXES = [
    "ones",
    "twos",
    "threes",
    "fours",
    "fives",
    "sixes",
    "three",
    "four",
    "house",
    "small",
    "large",
    "five",
    "chance",
]


class YahtzeeSpec(kit.Spec):
    game: str = "yahtzee-test"
    bonus: Annotated[int, kit.Number(0, 99)] = 35


class YahtzeeState(kit.State):
    dice: list[int] = kit.array(5)
    rolls_left: int
    used: list[bool] = kit.array(13)
    upper: int
    total: int


def roll(s, kept, rng):
    for die in range(5):
        if not kept >> die & 1:
            s.dice[die] = rng.randint(1, 6)
    s.dice.sort()


def points_in(box, dice):
    if box < 6:
        return (box + 1) * dice.count(box + 1)
    counts = [dice.count(face) for face in range(1, 7)]
    run = longest = 0
    for count in counts:
        run = run + 1 if count else 0
        longest = max(longest, run)
    most, whole = max(counts), sum(dice)
    fits = (most >= 3, most >= 4, most == 3 and 2 in counts, longest >= 4, longest == 5, most == 5, True)
    return (whole, whole, 25, 30, 40, 50, whole)[box - 6] * fits[box - 6]


class Yahtzee(kit.TurnGame):
    spec_type, state_type = YahtzeeSpec, YahtzeeState

    def moves(self, spec):
        keeps = [" ".join("keep" if kept >> die & 1 else "roll" for die in range(5)) for kept in range(31)]
        return [*(f"score {box}" for box in BOXES), *keeps]

    def setup(self, spec, s, rng):
        roll(s, 0, rng)
        s.rolls_left = 2

    def legal(self, spec, s, move):
        return not s.used[move] if move < 13 else s.rolls_left > 0

    def apply(self, spec, s, move, rng):
        if move >= 13:
            roll(s, move - 13, rng)
            s.rolls_left -= 1
            return
        points, s.used[move] = points_in(move, s.dice), True
        if move < 6:
            s.total += spec.bonus * (s.upper < 63 <= s.upper + points)
            s.upper += points
        s.total += points
        self.setup(spec, s, rng)

    def over(self, spec, s):
        return all(s.used)

    def score(self, spec, s, player):
        return s.total


# ---- Pig.


class PigSpec(kit.Spec):
    game: str = "pig-test"
    goal: Annotated[int, kit.Number(10, 100)] = 100


class PigState(kit.State):
    player: int
    pot: int
    banked: list[int] = kit.array(2)


class Pig(kit.TurnGame):
    spec_type, state_type = PigSpec, PigState

    def players(self, spec):
        return 2

    def moves(self, spec):
        return ["roll", "hold"]

    def to_move(self, spec, s):
        return s.player

    def legal(self, spec, s, move):
        return move == 0 or s.pot > 0

    def apply(self, spec, s, move, rng):
        die = 0 if move else rng.randint(1, 6)
        s.pot = 0 if die == 1 else s.pot + die
        if die < 2 or s.banked[s.player] + s.pot >= spec.goal:
            s.banked[s.player] += s.pot
            s.pot, s.player = 0, 1 - s.player

    def over(self, spec, s):
        return max(s.banked) >= spec.goal

    def score(self, spec, s, player):
        return s.banked[player]


# ---- Kuhn poker. The first seat's value is -1/18 of a chip.


class KuhnSpec(kit.Spec):
    game: str = "kuhn-test"
    bet: Annotated[int, kit.Number(1, 9)] = 1


class KuhnState(kit.State):
    turn: int
    folded: int = -1
    stakes: list[int] = kit.array(2, start=1)
    hands: list[kit.Pile] = kit.piles(2, 1, seen_by="owner")
    deck: kit.Pile = kit.pile(3, seen_by="nobody")


class Kuhn(kit.TurnGame):
    spec_type, state_type = KuhnSpec, KuhnState
    plays_for = "score"

    def players(self, spec):
        return 2

    def moves(self, spec):
        return ["pass", "bet"]

    def setup(self, spec, s, rng):
        s.deck.extend(range(3))
        rng.shuffle(s.deck)
        for hand in s.hands:
            hand.append(s.deck.pop())

    def to_move(self, spec, s):
        return s.turn % 2

    def apply(self, spec, s, move, rng):
        seat = s.turn % 2
        s.stakes[seat] += spec.bet * move
        if s.stakes[seat] < s.stakes[1 - seat]:
            s.folded = seat
        s.turn += 1

    def over(self, spec, s):
        return s.folded >= 0 or (s.turn >= 2 and s.stakes[0] == s.stakes[1])

    def score(self, spec, s, player):
        if not self.over(spec, s):
            return 0
        loser = s.folded if s.folded >= 0 else int(s.hands[0][0] > s.hands[1][0])
        return -s.stakes[loser] if player == loser else s.stakes[loser]


# ---- Liar's Dice: one round, with sixes wild. With a die each, the first seat wins 48.6%.


class LiarSpec(kit.Spec):
    game: str = "liar-test"
    dice: Annotated[int, kit.Number(1, 5)] = 1


class LiarState(kit.State):
    player: int
    bid: int = -1
    winner: int = -1
    cups: list[list[int]] = kit.array(2, 5, seen_by="owner")


class Liar(kit.TurnGame):
    spec_type, state_type = LiarSpec, LiarState

    def players(self, spec):
        return 2

    def moves(self, spec):
        return [*(f"{count} x {face}" for count in range(1, 2 * spec.dice + 1) for face in range(1, 7)), "liar"]

    def setup(self, spec, s, rng):
        for seat in range(2):
            self.imagine(spec, s, seat, rng)

    def imagine(self, spec, s, player, rng):
        for die in range(spec.dice):
            s.cups[1 - player][die] = rng.randint(1, 6)

    def to_move(self, spec, s):
        return s.player

    def legal(self, spec, s, move):
        return s.bid >= 0 if move == 12 * spec.dice else move > s.bid

    def apply(self, spec, s, move, rng):
        if move == 12 * spec.dice:
            shown = sum(die in (s.bid % 6 + 1, 6) for cup in s.cups for die in cup)
            s.winner = 1 - s.player if shown > s.bid // 6 else s.player
        else:
            s.bid, s.player = move, 1 - s.player

    def over(self, spec, s):
        return s.winner >= 0

    def score(self, spec, s, player):
        return s.winner == player


# ---- Reversi, on 8 by 8.

WAYS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))


class ReversiSpec(kit.Spec):
    game: str = "reversi-test"
    komi: Annotated[int, kit.Number(0, 20)] = 0


class ReversiState(kit.State):
    board: list[list[int]] = kit.array(8, 8)
    discs: list[int] = kit.array(2, start=2)
    player: int
    ended: bool


def flanked(s, row, column, down, right):
    count, row, column = 0, row + down, column + right
    while 0 <= row < 8 and 0 <= column < 8 and s.board[row][column]:
        if s.board[row][column] == s.player + 1:
            return count
        count, row, column = count + 1, row + down, column + right
    return 0


class Reversi(kit.TurnGame):
    spec_type, state_type = ReversiSpec, ReversiState

    def players(self, spec):
        return 2

    def moves(self, spec):
        return [f"{letter}{row + 1}" for row in range(8) for letter in "abcdefgh"]

    def setup(self, spec, s, rng):
        s.board[3][4] = s.board[4][3] = 1
        s.board[3][3] = s.board[4][4] = 2

    def to_move(self, spec, s):
        return s.player

    def legal(self, spec, s, move):
        row, column = divmod(move, 8)
        return not s.board[row][column] and any(flanked(s, row, column, down, right) for down, right in WAYS)

    def apply(self, spec, s, move, rng):
        row, column = divmod(move, 8)
        for down, right in WAYS:
            count = flanked(s, row, column, down, right)
            s.discs[s.player], s.discs[1 - s.player] = s.discs[s.player] + count, s.discs[1 - s.player] - count
            for step in range(1, count + 1):
                s.board[row + step * down][column + step * right] = s.player + 1
        s.board[row][column] = s.player + 1
        s.discs[s.player] += 1
        for _ in range(2):
            s.player = 1 - s.player
            if any(self.legal(spec, s, each) for each in range(64)):
                return
        s.ended = True

    def over(self, spec, s):
        return s.ended

    def score(self, spec, s, player):
        return s.discs[player] + spec.komi * player


# ---- A mine that pays only after ten turns of digging, in a game of twelve.


class MineSpec(kit.Spec):
    game: str = "mine-test"
    prize: Annotated[int, kit.Number(0, 99)] = 20


class MineState(kit.State):
    turn: int
    dug: list[int] = kit.array(2)
    gold: list[int] = kit.array(2)


class Mine(kit.TurnGame):
    spec_type, state_type = MineSpec, MineState

    def players(self, spec):
        return 2

    def moves(self, spec):
        return ["farm", "trade", "dig"]

    def to_move(self, spec, s):
        return s.turn % 2

    def apply(self, spec, s, move, rng):
        seat = s.turn % 2
        s.dug[seat] += move == 2
        s.gold[seat] += (rng.randint(1, 3), rng.randint(0, 4), 0)[move] + spec.prize * (s.dug[seat] >= 10)
        s.turn += 1

    def over(self, spec, s):
        return s.turn == 24

    def score(self, spec, s, player):
        return s.gold[player]
