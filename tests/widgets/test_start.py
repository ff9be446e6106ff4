"""What a first board may not wait for."""

import gc
import subprocess
import sys

import pytest

from workbench.base.collector import collector_paused

BOARDS = """
import gc, sys, workbench as wb
for shown in (wb.studio(wb.load("cards")), *(wb.play(wb.load(name)) for name in ("farm", "racer", "balloons"))):
    assert "image/png" in shown._repr_mimebundle_()[0]
print(gc.isenabled(), *sys.modules)
"""


@pytest.mark.slow
def test_no_board_imports_the_slow_libraries():
    for _ in range(2):  # numba imports more of scipy whenever it has something to compile
        ran = subprocess.run([sys.executable, "-c", BOARDS], capture_output=True, text=True, check=True)
        collects, *modules = ran.stdout.split()
        slow = {"pandas", "scipy.special", "scipy.linalg", "matplotlib.figure"}.intersection(modules)
        if not slow:
            break
    assert (collects, slow) == ("True", set())


def test_the_collector_is_left_as_it_was_found_even_after_an_error():
    with pytest.raises(KeyError), collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()
