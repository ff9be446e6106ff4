"""The kernel cache, seen from new processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import workbench
from workbench.base.paths import shipped
from workbench.compiler.kernels import kernel_cache
from workbench.compiler.kernels.jit import kernel, put

COUNT_COMPILES = """
from numba.core import event
with event.install_recorder("numba:compile") as compiles:
    {code}
print(len(compiles.buffer))
"""


def run(code, folder=None, prefix=(), **environment):
    command = [*prefix, sys.executable, "-B", "-c", COUNT_COMPILES.format(code=code)]
    *printed, compiles = subprocess.check_output(command, cwd=folder, env=os.environ | environment, text=True).split()
    return printed, int(compiles)


@pytest.fixture
def package(tmp_path):
    (tmp_path / "toy").mkdir()
    files = {
        "__init__.py": "",
        "numbers.py": "BONUS = 1\n",
        "inner.py": "from workbench.compiler.kernels.jit import inlined\nfrom .numbers import BONUS\n"
        "@inlined\ndef bonus(x):\n    return x + BONUS\n",
        "outer.py": "from workbench.compiler.kernels.jit import kernel\nfrom toy import inner\n"
        "@kernel\ndef score(x):\n    return inner.bonus(x)\n",
    }
    for name, text in files.items():
        (tmp_path / "toy" / name).write_text(text, encoding="utf-8")
    return tmp_path


SCORE = "from toy.outer import score; print(score(10))"
BONUS = 0


def with_bonus(x):
    return x + BONUS


@pytest.mark.slow
def test_the_cache_is_hit_until_anything_that_the_kernel_uses_changes(package):
    cache = {"WORKBENCH_CACHE_DIR": str(package / "cache")}
    assert run(SCORE, package, **cache)[1] > 0
    (package / "toy/numbers.py").write_text("# Chosen.\nUNUSED, BONUS = 5, 1\n", encoding="utf-8")
    assert run(SCORE, package, **cache) == (["11"], 0)
    (package / "toy/numbers.py").write_text("BONUS = 2\n", encoding="utf-8")
    assert run(SCORE, package, **cache)[0] == ["12"]


@pytest.mark.slow
def test_kernels_run_when_the_cache_cannot_be_written(package):
    assert run(SCORE, package, WORKBENCH_CACHE_DIR=str(package / "toy/numbers.py/cache"))[0] == ["11"]
    assert not list(package.rglob("*.entry"))


@pytest.mark.slow
def test_a_damaged_entry_is_compiled_again_and_mended(package):
    cache = {"WORKBENCH_CACHE_DIR": str(package / "cache")}
    run(SCORE, package, **cache)
    cut, flipped = package.glob("cache/*/*")
    cut.write_bytes(cut.read_bytes()[:100])
    content = bytearray(flipped.read_bytes())
    content[len(content) // 2] ^= 1
    flipped.write_bytes(content)
    assert run(SCORE, package, **cache) == (["11"], 4)  # a start and an end for each
    assert run(SCORE, package, **cache) == (["11"], 0)


@pytest.mark.slow
def test_processes_that_compile_at_once_keep_each_others_work(package):
    cache = {"WORKBENCH_CACHE_DIR": str(package / "cache")}
    codes = [f"from toy.outer import score; score({value})" for value in ("1", "0.5", "1")]
    racing = [subprocess.Popen([sys.executable, "-c", code], cwd=package, env=os.environ | cache) for code in codes]
    assert [process.wait() for process in racing] == [0, 0, 0]
    assert run("from toy.outer import score; print(score(10), score(0.5))", package, **cache) == (["11", "1.5"], 0)


@pytest.fixture
def read_only():
    """Takes the write permission from a folder, and returns the start of a command that has to respect that."""
    if os.name != "posix":
        pytest.skip("needs POSIX permissions")
    prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
    locked = []

    def lock(folder):
        locked.extend([folder, *folder.rglob("*")])
        for path in locked:
            path.chmod(0o555)
        probe = [*prefix, sys.executable, "-c", "import os; print(os.access('.', os.W_OK, effective_ids=True))"]
        if not shutil.which(probe[0]) or b"False" not in subprocess.run(probe, cwd=folder, capture_output=True).stdout:
            pytest.skip("root may write anywhere, and setpriv could not stop it")
        return prefix

    yield lock
    for path in locked:
        path.chmod(0o755)


@pytest.mark.slow
def test_a_read_only_install_plays_with_a_read_only_home(tmp_path, read_only):
    shutil.copytree(
        Path(workbench.__file__).parent, tmp_path / "workbench", ignore=shutil.ignore_patterns("__pycache__")
    )
    shutil.copytree(shipped("specs"), tmp_path / "workbench/shipped/specs", dirs_exist_ok=True)
    prefix, before = read_only(tmp_path), set(tmp_path.rglob("*"))
    code = "import workbench as wb; play = wb.play(wb.load('cards')); play.act('e'); "
    code += "print(play.snapshot()['playerHp'], wb.__file__.startswith(__import__('os').getcwd()))"
    nowhere = {"HOME": str(tmp_path), "XDG_CACHE_HOME": "", "WORKBENCH_CACHE_DIR": ""}
    assert run(code, tmp_path, prefix, **nowhere)[0] == ["54", "True"]
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.slow
def test_a_read_only_cache_is_still_read(package, read_only):
    cache = {"WORKBENCH_CACHE_DIR": str(package / "cache")}
    run(SCORE, package, **cache)
    prefix = read_only(package)
    assert run(SCORE, package, prefix, **cache) == (["11"], 0)
    assert run(SCORE.replace("10", "0.5"), package, prefix, **cache)[0] == ["1.5"]


def test_a_kernels_latest_versions_are_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(kernel_cache, "KEPT_VERSIONS", 2)
    for bonus in (1, 2, 3):
        monkeypatch.setitem(globals(), "BONUS", bonus)
        assert kernel(with_bonus)(10) == 10 + bonus
    assert len(list(tmp_path.glob("*with_bonus*/*"))) == 2


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_is_told_of_compiling_and_a_log_is_not(package):
    def told(cache, terminal=True):
        ours, theirs = os.openpty() if terminal else os.pipe()
        command = [sys.executable, "-c", f"import workbench.api; {SCORE}; import os; os.write(2, b'.')"]
        environment = os.environ | {"WORKBENCH_CACHE_DIR": str(package / cache), "COLUMNS": "100"}
        subprocess.run(command, cwd=package, env=environment, stderr=theirs, check=True)
        with open(theirs, "wb"), open(ours, "rb", buffering=0) as screen:  # noqa: PTH123
            return screen.read(4096).decode()[:-1]

    notice, rubbed_out, rest = told("cache").split("\r")
    assert notice.startswith("Compiling") and rubbed_out == " " * len(notice) and rest == ""
    assert told("cache") == told("another", terminal=False) == ""
    assert "WORKBENCH_CACHE_DIR" in told("toy/numbers.py/cache")


def test_constants_share_one_compilation():
    # As in a cell, whose kernels are never cached: a cached caller would not compile `double` at all.
    cell = {"kernel": kernel, "__name__": "cell"}
    exec("double = kernel(lambda x: 2 * x)\nanswer = kernel(lambda: double(1) + double(x=20))()", cell)
    assert cell["answer"] == 42 and len(cell["double"].signatures) == 1


def test_put_copies_one_record():
    records = np.array([(1, [2, 3]), (4, [5, 6]), (7, [8, 9])], [("a", "i8"), ("b", "u1", 2)])
    expected, move = records[[0, 0, 2]], kernel(lambda records, index: put(records, index, records[0]))
    move(records, 1)
    assert (records == expected).all()
    with pytest.raises(IndexError):
        move(records, 3)


@pytest.mark.slow
def test_a_kernel_typed_in_a_cell_runs():
    assert run("from workbench.compiler.kernels.jit import kernel; print(kernel(lambda x: x + 1)(1))")[0] == ["2"]


@pytest.mark.slow
def test_importing_and_loading_compile_nothing(tmp_path):
    code = "import workbench as wb; [getattr(wb, name) for name in wb.__all__]; wb.load('cards')"
    assert run(code, WORKBENCH_CACHE_DIR=str(tmp_path))[1] == 0


def test_importing_loads_no_heavy_library():
    heavy = "{'numba', 'pandas', 'matplotlib', 'ipywidgets', 'scipy'}"
    code = f"import sys, workbench; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.slow
def test_a_second_process_compiles_nothing_whatever_the_numbers():
    code = (
        "import workbench as wb; spec = wb.load('cards').change({}); wb.play(spec).finish().picture(); "
        "[wb.simulate(spec, range(1, 9), bot) for bot in ('script', 'greedy', 'optimal')]"
    )
    run(code.format({}))
    assert run(code.format({"cards.heavy.hits": 2, "rules.reshuffle": True, "cards.jab.count": 9}))[1] == 0


def test_tests_run_with_bounds_checks():
    from workbench.games.cards.engine.rules import sort_bag
    from workbench.games.cards.engine.state import blank_states

    state = blank_states()[0]
    state["bag_size"] = np.size(state["bag"]) + 1
    with pytest.raises(IndexError):
        sort_bag(state)
