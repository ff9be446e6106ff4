"""What a second core gives a game in plain Python, with a worker to start and with one running."""

import time
from pathlib import Path

import workbench as wb
from tests.benchmarks.timing import Figure, best_seconds
from workbench.run.worker import workers as kept_workers

PIG = Path(__file__).parents[1] / "fixtures" / "v1" / "pig" / "pig.py"
SECONDS = 5


def measure():
    cell = {"__name__": "__main__"}
    exec(PIG.read_text(encoding="utf-8").partition("import numpy")[0], cell)
    spec, rows = cell["PigSpec"](), {}
    wb.simulate(spec, 10)
    trial = best_seconds(3, run=lambda: wb.simulate(spec, 3000, workers=1))["run"]
    seeds = round(3000 * SECONDS / trial)

    def run(name, workers):
        rows[name] = wb.simulate(spec, seeds, workers=workers)

    def one_core():
        kept_workers[0].stop()
        run("one", 1)
        time.sleep(0.25)  # or the next run would count as part of a search, and call its worker sooner

    seconds = best_seconds(3, time.perf_counter, one=one_core, new=lambda: run("new", 2), kept=lambda: run("kept", 2))
    assert rows["one"].equals(rows["new"]) and rows["one"].equals(rows["kept"]) and not rows["kept"].attrs["notes"]
    one = seconds["one"] - 0.25
    for name, words in (("new", "starting a worker"), ("kept", "with a worker running")):
        detail = f"{one:.1f} s and {seconds[name]:.1f} s"
        yield Figure(f"Speed: two cores / one, {words}", one / seconds[name], at_least=1.7, detail=detail)
    short = {f"on {cores}": lambda cores=cores: wb.simulate(spec, seeds // 500, workers=cores) for cores in (1, 2)}
    seconds = best_seconds(20, time.perf_counter, **short)
    yield Figure("Cost of a 10 ms run: two cores / one", seconds["on 2"] / seconds["on 1"], at_most=1.1)
