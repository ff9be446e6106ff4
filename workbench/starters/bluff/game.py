"""Low Tide, for two to four: say what is in your crate, peek at a rival's, and all grab at once.

Each tide washes up a crate for every player, who alone looks inside.

    1. In turn, say what is in your crate. You may lie.
    2. In turn, you may burn one of your candles to peek into a rival's crate.
    3. All at once, grab a crate: a rival's or your own.
    4. Open the crates. Those who grabbed one share its gold, and one that nobody grabbed stays with its finder.
       If you told the truth, you also earn gold for your good name.

The next player starts the next tide, and after the last the richest wins. So talk your eels up and your pearls down.

The deck is the table finds.csv. Play it in notebook.ipynb, or run: workbench audit bluff --game game.py
"""

from collections.abc import Generator
from typing import Annotated, Any

from workbench import kit

MOST_FINDS = 60


class Find(kit.Model):
    """A row of finds.csv."""

    id: kit.Id
    name: str = ""
    count: Annotated[int, kit.Number(0, 20, "cards", usual=(1, 9))]
    gold: Annotated[int, kit.Number(-60, 60, "gold", usual=(-18, 18))]
    colour: str = ""
    text: str = ""


class Spec(kit.Spec):
    """Every number lives here, with its bounds. These values are chosen, and `good_name` is too high on purpose."""

    game: str = "bluff"
    seats: Annotated[int, kit.Number(2, 4, "players")] = 3
    tides: Annotated[int, kit.Number(1, 8, "rounds")] = 3
    candles: Annotated[int, kit.Number(0, 8, "peeks", "For each player, for the whole game")] = 1
    good_name: Annotated[int, kit.Number(0, 12, "gold", "For telling the truth")] = 6
    finds: kit.Table[Find] = kit.read_table("finds.csv", Find)

    def model_post_init(self, _: object) -> None:
        """Refuses a spec that the rules could not play."""
        cards, needed = sum(find.count for find in self.finds), self.seats * self.tides
        if not needed <= cards <= MOST_FINDS:
            raise ValueError(f"finds: the deck has {cards} cards, and needs from {needed} to {MOST_FINDS}")


class Player(kit.State):
    gold: int
    candles: int
    lies: int
    crate: kit.Pile = kit.pile(1, of="finds", seen_by="owner")
    says: Find | None = kit.row(of="finds")


class State(kit.State):
    """A bot sees only what its seat can, and remembers its peeks. The other cards are dealt again for it."""

    tide: int
    deck: kit.Pile = kit.pile(MOST_FINDS, of="finds", seen_by="nobody")
    opened: kit.Counts = kit.counts(of="finds")
    players: list[Player] = kit.per_seat()


def open_crates(spec: Spec, s: State, grabs: list[int]) -> None:
    for finder, player in enumerate(s.players):
        find = player.crate.pop()
        takers = [seat for seat, grabbed in enumerate(grabs) if grabbed == finder] or [finder]
        if player.says == find:
            player.gold += spec.good_name
            kit.announce(f"Seat {finder} had {find.id}: the truth earns {spec.good_name}")
        else:
            player.lies += 1
            kit.announce(f"Seat {finder} had {find.id}: a lie")
        for seat in takers:
            s.players[seat].gold += (share := find.gold // len(takers))
            kit.announce(f"Seat {finder} had {find.id}: seat {seat} gets {share:+}")  # the log joins these lines
        player.says = None
        s.opened[find] += 1


class Game(kit.TurnGame):
    spec_type, state_type = Spec, State
    options_are = {"Peek at": "seat", "Grab from": "seat"}

    def players(self, spec: Spec) -> int:
        return spec.seats

    def score(self, spec: Spec, s: State, player: int) -> int:
        return s.players[player].gold

    def metrics(self, spec: Spec) -> Any:
        return {"players.0.lies": kit.Metric("Lies that seat 0 told", title="number of lies by seat 0")}

    def flow(self, spec: Spec, s: State, rng: kit.Rng) -> Generator[Any, Any, None]:
        """The whole game, from top to bottom. It pauses at each question."""
        s.deck.extend(find for find in spec.finds for _ in range(find.count))
        rng.shuffle(s.deck)
        for player in s.players:
            player.candles = spec.candles

        for tide in range(spec.tides):
            s.tide = tide + 1
            in_turn = [(tide + step) % spec.seats for step in range(spec.seats)]
            for player in s.players:
                player.crate.append(s.deck.pop())

            for seat in in_turn:
                s.players[seat].says = yield kit.ask(seat, "Say", spec.finds)

            for seat in in_turn:
                if s.players[seat].candles:
                    rival = yield kit.ask(seat, "Peek at", [each for each in in_turn if each != seat], optional=True)
                    if rival is not None:
                        s.players[seat].candles -= 1
                        s.players[rival].crate.show(to=seat)

            grabs = yield kit.ask_all("Grab from", [range(spec.seats) for _ in s.players])
            open_crates(spec, s, grabs)
