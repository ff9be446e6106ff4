"""The default board of a `Game`, which lists no moves: it offers those that its bots are seen to make."""

import json
from contextlib import suppress
from itertools import islice
from typing import Any

from workbench.base.errors import IllegalMove
from workbench.draw.default_board.drawing import picture_of
from workbench.draw.default_board.layout import Layout, layout_for, once_a_spec
from workbench.draw.default_board.scene import Scene, items_of
from workbench.draw.shapes import Picture

_SEEDS, _MOVES_A_SEED, _MOST_MOVES = (1, 2, 3), 60, 200
_GENERATORS = ("rng", "random", "generator")


def default_board(game: Any, spec: Any, state: Any) -> Picture:
    layout, moves = _sampled(game, spec)
    moves = dict(moves)
    with suppress(Exception):  # a bot's faults are reported when it plays
        moves |= _by_name(islice(game.bot_moves(spec, game.copy(state), game.default_bot(spec), 1), 1))
    return picture_of(_scene(game, spec, state, moves), layout)


@once_a_spec
def _sampled(game: Any, spec: Any) -> tuple[Layout, dict[str, Any]]:
    states, moves = [game.reset(spec, spec.seed)], dict[str, Any]()
    for bot in game.bots:
        for seed in _SEEDS:
            with suppress(Exception):
                state = game.reset(spec, seed)
                for move in islice(game.bot_moves(spec, game.copy(state), bot, seed), _MOVES_A_SEED):
                    game.step(spec, state := game.copy(state), move)
                    states.append(state)
                    moves |= _by_name([move]) if len(moves) < _MOST_MOVES else {}
    scenes = [Scene("", _scene(game, spec, state, {}).items, list(moves.items())) for state in states]
    return layout_for(scenes, _in_order(moves)), moves


def _by_name(moves: Any) -> dict[str, Any]:
    return {move if isinstance(move, str) else json.dumps(move, ensure_ascii=False): move for move in moves}


def _in_order(moves: dict[str, Any]) -> list[str]:
    return sorted(moves, key=lambda name: (len(name) if name.isdigit() else 0, name))


def _scene(game: Any, spec: Any, state: Any, moves: dict[str, Any]) -> Scene:
    shown = {key: value for key, value in game.snapshot(spec, state).items() if key not in _GENERATORS}
    is_over = game.over(spec, state)
    names = _in_order(moves)
    legal = [(name, moves[name]) for name in names if not is_over and _is_legal(game, spec, state, moves[name])]
    return Scene("Game over" if is_over else "Your move", dict(items_of(shown)), legal)


def _is_legal(game: Any, spec: Any, state: Any, move: Any) -> bool:
    try:
        game.step(spec, game.copy(state), move)
    except IllegalMove:
        return False
    return True
