"""A run never plays older rules than the ones that are loaded, in this process or in another."""

import importlib
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import workbench as wb
from tests.checks.pig import COMPILED, PLAIN, edited, run_cell
from workbench import kit

SEEDS = range(1, 5001)
D6_WINS, D20_WINS = 2761, 4998  # 55.22% and 99.96%, as the plain rules give


@pytest.fixture(autouse=True)
def _own_cache_and_modules(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    yield
    for name in [name for name in sys.modules if name.partition(".")[0] in ("dice", "parts")]:
        del sys.modules[name]


def write(files):
    """Every version has one time stamp, as if all were saved within a second."""
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
        os.utime(name, (10**9, 10**9))


COUNTING = """
import workbench as wb
from numba.core import event
with event.install_recorder("numba:compile") as compiles:
    {}
modules = [each.data["dispatcher"].py_func.__module__ for _, each in compiles.buffer]
print(sum(not module.startswith(("workbench.", "numba.")) for module in modules))
"""


def elsewhere(code):
    """What a new process prints, and then how many of the game's functions it compiled."""
    *printed, compiled = subprocess.check_output([sys.executable, "-c", COUNTING.format(code)], text=True).split()
    return printed, int(compiled)


@pytest.mark.slow
def test_the_manuals_game_follows_an_edit_and_its_undoing():
    def wins(sides):
        write({"pig.py": edited(COMPILED, "% 6", f"% {sides}")})
        wb.load_game("pig.py")
        return wb.simulate(wb.load("pig"), SEEDS)["won"].sum()

    assert [wins(6), wins(20)] == [D6_WINS, D20_WINS]
    write({"pig.py": COMPILED})
    code = "wb.load_game('pig.py'); print(wb.simulate(wb.load('pig'), range(1, 5001))['won'].sum())"
    assert elsewhere(code) == ([str(D6_WINS)], 0) and wins(6) == D6_WINS


def game(before, value):
    """Pig, with a figure that a kernel gives."""
    figures = "    def figures(self, spec):\n        return {'n': number}\n\n    def over("
    return f"from workbench import kit\n{before}\nnumber = kit.kernel(lambda: {value})\n" + edited(
        PLAIN, "    def over(", figures
    )


def number(name="pig.py"):
    return wb.load_game(name).figures(None)["n"]()


KERNEL = "from workbench import kit\n@kit.kernel\ndef sides():\n    return @@\n"
BESIDE = "import json, pathlib\nN = json.loads(pathlib.Path(__file__).with_name('n.json').read_bytes())"
# Each has @@ where a number goes.
WAYS = {
    "a helper": {"pig.py": game("from dice import sides", "sides()"), "dice.py": KERNEL},
    "a module's attribute": {"pig.py": game("import dice", "dice.N"), "dice.py": "N = @@"},
    "a package": {
        "pig.py": game("import parts", "parts.dice.sides()"),
        "parts/__init__.py": "from . import dice",
        "parts/dice.py": KERNEL,
    },
    "a plain folder": {"pig.py": game("import parts.of.dice", "parts.of.dice.sides()"), "parts/of/dice.py": KERNEL},
    "an import in a function": {
        "pig.py": game("def late():\n    from parts.dice import sides\n    return sides()", "0") + "number = late\n",
        "parts/dice.py": KERNEL,
    },
    "a module named at run time": {
        "pig.py": game("import importlib\nN = importlib.import_module('dice').N", "N"),
        "dice.py": "N = @@",
    },
    "a JSON file": {"pig.py": game(BESIDE, "N"), "n.json": "@@"},
    "an odd name": {"pig.py": game("_N_ = @@", "_N_")},
    "an array": {"pig.py": game(f"{BESIDE}\nimport numpy\nA = numpy.array([0, N])", "A[1]"), "n.json": "@@"},
    "a closure": {"pig.py": game("def die(n): return kit.kernel(lambda: n)\nsides = die(@@)", "sides()")},
    "a default": {"pig.py": game("sides = kit.kernel(lambda n=@@: n)", "sides()")},
    "an enum": {"pig.py": game("import enum\nclass E(enum.Enum):\n    D = @@", "E.D.value")},
    "a named tuple": {"pig.py": game("import collections as c\nT = c.namedtuple('T', 'n')\nD = T(@@)", "D.n")},
}  # fmt: skip


def files_of(way, sides, folder="."):
    return {f"{folder}/{name}": text.replace("@@", str(sides)) for name, text in WAYS[way].items()}


@pytest.mark.slow
def test_loading_again_follows_all_that_a_kernel_uses_and_so_does_the_cache():
    for index, way in enumerate(WAYS):
        for sides in (6, 8):
            write(files_of(way, sides, f"game{index}"))
            assert number(f"game{index}/pig.py") == sides, way
        write(files_of(way, 6, f"game{index}"))
    code = f"print(*(wb.load_game(f'game{{n}}/pig.py').figures(None)['n']() for n in range({len(WAYS)})))"
    assert elsewhere(code) == (["6"] * len(WAYS), 0)


@pytest.mark.slow
def test_versions_that_two_processes_have_cached_do_not_mix_in_a_third():
    code = "print(wb.load_game('pig.py').figures(None)['n']())"
    for sides in (6, 8):
        write(files_of("a helper", sides))
        assert elsewhere(code) == ([str(sides)], 4)  # a start and an end for each of two kernels
    edit = f"open('dice.py', 'w').write({KERNEL.replace('@@', '6')!r})"
    assert elsewhere(f"{code}; {edit}; {code}") == (["8", "6"], 0)


@pytest.mark.slow
@pytest.mark.parametrize("way", ["a helper", "a plain folder", "an import in a function"])
def test_two_games_do_not_share_helpers_of_one_name(way, monkeypatch):
    write(files_of(way, 4) | files_of(way, 6, "a") | files_of(way, 8, "b"))
    monkeypatch.syspath_prepend(".")
    games = [wb.load_game(f"{folder}/pig.py") for folder in "a.b"]
    assert [game.figures(None)["n"]() for game in games * 2] == [6, 4, 8] * 2


def test_a_file_that_is_edited_before_the_first_call_spoils_no_cache():
    write(files_of("a helper", 6))
    loaded = wb.load_game("pig.py")
    write(files_of("a helper", 8))
    assert (loaded.figures(None)["n"](), number()) == (6, 8)


def test_a_module_that_the_notebook_imported_too_can_be_reloaded(monkeypatch):
    monkeypatch.syspath_prepend(".")
    write(files_of("a module's attribute", 6))
    dice = importlib.import_module("dice")
    write(files_of("a module's attribute", 8))
    figure = wb.load_game("pig.py").figures(None)["n"]
    assert figure() == dice.N == 8
    write({"dice.py": "N = 100"})
    importlib.reload(dice)
    assert figure() == 100
    dice.N = 12
    assert figure() == 12


@pytest.mark.parametrize("late", [False, True])
def test_a_package_that_the_notebook_imported_too_is_read_afresh(monkeypatch, late):
    monkeypatch.syspath_prepend(".")
    source = game("import parts\ndef late():\n    from parts import dice\n    return dice.N", "0")
    source += "number = late\n" if late else "N = late()\nnumber = lambda: N\n"
    write({"pig.py": source, "parts/__init__.py": "", "parts/dice.py": "N = 6", "parts/plots.py": ""})
    plots = [importlib.import_module(f"parts.{name}") for name in ("dice", "plots")][1]
    write({"parts/dice.py": "N = 8"})
    assert number() == 8 and importlib.reload(plots) is plots


def test_a_fault_in_a_helper_is_placed_and_leaves_the_loaded_game_whole():
    write(files_of("an import in a function", 6) | files_of("a helper", 6))
    loaded = wb.load_game("pig.py")
    write({"dice.py": "\n\n1 / 0"})
    with pytest.raises(wb.SpecError, match="pig.py: line 2: dice.py, line 3: ZeroDivisionError"):
        wb.load_game("pig.py")
    assert loaded.figures(None)["n"]() == sys.modules["dice"].sides() == 6


CELL = """
import numba, numpy as np
from numba.extending import register_jitable
from workbench import kit
N, A = 1, np.array([10])
inner = kit.kernel(lambda: N)
jitted = numba.njit(lambda: N)
typed = numba.njit("int64()")(lambda: jitted())
plain = register_jitable(lambda: N)
apply = kit.kernel(lambda function: function())
@kit.kernel
def count(n):
    return N if n == 0 else count(n - 1)
"""


@pytest.mark.slow
@pytest.mark.parametrize("value", ["N", "inner()", "jitted()", "typed()", "plain()", "apply(inner)", "count(3)"])
def test_a_kernel_in_a_cell_follows_a_global_that_another_cell_sets(value):
    names = run_cell(f"{CELL}outer = kit.kernel(lambda: {value} + A[0])")
    assert names["outer"]() == 11
    names["N"] = 2
    assert names["outer"]() == 12
    names["A"][0] = 20
    assert names["outer"]() == 22


@pytest.mark.slow
def test_a_kernel_follows_a_helper_that_is_redefined_or_passed_and_compiles_no_more_than_it_must():
    names = run_cell(f"{CELL}outer = kit.kernel(lambda: inner() + A[0])")
    outer, apply, inner = names["outer"], names["apply"], names["inner"]
    assert (outer(), apply(inner)) == (11, 1)
    compiled = outer.overloads[()]
    exec(CELL, names)
    assert outer() == 11 and outer.overloads[()] is compiled
    exec("N = 3\ninner = kit.kernel(lambda: -N)", names)
    assert (outer(), apply(inner)) == (7, 3)


@pytest.mark.slow
def test_a_simulation_follows_a_cell_that_sets_a_constant():
    names = run_cell("SIDES = 6\n" + edited(COMPILED, "% 6", "% SIDES"))
    assert wb.simulate(wb.load("pig"), SEEDS)["won"].sum() == D6_WINS
    names["SIDES"] = 20
    assert wb.simulate(wb.load("pig"), SEEDS)["won"].sum() == D20_WINS


def test_what_cannot_be_known_is_not_cached():
    write({"pig.py": game("import numba\nsides = numba.njit(lambda: 6)", "sides()")})
    assert number() == 6 and not list(Path("cache").glob("*/*"))


def test_a_closure_is_followed():
    def die(sides):
        def change(to):
            nonlocal sides
            sides = to

        return kit.kernel(lambda: np.int64(sides)), change

    roll, change = die(6)
    assert (roll(), change(8), roll()) == (6, None, 8)


AUTORELOADING = """
import os, pathlib
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell("%load_ext autoreload\\n%autoreload 2\\nfrom workbench import kit\\nfrom dice import sides")
shell.run_cell("outer = kit.kernel(lambda: sides())")
file = pathlib.Path("dice.py")
for step, (old, new) in enumerate([("", ""), ("return", "return 2 *"), ("N = 6", "N = 10"), ("k=0", "k=1")]):
    file.write_text(file.read_text().replace(old, new))
    os.utime(file, (2e9 + step, 2e9 + step))
    shell.run_cell("print(outer(), sides())").raise_error()
"""


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["2", "2 --full"])
def test_autoreload_reaches_kernels(mode):
    write({"dice.py": "from workbench import kit\nN = 6\n@kit.kernel\ndef sides(k=0):\n    return N + k\n"})
    command = [sys.executable, "-c", AUTORELOADING.replace("%autoreload 2", f"%autoreload {mode}")]
    printed = subprocess.check_output(command, env=os.environ | {"IPYTHONDIR": str(Path.cwd())}, text=True)
    assert printed.split() == ["6", "6", "12", "12", "20", "20", "21", "21"]


