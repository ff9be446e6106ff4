"""Peak memory of each game and tool, at its usual size and at ten times it."""

import subprocess
import sys

from tests.benchmarks.timing import Figure

# A peak never falls, so one new process serves for both sizes.
_MEASURED = """
import workbench as wb
spec = wb.load({spec!r})
for n in ({size}, 10 * {size}):
    seeds = range(1, n + 1)
    {call}
    print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""
_SIMULATE = "wb.simulate(spec, seeds)"
_TARGET = "wb.Target(id='hp', metric='playerHp', low=40, high=45, runs=n)"

# The name, spec, usual size, its unit and the call.
CASES = [
    ("Ashdeck", "cards", 1_000_000, "fights", _SIMULATE),
    ("Farm", "farm", 200, "economies", _SIMULATE),
    ("`farm.anneal`", "farm", 40, "rounds", "from workbench.games import farm; farm.anneal(spec, 'spring', rounds=n)"),
    ("Racer", "racer", 240, "races", _SIMULATE),
    ("Pop & Link", "balloons", 20, "runs of 100 gestures", _SIMULATE),
    ("`compare`", "cards", 100_000, "seeds", "wb.compare(spec, spec.change({'params.enemyHp': 55}), seeds)"),
    ("`studio`", "cards", 1_000_000, "seeds", "wb.studio(spec, seeds)"),
    ("`sweep`", "cards", 400_000, "seeds in 10 cells", "wb.sweep(spec, {'params.enemyHp': range(45, 55)}, seeds)"),
    ("`threshold`", "cards", 10_000, "seeds", "wb.threshold(spec, 'params.enemyHp', 0.5, seeds)"),
    ("`sensitivity`", "cards", 1_000, "seeds", "wb.sensitivity(spec, ['params.enemyHp', 'params.playerHp'], seeds)"),
    ("`check`", "cards", 100_000, "seeds", "wb.check(spec, seeds=seeds)"),
    ("`tune`", "cards", 10_000, "seeds in 20 trials", f"wb.tune(spec, ['params.enemyAttack'], [{_TARGET}], trials=20)"),
]


def measure():
    for name, spec, size, unit, call in CASES:
        printed = subprocess.check_output([sys.executable, "-c", _MEASURED.format(spec=spec, size=size, call=call)])
        usual, tenfold = (int(kilobytes) * 1024 / 1e6 for kilobytes in printed.split())
        detail = f"{usual:.0f} MB at {size:,} {unit}: {tenfold / usual:.2f} times"
        yield Figure(f"{name}: MB at ten times the size", tenfold, at_most=1000, detail=detail)
        if name == "`sweep`":
            yield Figure("`sweep`: ten times the size / usual", tenfold / usual, at_most=1.1)
