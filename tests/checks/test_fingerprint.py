"""The fingerprint of an own game's rules follows all that they use, and nothing else."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import workbench as wb
from tests.checks.pig import COMPILED, PLAIN, edited, run_cell
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import game_of
from workbench.game.registry import registered

IMPORTS = """
import collections, dataclasses, enum, fractions, functools, json, random, re, types, typing
import numpy as np
"""
DIE = "state.rng % 6 + 1"
OVER = "    def over(self"
STEP = '        make_move(state, move == "roll")'


def fingerprint():
    return rules_fingerprint(registered()["pig"])


def of_file(source, name="pig.py"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(source, encoding="utf-8")
    return rules_fingerprint(wb.load_game(name))


def of_cell(source):
    run_cell(source)
    return fingerprint()


def with_die(before, sides, *changes):
    return IMPORTS + before + "\n" + edited(PLAIN, DIE, f"state.rng % {sides} + 1", *changes)


def with_sides_in_step(sides, *changes):
    return with_die("", "state.face", STEP, f"        state.face = {sides}\n{STEP}", *changes)


# Each has @@ where the number of sides goes.
DICE = {
    "a literal": with_die("", "@@"),
    "a constant": with_die("SIDES = @@", "SIDES"),
    "a helper's helper": with_die("def a(): return b()\ndef b(): return a and @@", "a()"),
    "nested data": with_die('D = json.loads(\'{"die": [{"sides": @@}]}\')', 'D["die"][0]["sides"]'),
    "an array": with_die("A = np.array([1, @@])", "int(A[1])"),
    "a record": with_die('A = np.array([(1, @@)], "u1,i8")[0]', 'int(A["f1"])'),
    "a data frame": with_die('import pandas\nA = pandas.DataFrame({"n": [@@], "id": ["d"]})', "int(A.n[0])"),
    "a set": with_die('S = {"a", "b", "x" * @@}', "max(map(len, S))"),
    "a fraction": with_die("F = fractions.Fraction(@@)", "int(F)"),
    "a pattern": with_die('R = re.compile("x" * @@)', "len(R.pattern)"),
    "a closure": with_die("def die(n): return lambda: n\nf = die(@@)", "f()"),
    "a default": with_die("def f(n=@@): return n", "f()"),
    "a keyword default": with_die("def f(*, n=@@): return n", "f()"),
    "a partial": with_die("f = functools.partial(max, @@)", "f(0)"),
    "a cached helper": with_die("@functools.cache\ndef f(): return @@", "f()"),
    "a dispatching helper": with_die("f = functools.singledispatch(str)\nf.register(int, lambda _: @@)", "f(0)"),
    "a dispatching method": with_die("class C:\n    f = functools.singledispatchmethod(lambda *_: @@)", "C().f(0)"),
    "a decorator": with_die("def d(g): return functools.wraps(g)(lambda: g() + @@)\n@d\ndef f(): return 0", "f()"),
    "a comprehension": with_die("N = @@", "[N for _ in 'a'][0]"),
    "one of two lambdas": with_die("pair = lambda: 6, lambda: 8\nf = pair[@@ == 8]", "f()"),
    "a table of functions": with_die('T = {"d": lambda: @@}', 'T["d"]()'),
    "a global picked by name": with_die("def die_a(): return @@", 'globals()["die_" + "a"]()'),
    "a namespace": with_die("C = types.SimpleNamespace(n=@@)", "C.n"),
    "an object with slots": with_die('class C:\n    __slots__ = ("n",)\nc = C()\nc.n = @@', "c.n"),
    "an object with a setter": with_die("class C:\n    def put(self, n): self.n = n\nc = C()\nc.put(@@)", "c.n"),
    "an enum": with_die("class E(enum.IntEnum):\n    D = @@", "int(E.D)"),
    "a named tuple": with_die("class T(typing.NamedTuple):\n    n: int = @@", "T().n"),
    "a factory": with_die(
        "@dataclasses.dataclass\nclass C:\n    n: int = dataclasses.field(default_factory=lambda: @@)", "C().n"
    ),
    "a kernel": with_die("from workbench import kit\nN = @@\nf = kit.kernel(lambda: N)", "f()"),
    "a bound method": with_die('f = {"n": @@}.get', 'f("n")'),
    "a copy that is changed": with_die("L = [1, @@]\ndef f():\n    mine = L[:]\n    return mine.pop()", "f()"),
    "a number beside a count": with_die('D = {"n": @@, "k": 0}\ndef f():\n    D["k"] += 1\n    return D["n"]', "f()"),
    "a harmless add": with_die("class V:\n    def add(s): return s.n\nT = [V()]\nT[0].n = @@", "T[0].add()"),
    "an argument that is named": with_die("L = [@@]\ndef f(a, b): return a.pop() or b[0]", "f(b=L, a=[0])"),
    "a field of the state": with_die("", "state.n", "    face: int = 0", "    face: int = 0\n    n: int = @@"),
    "a method of the state": with_die("", "state.n()", "    face: int = 0", "    face: int = 0\n    n = lambda _: @@"),
    "a property of the spec": with_sides_in_step("spec.n", '= "pig"', '= "pig"\n    n = property(lambda _: @@)'),
    "a method of a row": with_sides_in_step(
        "spec.dice[0].n()",
        *("class PigSpec", "class Die(kit.Model):\n    id: kit.Id\n    def n(self): return @@\nclass PigSpec"),
        *('= "pig"', '= "pig"\n    dice: kit.Table[Die] = (Die(id="d"),)'),
    ),
    "a class attribute": with_sides_in_step("self.n", OVER, f"    n = @@\n{OVER}"),
    "an attribute of the game": with_sides_in_step("self.n", OVER, f"    def __init__(self): self.n = @@\n{OVER}"),
    "a base class": with_sides_in_step("self.n()", "class Pig(", "class B:\n    def n(self): return @@\nclass Pig(B, "),
    "a drawing that the rules read": with_sides_in_step("self.draw(spec, state).width", "Picture(400", "Picture(@@"),
    "a bot": edited(PLAIN, 'rng.choice(["roll", "hold"])', '"roll" if s.pot < @@ else "hold"'),
    "a compiled loop": edited(COMPILED, "seeds[row], 0", "seeds[row], @@"),
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("load", [of_file, of_cell])
@pytest.mark.parametrize("name", DICE)
def test_a_d6_and_a_d8_differ(name, load):
    six, eight = (load(DICE[name].replace("@@", sides)) for sides in "68")
    six_again = load(DICE[name].replace("@@", "6"), *(["copy/other.py"] if load is of_file else []))
    assert re.fullmatch("[0-9a-f]{12}", six) and six == six_again != eight


def with_scratch(before, statement):
    return IMPORTS + before + "\n" + edited(PLAIN, STEP, f"        {statement}\n{STEP}")


SCRATCH = {
    "a memo": ("M = {}", "M[state.pot if move else 0] = [move]"),
    "a memo with a default": ("M = collections.defaultdict(list)", "M[state.pot].append(move)"),
    "a memo under another name": ("M = {}", "memo = M; memo.setdefault(state.pot, move)"),
    "a memo that is passed": ("M = {}\ndef note(memo, key): memo[key] = 1", "note(M, state.pot)"),
    "a memo as a default": ("def f(key, memo={}): memo[key] = key", "f(state.pot)"),
    "a memo in a closure": ("def d():\n    m = {}\n    def f(k): m[k] = k\n    return f\nf = d()", "f(state.pot)"),
    "a memo in an object": ("class C:\n    m = {}\n    def f(self, k): self.m[k] = k\nc = C()", "c.f(state.pot)"),
    "a library's memo": ("f = functools.lru_cache(lambda k: k)", "f(state.pot)"),
    "a lazy property": ("class C:\n    n = functools.cached_property(lambda _: 6)\nc = C()", "c.n"),
    "a counter": ("N = 0\ndef f():\n    global N\n    N += 1", "f()"),
    "a nonlocal": ("def d(n):\n    def f():\n        nonlocal n\n        n += 1\n    return f\nf = d(0)", "f()"),
    "a counter in a dict": ("N = collections.Counter()", 'N["moves"] += 1'),
    "a counter on a function": ("def f(): f.n += 1\nf.n = 0", "f()"),
    "a counter on a class": ("class C:\n    n = 0", "C.n += 1"),
    "a counter on the game": ("", 'self.n = getattr(self, "n", 0) + 1'),
    "a log": ("LOG = []", "LOG.append(move)"),
    "a heap": ("import heapq\nH = []", "heapq.heappush(H, move)"),
    "a buffer": ("B = np.zeros(3)", "B[:2] = state.pot + 1"),
    "a generator": ("G, H = random.Random(), np.random.default_rng()", "G.random(), H.random()"),
    "a late import": ("", "import colorsys, xml.dom.minidom"),
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("name", SCRATCH)
def test_playing_does_not_change_it(name):
    before = of_cell(with_scratch(*SCRATCH[name]))
    wb.simulate(wb.load("pig"), 5, workers=1)
    assert fingerprint() == before


@pytest.mark.parametrize(
    "changes",
    [
        ("def make_move(state, rolling):", '# Why.\n\ndef make_move(\n    state: State, rolling\n):\n    """What."""'),
        ("state.rng % 6 + 1", "(\n(state.rng % 6)  # a die\n+ 1)"),
        ("#f4efe6", "#000000", "Tosses a coin", "Cannot decide"),
        (OVER, f"    def narrate(self, spec, events): return 'Hm.'\n{OVER}"),
        ("] = 50", "] = 60", "Number(1, 20", "Number(1, 30"),
        ("class Pig(", "UNUSED = 5\nclass Pig("),
    ],
    ids=["comments", "layout", "looks", "words", "a spec's numbers", "what is not used"],
)
def test_what_is_no_rule_does_not_count(changes):
    assert of_file(edited(PLAIN, *changes)) == of_file(PLAIN)


def test_helpers_in_other_files_count_and_their_folder_does_not():
    def in_folder(folder, sides, unused=0):
        Path(folder, "parts").mkdir(parents=True)
        Path(folder, "parts/dice.py").write_text("from . import numbers\ndef f(): return numbers.N", encoding="utf-8")
        Path(folder, "parts/numbers.py").write_text(f"N, M = {sides}, {unused}", encoding="utf-8")
        source = with_die("def sides():\n    from parts.dice import f\n    return f()", "sides()")
        before = of_file(source, f"{folder}/pig.py")
        wb.simulate(wb.load("pig"), 5, workers=1)
        assert fingerprint() == before
        return before

    assert in_folder("a", 6) == in_folder("b", 6, unused=1) != in_folder("c", 8)


def test_a_file_that_is_edited_after_loading_does_not_count():
    expected = of_file(PLAIN, "first/pig.py")
    Path("pig.py").write_text(PLAIN, encoding="utf-8")
    game = wb.load_game("pig.py")
    Path("pig.py").write_text(edited(PLAIN, "% 6", "% 8"), encoding="utf-8")
    assert rules_fingerprint(game) == expected


IN_A_NOTEBOOK = """
import sys
from IPython.core.interactiveshell import InteractiveShell
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.registry import registered
shell = InteractiveShell.instance()
for cell in sys.stdin.read().split("# %%"):
    shell.run_cell(cell, store_history=True).raise_error()
    print(rules_fingerprint(registered()["pig"]) if "pig" in registered() else "")
