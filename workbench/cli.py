"""The `workbench` command. It exits with 1 for a missed hard target, 2 for bad input, 130 if interrupted."""

import argparse
import io
import json
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import workbench as wb
from workbench.core.errors import SpecError
from workbench.core.files import write_atomically

if TYPE_CHECKING:
    import pandas as pd

_SPEC = "a shipped spec's name, or a JSON file"


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, extra = parser.parse_known_args(argv)
    if extra and options.run is not _lab:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    options.extra = extra
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return int(options.run(options))
    except SpecError as error:
        print(f"workbench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("workbench: interrupted", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="workbench", description="Balance a game beside its code.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Any) -> argparse.ArgumentParser:
        found = commands.add_parser(run.__name__[1:], help=run.__doc__, description=run.__doc__, allow_abbrev=False)
        found.set_defaults(run=run)
        return found

    lab, simulate, compare, check, refresh = map(command, (_lab, _simulate, _compare, _check, _refresh))
    lab.add_argument("dir", nargs="?", type=Path, default=Path(), help="by default, the current folder")
    lab.epilog = "Other options go to JupyterLab. Write them with =, as in --port=8890."
    simulate.add_argument("spec", help=_SPEC)
    compare.add_argument("old", help=_SPEC)
    compare.add_argument("new", nargs="?", help="by default the old spec, with --set or --new-bot")
    compare.add_argument("--new-bot", help="the bot on the new side")
    check.add_argument("specs", nargs="*", metavar="SPEC", help="by default specs/*.json, or else the shipped ones")
    refresh.add_argument("notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help="by default notebooks/*.ipynb")
    for runs in (simulate, compare):
        runs.add_argument("--seeds", help="FIRST-LAST, a list such as 3,7,9, or N for 1-N")
        runs.add_argument("--bot")
        runs.add_argument("--set", action="append", default=[], metavar="PATH=VALUE", help="change the (new) spec")
        runs.add_argument("--out", type=Path, metavar="FILE", help="write the table as CSV")
    for runs in (simulate, compare, check):
        runs.add_argument("--workers", type=int, help="threads; by default one a core")
    return parser


def _lab(options: argparse.Namespace) -> int:
    """Lay the shipped notebooks and specs into a folder, and open JupyterLab there."""
    from workbench.notebooks import lab_command, lay_out

    for path in lay_out(options.dir):
        print(f"Kept your {path}, which differs from the shipped one.", flush=True)
    with subprocess.Popen(lab_command(options.dir, options.extra)) as server:
        # Ctrl-C reaches Jupyter by itself, and it asks before it stops.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        return server.wait()


def _simulate(options: argparse.Namespace) -> int:
    """Play many seeds and summarise them."""
    from workbench.lab.provenance import Provenance

    def report(runs: "pd.DataFrame") -> None:
        import pandas as pd

        numbers = pd.get_dummies(runs.drop(columns="seed"), prefix_sep="=")
        summary = pd.DataFrame({name: column.astype(float).describe() for name, column in numbers.items()}).T
        print(f"{len(runs):,} runs: {Provenance(**runs.attrs)}")
        print(summary.drop(columns="count").to_string(float_format="{:.6g}".format))
        if options.out:
            write_atomically(options.out, runs.to_csv(index=False).encode())

    spec = wb.load(options.spec).change(_changes(options.set))
    with _reporting_part(report):
        report(wb.simulate(spec, _seeds(options.seeds), options.bot, options.workers))
    return 0


def _compare(options: argparse.Namespace) -> int:
    """Play the same seeds under two specs or two bots, and say which differences are real."""

    def report(comparison: Any) -> None:
        print(comparison)
        if len(comparison.flips):
            print("First flipped seeds:", ", ".join(map(str, comparison.flips["seed"].head(10))))
        if options.out:
            write_atomically(options.out, comparison.table.to_csv().encode())

    if not (options.new or options.set or options.new_bot):
        raise SpecError("nothing to compare: give a second spec, --set or --new-bot")
    old = wb.load(options.old)
    new = (wb.load(options.new) if options.new else old).change(_changes(options.set))
    bot = (options.bot, options.new_bot) if options.new_bot else options.bot
    with _reporting_part(report):
        report(wb.compare(old, new, _seeds(options.seeds), bot, options.workers))
    return 0


def _check(options: argparse.Namespace) -> int:
    """Measure specs' design targets. A missed hard target fails; a soft one warns."""
    from workbench.api import shipped_specs
    from workbench.lab.scorecard import plan_target

    sources = options.specs or sorted(Path("specs").glob("*.json")) or list(shipped_specs())
    specs = [wb.load(source) for source in sources]
    for spec in specs:
        for target in spec.targets:
            plan_target(spec, target)
    passed = True
    for source, spec in zip(sources, specs, strict=True):
        card = wb.check(spec, workers=options.workers)
        print(f"{source}: {card}\n", flush=True)
        for reading in card.readings:
            if not reading.met:
                level = "error" if reading.target.hard else "warning"
                print(f"{level}: {source}: missed {reading.target.id}, wanted {reading.wanted}", file=sys.stderr)
        passed &= card.passed
    return 0 if passed else 1


def _refresh(options: argparse.Namespace) -> int:
    """Run notebooks and save their outputs, with pictures in place of widgets."""
    from workbench.notebooks import refresh

    paths = options.notebooks or sorted(Path("notebooks").glob("*.ipynb"))
    if not paths:
        raise SpecError("there are no notebooks in ./notebooks. Name the ones to refresh")
    for path in paths:
        refresh(path)
        print(f"Refreshed {path}", flush=True)
    return 0


@contextmanager
def _reporting_part(report: Any) -> Iterator[None]:
    try:
        yield
    except wb.Interrupted as stop:
        if stop.partial is not None:
            report(stop.partial)
        raise


def _seeds(text: str | None) -> Sequence[int] | None:
    if text is None:
        return None
    if span := re.fullmatch(r"(?:(\d+)-)?(\d+)", text):
        return range(int(span[1] or 1), int(span[2]) + 1)
    # No leading zeros, so that 10,000 is refused and not read as the seeds 10 and 0.
    if re.fullmatch(r"[1-9]\d*(,[1-9]\d*)+", text):
        return [int(seed) for seed in text.split(",")]
    raise SpecError(f"--seeds: must be FIRST-LAST, a list such as 3,7,9, or N for 1-N, not {text!r}")


def _changes(assignments: Sequence[str]) -> dict[str, Any]:
    changes = {}
    for assignment in assignments:
        path, equals, value = assignment.rpartition("=")
        if not equals:
            raise SpecError(f"--set: must be PATH=VALUE, not {assignment!r}")
        try:
            changes[path] = json.loads(value)
        except ValueError:
            changes[path] = value
    return changes
