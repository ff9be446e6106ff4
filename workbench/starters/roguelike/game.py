"""A roguelike deck-builder: fight down the floors, adding cards and resting at camps.

Its content is in cards.csv, effects.csv, enemies.csv, intents.csv and floors.csv.
All its names and numbers are chosen. Ambush is too strong on purpose, and spores too weak: the notebook mends them.
Play it in notebook.ipynb, or run: workbench simulate roguelike --game game.py

    fight --> reward: take a card, or skip --> camp: rest, or drop a card --> next fight, with the HP that is left
"""

from collections import Counter
from collections.abc import Callable, Generator, Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import field_validator, model_validator

from workbench import kit

Rng = kit.Rng
Number, RowOf, Switch = kit.Number, kit.RowOf, kit.Switch

MOST_CARDS, MOST_IN_HAND, MOST_FOES, MOST_OFFERS, MOST_POWERS, MOST_FLOORS = 60, 10, 3, 5, 40, 20


# ---- A card, and the state: all that changes during a run.


class Card(kit.Model):
    id: kit.Id
    count: Annotated[int, Number(0, MOST_CARDS, "cards", "Copies in the first deck", usual=(0, 4))] = 0
    cost: Annotated[int, Number(0, 99, "energy", "For an X cost, the least that it takes", usual=(0, 4))] = 1
    x_cost: Annotated[bool, Switch("It spends all energy, and acts once for each point")] = False
    retain: Annotated[bool, Switch("It stays in the hand when the turn ends")] = False
    exhaust: Annotated[bool, Switch("Once played, it is gone for the fight")] = False
    chance: Annotated[int, Number(0, 100, about="Its weight among the rewards. 0 is never", usual=(0, 5))] = 1


class Fighter(kit.State):
    hp: int
    block: int
    strength: int
    vulnerable: int
    weak: int
    poison: int
    kind: int = -1  # an enemy's row in enemies.csv
    intent: int  # and what it does next, as a row of intents.csv


class State(kit.State):
    floor: int  # also the number of floors cleared
    won: bool
    turn: int
    energy: int
    plays: int
    aiming: Card = kit.row(of="cards")  # the card that waits for a target
    hero: Fighter
    foes: list[Fighter] = kit.array(MOST_FOES)
    deck: kit.Pile = kit.pile(MOST_CARDS, of="cards")
    bag: kit.Pile = kit.pile(MOST_CARDS, of="cards", seen_by="nobody")
    hand: kit.Pile = kit.pile(MOST_IN_HAND, of="cards")
    discard: kit.Pile = kit.pile(MOST_CARDS, of="cards")
    powers: kit.Pile = kit.pile(MOST_POWERS, of="effects")  # they last for the fight
    offers: kit.Pile = kit.pile(MOST_OFFERS, of="cards")


# ---- Keywords. To add one, write a function like these, and use its name in effects.csv.

Rule = Callable[["Spec", State, Fighter, int, Rng], None]


class Keyword(NamedTuple):
    rule: Rule
    text: str
    aimed: bool


KEYWORDS: dict[str, Keyword] = {}


def keyword(text: str, aimed: bool = False) -> Callable[[Rule], Rule]:
    """`text` goes on the card, with the amount for {}. An `aimed` keyword acts on `foe`, and can be an area effect."""

    def add(rule: Rule) -> Rule:
        KEYWORDS[rule.__name__] = Keyword(rule, text, aimed)
        return rule

    return add


@keyword("Deal {}", aimed=True)
def damage(spec: "Spec", s: State, foe: Fighter, amount: int, rng: Rng) -> None:
    hurt(foe, blow(spec, s.hero, foe, amount))


