"""Machine code that is kept on disk."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.compiler.running import Both
from workbench import kit
from workbench.compiler import machine_code

pytestmark = pytest.mark.slow

LOOT = [[1, 2], [30, 40, 50]]


def loot(s, a, b):
    return LOOT[a][b]


@pytest.fixture
def optimised(tmp_path, monkeypatch):
    """The modules that LLVM has worked on. Each compilation starts as a new process would."""
    modules, optimise = [], machine_code._optimise
    monkeypatch.setenv("WORKBENCH_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(machine_code, "_optimise", lambda *given: modules.append(optimise(*given)))
    monkeypatch.setattr("workbench.compiler.program.engine_for", machine_code.engine_for.__wrapped__)
    return modules


def result_of(function):
    return float.fromhex(Both(function).compiled(function, 1, 2)[0])


def test_it_is_reused_until_a_global_changes(optimised, monkeypatch):
    assert (result_of(loot), result_of(loot), len(optimised)) == (50, 50, 1)
    monkeypatch.setitem(globals(), "LOOT", [[1, 2], [30, 40, 51]])
    assert (result_of(loot), len(optimised)) == (51, 2)


def test_a_damaged_file_is_compiled_again(optimised, tmp_path):
    result_of(loot)
    (kept,) = tmp_path.glob("programs/*")
    kept.write_bytes(kept.read_bytes()[:-9])
    assert (result_of(loot), result_of(loot), len(optimised)) == (50, 50, 2)


def advance(s, a, b):
    return kit.advance(a)


def test_code_that_calls_a_kernel_serves_another_process(optimised):
    assert result_of(advance) == 48_271
    code = f"from {__name__} import *; machine_code._optimise = None; print(result_of(advance))"
    other = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert other.stdout == "48271.0\n", other.stderr
