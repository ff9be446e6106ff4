"""The default board of a `Game`, which lists no moves: it offers those that its bots are seen to make."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from workbench.base.errors import IllegalMove
from workbench.draw.default_board.drawing import picture_of
from workbench.draw.default_board.layout import Layout, layout_for, once_a_spec, sample_states
from workbench.draw.default_board.scene import Item, Scene, button, items_of
from workbench.draw.shapes import Picture

_MOVES_A_SEED, _MOST_MOVES = 60, 200  # chosen
_GENERATORS = ("rng", "random", "generator", "seed")


def default_board(game: Any, spec: Any, state: Any) -> Picture:
    layout, moves = _sampled(game, spec)
    if game.over(spec, state):
        return picture_of(Scene("Game over", _items(game, spec, state), []), layout)
    with suppress(Exception):  # a bot's faults are reported when it plays
        moves = moves | _by_name(islice(game.bot_moves(spec, game.copy(state), game.default_bot(spec), 1), 1))
    legal = [(button(name), moves[name]) for name in _in_order(moves) if _is_legal(game, spec, state, moves[name])]
    return picture_of(Scene("Your move", _items(game, spec, state), legal), layout)


@once_a_spec
def _sampled(game: Any, spec: Any) -> tuple[Layout, dict[str, Any]]:
    samples, moves = [_items(game, spec, game.reset(spec, spec.seed))], dict[str, Any]()

    def noted(bot: str, state: Any, seed: int) -> Iterator[Any]:
        for move in game.bot_moves(spec, game.copy(state), bot, seed):
            yield move
            moves.update(_by_name([move]) if len(moves) < _MOST_MOVES else {})

    for bot in game.bots:
        samples += [_items(game, spec, each) for each in sample_states(game, spec, partial(noted, bot), _MOVES_A_SEED)]
    buttons = [(button(name), moves[name]) for name in _in_order(moves)]
    return layout_for([Scene("", items, buttons) for items in samples], _in_order(moves)), moves


def _by_name(moves: Any) -> dict[str, Any]:
    return {move if isinstance(move, str) else json.dumps(move, ensure_ascii=False): move for move in moves}


def _in_order(moves: dict[str, Any]) -> list[str]:
    return sorted(moves, key=lambda name: (len(name) if name.isdigit() else 0, name))


def _items(game: Any, spec: Any, state: Any) -> dict[str, Item]:
    return dict(items_of({key: value for key, value in game.snapshot(spec, state).items() if key not in _GENERATORS}))


def _is_legal(game: Any, spec: Any, state: Any, move: Any) -> bool:
    try:
        game.step(spec, game.copy(state), move)
    except IllegalMove:
        return False
    return True
