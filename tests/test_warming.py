"""The process that fills the kernel cache behind `workbench lab`."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.browser.lab import until
from tests.compiler.test_jit import run

pytestmark = pytest.mark.slow

STAND_IN = "from workbench.warming import warming\nwith warming():\n    print(flush=True)\n    input()"


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("ending", ["orderly", "killed"])
def test_the_warmer_runs_at_low_priority_and_ends_with_its_parent(tmp_path, ending):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = os.environ | {"WORKBENCH_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", STAND_IN], env=environment, **pipes) as parent:
        parent.stdout.readline()
        (warmer,) = psutil.Process(parent.pid).children()
        until(lambda: warmer.nice() == getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
        if sys.platform == "linux":  # on Windows, a thread that waits on a pipe there keeps scipy from loading
            assert Path(f"/proc/{warmer.pid}/fd/0").readlink() == Path(os.devnull)
        assert not has_ended(warmer)
        parent.kill() if ending == "killed" else parent.communicate(b"\n")
    until(lambda: has_ended(warmer), seconds=20)
    # Left to finish, it would have compiled the bots of all four games.
    assert not list(tmp_path.glob("*.bots.runs.*"))


def test_after_warming_boards_runs_curves_and_training_compile_nothing():
    run("from workbench.warming import warm; warm()")
    code = (
        "import workbench as wb; specs = map(wb.load, ('cards', 'farm', 'racer', 'balloons')); "
        "plays = [wb.play(spec, 2) for spec in specs]; "
        "[(play._repr_mimebundle_(), play.act(play.hint()), wb.simulate(play.spec, [2])) for play in plays]; "
        "wb.trace(plays[0].spec, 'enemyHp', 50); "
        "wb.simulate(plays[0].spec, [2], wb.train(plays[0].spec, effort=0.002, seed=5))"
    )
    assert run(code)[1] == 0
