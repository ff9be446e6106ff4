"""Golden vectors: short runs of a game with the state after each move, for a port to check itself against."""

from importlib import import_module
from importlib.util import find_spec
from itertools import islice
from typing import Any

from workbench.checks import generator_game
from workbench.game.interface import game_of
from workbench.game.replays import cases
from workbench.game.replays.cases import Fields, Recipe, Script
from workbench.game.replays.snapshots import EXACT, recorded
from workbench.spec.model import Spec
from workbench.spec.seeds import MAX_SEED
from workbench.spec.subclasses import with_classes

_MOST_MOVES = 60
_NOTES = {"about", "origins", "targets"}
_ABOUT = "Golden vectors of "


def are_vectors(data: Fields) -> bool:
    """Whether a file holds vectors, and so may be overwritten. A regression case has the same format, but may not."""
    return "case_version" in data and str(data.get("about")).startswith((_ABOUT, generator_game.ABOUT))


def generator_vectors() -> Fields:
    return cases.case_data(generator_game.ABOUT, EXACT, None, generator_game.runs())


def game_vectors(spec: Spec) -> Fields:
    """A shipped game's `vectors.py` says what to record. Without one, it is each bot's play."""
    module = f"workbench.games.{spec.game}.vectors"
    has_recipe = game_of(spec).is_shipped and find_spec(module)
    recipe: Recipe = import_module(module).recipe(spec) if has_recipe else _bots_play(spec)
    replayer = cases.replayer_of(spec)

    def keep(state: Fields) -> Any:
        return recorded(recipe.keep(state), recipe.decimals)

    runs = [cases.record_run(name, replayer, seed, moves, keep) for name, seed, moves in recipe.scripts]
    about = f"{_ABOUT}{spec.game}, spec {spec.id} {spec.hash}."
    # Every default is written out, since a port does not know them.
    data = with_classes(spec, spec.model_dump(mode="json", exclude=_NOTES))
    return cases.case_data(about, recipe.tolerance, data, runs)


def _bots_play(spec: Spec) -> Recipe:
    game = game_of(spec)

    def script(bot: str, seed: int) -> Script:
        moves = list(islice(game.bot_moves(spec, game.reset(spec, seed), bot, seed), _MOST_MOVES))
        # The last move is made twice, and one is nonsense, so that refusals are recorded too.
        return f"{bot} {seed}", seed, ["no such move", *moves, *moves[-1:]]

    return Recipe(script(bot, seed) for bot in game.bots for seed in (1, MAX_SEED))
