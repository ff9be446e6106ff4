"""The card kernel through `wb.simulate`, beside C and plain Python."""

import subprocess
import tempfile
from pathlib import Path

import workbench as wb
from tests.benchmarks.timing import Figure, best_seconds, peak_megabytes
from tests.cards.oracle import Fight

FIGHTS, ORACLE_FIGHTS = 3_000_000, 20_000


def measure():
    spec, seeds = wb.load("cards"), range(1, FIGHTS + 1)
    data, rows = spec.to_data(), wb.simulate(spec, seeds, "script", workers=1)
    assert rows.equals(wb.simulate(spec, seeds, "script", workers=2))
    with tempfile.TemporaryDirectory() as folder:
        program, printed = Path(folder, "fights"), []
        subprocess.run(["cc", "-O2", "-o", program, Path(__file__).with_name("fights.c")], check=True)
        seconds = best_seconds(
            c=lambda: printed.append(subprocess.check_output([program, str(FIGHTS)]).split()),
            one=lambda: wb.simulate(spec, seeds, "script", workers=1),
            two=lambda: wb.simulate(spec, seeds, "script", workers=2),
            oracle=lambda: [Fight(data, seed).run(data["strategy"]).hp for seed in seeds[:ORACLE_FIGHTS]],
        )
    assert int(printed[0][1]) == rows["playerHp"].sum()
    ours, c, oracle = FIGHTS / seconds["one"], max(int(line[0]) for line in printed), ORACLE_FIGHTS / seconds["oracle"]
    yield Figure("one thread / C", ours / c, at_least=0.5, detail=f"{ours:,.0f} and {c:,} fights a second")
    yield Figure("one thread / plain Python", ours / oracle, at_least=25, detail=f"{oracle:,.0f} fights a second")
    yield Figure("two threads / one", seconds["one"] / seconds["two"], at_least=1.7)
    peak = peak_megabytes("import workbench as wb; wb.simulate(wb.load('cards'), range(1, 10_000_001))")
    yield Figure("peak MB for ten million seeds", peak, at_most=1000)