@keyword("Deal {}% of block", aimed=True)
def ram(spec: "Spec", s: State, foe: Fighter, amount: int, rng: Rng) -> None:
    hurt(foe, blow(spec, s.hero, foe, s.hero.block * amount // 100))


@keyword("Burn {}", aimed=True)
def burn(spec: "Spec", s: State, foe: Fighter, amount: int, rng: Rng) -> None:
    """Damage that strength, weak and vulnerable do not change."""
    hurt(foe, amount)


@keyword("Poison {}", aimed=True)
def poison(spec: "Spec", s: State, foe: Fighter, amount: int, rng: Rng) -> None:
    """Before it acts, an enemy loses as much HP as it has poison, and then one poison."""
    foe.poison += amount


@keyword("+{}% poison", aimed=True)
def fester(spec: "Spec", s: State, foe: Fighter, amount: int, rng: Rng) -> None:
    foe.poison = min(foe.poison + foe.poison * amount // 100, max(foe.poison, foe.hp))


@keyword("Vulnerable {}", aimed=True)
def vulnerable(spec: "Spec", s: State, foe: Fighter, amount: int, rng: Rng) -> None:
    foe.vulnerable += amount


@keyword("Weak {}", aimed=True)
def weak(spec: "Spec", s: State, foe: Fighter, amount: int, rng: Rng) -> None:
    foe.weak += amount


@keyword("Block {}")
def block(spec: "Spec", s: State, foe: Fighter, amount: int, rng: Rng) -> None:
    s.hero.block += amount


@keyword("+{} strength")
def strength(spec: "Spec", s: State, foe: Fighter, amount: int, rng: Rng) -> None:
    s.hero.strength += amount


@keyword("Heal {}")
def heal(spec: "Spec", s: State, foe: Fighter, amount: int, rng: Rng) -> None:
    s.hero.hp = min(s.hero.hp + amount, spec.hp)


@keyword("Regain {} energy")
def energy(spec: "Spec", s: State, foe: Fighter, amount: int, rng: Rng) -> None:
    s.energy = max(s.energy, min(s.energy + amount, spec.energy))


@keyword("+{} energy")
def surge(spec: "Spec", s: State, foe: Fighter, amount: int, rng: Rng) -> None:
    """Energy past the cap."""
    s.energy = min(s.energy + amount, 99)


@keyword("Draw {}")
def draw(spec: "Spec", s: State, foe: Fighter, amount: int, rng: Rng) -> None:
    for _ in range(min(amount, MOST_IN_HAND - len(s.hand))):
        if not s.bag:
            s.bag.extend(s.discard)
            s.discard.clear()
            rng.stream("shuffles").shuffle(s.bag)
        if s.bag:
            s.hand.append(s.bag.pop())


# ---- The other tables, and the spec: every number, with its bounds.


class Effect(kit.Model):
    """A card has the effects that name it, in the table's order. One that is not `now` is a lasting power."""

    id: kit.Id
    card: Annotated[str, RowOf("cards", cascade=True, covers_all=True)]
    keyword: str
    amount: Annotated[int, Number(0, 999, usual=(0, 25))]
    times: Annotated[int, Number(1, 20, usual=(1, 5))] = 1
    area: Annotated[bool, Switch("It acts on every enemy")] = False
    when: Literal["now", "each turn", "when struck"] = "now"

    @field_validator("keyword")
    @classmethod
    def _is_known(cls, name: str) -> str:
        for spelling in (name, name.lower()):
            if spelling in KEYWORDS:
                return spelling
        raise ValueError(f"there is no keyword {name!r}. There are: {', '.join(KEYWORDS)}")


class Enemy(kit.Model):
    id: kit.Id
    hp: Annotated[int, Number(1, 9999, "HP", usual=(5, 200))]
    look: Literal["blob", "bug", "ghost", "giant"] = "blob"


class Intent(kit.Model):
    """An enemy goes round the intents that name it. The second on a floor starts at its second, and so on."""

    id: kit.Id
    enemy: Annotated[str, RowOf("enemies", cascade=True, covers_all=True)]
    damage: Annotated[int, Number(0, 999, "HP", "Of each hit", usual=(0, 30))] = 0
    hits: Annotated[int, Number(1, 20, "hits", usual=(1, 5))] = 1
    block: Annotated[int, Number(0, 999, "HP", usual=(0, 20))] = 0
    strength: Annotated[int, Number(0, 99, "HP", "Added to its later hits", usual=(0, 6))] = 0
    vulnerable: Annotated[int, Number(0, 99, "turns", usual=(0, 4))] = 0
    weak: Annotated[int, Number(0, 99, "turns", usual=(0, 4))] = 0


class Floor(kit.Model):
    id: kit.Id
    first: Annotated[str, RowOf("enemies")]
    second: Annotated[str, RowOf("enemies")] = ""
    third: Annotated[str, RowOf("enemies")] = ""
    reward: Annotated[bool, Switch("Cards are offered after the fight")] = True
    camp: Annotated[bool, Switch("A camp comes after that")] = False


class Spec(kit.Spec):
    game: str = "roguelike"
    hp: Annotated[int, Number(1, 999, "HP", "At the start, and at most", usual=(20, 100), title="hero's HP")] = 70
    energy: Annotated[int, Number(1, 20, "energy", "At the start of each turn", usual=(1, 6))] = 3
    hand: Annotated[int, Number(1, MOST_IN_HAND, "cards", "Drawn each turn")] = 5
    offers: Annotated[int, Number(0, MOST_OFFERS, "cards", "To choose a reward from")] = 3
    rest: Annotated[int, Number(0, 999, "HP", "Healed by resting at a camp", usual=(0, 50))] = 18
    vulnerable: Annotated[int, Number(100, 500, "%", "Damage taken when vulnerable", usual=(100, 250))] = 150
    weak: Annotated[int, Number(0, 100, "%", "Damage dealt when weak")] = 75
    turn_limit: Annotated[int, Number(1, 99, "turns", "Ending this turn of a fight loses the run", usual=(5, 30))] = 20
    play_limit: Annotated[int, Number(1, 40, "cards", "The most in one turn. It stops endless loops")] = 30
    cards: kit.Table[Card] = kit.read_table("cards.csv", Card)
    effects: kit.Table[Effect] = kit.read_table("effects.csv", Effect)
    enemies: kit.Table[Enemy] = kit.read_table("enemies.csv", Enemy)
    intents: kit.Table[Intent] = kit.read_table("intents.csv", Intent)
    floors: kit.Table[Floor] = kit.read_table("floors.csv", Floor)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        fighting = {name for floor in self.floors for name in (floor.first, floor.second, floor.third) if name}
        if idle := fighting - {intent.enemy for intent in self.intents}:
            raise ValueError(
                f"floors: an enemy needs intents to fight, and there are none for {', '.join(sorted(idle))}"
            )
        if not 1 <= len(self.floors) <= MOST_FLOORS:
            raise ValueError(f"floors: must have 1 to {MOST_FLOORS} rows")
        most = MOST_CARDS - len(self.floors)
        if not 1 <= sum(card.count for card in self.cards) <= most:
            raise ValueError(f"cards: the counts must add up to between 1 and {most}, to leave room for the rewards")
        return self


# ---- The rules. They are ordinary Python, and are compiled as they stand.

PLAY, AIM, TAKE, DROP = "Play", "Aim at", "Take", "Drop, or else rest"  # the questions
Asks = Generator[Any, Any, None]  # a part of the rules that asks them


def whole_run(spec: Spec, s: State, rng: Rng) -> Asks:
    s.hero.hp = spec.hp
    s.deck.extend(card for card in spec.cards for _ in range(card.count))
    for floor in spec.floors:
        yield from fight(spec, s, floor, rng)
        if not s.hero.hp:
            return
        s.hero.become(Fighter(hp=s.hero.hp))
        for pile in (s.hand, s.bag, s.discard):
            pile.clear()
        s.powers.clear()
        s.floor += 1
        s.won = s.floor == len(spec.floors)
        if floor.reward and not s.won:
            yield from reward(spec, s, rng)
        if floor.camp and not s.won:
            yield from camp(spec, s, rng)


def fight(spec: Spec, s: State, floor: Floor, rng: Rng) -> Asks:
    place_foes(spec, s, floor)
    s.discard.extend(s.deck)  # the first draw shuffles it into the bag
    for turn in range(1, spec.turn_limit + 1):
        s.turn, s.energy, s.plays, s.hero.block = turn, spec.energy, 0, 0
        draw(spec, s, s.hero, spec.hand, rng)
        use_powers(spec, s, "each turn", living(s)[0], rng)
        while is_fighting(s) and (card := (yield kit.ask(0, PLAY, playable(spec, s), optional=True))):
            targets = living(s)
            if len(targets) > 1 and needs_target(spec, card):
                s.aiming = card
                targets = [(yield kit.ask(0, AIM, targets))]
            play_card(spec, s, card, targets[0], rng)
        if is_fighting(s):
            end_turn(spec, s, rng)
        if not is_fighting(s):
            return
    s.hero.hp = 0


def reward(spec: Spec, s: State, rng: Rng) -> Asks:
    weights = [card.chance for card in spec.cards]
    while len(s.offers) < spec.offers and any(weights):
        row = rng.stream("rewards").weighted(weights)
        s.offers.append(spec.cards[row])
        weights[row] = 0
    if s.offers and (card := (yield kit.ask(0, TAKE, s.offers, optional=True))):
        s.deck.append(card)
    s.offers.clear()


def camp(spec: Spec, s: State, rng: Rng) -> Asks:
    if card := (yield kit.ask(0, DROP, [card for card in s.deck if len(s.deck) > 1], optional=True)):
        s.deck.remove(card)
    else:
        heal(spec, s, s.hero, spec.rest, rng)


def blow(spec: Spec, attacker: Fighter, defender: Fighter, amount: int) -> int:
    """The damage of one hit, before block."""
    hit = amount + attacker.strength if amount else 0
    if attacker.weak:
        hit = hit * spec.weak // 100
    return hit * spec.vulnerable // 100 if defender.vulnerable else hit


def hurt(fighter: Fighter, amount: int) -> None:
    absorbed = min(amount, fighter.block)
    fighter.block -= absorbed
    fighter.hp = max(fighter.hp - amount + absorbed, 0)


def living(s: State) -> list[int]:
    return [place for place in range(MOST_FOES) if s.foes[place].hp]


def is_fighting(s: State) -> bool:
    return s.hero.hp > 0 and any(foe.hp for foe in s.foes)


def playable(spec: Spec, s: State) -> list[Card]:
    return [card for card in s.hand if card.cost <= s.energy and s.plays < spec.play_limit]


def needs_target(spec: Spec, card: Card) -> bool:
    return any(e.card == card.id and e.when == "now" and not e.area and KEYWORDS[e.keyword].aimed for e in spec.effects)


def resolve(spec: Spec, s: State, effect: Effect, target: int, rng: Rng) -> None:
    word = KEYWORDS[effect.keyword]
    for _ in range(effect.times):
        for place in range(MOST_FOES):
            reached = s.foes[place].hp > 0 and (effect.area or place == target) if word.aimed else place == target
            if reached:
                word.rule(spec, s, s.foes[place], effect.amount, rng)


def play_card(spec: Spec, s: State, card: Card, target: int, rng: Rng) -> None:
    repeats = s.energy if card.x_cost else 1
    s.energy -= s.energy if card.x_cost else card.cost
    s.plays += 1
    s.hand.remove(card)
    for _ in range(repeats):
        for effect in spec.effects:
            if effect.card == card.id and effect.when == "now":
                resolve(spec, s, effect, target, rng)
            elif effect.card == card.id and len(s.powers) < MOST_POWERS:
                s.powers.append(effect)
    if not card.exhaust:
        s.discard.append(card)  # only now, so that it cannot draw itself


def use_powers(spec: Spec, s: State, when: str, target: int, rng: Rng) -> None:
    for effect in s.powers:
        if effect.when == when:
            resolve(spec, s, effect, target, rng)


def next_intent(spec: Spec, foe: Fighter) -> None:
    foe.intent = (foe.intent + 1) % len(spec.intents)
    while spec.intents[foe.intent].enemy != spec.enemies[foe.kind].id:
        foe.intent = (foe.intent + 1) % len(spec.intents)


def enemy_turn(spec: Spec, s: State, place: int, rng: Rng) -> None:
    foe, hero, intent = s.foes[place], s.hero, spec.intents[s.foes[place].intent]
    foe.block, foe.vulnerable = 0, max(foe.vulnerable - 1, 0)
    foe.hp, foe.poison = max(foe.hp - foe.poison, 0), max(foe.poison - 1, 0)
    for _ in range(intent.hits if intent.damage else 0):
        if foe.hp and hero.hp:
            hurt(hero, blow(spec, foe, hero, intent.damage))
            if hero.hp:
                use_powers(spec, s, "when struck", place, rng)
    foe.block, foe.strength, foe.weak = intent.block, foe.strength + intent.strength, max(foe.weak - 1, 0)


def end_turn(spec: Spec, s: State, rng: Rng) -> None:
    for card in [card for card in s.hand if not card.retain]:
        s.hand.remove(card)
        s.discard.append(card)
    for place in range(MOST_FOES):
        if s.foes[place].hp and s.hero.hp:
            enemy_turn(spec, s, place, rng)
    # What the enemies inflict starts now, so that the numbers which they showed are what they dealt.
    s.hero.vulnerable, s.hero.weak = max(s.hero.vulnerable - 1, 0), max(s.hero.weak - 1, 0)
    for place in living(s):
        intent = spec.intents[s.foes[place].intent]
        s.hero.vulnerable, s.hero.weak = s.hero.vulnerable + intent.vulnerable, s.hero.weak + intent.weak
        next_intent(spec, s.foes[place])


def place_foes(spec: Spec, s: State, floor: Floor) -> None:
    for place, name in enumerate([floor.first, floor.second, floor.third]):
        s.foes[place].become(Fighter())
        for kind, enemy in enumerate(spec.enemies):
            if enemy.id == name:
                s.foes[place].become(Fighter(hp=enemy.hp, kind=kind, intent=-1))
                for _ in range(place + 1):
                    next_intent(spec, s.foes[place])


def incoming(spec: Spec, s: State) -> int:
    """What the enemies that outlive their poison are about to deal, before block."""
    foes = [foe for foe in s.foes if foe.hp > foe.poison]
    return sum(spec.intents[f.intent].hits * blow(spec, f, s.hero, spec.intents[f.intent].damage) for f in foes)


# ---- Bots. A card is worth what a bot makes of it, so the careful one tries each card and knows none by name.


def at_random(spec: Spec, s: State, question: kit.Question, rng: Rng) -> Any:
    """A bot of your own returns one of `question.options`."""
    if question.text == AIM:
        return rng.choice(living(s))
    cards = playable(spec, s) if question.text == PLAY else list(s.offers)
    return rng.choice(cards) if cards else None


def outlook(spec: Spec, s: State) -> float:
    """How well a fight stands, in points of enemy HP. If a new keyword leaves something behind, value it here."""
    value = 1.5 * (s.hero.hp - max(incoming(spec, s) - s.hero.block, 0)) + 0.2 * s.hero.block
    for foe in s.foes:
        if foe.hp:
            left = max(foe.hp - foe.poison * min(foe.poison + 1, 5) / 2, 0)
            value -= left + 0.5 * foe.block + 4 * left**0.5 + 4 - 3 * min(foe.vulnerable, 3) - min(foe.weak, 3)
    return value + 5 * s.hero.strength + 14 * len(s.powers) + 2 * min(s.energy, 2) * len(s.hand) / spec.hand


def best_play(spec: Spec, s: State, card: Card, rng: Rng) -> tuple[float, int]:
    """The card's gain for each point of energy, and the enemy to aim it at."""
    paid, before, best = s.energy if card.x_cost else card.cost, s.copy(), (-1e9, 0)
    before.energy -= paid
    before.hand.remove(card)
    for target in living(s) if needs_target(spec, card) else living(s)[:1]:
        after = s.copy()
        play_card(spec, after, card, target, rng)
        gain = outlook(spec, after) - outlook(spec, before) + 5 * (after.energy - before.energy)
        best = max(best, (gain / (paid + 0.5) if living(after) else 1e9, target))
    return best


def careful(spec: Spec, s: State, question: kit.Question, rng: Rng) -> Any:
    if question.text == AIM:
        return best_play(spec, s, s.aiming, rng)[1]
    if question.text == DROP and s.hero.hp + spec.rest // 2 > spec.hp and len(s.deck) > 1:
        return max(s.deck, key=lambda card: s.deck.count(card))
    if question.text != PLAY:
        return at_random(spec, s, question, rng)
    best, choice, cards = 0.0, None, playable(spec, s)
    for slot, card in enumerate(cards):
        if card not in cards[:slot] and (gain := best_play(spec, s, card, rng)[0]) > best:
            best, choice = gain, card
    return choice


class Game(kit.TurnGame):
    spec_type, state_type = Spec, State
    outcome, headline = "won", ("floor", "hero.hp")
    default_runs = 2000
    options_are = {AIM: "foes"}
    playout_moves = 2  # random moves throw a fight away, so the search asks `estimate` almost at once
    bots = {
        "careful": kit.Bot("Plays the card that gains most for its energy. Takes rewards at random", choose=careful),
        "random": kit.Bot("Plays random cards, and ends the turn when it can play none", choose=at_random),
    }

    def flow(self, spec: Spec, s: State, rng: Rng) -> Asks:
        yield from whole_run(spec, s, rng)

    def score(self, spec: Spec, s: State, player: int) -> float:
        """A floor counts as much as half the hero's HP."""
        return s.floor * spec.hp / 2 + s.hero.hp

    def estimate(self, spec: Spec, s: State, player: int) -> float:
        if not is_fighting(s):
            return self.score(spec, s, player)
        left = sum(max(foe.hp - foe.poison, 0) for foe in s.foes)
        whole = sum(spec.enemies[foe.kind].hp for foe in s.foes if foe.kind >= 0)
        return self.score(spec, s, player) + (1 - left / whole) * spec.hp / 2 - max(incoming(spec, s) - s.hero.block, 0)

    def metrics(self, spec: Spec) -> dict[str, kit.Metric]:
        return {
            "won": kit.Metric("Every floor was cleared", "bool"),
            "floor": kit.Metric("Floors cleared", "int32", title="number of floors cleared"),
            "hero.hp": kit.Metric("0 after a loss", "int32", title="HP left"),
            "turn": kit.Metric("The turn on which the last fight ended", "int32", title="length of the last fight"),
        }

    def draw(self, spec: Spec, s: State) -> kit.Picture:
        question = self.question(spec, s)
        return board(spec, s, question.text if question else "")


# ---- The board. It is plain Python that returns shapes. A click on a region gives its answer.

Picture = kit.Picture
Ellipse, Polygon, Rect, Region, Text = kit.Ellipse, kit.Polygon, kit.Rect, kit.Region, kit.Text
WIDTH, HEIGHT, GROUND, TABLE = 720, 500, 212, 284
NIGHT, WALL, STONE, INK, FAINT, PAPER = "#10161f", "#1a2635", "#33465c", "#eef2f4", "#9db0c3", "#f3ecdc"
GOLD, RED, BLUE, GREEN, VIOLET, TEAL = "#f4c152", "#cf4f45", "#4f8fcb", "#63a84f", "#9a72d0", "#2f9c95"


def outline(points: str) -> list[tuple[float, float]]:
    return [(float(x), float(y)) for x, y in (point.split(",") for point in points.split())]


SHIELD = outline("0,-10 9,-7 8,3 0,11 -8,3 -9,-7")
SWORD = outline("11,-11 9,-4 -1,5 2,8 0,10 -4,7 -9,12 -12,9 -7,4 -10,0 -8,-2 -5,1 4,-9")
DROPLET = outline("0,-12 6,-2 8,4 5,10 0,12 -5,10 -8,4 -6,-2")
STAR = outline("0,-12 3,-3 12,0 3,3 0,12 -3,3 -12,0 -3,-3")
CROSS = outline("-3,-10 3,-10 3,-3 10,-3 10,3 3,3 3,10 -3,10 -3,3 -10,3 -10,-3 -3,-3")
EMBLEMS = {"damage": (SWORD, RED), "ram": (SHIELD, RED), "block": (SHIELD, BLUE), "heal": (CROSS, TEAL)}
EMBLEMS |= dict.fromkeys(["poison", "fester"], (DROPLET, GREEN))
# A body, its colour, and the height of its eyes.
LOOKS = {
    "blob": ("-42,0 -44,-14 -35,-36 -18,-54 2,-60 22,-51 37,-31 45,-10 42,0", "#5fa86a", 36),
    "bug": (
        "-40,0 -30,-18 -38,-30 -47,-52 -31,-38 -14,-47 12,-48 31,-37 38,-19 45,0 29,-13 22,0 14,-12 0,-11 -4,0 "
        "-11,-12 -22,-14",
        "#b9713f",
        30,
    ),
    "ghost": ("-28,-10 -30,-52 -20,-74 0,-84 20,-74 29,-50 36,-8 20,-20 11,-6 0,-19 -10,-6 -19,-20", "#8f9fe0", 58),
    "giant": (
        "-34,0 -28,-44 -40,-56 -44,-22 -60,-24 -58,-72 -40,-88 -20,-90 -20,-104 -32,-118 -12,-110 10,-110 30,-118 "
        "18,-104 18,-90 40,-88 58,-72 60,-24 44,-22 40,-56 28,-44 34,0 10,0 0,-30 -10,0",
        "#7c8698",
        97,
    ),
}
HERO = [
    ("-26,0 -18,-46 -10,-60 12,-60 20,-40 24,0", "#2d7f86"),
    ("-26,0 -18,-46 -10,-60 -4,-40 -8,0", "#22636b"),
    ("-14,-56 -15,-74 -4,-90 12,-80 17,-64 10,-54", "#38979e"),
    ("2,-76 12,-74 14,-64 8,-58 1,-62", NIGHT),
    ("8,-52 38,-60 39,-53 10,-40", "#38979e"),
    ("35,-50 41,-57 47,-50 49,-33 33,-33", GOLD),
]


def label(x: float, y: float, text: str, size: float, width: float, fill: str = INK, bold: bool = False) -> kit.Text:
    """Centred text, made smaller and then cut, until it fits."""
    while size > 8 and kit.shortened(text, width, size, bold) != text:
        size -= 0.5
    return Text(x, y, kit.shortened(text, width, size, bold), size, fill, bold=bold)


def named(row: Card | Enemy | Floor) -> str:
    return row.id.replace("-", " ").capitalize()


def board(spec: Spec, s: State, asked: str) -> Picture:
    picture = Picture(WIDTH, HEIGHT, caption(spec, s, asked))
    draw_scene(picture, spec, s, asked)
    if asked in (PLAY, AIM):
        draw_hand(picture, spec, s, asked == AIM)
    elif asked == TAKE:
        draw_cards(picture, spec, [(card, True) for card in s.offers])
        draw_footer(picture, "Add a card to your deck", "Skip")
    else:
        draw_deck(picture, spec, s, asked == DROP)
    return picture


def caption(spec: Spec, s: State, asked: str) -> str:
    if not asked:
        return f"Won, with {s.hero.hp} HP left." if s.won else f"Lost on floor {s.floor + 1}, turn {s.turn}."
    if asked in (TAKE, DROP):
        offers = ", ".join(card.id for card in s.offers)
        return f"{s.floor} floors cleared, {s.hero.hp} HP. " + (f"On offer: {offers}." if offers else "At a camp.")
    foes = ", ".join(f"{spec.enemies[foe.kind].id} {foe.hp} HP" for foe in s.foes if foe.hp)
    hand = ", ".join(card.id for card in s.hand) or "empty"
    return f"Floor {s.floor + 1}, turn {s.turn}: hero {s.hero.hp} HP, {s.energy} energy; {foes}. Hand: {hand}."


def draw_scene(picture: Picture, spec: Spec, s: State, asked: str) -> None:
    picture.add(Rect(0, 0, WIDTH, HEIGHT, fill=NIGHT), Rect(0, 44, WIDTH, GROUND - 44, fill=WALL))
    for arch in range(15, WIDTH, 144):
        picture.add(Rect(arch, 66, 114, GROUND, 57, fill=NIGHT, alpha=0.45))
    picture.add(*(Ellipse(141, GROUND - 42, r, r, fill=GOLD, alpha=0.045) for r in (24, 42, 62, 84, 106)))
    picture.add(Rect(0, GROUND, WIDTH, TABLE - 8 - GROUND, fill="#161e2a"), Rect(0, GROUND, WIDTH, 2, fill=STONE))
    pitch = (WIDTH - 20) / len(spec.floors)
    for number, floor in enumerate(spec.floors):
        x, colour = 10 + pitch * (number + 0.5), TEAL if number < s.floor else GOLD if number == s.floor else STONE
        if number + 1 < len(spec.floors):
            picture.add(Rect(x, 14, pitch, 2, fill=TEAL if number < s.floor else STONE))
            if floor.camp:
                picture.add(Polygon(kit.placed(DROPLET, x + pitch / 2, 14, 0.6), fill="#ee8a3c"))
        picture.add(Ellipse(x, 15, 6, 6, fill=colour), label(x, 32, named(floor), 10, pitch - 4, FAINT))
    picture.add(*(Polygon(kit.placed(outline(points), 100, GROUND), fill=fill) for points, fill in HERO))
    draw_vitals(picture, 105, s.hero, "", spec.hp, TEAL)
    for row, (effect, copies) in enumerate(Counter(s.powers).most_common(3)):
        text = f"{effect.when.capitalize()}: {wording(effect, effect.amount * copies)}"
        picture.add(Text(12, 58 + 14 * row, kit.shortened(text, 220, 10), 10, GOLD, "left"))
    if len(set(s.powers)) > 3:
        picture.add(Text(12, 100, f"and {len(set(s.powers)) - 3} more", 10, GOLD, "left"))
    present = sum(foe.kind >= 0 for foe in s.foes)
    for place in living(s):
        order = sum(foe.kind >= 0 for foe in s.foes[:place])
        draw_foe(picture, spec, s, place, 475 + 158 * (order - (present - 1) / 2), asked == AIM)
    if not living(s):
        title = "Victory" if s.won else "A camp" if asked == DROP else f"Floor {s.floor} is clear"
        picture.add(Text(450, 130, title, 30, GOLD, bold=True))


def draw_foe(picture: Picture, spec: Spec, s: State, place: int, x: float, is_lit: bool) -> None:
    foe, enemy, intent = s.foes[place], spec.enemies[s.foes[place].kind], spec.intents[s.foes[place].intent]
    (points, colour, eyes), scale = LOOKS[enemy.look], min(0.7 + enemy.hp / 100, 1.0 if enemy.look == "giant" else 1.2)
    if is_lit:
        picture.add(Rect(x - 76, 48, 152, TABLE - 58, 8, stroke=GOLD, line=1.5))
        picture.regions.append(Region(x - 76, 48, 152, TABLE - 58, place))
    picture.add(Polygon(kit.placed(outline(points), x, GROUND, scale), fill=colour, stroke=NIGHT, line=2))
    for side in (-13, 3):
        eye_x, eye_y = x + side * scale, GROUND - eyes * scale
        picture.add(Ellipse(eye_x, eye_y, 5, 5.5, fill=PAPER), Ellipse(eye_x - 1.5, eye_y, 2.4, 3, fill=NIGHT))
    draw_vitals(picture, x, foe, named(enemy), enemy.hp, RED)
    hit = f"{blow(spec, foe, s.hero, intent.damage)}" + (f" × {intent.hits}" if intent.hits > 1 else "")
    extras = [f"{name} {n}" for name in ("block", "strength", "vulnerable", "weak") if (n := getattr(intent, name))]
    picture.add(
        Rect(x - 46, 53, 92, 24, 12, fill=NIGHT, stroke=RED if intent.damage else BLUE, line=1.5),
        Polygon(kit.placed(SWORD if intent.damage else SHIELD, x - 30, 65, 0.7), fill=INK),
        label(x + 10, 65, hit if intent.damage else intent.id, 14 if intent.damage else 11, 60, bold=True),
        label(x, 86, ", ".join(extras), 10, 146, FAINT),
    )


def draw_vitals(picture: Picture, x: float, fighter: Fighter, name: str, full: int, colour: str) -> None:
    top = GROUND + 9
    picture.add(
        Rect(x - 58, top, 128, 18, 5, fill="#0a0e14", stroke=STONE),
        Rect(x - 58, top, 128 * fighter.hp / full, 18, 5, fill=colour, alpha=0.85),
        label(x + 10, top + 9, f"{name} {fighter.hp}/{full}".strip(), 11, 112, bold=True),
    )
    if fighter.block:
        picture.add(Polygon(kit.placed(SHIELD, x - 61, top + 9, 1.35), fill=BLUE, stroke=INK))
        picture.add(label(x - 61, top + 8, str(fighter.block), 11, 24, bold=True))
    colours = {"strength": GOLD, "poison": GREEN, "vulnerable": "#b99bea", "weak": FAINT}
    shown = [name for name in colours if getattr(fighter, name)]
    for number, name in enumerate(shown):
        left, y = x - 72 + 74 * (number % 2), top + 22 + 15 * (number // 2)
        text = label(left + 36, y + 6.5, f"{name} {getattr(fighter, name)}", 9.5, 69, NIGHT)
        picture.add(Rect(left, y, 72, 13, 6, fill=colours[name]), text)


def wording(effect: Effect, amount: int) -> str:
    text = KEYWORDS[effect.keyword].text.format(amount) + (f" × {effect.times}" if effect.times > 1 else "")
    return f"{text} to all" if effect.area and KEYWORDS[effect.keyword].aimed else text


def card_lines(spec: Spec, card: Card, hero: Fighter) -> Iterator[str]:
    """Damage is shown with the hero's strength and weakness."""
    if card.x_cost:
        yield "X times:"
    when = "now"
    for effect in (effect for effect in spec.effects if effect.card == card.id):
        if when != (when := effect.when):
            yield f"{when.capitalize()}:"
        yield wording(
            effect, blow(spec, hero, Fighter(), effect.amount) if effect.keyword == "damage" else effect.amount
        )
    if all(effect.card != card.id for effect in spec.effects):
        yield "No effect"
    if card.retain or card.exhaust:
        yield ", ".join(word for word in ("retain", "exhaust") if getattr(card, word)).capitalize()


def draw_cards(picture: Picture, spec: Spec, cards: list[tuple[Card, bool]], hero: Fighter | None = None) -> None:
    """Each comes with whether it is lit."""
    pitch = min(122, (WIDTH - 12) / max(len(cards), 1))
    width = pitch - (10 if len(cards) < 8 else 4)
    for slot, (card, is_lit) in enumerate(cards):
        middle, top = WIDTH / 2 + pitch * (slot - (len(cards) - 1) / 2), TABLE + 4
        first = next((effect for effect in spec.effects if effect.card == card.id), None)
        emblem, colour = EMBLEMS.get(first.keyword if first else "", (STAR, TEAL))
        colour, left = VIOLET if first and first.when != "now" else colour, middle - width / 2
        lines = list(card_lines(spec, card, hero or Fighter()))
        lines[4:] = lines[4:] if len(lines) <= 5 else [f"and {len(lines) - 4} more"]
        picture.add(
            Rect(left, top, width, 156, 8, fill=PAPER, stroke=colour, line=2.5),
            Rect(left + 5, top + 25, width - 10, 52, 5, fill=colour),
            Ellipse(middle, top + 51, 22, 22, fill=NIGHT, alpha=0.25),
            Polygon(kit.placed(emblem, middle, top + 51, 1.45), fill=PAPER),
            label(middle, top + 14, named(card), 12, width - 8, NIGHT, bold=True),
            Ellipse(left + 12, top + 36, 10, 10, fill=GOLD, stroke=NIGHT, line=1.5),
            Text(left + 12, top + 36, "X" if card.x_cost else str(card.cost), 12, NIGHT, bold=True),
        )
        for row, line in enumerate(lines):
            picture.add(label(middle, top + 116 + 14 * (row - (len(lines) - 1) / 2), line, 11.5, width - 6, NIGHT))
        if not is_lit:
            picture.add(Rect(left - 1.5, top - 1.5, width + 3, 159, 9, fill=NIGHT, alpha=0.55))
        picture.regions.append(Region(left, top, width, 156, card.id))


def draw_hand(picture: Picture, spec: Spec, s: State, is_aiming: bool) -> None:
    chosen = s.hand.index(s.aiming) if is_aiming else -1
    lit = [slot == chosen if is_aiming else card in playable(spec, s) for slot, card in enumerate(s.hand)]
    draw_cards(picture, spec, list(zip(s.hand, lit, strict=True)), s.hero)
    status = f"Turn {s.turn} of {spec.turn_limit}  ·  bag {len(s.bag)}  ·  discard {len(s.discard)}  ·  "
    status += f"{max(incoming(spec, s) - s.hero.block, 0)} damage unblocked"
    draw_footer(picture, "Click an enemy" if is_aiming else status, "" if is_aiming else "End turn")
    picture.add(
        Ellipse(36, HEIGHT - 26, 20, 20, fill=GOLD if s.energy else FAINT, stroke=NIGHT),
        label(36, HEIGHT - 26, f"{s.energy}/{spec.energy}", 14, 36, NIGHT, bold=True),
        Text(62, HEIGHT - 26, "Energy", 12, INK, "left", bold=True),
    )


def draw_deck(picture: Picture, spec: Spec, s: State, is_camp: bool) -> None:
    kinds = [(card, s.deck.count(card)) for card in spec.cards if card in s.deck]
    across = 5 if len(kinds) <= 25 else 8
    width, height = (WIDTH - 20) / across, min(32, 160 / -(-len(kinds) // across))
    for slot, (card, copies) in enumerate(kinds):
        x, y = 10 + width * (slot % across), TABLE + 2 + height * (slot // across)
        text = label(x + width / 2, y + height / 2 - 2, f"{copies} × {named(card)}", 12, width - 12, NIGHT)
        picture.add(Rect(x + 3, y, width - 6, height - 4, 5, fill=PAPER), text)
        if is_camp:
            picture.regions.append(Region(x + 3, y, width - 6, height - 4, card.id))
    if is_camp:
        healed = min(spec.rest, spec.hp - s.hero.hp)
        draw_footer(picture, "Rest, or click a card to drop it from your deck", f"Rest: +{healed} HP")
    else:
        draw_footer(picture, caption(spec, s, ""), "")


def draw_footer(picture: Picture, text: str, button: str) -> None:
    """The button declines the question."""
    picture.add(Rect(0, HEIGHT - 50, WIDTH, 50, fill=WALL), label(WIDTH / 2 - 10, HEIGHT - 26, text, 13, 440))
    if button:
        picture.add(Rect(WIDTH - 134, HEIGHT - 43, 122, 34, 8, fill=GOLD))
        picture.add(label(WIDTH - 73, HEIGHT - 26, button, 14, 112, NIGHT, bold=True))
        picture.regions.append(Region(WIDTH - 134, HEIGHT - 43, 122, 34, None))
