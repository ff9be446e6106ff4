"""Differential fuzzing: random rules are run as Python and as machine code, which must agree or stop.

python run.py fuzz [MINUTES] [FIRST_SEED]   for an hour by default
python run.py fuzz --show SEED              one rule, cut down if it fails
"""

import linecache
import os
import sys
import tempfile
import time
import warnings
from collections import Counter
from itertools import count, product
from typing import NamedTuple

import loky

from tests.compiler.fuzz_flows import asking_source, difference_in
from tests.compiler.grammar import IMPORTS, Writer, source_of
from tests.compiler.running import STOPPED, Both

AGREES, LEFT_TO_PYTHON, REFUSED, RAISES = "agrees", "sometimes left to Python", "refused", "always raises"
DIFFERS, BREAKS, CRASHES = "DIFFERS", "BREAKS THE COMPILER", "CRASHES OR HANGS"
FAULTS = (DIFFERS, BREAKS, CRASHES)
FIRST_FLOW = 100
"""From this seed on, every fourth rule is a flow."""
_INPUTS = list(product((-2, 0, 1, 2, 5), (-1, 0, 1, 3, 4)))
_SECONDS_A_RULE, _RULES_A_PROCESS = 90, 200


class Outcome(NamedTuple):
    verdict: str
    detail: str = ""


def _function(source):
    names, name = {"__name__": "fuzzed"}, f"<fuzzed {hash(source)}>"
    linecache.cache[name] = 0, None, source.splitlines(keepends=True), name
    exec(IMPORTS, names)
    exec(compile(source, name, "exec"), names)
    return names["rule"]


def judge(source):
    if "kit.ask" in source:
        is_compiled, difference = difference_in(_function(source))
        return Outcome(DIFFERS if difference else AGREES if is_compiled else REFUSED, difference)
    with warnings.catch_warnings(action="ignore"):
        both = Both(rule := _function(source))
        if refusal := both.program.refusal:
            is_ours = refusal.__cause__ or str(refusal).startswith("LLVM")
            return Outcome(BREAKS if is_ours else REFUSED, f"{refusal}, at {refusal.place} {refusal.__cause__ or ''}")
        results = {pair: (both.compiled(rule, *pair), both.python(rule, *pair)) for pair in _INPUTS}
    if wrong := [pair for pair, (ours, pythons) in results.items() if ours not in (STOPPED, pythons)]:
        return Outcome(DIFFERS, f"for a, b = {wrong[0]}")
    if stops := [pair for pair, (ours, pythons) in results.items() if ours != pythons]:
        return Outcome(LEFT_TO_PYTHON, f"for a, b = {stops[0]}")
    return Outcome(RAISES if all(ours == STOPPED for ours, _ in results.values()) else AGREES)


def statements_of(seed):
    """The grammar can put `:=` or `nonlocal` where Python forbids it. Then the seed draws again."""
    for attempt in count():
        statements = Writer(f"{seed}.{attempt}").statements()
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(source_of(*statements), "", "exec")
        except SyntaxError:
            continue
        return statements
    raise AssertionError


def _writer_for(seed):
    return asking_source if seed >= FIRST_FLOW and seed % 4 == 0 else source_of


def judge_seed(seed):
    return judge(_writer_for(seed)(*statements_of(seed)))


def shrunk(seed):
    """Without the statements that its verdict does not need."""
    opening, body, closing = statements_of(seed)
    verdict = judge_seed(seed).verdict
    for part in (body, closing) if verdict != AGREES else ():
        for index in reversed(range(len(part))):
            taken = part.pop(index)
            if judge(_writer_for(seed)(opening, body, closing)).verdict != verdict:
                part.insert(index, taken)
    return _writer_for(seed)(opening, body, closing)


def _outcomes(seeds):
    """In another process, which a fault in machine code would kill."""
    for seed in seeds:
        pool = loky.get_reusable_executor(1, timeout=None)
        try:
            outcome = pool.submit(judge_seed, seed).result(_SECONDS_A_RULE)
        except (TimeoutError, loky.BrokenProcessPool):
            outcome = Outcome(CRASHES)
        if outcome.verdict == CRASHES or seed % _RULES_A_PROCESS == 0:
            pool.shutdown(kill_workers=True)
        yield seed, outcome


def main(arguments):
    if arguments[:1] == ["--show"]:
        print(source := shrunk(int(arguments[1])), *judge(source))
        return 0
    os.environ["WORKBENCH_CACHE_DIR"] = (cache := tempfile.TemporaryDirectory()).name  # not the designer's
    minutes, first = [*map(float, arguments), *(60, 1_000)[len(arguments) :]]
    end, verdicts = time.monotonic() + 60 * minutes, Counter()
    for seed, outcome in _outcomes(count(int(first))):
        verdicts[outcome.verdict] += 1
        if outcome.verdict not in (AGREES, RAISES):
            print(f"{seed}: {outcome.verdict} {outcome.detail}", flush=True)
        if time.monotonic() > end:
            break
    print(
        f"{verdicts.total():,} rules:", ", ".join(f"{number:,} {verdict}" for verdict, number in verdicts.most_common())
    )
    cache.cleanup()
    return int(any(verdicts[fault] for fault in FAULTS))


if __name__ == "__main__":
    from tests.compiler import fuzz  # by its name, so that the other process can import it

    sys.exit(fuzz.main(sys.argv[1:]))