@contextmanager
def cluster_wins(**options):
    from distributed import Client, LocalCluster

    options |= {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options, silence_logs=50) as cluster, Client(cluster, set_as_default=False) as client:
        yield lambda: wb.simulate(wb.load("pig"), SEEDS, workers=client)["won"].sum()


@pytest.mark.slow
def test_a_clusters_workers_get_each_new_version_or_refuse(monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    write({"dice.py": "N = 6"})
    with cluster_wins() as wins:
        names = run_cell(edited(COMPILED, "% 6", "% SIDES"))
        for names["SIDES"], expected in [(6, D6_WINS), (20, D20_WINS)]:
            assert wins() == expected

        source = "from parts.dice import N\n" + edited(COMPILED, "% 6", "% N")
        for helper, data, expected in [(BESIDE, "6", D6_WINS), (BESIDE, "20", D20_WINS), ("N = 6", "20", D6_WINS)]:
            write({"game/pig.py": source, "game/parts/dice.py": helper, "game/parts/n.json": data})
            wb.load_game("game/pig.py")
            Path("game/parts/dice.py").unlink()
            assert wins() == expected

        names = run_cell("import dice\n" + edited(PLAIN, "% 6", "% dice.N"))
        assert wins() == D6_WINS
        write({"dice.py": "N = 20"})
        importlib.reload(names["dice"])
        with pytest.raises(wb.SpecError, match="the cluster has other rules for pig"):
            wins()


@pytest.mark.slow
def test_a_cluster_in_this_process_leaves_a_cells_game_tied_to_its_globals():
    names = run_cell("SIDES = 6\n" + edited(PLAIN, "% 6", "% SIDES"))
    with cluster_wins(processes=False, protocol="tcp") as wins:
        assert wins() == D6_WINS
        names["SIDES"] = 20
        assert wb.simulate(wb.load("pig"), SEEDS, workers=1)["won"].sum() == wins() == D20_WINS
