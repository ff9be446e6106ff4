"""Plain Python in worker processes. Each run goes on until a worker has played, or has been given up."""

import _thread
import importlib
import inspect
import subprocess
import sys
import threading
import time
import traceback
from functools import partial
from pathlib import Path
from types import ModuleType

import numpy as np
import psutil
import pytest

import workbench as wb
from workbench import kit
from workbench.game.registry import register_kept, registered
from workbench.run import process_pool, run_slices

pytestmark = pytest.mark.slow

GAME = """
import os, time
from typing import Annotated
from workbench import kit

HOME = {home}

class SquaresSpec(kit.Spec):
    game: str = "squares"
    add: Annotated[int, kit.Number(0, 99)] = 0

{rule}

class Squares(kit.Game):
    spec_type, outcome, scrambles_seed = SquaresSpec, "value", True
    bots = {{"once": kit.Bot("Moves once", choose=lambda spec, state, rng: 0)}}

    def reset(self, spec, seed):
        return {{"seed": seed}}

    def step(self, spec, state, move):
        state.update(value=rule(state["seed"]) + spec.add + move, pid=os.getpid())

    def over(self, spec, state):
        return "value" in state

    def metrics(self, spec):
        return {{"value": kit.Metric("", "int64"), "pid": kit.Metric("", "int64")}}

    def draw(self, spec, state):
        return kit.Picture(1, 1, "", [])
"""
SQUARE = "def rule(seed): return seed * seed"
SEEDS = range(2, 202)
SQUARES = [seed * seed for seed in SEEDS]
HOME = psutil.Process().pid


def source(rule=SQUARE):
    return GAME.format(home=HOME, rule=rule)


@pytest.fixture(autouse=True)
def workers_first(monkeypatch):
    """This process plays one slice, and then holds back until a worker has had its turn."""
    pool, can_take = process_pool.ProcessPool, process_pool.ProcessPool._can_take

    def holding_back(self):
        return can_take(self) and bool(self._cores == 1 or not self._seconds_a_row or self._failure)

    monkeypatch.setattr(pool, "_can_take", holding_back)
    monkeypatch.setattr(pool, "_is_long", lambda self, rows_left: bool(self._seconds_a_row))
    yield
    registered().pop("squares", None)


@pytest.fixture
def cell(monkeypatch):
    """Runs code as a notebook does, and gives its namespace."""
    monkeypatch.setitem(sys.modules, "__main__", main := ModuleType("__main__"))

    def run(code):
        exec(code, vars(main))
        return main

    return run


def played(spec=None, **options):
    return wb.simulate(spec or wb.load("squares"), SEEDS, workers=2, **options)


def on_workers(runs):
    assert runs.attrs["notes"] == () and (runs["pid"] != HOME).sum() > 100
    return runs["value"].tolist()


def on_one_core(runs, reason):
    (note,) = runs.attrs["notes"]
    assert note.startswith("This ran on one core, because") and reason in note and set(runs["pid"]) == {HOME}
    return runs["value"].tolist()


def test_a_cells_game_and_each_edit_reach_one_kept_worker(cell):
    cell(source("POWER = 2\ndef rule(seed): return seed**POWER"))
    first = played()
    assert on_workers(first) == SQUARES and first.attrs["compiled"] is False
    cell("POWER = 3")
    assert on_workers(played()) == [seed**3 for seed in SEEDS]
    main = cell("import functools\n@functools.cache\ndef rule(seed): return 1 if seed < 2 else 1 + rule(seed // 2)")
    last = played(bot=cell("def seven(spec, state, rng): return 7").seven)
    assert on_workers(last) == [seed.bit_length() + 7 for seed in SEEDS] and set(last["pid"]) == set(first["pid"])
    grid = wb.sweep(main.SquaresSpec(), {"add": range(30)}, [1, 2, 4], workers=2).table
    assert grid["value"].tolist() == pytest.approx([2 + add for add in range(30)]) and grid["pid"].iloc[-1] != HOME


