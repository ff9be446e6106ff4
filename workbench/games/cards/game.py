"""Ashdeck as the workbench sees it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from workbench.bots.learned import Learned
from workbench.bots.names import FREE_BOTS, free_bot_named
from workbench.game.bot import given_with, name_of
from workbench.game.recording import Recorder
from workbench.games.cards.bots import runs, tape
from workbench.games.cards.engine import describe, moves
from workbench.games.cards.spec import Card, CardsSpec
from workbench.games.cards.turns import TURNS, GeneralBot
from workbench.games.cards.view import art, board
from workbench.kit import Bot, Event, Game, Metric, Move, Picture, Record, Rng, Runner, Shape, TurnGame, moved


class Cards(Game[CardsSpec, Record]):
    spec_type = CardsSpec
    bots: ClassVar[Mapping[str, Bot]] = {**runs.BOTS, "mcts": FREE_BOTS["mcts"]}
    outcome = "won"
    headline = ("playerHp", "lastTurn")
    scrambles_seed = False
    finished_metric = "over"

    def default_bot(self, spec: CardsSpec) -> str:
        return "script" if spec.strategy else "greedy"

    def stronger_bot(self, spec: CardsSpec) -> tuple[str, int]:
        return "lookahead", 400

    def bot_named(self, name: str) -> Bot:
        return given_with(name).get(name) or free_bot_named(name) or super().bot_named(name)

    def as_turn_game(self) -> TurnGame:
        return TURNS

    def _general(self, spec: CardsSpec, bot: str) -> GeneralBot:
        return GeneralBot(spec, bot, self.bot_named(bot))

    def _move_by(self, learned: Learned, spec: CardsSpec, state: Record, rng: Rng) -> Move:
        return next(self.bot_moves(spec, state.copy(), name_of(learned.bot), rng.randint(1, 2**31)))

    def runs_compiled(self, spec: CardsSpec, bot: str) -> bool:
        return bot in runs.BOTS or self._general(spec, bot).is_compiled

    def reset(self, spec: CardsSpec, seed: int) -> Record:
        return runs.opening(spec, seed)

    def step(self, spec: CardsSpec, state: Record, move: Move) -> list[Event]:
        return moves.apply(spec, state, move)

    def over(self, spec: CardsSpec, state: Record) -> bool:
        return bool(state["over"])

    def check_not_over(self, spec: CardsSpec, state: Record, move: Move) -> None:
        """Nothing to do: `step` refuses a move after the end, with a message of its own."""

    def copy(self, state: Record) -> Record:
        return state.copy()

    def snapshot(self, spec: CardsSpec, state: Record) -> dict[str, Any]:
        return describe.snapshot(spec, state)

    def narrate(self, spec: CardsSpec, events: list[Event]) -> str:
        return describe.narrate(events)

    def draw(self, spec: CardsSpec, state: Record) -> Picture:
        return board.board(spec, state)

    def card_face(self, spec: CardsSpec, row: Any, width: float, height: float) -> Iterable[Shape]:
        if not isinstance(row, Card):
            return super().card_face(spec, row, width, height)
        scale = height / (art.CARD_HEIGHT + 8)  # the cost and the shadow overhang
        return moved(art.card_face(row, 5, 4, width=width / scale - 8), 0, 0, scale)

    def metrics(self, spec: CardsSpec) -> Mapping[str, Metric]:
        return runs.METRICS

    def measure(self, spec: CardsSpec, state: Record) -> Mapping[str, Any]:
        now = describe.snapshot(spec, state)
        return now | {"lastTurn": describe.last_turn(now)}

    def figures(self, spec: CardsSpec) -> Mapping[str, Callable[[], float]]:
        from workbench.games.cards.handoff.proxies import proxy_figures

        return {
            "deckSize": lambda: spec.deck_size,
            "meanCost": lambda: sum(card.cost * card.count for card in spec.cards) / spec.deck_size,
            **proxy_figures(spec),
        }

    def exhibits(self, spec: CardsSpec) -> Mapping[str, Callable[[], Picture]]:
        from workbench.games.cards.view.exhibits import exhibits

        return exhibits(spec)

    def bot_moves(self, spec: CardsSpec, state: Record, bot: str, seed: int) -> Iterator[Move]:
        if bot not in runs.BOTS:
            return self._general(spec, bot).moves(state, seed)
        return iter(runs.Fights(spec, bot).moves(state, seed))

    def runner(self, spec: CardsSpec, bot: str) -> Runner:
        if bot in runs.BOTS:
            return runs.Fights(spec, bot).from_seeds
        general = self._general(spec, bot)
        return general.from_seeds if general.is_compiled else super().runner(spec, bot)

    def trace_fields(self, spec: CardsSpec) -> Sequence[str]:
        return list(tape.SOURCES)

    def recorder(self, spec: CardsSpec, bot: str, fields: Sequence[str]) -> Recorder:
        if bot not in runs.BOTS:
            return partial(runs.replayed, spec, fields, self._general(spec, bot).lines)
        return partial(runs.Fights(spec, bot).recorded, fields)
