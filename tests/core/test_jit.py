"""The kernel cache, seen from new processes."""

import os
import subprocess
import sys

import pytest

COUNT_COMPILES = """
from numba.core import event
with event.install_recorder("numba:compile") as compiles:
    {code}
print(len(compiles.buffer))
"""


def run(code, folder=None, **environment):
    command = [sys.executable, "-B", "-c", COUNT_COMPILES.format(code=code)]
    *printed, compiles = subprocess.check_output(command, cwd=folder, env=os.environ | environment, text=True).split()
    return printed, int(compiles)


@pytest.fixture
def package(tmp_path):
    (tmp_path / "toy").mkdir()
    files = {
        "__init__.py": "",
        "numbers.py": "BONUS = 1\n",
        "inner.py": "from workbench.core.jit import inlined\nfrom .numbers import BONUS\n"
        "@inlined\ndef bonus(x):\n    return x + BONUS\n",
        "outer.py": "from workbench.core.jit import kernel\nfrom toy import inner\n"
        "@kernel\ndef score(x):\n    return inner.bonus(x)\n",
    }
    for name, text in files.items():
        (tmp_path / "toy" / name).write_text(text, encoding="utf-8")
    return tmp_path


SCORE = "from toy.outer import score; print(score(10))"


def test_the_cache_is_hit_until_any_imported_file_changes(package):
    cache = {"WORKBENCH_CACHE_DIR": str(package / "cache")}
    assert run(SCORE, package, **cache)[1] > 0
    assert run(SCORE, package, **cache) == (["11"], 0)
    (package / "toy/numbers.py").write_text("BONUS = 2\n", encoding="utf-8")
    assert run(SCORE, package, **cache)[0] == ["12"]


def test_kernels_run_when_the_cache_cannot_be_written(package):
    assert run(SCORE, package, WORKBENCH_CACHE_DIR=str(package / "toy/numbers.py/cache"))[0] == ["11"]
    assert not list(package.rglob("*.nbi"))


def test_a_kernel_typed_in_a_cell_runs():
    assert run("from workbench.core.jit import kernel; print(kernel(lambda x: x + 1)(1))")[0] == ["2"]


def test_importing_and_loading_compile_nothing(tmp_path):
    code = "import workbench as wb; [getattr(wb, name) for name in wb.__all__]; wb.load('cards')"
    assert run(code, WORKBENCH_CACHE_DIR=str(tmp_path))[1] == 0


def test_importing_loads_no_heavy_library():
    heavy = "{'numba', 'pandas', 'matplotlib', 'ipywidgets', 'scipy', 'optuna'}"
    code = f"import sys, workbench; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_second_process_compiles_nothing_whatever_the_numbers():
    code = (
        "import workbench as wb; spec = wb.load('cards').change({}); wb.play(spec).finish().picture(); "
        "[wb.simulate(spec, range(1, 9), bot) for bot in ('script', 'greedy', 'optimal')]"
    )
    run(code.format({}))
    assert run(code.format({"cards.heavy.hits": 2, "rules.reshuffle": True, "cards.jab.count": 9}))[1] == 0


def test_tests_run_with_bounds_checks():
    import numpy as np

    from workbench.games.cards.rules import sort_bag
    from workbench.games.cards.state import blank_states

    state = blank_states()[0]
    state["bag_size"] = np.size(state["bag"]) + 1
    with pytest.raises(IndexError):
        sort_bag(state)
