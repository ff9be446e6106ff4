"""The games keep one shape and are built from the kit, and no modules import each other in a circle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

import workbench
from workbench import kit

FOLDER = Path(workbench.__file__).parent / "games"
GAMES = ("cards", "farm", "racer", "balloons")


@pytest.mark.parametrize("game", GAMES)
def test_each_game_has_the_same_parts(game):
    engine = [f"engine/{name}" for name in ("state", "rules", "moves", "describe")]
    parts = ["game", "spec", "vectors", *engine, "bots/choices", "bots/runs", "view/board", "view/exhibits"]
    assert [part for part in [*parts, "studies/__init__"] if not (FOLDER / game / f"{part}.py").is_file()] == []


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_game_takes_from_the_kit_all_that_it_has(game):
    trees = [ast.parse(path.read_bytes()) for path in (FOLDER / game).rglob("*.py")]
    imports = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    internal = {
        alias.name
        for node in imports
        if not node.module.startswith(("workbench.kit", "workbench.games"))
        for alias in node.names
    }
    # Annotations name the base Spec, which any play's spec is.
    assert internal & set(kit.__all__) <= {"Spec"}
    assert isinstance(workbench.load(game), kit.Spec)


def test_there_is_no_import_circle():
    graph = grimp.build_graph("workbench", exclude_type_checking_imports=True, cache_dir=None)
    # A game's package imports its own modules, to register the game.
    modules = [name for name in graph.modules if not graph.find_children(name)]
    order = TopologicalSorter({name: graph.find_modules_directly_imported_by(name) for name in modules})
    assert set(order.static_order()) >= set(modules)
