"""Games of other kinds, written with no thought for the learner. Three have a hand-written bot to measure it by."""

from typing import Annotated

from workbench import kit

# ---- Spades: one deal for two partnerships, with no nil bids.

SUITS, RANKS = ("clubs", "diamonds", "hearts", "spades"), (*"23456789", "10", *"JQKA")
SPADES, FIRST_BID = 3, 52
QUEEN, KING, ACE = 10, 11, 12


class SpadesSpec(kit.Spec):
    game: str = "spades-test"
    contract: Annotated[int, kit.Number(1, 20, "points", "For each trick bid, won or lost")] = 10
    overtrick: Annotated[int, kit.Number(-5, 5, "points")] = 1


class SpadesState(kit.State):
    player: int
    broken: bool
    bids: list[int] = kit.array(4)
    tricks: list[int] = kit.array(4)
    hands: list[kit.Pile] = kit.piles(4, 13, seen_by="owner")
    trick: kit.Pile = kit.pile(4)
    played: kit.Pile = kit.pile(52)


def power(card, led):
    suit, rank = divmod(card, 13)
    return 26 + rank if suit == SPADES else 13 + rank if suit == led else 0


def winning_place(trick):
    return max(range(len(trick)), key=lambda place: power(trick[place], trick[0] // 13))


def playable(s, card):
    hand = s.hands[s.player]
    if card not in hand:
        return False
    if not s.trick:
        return card // 13 != SPADES or s.broken or all(each // 13 == SPADES for each in hand)
    led = s.trick[0] // 13
    return card // 13 == led or not any(each // 13 == led for each in hand)


def counting(spec, s, rng):
    """Bids its aces, guarded kings and long spades. It wins a trick cheaply, unless its partner has it."""
    hand = s.hands[s.player]
    if not s.bids[s.player]:
        lengths = [sum(card // 13 == suit for card in hand) for suit in range(4)]
        tops = sum(card % 13 == ACE or (card % 13 == KING and lengths[card // 13] > 1) for card in hand)
        tops += SPADES * 13 + QUEEN in hand and lengths[SPADES] > 2
        return FIRST_BID + min(max(tops + max(lengths[SPADES] - 3, 0), 1), 7) - 1
    cards = [card for card in hand if playable(s, card)]
    cheapest = min(cards, key=lambda card: (card // 13 == SPADES, card % 13))
    if not s.trick:
        for card in cards:
            if all(higher in s.played or higher in hand for higher in range(card + 1, card // 13 * 13 + 13)):
                return card
        return cheapest
    best, led = winning_place(s.trick), s.trick[0] // 13
    winners = [card for card in cards if power(card, led) > power(s.trick[best], led)]
    if not winners or (best == len(s.trick) - 2 and (len(s.trick) == 3 or s.trick[best] % 13 >= QUEEN)):
        return cheapest
    if len(s.trick) < 3 and winners[0] // 13 == led:
        return max(winners)
    return min(winners)


class Spades(kit.TurnGame):
    spec_type, state_type = SpadesSpec, SpadesState

    def players(self, spec):
        return 4

    def team_of(self, spec, seat):
        return seat % 2

    def moves(self, spec):
        return [*(f"play {rank} {suit}" for suit in SUITS for rank in RANKS), *(f"bid {n}" for n in range(1, 8))]

    def card_name(self, spec, pile, card):
        return f"{RANKS[card % 13]} {SUITS[card // 13]}"

    def setup(self, spec, s, rng):
        deck = list(range(52))
        rng.shuffle(deck)
        for seat in range(4):
            s.hands[seat].extend(sorted(deck[13 * seat : 13 * seat + 13]))

    def to_move(self, spec, s):
        return s.player

    def legal(self, spec, s, move):
        if not s.bids[s.player]:
            return move >= FIRST_BID
        return move < FIRST_BID and playable(s, move)

    def apply(self, spec, s, move, rng):
        if move >= FIRST_BID:
            s.bids[s.player] = move - FIRST_BID + 1
        else:
            s.hands[s.player].remove(move)
            s.trick.append(move)
            s.broken = s.broken or move // 13 == SPADES
        s.player = (s.player + 1) % 4
        if len(s.trick) == 4:
            s.player = (s.player + winning_place(s.trick)) % 4
            s.tricks[s.player] += 1
            s.played.extend(s.trick)
            s.trick.clear()

    def over(self, spec, s):
        return len(s.played) == 52

    def score(self, spec, s, player):
        partner = (player + 2) % 4
        bid, taken = s.bids[player] + s.bids[partner], s.tricks[player] + s.tricks[partner]
        return spec.contract * bid + spec.overtrick * (taken - bid) if taken >= bid else -spec.contract * bid


# ---- Levee: three wardens hold six districts against a flood for twenty rounds, and build the pumps that end it.

DISTRICTS = ("docks", "mill", "market", "chapel", "tannery", "orchard")
WALK, BAIL, SANDBAG, BUILD, REST = 0, 6, 7, 13, 14


class LeveeSpec(kit.Spec):
    game: str = "levee-test"
    rounds: Annotated[int, kit.Number(5, 30)] = 20
    actions: Annotated[int, kit.Number(1, 5, about="In each warden's turn")] = 3
    rain: Annotated[int, kit.Number(1, 4, "cards", "Drawn after each turn")] = 2
    brim: Annotated[int, kit.Number(1, 6, about="Water above this level spills, and does damage")] = 3
    pump_cost: Annotated[int, kit.Number(1, 5, "cards", "Of the district in which the pump is built")] = 3
    pumps_needed: Annotated[int, kit.Number(0, 6)] = 5
    most_damage: Annotated[int, kit.Number(0, 60)] = 18


class Warden(kit.State):
    place: int
    hand: kit.Pile = kit.pile(5, seen_by="owner", pool="supplies")


class LeveeState(kit.State):
    turn: int
    actions_left: int
    damage: int
    water: list[int] = kit.array(6, start=1)
    pumps: list[bool] = kit.array(6)
    wardens: list[Warden] = kit.array(3)
    supplies: kit.Pile = kit.pile(36, seen_by="nobody", pool="supplies")
    spent: kit.Pile = kit.pile(36)
    weather: kit.Pile = kit.pile(18, seen_by="nobody", pool="weather")
    fallen: kit.Pile = kit.pile(18)


def take(deck, discards, rng):
    if not deck:
        deck.extend(discards)
        discards.clear()
        rng.shuffle(deck)
    return deck.pop()


def steps_between(here, there):
    return min((here - there) % 6, (there - here) % 6)


def warden(spec, s, rng):
    """Builds when it can, spends cards that no pump needs, and otherwise goes to the deepest water nearby."""
    me = s.wardens[s.turn % 3]
    ready = [d for d in range(6) if not s.pumps[d] and me.hand.count(d) >= spec.pump_cost]
    if me.place in ready:
        return BUILD
    if s.water[me.place] >= spec.brim:
        return BAIL
    for card in me.hand:
        is_spare = s.pumps[card] or (len(me.hand) == 5 and me.hand.count(card) == 1)
        if (is_spare and s.water[card] >= 2) or (s.water[card] >= spec.brim and me.hand.count(card) == 1):
            return SANDBAG + card
    goal = ready[0] if ready else max(range(6), key=lambda d: s.water[d] - steps_between(me.place, d))
    if goal == me.place:
        return BAIL if s.water[goal] else REST
    return WALK + min((me.place + 1) % 6, (me.place - 1) % 6, key=lambda d: steps_between(d, goal))


class Levee(kit.TurnGame):
    """The districts lie in a ring. A card sandbags its district from anywhere, and a pump stops half of its rain."""

    spec_type, state_type = LeveeSpec, LeveeState

    def players(self, spec):
        return 3

    def team_of(self, spec, seat):
        return 0

    def moves(self, spec):
        walks, sandbags = ([f"{verb} {name}" for name in DISTRICTS] for verb in ("walk", "sandbag"))
        return [*walks, "bail", *sandbags, "build pump", "rest"]

    def card_name(self, spec, pile, card):
        return DISTRICTS[card]

    def setup(self, spec, s, rng):
        s.spent.extend(list(range(6)) * 6)
        s.fallen.extend(list(range(6)) * 3)
        s.actions_left = spec.actions
        for seat in range(3):
            s.wardens[seat].place = 2 * seat
            for _ in range(3):
                s.wardens[seat].hand.append(take(s.supplies, s.spent, rng))

    def to_move(self, spec, s):
        return s.turn % 3

    def legal(self, spec, s, move):
        me = s.wardens[s.turn % 3]
        if move < BAIL:
            return steps_between(me.place, move) == 1
        if move == BAIL:
            return s.water[me.place] > 0
        if move < BUILD:
            return move - SANDBAG in me.hand
        return move == REST or (not s.pumps[me.place] and me.hand.count(me.place) >= spec.pump_cost)

    def apply(self, spec, s, move, rng):
        me = s.wardens[s.turn % 3]
        if move < BAIL:
            me.place = move
        elif move == BAIL:
            s.water[me.place] -= 1
        elif move < BUILD:
            card = move - SANDBAG
            me.hand.remove(card)
            s.spent.append(card)
            s.water[card] = max(s.water[card] - 2, 0)
        elif move == BUILD:
            for _ in range(spec.pump_cost):
                me.hand.remove(me.place)
                s.spent.append(me.place)
            s.pumps[me.place] = True
        s.actions_left -= 1
        if s.actions_left == 0:
            self.end_turn(spec, s, me, rng)

    def end_turn(self, spec, s, me, rng):
        if len(me.hand) < 5:
            me.hand.append(take(s.supplies, s.spent, rng))
        for _ in range(spec.rain):
            district = take(s.weather, s.fallen, rng)
            s.fallen.append(district)
            s.water[district] += 1 if s.pumps[district] else rng.randint(1, 2)
            s.damage += max(s.water[district] - spec.brim, 0)
            s.water[district] = min(s.water[district], spec.brim)
        s.turn, s.actions_left = s.turn + 1, spec.actions

    def over(self, spec, s):
        return s.turn == 3 * spec.rounds

    def beat_game(self, spec, s):
        return sum(s.pumps) >= spec.pumps_needed and s.damage <= spec.most_damage

    def score(self, spec, s, player):
        return 5 * sum(s.pumps) - s.damage


# ---- A skirmish on 7 by 7. A turn is one unit's move, or its attack.

SIDE = 7
SQUARES = [f"{letter}{row + 1}" for row in range(SIDE) for letter in "abcdefg"]
CELLS = SIDE * SIDE
WAIT = 2 * CELLS * CELLS
HILL = CELLS // 2
ARMY = (1, 0, 2, 0, 1)  # rows of the table of troops, from left to right


class Troop(kit.Model):
    id: kit.Id
    health: Annotated[int, kit.Number(1, 12)]
    damage: Annotated[int, kit.Number(1, 6)]
    speed: Annotated[int, kit.Number(1, 4, "squares")]
    reach: Annotated[int, kit.Number(1, 4, "squares")]


class SkirmishSpec(kit.Spec):
    game: str = "skirmish-test"
    turn_limit: Annotated[int, kit.Number(10, 200)] = 80
    hill_points: Annotated[int, kit.Number(0, 5, about="For each turn that ends with a unit on the middle square")] = 1
    kill_points: Annotated[int, kit.Number(0, 20)] = 6
    troops: kit.Table[Troop] = (
        Troop(id="spearman", health=6, damage=2, speed=1, reach=1),
        Troop(id="archer", health=3, damage=1, speed=1, reach=3),
        Troop(id="rider", health=5, damage=3, speed=2, reach=1),
    )


class SkirmishState(kit.State):
    turn: int
    points: list[int] = kit.array(2)
    units: list[int] = kit.array(2, start=len(ARMY))
    owner: list[list[int]] = kit.array(SIDE, SIDE, start=-1)
    troop: list[list[int]] = kit.array(SIDE, SIDE)
    health: list[list[int]] = kit.array(SIDE, SIDE)


def distance(here, there):
    return max(abs(here // SIDE - there // SIDE), abs(here % SIDE - there % SIDE))


def at(grid, cell):
    return grid[cell // SIDE][cell % SIDE]


def put(s, cell, owner, troop, health):
    row, column = divmod(cell, SIDE)
    s.owner[row][column], s.troop[row][column], s.health[row][column] = owner, troop, health


def captain(spec, s, rng):
    """Attacks whatever it can come nearest to killing. Otherwise it takes the hill, and gathers round it."""
    seat, best, choice = s.turn % 2, 0.0, WAIT
    for here in range(CELLS):
        if at(s.owner, here) != seat:
            continue
        troop = spec.troops[at(s.troop, here)]
        for there in range(CELLS):
            move, worth = here * CELLS + there, 0.0
            if at(s.owner, there) == 1 - seat and distance(here, there) <= troop.reach:
                move, worth = move + CELLS * CELLS, 10 + 10 * troop.damage / at(s.health, there) + (there == HILL)
            elif at(s.owner, there) < 0 and distance(here, there) <= troop.speed:
                worth = distance(here, HILL) - distance(there, HILL) + 5 * (there == HILL) + rng.random() - 1
            if worth > best:
                best, choice = worth, move
    return choice


class Skirmish(kit.TurnGame):
    spec_type, state_type = SkirmishSpec, SkirmishState

    def players(self, spec):
        return 2

    def moves(self, spec):
        return [*(f"{verb} {a} {b}" for verb in ("move", "attack") for a in SQUARES for b in SQUARES), "wait"]

    def setup(self, spec, s, rng):
        for place, troop in enumerate(ARMY):
            put(s, 1 + place, 0, troop, spec.troops[troop].health)
            put(s, CELLS - 2 - place, 1, troop, spec.troops[troop].health)

    def to_move(self, spec, s):
        return s.turn % 2

    def legal(self, spec, s, move):
        if move == WAIT:
            return True
        here, there = move // CELLS % CELLS, move % CELLS
        if at(s.owner, here) != s.turn % 2:
            return False
        troop = spec.troops[at(s.troop, here)]
        if move < CELLS * CELLS:
            return at(s.owner, there) < 0 and distance(here, there) <= troop.speed
        return at(s.owner, there) == 1 - s.turn % 2 and distance(here, there) <= troop.reach

    def apply(self, spec, s, move, rng):
        seat, here, there = s.turn % 2, move // CELLS % CELLS, move % CELLS
        if move < CELLS * CELLS:
            put(s, there, seat, at(s.troop, here), at(s.health, here))
            put(s, here, -1, 0, 0)
        elif move < WAIT:
            left = at(s.health, there) - spec.troops[at(s.troop, here)].damage - rng.below(2)
            if left > 0:
                s.health[there // SIDE][there % SIDE] = left
            else:
                put(s, there, -1, 0, 0)
                s.units[1 - seat] -= 1
                s.points[seat] += spec.kill_points
        if at(s.owner, HILL) == seat:
            s.points[seat] += spec.hill_points
        s.turn += 1

    def over(self, spec, s):
        return s.turn == spec.turn_limit or 0 in s.units

    def score(self, spec, s, player):
        return s.points[player] if s.units[player] else 0


# ---- Gomoku and Hex, on 9 by 9.

POINTS = [f"{letter}{row + 1}" for row in range(9) for letter in "abcdefghi"]


class StonesState(kit.State):
    board: list[list[int]] = kit.array(9, 9)
    stones: int
    winner: int = -1


class Stones(kit.TurnGame):
    """Two players take turns to put a stone on an empty point."""

    state_type = StonesState

    def players(self, spec):
        return 2

    def moves(self, spec):
        return POINTS

    def to_move(self, spec, s):
        return s.stones % 2

    def legal(self, spec, s, move):
        return not s.board[move // 9][move % 9]

    def apply(self, spec, s, move, rng):
        seat, (row, column) = s.stones % 2, divmod(move, 9)
        s.board[row][column] = seat + 1
        s.stones += 1
        if self.wins(spec, s, row, column):
            s.winner = seat

    def over(self, spec, s):
        return s.winner >= 0 or s.stones == 81

    def score(self, spec, s, player):
        return s.winner == player


class GomokuSpec(kit.Spec):
    game: str = "gomoku-test"
    line: Annotated[int, kit.Number(3, 6, "stones", "So many in a row win, and so do more")] = 5


class Gomoku(Stones):
    spec_type = GomokuSpec

    def wins(self, spec, s, row, column):
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
            count = 1
            for way in (1, -1):
                r, c = row + way * down, column + way * right
                while 0 <= r < 9 and 0 <= c < 9 and s.board[r][c] == s.board[row][column]:
                    count, r, c = count + 1, r + way * down, c + way * right
            if count >= spec.line:
                return True
        return False


class HexSpec(kit.Spec):
    game: str = "hex-test"


class Hex(Stones):
    """The first seat joins the top to the bottom, and the second the left to the right. There is no swap."""

    spec_type = HexSpec

    def wins(self, spec, s, row, column):
        stone, chain = s.board[row][column], [(row, column)]
        for r, c in chain:
            for down, right in ((0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1)):
                near = (r + down, c + right)
                if 0 <= near[0] < 9 and 0 <= near[1] < 9 and s.board[near[0]][near[1]] == stone and near not in chain:
                    chain.append(near)
        reached = [r if stone == 1 else c for r, c in chain]
        return 0 in reached and 8 in reached