def test_a_game_of_turns_in_python_gives_the_same_rows(cell, capsys):
    games = Path(__file__).parents[1] / "turns" / "games.py"
    with register_kept():
        main = cell(games.read_text(encoding="utf-8") + "\nTricks.compiled = False")
        runs = played(main.TricksSpec(), bot="greedy vs random")
        assert runs.attrs["notes"] == () and capsys.readouterr().err == ""
        assert runs.equals(wb.simulate(main.TricksSpec(), SEEDS, "greedy vs random", workers=1))


def test_a_file_travels_with_its_helper_and_its_bot(tmp_path):
    (tmp_path / "squares.py").write_text(source("from powers import rule\ndef two(spec, state, rng): return 2"))
    for power in (2, 3):
        (tmp_path / "powers.py").write_text(f"def rule(seed): return seed**{power}")
        game = wb.load_game(tmp_path / "squares.py")
        (tmp_path / "powers.py").write_text("an edit that has not been loaded")
        bot = sys.modules[type(game).__module__].two
        assert on_workers(played(bot=bot)) == [seed**power + 2 for seed in SEEDS]


def test_two_versions_of_the_rules_take_turns_on_one_worker(tmp_path):
    files = tmp_path / "old.py", tmp_path / "new.py"
    for file, bonus in zip(files, (0, 5), strict=True):
        file.write_text(source(f"{SQUARE} + {bonus}"), encoding="utf-8")
    wb.load_game(files[1])
    result = wb.compare(wb.load("squares"), seeds=SEEDS, workers=2, rules=files)
    assert result.table.loc["value", ["a", "diff"]].tolist() == pytest.approx([sum(SQUARES) / 200, 5])
    assert HOME not in result.table.loc["pid", ["a", "b"]].tolist() and "one core" not in " ".join(result.notes)


