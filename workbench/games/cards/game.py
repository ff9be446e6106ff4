"""Ashdeck as the workbench sees it."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from workbench.core.errors import IllegalMove
from workbench.core.game import Event, Game, Metric, Move, Runner
from workbench.core.shapes import Picture
from workbench.games.cards import describe, fights, rules, view
from workbench.games.cards.spec import CardsSpec, check_move
from workbench.games.cards.state import Record, blank_states, encode, pack


class Cards(Game[CardsSpec, Record]):
    spec_type = CardsSpec
    bots = fights.BOTS
    outcome = "won"
    headline = ("playerHp", "turn")

    def default_bot(self, spec: CardsSpec) -> str:
        return "script" if spec.strategy else "greedy"

    def reset(self, spec: CardsSpec, seed: int) -> Record:
        state = blank_states()[0]
        rules.start(pack(spec), state, seed)
        return state

    def step(self, spec: CardsSpec, state: Record, move: Move) -> list[Event]:
        code, packed = encode(check_move(move)), pack(spec)
        if (answer := rules.refusal(packed, state, code)) != rules.LEGAL:
            raise IllegalMove(describe.refusal_reason(spec, state, code, answer))
        before = describe.snapshot(spec, state)
        rules.step(packed, state, code)
        return describe.events(spec, code, before, describe.snapshot(spec, state))

    def copy(self, state: Record) -> Record:
        return state.copy()

    def snapshot(self, spec: CardsSpec, state: Record) -> dict[str, Any]:
        return describe.snapshot(spec, state)

    def narrate(self, spec: CardsSpec, events: list[Event]) -> str:
        return describe.narrate(events)

    def draw(self, spec: CardsSpec, state: Record) -> Picture:
        return view.board(spec, state)

    def metrics(self, spec: CardsSpec) -> Mapping[str, Metric]:
        return fights.METRICS

    def figures(self, spec: CardsSpec) -> Mapping[str, Callable[[], float]]:
        from workbench.games.cards.proxies import proxy_figures

        return {
            "deckSize": lambda: spec.deck_size,
            "meanCost": lambda: sum(card.cost * card.count for card in spec.cards) / spec.deck_size,
            **proxy_figures(spec),
        }

    def exhibits(self, spec: CardsSpec) -> Mapping[str, Callable[[], Picture]]:
        from workbench.games.cards.exhibits import exhibits

        return exhibits(spec)

    def bot_moves(self, spec: CardsSpec, state: Record, bot: str, seed: int) -> Iterator[Move]:
        return iter(fights.Fights(spec, bot).moves(state, seed))

    def runner(self, spec: CardsSpec, bot: str) -> Runner:
        return fights.Fights(spec, bot).from_seeds