"""


def in_a_notebook(*cells, salt="0"):
    environment = os.environ | {"PYTHONHASHSEED": salt, "IPYTHONDIR": str(Path("ipython").absolute())}
    command = [sys.executable, "-c", IN_A_NOTEBOOK]
    return subprocess.check_output(command, input="# %%".join(cells), env=environment, text=True).split()


@pytest.mark.slow
def test_a_notebook_gives_a_files_fingerprint_and_follows_each_cell():
    source = with_die('S, T = {"a", "b", "c"}, frozenset({("d", 1), ("e", 2)})\nN = 6', "(S and T and N)")
    helper = re.search(r"def is_over.*\n.*\n", source)[0]
    cells = ["\n", source, "\nN = 8", "\nN = 6", "\n" + helper.replace("==", ">="), "\n\n" + helper, "\nS.add('x')"]
    first, eight, six, other_end, same_end, larger = in_a_notebook(*cells, salt="1")
    assert first == six == same_end == of_file(source) == in_a_notebook(source, salt="2")[0]
    assert len({first, eight, other_end, larger}) == 4


def test_it_is_the_same_in_every_python():
    """Stores and notebooks hold it. This one was seen in 3.11, 3.12, 3.13 and 3.14."""
    assert of_file((Path(__file__).parents[1] / "fixtures/v1/pig/pig.py").read_text(encoding="utf-8")) == "6927fa06699a"


def test_an_object_that_cannot_be_looked_at_does_no_harm():
    hostile = "class C:\n    def __getattribute__(self, name): raise RuntimeError\nc = C()\nL = [10**5000]\nL.append(L)"
    deep = "\nT = ()\nfor _ in range(5000): T = (T,)"
    assert len(of_cell(with_die(hostile + deep, "(c, L, T, missing)"))) == 12


def test_a_shipped_game_has_none(ashdeck):
    assert rules_fingerprint(game_of(ashdeck)) == ""