def test_a_helper_or_a_data_file_that_changed_is_never_run_stale(cell, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    helper = "import functools, pathlib\n@functools.cache\ndef data(): return int(pathlib.Path('n').read_text())\nK = "
    (tmp_path / "cached_rule.py").write_text(helper + "1")
    (tmp_path / "n").write_text("2")
    main = cell(source("import cached_rule\ndef rule(seed): return cached_rule.K * seed ** cached_rule.data()"))
    assert on_workers(played()) == SQUARES
    (tmp_path / "n").write_text("1")
    assert on_one_core(played(), "other values of value") == SQUARES
    main.cached_rule.data.cache_clear()
    assert on_workers(played()) == list(SEEDS)
    (tmp_path / "cached_rule.py").write_text(helper + "10")
    assert on_one_core(played(), "not the same on disk") == list(SEEDS)
    importlib.reload(main.cached_rule)
    assert on_workers(played()) == [10 * seed for seed in SEEDS]
    del sys.modules["cached_rule"]


HOLDERS = {
    "a cache": "@functools.cache\ndef data(): return read()",
    "a memo": "M = []\ndef data():\n if not M: M.append(read())\n return M[0]",
    "a lazy property": "class C: n = functools.cached_property(lambda _: read())\nc = C()\ndef data(): return c.n",
    "a library's object": "B = io.StringIO(str(read()))\ndef data(): return int(B.getvalue())",
    "a constant": "N = read()\ndef data(): return N",
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_an_edit_to_a_data_file_that_moves_one_late_seed_reaches_the_worker(cell, tmp_path, monkeypatch, holder):
    """Replaying the first seed cannot show it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    reading = "import functools, io, pathlib\ndef read(): return int(pathlib.Path('n').read_text())\n"
    (tmp_path / "held.py").write_text(reading + HOLDERS[holder])
    (tmp_path / "n").write_text("1")
    time.sleep(2.1)  # or the worker would load the module again for being so new
    main = cell(source("import held\ndef rule(seed): return held.data() if seed == 201 else 0"))
    try:
        assert on_workers(played())[-1] == 1
        (tmp_path / "n").write_text("2")
        importlib.reload(main.held)
        assert on_workers(played())[-1] == 2
    finally:
        del sys.modules["held"]


def test_an_edit_reaches_a_module_that_the_rules_import_by_its_name(cell, tmp_path, monkeypatch):
    """The fingerprint cannot follow that."""
    monkeypatch.syspath_prepend(tmp_path)
    cell(source("import importlib\ndef rule(seed): return importlib.import_module('by_name').N if seed > 200 else 0"))
    for number in (1, 20):
        (tmp_path / "by_name.py").write_text(f"N = {number}")
        assert on_workers(played())[-1] == number


def weighed(weights, spec, state, rng):
    return int(weights[state["seed"]])


def test_a_bots_arrays_travel_with_it_as_they_are_now(cell):
    cell(source("def rule(seed): return 0"))
    weights = np.arange(250_000, dtype=np.float32)
    bot = kit.Bot("Weighs", choose=partial(cell(inspect.getsource(weighed)).weighed, weights))
    assert on_workers(played(bot=bot)) == list(SEEDS)
    weights[201] = 7
    assert on_workers(played(bot=bot)) == [*SEEDS[:-1], 7]


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (
            "import threading\nLOCK = threading.Lock()\ndef rule(seed):\n with LOCK: return seed * seed",
            "cannot be sent",
        ),
        ("import only_here\ndef rule(seed): return only_here.square(seed)", "No module named 'only_here'"),
        ("def rule(seed): return seed * seed if os.getpid() == HOME or seed < 99 else os._exit(1)", "died"),
    ],
)
def test_a_game_that_workers_cannot_play_still_runs(cell, monkeypatch, rule, reason):
    monkeypatch.setitem(sys.modules, "only_here", module := ModuleType("only_here"))
    module.square = lambda seed: seed * seed
    cell(source(rule))
    runs = played()
    assert runs["value"].tolist() == SQUARES and reason in runs.attrs["notes"][0] and runs["pid"].iloc[-1] == HOME
    assert wb.simulate(wb.load("squares"), 5, workers=1).attrs["notes"] == ()


def test_a_log_outside_the_state_stays_whole_and_a_memo_is_no_bar(cell):
    main = cell(source("LOG = []\ndef rule(seed): LOG.append(seed); return seed * seed"))
    assert on_one_core(played(), "a count or a log") == SQUARES and list(SEEDS) == main.LOG
    cell("MEMO = {}\ndef rule(seed): return MEMO.setdefault(seed, seed * seed)")
    assert on_workers(played()) == SQUARES


def test_an_error_and_a_print_arrive_as_on_threads(cell, capsys):
    rule = (
        "class Odd(Exception): pass\ndef rule(seed):\n if seed == 90: print('ninety')\n if seed > 170: raise Odd(seed)"
    )
    main = cell(source(rule + "\n return seed"))
    with pytest.raises(main.Odd, match="^171$") as raised:
        played()
    assert traceback.extract_tb(raised.value.__traceback__)[-1].name == "rule"
    capsys.readouterr()
    wb.simulate(wb.load("squares"), range(1, 171), workers=2)
    assert capsys.readouterr().out == "ninety\n"


def pids(game, spec, bot, seeds):
    return wb.play(spec, int(seeds[0])).seed, psutil.Process().pid


def test_a_tools_own_python_goes_to_workers_even_for_a_compiled_game(ashdeck):
    parts = list(run_slices(ashdeck, "script", range(1, 9), pids, 2, most_rows=1, compiled=False))
    assert [seed for seed, _ in parts] == list(range(1, 9)) and parts[-1][1] != HOME


@pytest.mark.parametrize("cores", [1, 2])
def test_an_interrupt_stops_an_endless_rule_and_keeps_the_rows_before_it(cell, tmp_path, cores):
    stuck = tmp_path / "stuck"
    endless = f"def rule(seed):\n if seed == 150:\n  os.mkdir({str(stuck)!r})\n  while True: pass\n return seed * seed"
    spec = cell(source(endless)).SquaresSpec()

    def interrupt_when_stuck():
        while not stuck.exists():
            time.sleep(0.01)
        time.sleep(0.1)
        _thread.interrupt_main()

    threading.Thread(target=interrupt_when_stuck, daemon=True).start()
    with pytest.raises(wb.Interrupted) as raised:
        wb.simulate(spec, SEEDS, workers=cores)
    kept = raised.value.partial
    assert 0 < len(kept) < 150 and kept["value"].tolist() == SQUARES[: len(kept)]
    for thread in [thread for thread in threading.enumerate() if thread.name.startswith("workbench")]:
        thread.join(30)
        assert not thread.is_alive()
    assert cores == 1 or not psutil.pid_exists(int(kept["pid"].iloc[-1]))
    cell(SQUARE)
    assert on_workers(played()) == SQUARES


def test_a_script_needs_no_guard_and_its_workers_end_with_it(tmp_path):
    rule = """
def rule(seed):
    if os.getpid() != HOME and seed > 50:
        import sys
        os.write(1, f"{os.getpid()} {sorted({'pandas', 'matplotlib', 'IPython'} & set(sys.modules))}\\n".encode())
        while True: pass
    time.sleep(0.01)
    return seed"""
    script = GAME.format(home="os.getpid()", rule=rule) + (
        "import psutil, workbench as wb\n"
        "wb.simulate(SquaresSpec(), 5, workers=2)\n"
        "print(psutil.Process().children(), flush=True)\n"
        "wb.simulate(SquaresSpec(), 100_000, workers=2)\n"
    )
    (tmp_path / "script.py").write_text(script)
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], stdout=subprocess.PIPE, text=True) as parent:
        try:
            after_a_short_run, (pid, heavy_imports) = parent.stdout.readline(), parent.stdout.readline().split()
        finally:
            parent.kill()
        assert (after_a_short_run, heavy_imports) == ("[]\n", "[]") and int(pid) != parent.pid
        # The pipe ends only when every process that holds it has.
        assert parent.communicate(timeout=60)[0] == ""


def test_a_script_does_not_wait_at_its_end_for_a_worker_that_is_loading(tmp_path):
    slow = "import os, time\nif 'HOME_PID' in os.environ: os.mkdir('loading'); time.sleep(999)\nN = 1"
    (tmp_path / "slow.py").write_text(slow)
    rule = "import slow\ndef rule(seed):\n time.sleep(0 if os.path.exists('loading') else 0.01)\n return slow.N"
    run = "import workbench as wb\nos.environ['HOME_PID'] = ''\nprint(len(wb.simulate(SquaresSpec(), 9999, workers=2)))"
    done = subprocess.run([sys.executable, "-c", source(rule) + run], cwd=tmp_path, capture_output=True, timeout=19)
    assert (done.stdout.strip(), done.stderr) == (b"9999", b"") and (tmp_path / "loading").exists()


def test_a_worker_that_ended_while_idle_is_replaced(cell):
    cell(source())
    idle = psutil.Process(int(played()["pid"].iloc[-1]))
    assert idle.ppid() == HOME
    idle.kill()
    assert on_workers(played()) == SQUARES


def test_two_versions_of_the_rules_share_the_workers(tmp_path):
    files = [tmp_path / "old.py", tmp_path / "new.py"]
    for file, rule in zip(files, (SQUARE, "def rule(seed): return seed"), strict=True):
        file.write_text(source(rule), encoding="utf-8")
    table = wb.compare(*map(wb.load_game, files), SEEDS, workers=2).table
    assert table.loc["value", ["a", "b"]].tolist() == pytest.approx([sum(SQUARES) / 200, sum(SEEDS) / 200])
    assert HOME not in table.loc["pid", ["a", "b"]].tolist()
