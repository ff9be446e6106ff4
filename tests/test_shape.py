"""The games keep one shape and are built from the kit, and no modules import each other in a circle."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

import workbench
from workbench import kit

FOLDER = Path(workbench.__file__).parent / "games"
GAMES = ("cards", "farm", "racer", "balloons")

# Ashdeck borrows the search and the recording of a game of turns, which a `kit.Game` is not offered.
JOINED_TO_THE_SEARCH = {"cards/game.py", "cards/turns.py", "cards/bots/runs.py"}
# What one game alone needs, and the kit therefore lacks.
EXCEPTIONS = {
    "cards": {"leap", "below_small"},  # a faster shuffle
    "farm": {"counted", "Mended", "mended", "repaired"},  # a plural, and removing a crop with all that names it
    "racer": {"MODULUS", "Seeds", "seed_array"},  # a random fraction, and the warning about grid orders
    "balloons": set(),
}


@pytest.mark.parametrize("game", GAMES)
def test_each_game_has_the_same_parts(game):
    engine = [f"engine/{name}" for name in ("state", "rules", "moves", "describe")]
    parts = ["game", "spec", "vectors", *engine, "bots/choices", "bots/runs", "view/board", "view/exhibits"]
    assert [part for part in [*parts, "studies/__init__"] if not (FOLDER / game / f"{part}.py").is_file()] == []


def beyond_the_kit(path, game):
    """The names that a file imports from the workbench, other than from the kit and from its own game."""
    nodes = list(ast.walk(ast.parse(path.read_bytes())))
    imports = [(node.module, alias.name) for node in nodes if isinstance(node, ast.ImportFrom) for alias in node.names]
    imports += [(alias.name, alias.name) for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    allowed = ("workbench.kit", f"workbench.games.{game}")
    return {
        name
        for module, name in imports
        if module.startswith("workbench") and not module.startswith(allowed) and name != "kit"
    }


def files_of(game, *patterns):
    paths = [path for pattern in patterns for path in (FOLDER / game).glob(pattern)]
    return [path for path in paths if path.relative_to(FOLDER).as_posix() not in JOINED_TO_THE_SEARCH]


@pytest.mark.parametrize("game", GAMES)
def test_a_game_takes_from_the_kit_all_that_it_has(game):
    names = {name for path in files_of(game, "**/*.py") for name in beyond_the_kit(path, game)}
    assert names & set(kit.__all__) == set()
    assert issubclass(type(workbench.load(game)), kit.Spec)


@pytest.mark.parametrize("game", GAMES)
def test_the_rules_of_a_game_need_only_the_kit(game):
    paths = files_of(game, "spec.py", "game.py", "engine/*.py", "bots/*.py", "view/board.py", "view/exhibits.py")
    assert {name for path in paths for name in beyond_the_kit(path, game)} == EXCEPTIONS[game]


def test_no_folder_is_a_long_flat_list():
    sizes = Counter(path.parent for path in FOLDER.parent.rglob("*.py") if path.name != "__init__.py")
    assert {folder: size for folder, size in sizes.items() if size > 20} == {}


def test_there_is_no_import_circle():
    graph = grimp.build_graph("workbench", exclude_type_checking_imports=True, cache_dir=None)
    # A game's package imports its own modules, to register the game.
    modules = [name for name in graph.modules if not graph.find_children(name)]
    order = TopologicalSorter({name: graph.find_modules_directly_imported_by(name) for name in modules})
    assert set(order.static_order()) >= set(modules)
