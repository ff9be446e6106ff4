"""The card kernel through `wb.simulate`, beside C and plain Python."""

import subprocess
import tempfile
import time
from pathlib import Path

import workbench as wb
from tests.benchmarks.timing import Figure, best_seconds, two_threads_against_one
from tests.cards.oracle import Fight
from workbench.game.interface import game_of

FIGHTS, ORACLE_FIGHTS = 3_000_000, 5_000


def measure():
    spec, seeds = wb.load("cards"), range(1, FIGHTS + 1)
    data, rows = spec.to_data(), wb.simulate(spec, seeds, "script", workers=1)
    assert rows.equals(wb.simulate(spec, seeds, "script", workers=2))
    runner, columns = game_of(spec).runner(spec, "script"), {name: rows[name].to_numpy(copy=True) for name in rows}
    with tempfile.TemporaryDirectory() as folder:
        program, printed = Path(folder, "fights"), []
        source = Path(__file__).with_name("fights.c")
        subprocess.run(["cc", "-O3", "-march=native", "-o", program, source], check=True)
        seconds = best_seconds(
            7,
            time.perf_counter,
            c=lambda: printed.append(subprocess.check_output([program, str(FIGHTS)]).split()),
            one=lambda: wb.simulate(spec, seeds, "script", workers=1),
            kernel=lambda: runner(columns),
            oracle=lambda: [Fight(data, seed).run(data["strategy"]).hp for seed in seeds[:ORACLE_FIGHTS]],
        )
    assert int(printed[0][1]) == rows["playerHp"].sum()
    ours, c, oracle = FIGHTS / seconds["one"], FIGHTS / seconds["c"], ORACLE_FIGHTS / seconds["oracle"]
    detail = f"{ours / 1e6:.2f} and {c / 1e6:.2f} million fights a second"
    yield Figure("Speed: `simulate` / C", ours / c, at_least=0.75, detail=detail)
    yield Figure("Speed: the kernel alone / C", seconds["c"] / seconds["kernel"])
    yield Figure(
        "Speed: `simulate` / plain Python", ours / oracle, at_least=25, detail=f"{oracle:,.0f} fights a second"
    )
    yield two_threads_against_one(lambda workers: wb.simulate(spec, seeds, "script", workers), 5, at_least=1.7)
