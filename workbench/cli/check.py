"""Check specs' targets, manifests, replays, regression cases and a port's answers. Soft targets only warn."""

import argparse
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import workbench as wb
from workbench.cli.options import add_workers

if TYPE_CHECKING:
    from workbench.core.spec import Spec
    from workbench.proof.verdicts import Check

Findings = tuple[object, Iterable[object], Iterable[object]]
"""What to print, the failures and the warnings."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="FILE",
        help="a JSON file, a folder of them or a spec's name; by default specs/ and specs/cases/, or the shipped ones",
    )
    add_workers(parser)


def run(options: argparse.Namespace) -> int:
    from workbench.core.files import shipped
    from workbench.core.game_file import games_from

    # Every file is read before any is played, so that bad input stops the command at once.
    checks: list[tuple[str, Callable[[], Findings]]] = [
        (str(path), partial(_game, game)) for path in options.game for game in games_from(path)
    ]
    # A game of one's own is something to check already, so the shipped specs need not stand in.
    sources = _named(options.sources) or _files_in(Path("specs")) or ([] if checks else _files_in(shipped("specs")))
    checks += [(source, _prepare(source, options.workers)) for source in sources]
    failed = 0
    for source, check in checks:
        report, failures, warnings = check()
        print(f"{source}: {report}\n", flush=True)
        lines = [f"error: {source}: {failure}" for failure in failures]
        failed += bool(lines)
        for line in [*lines, *(f"warning: {source}: {warning}" for warning in warnings)]:
            print(line, file=sys.stderr, flush=True)
    if len(checks) > 1:
        print(f"{failed} of {len(checks)} failed." if failed else f"All {len(checks)} passed.")
    return 1 if failed else 0


def _named(given: list[str]) -> list[str]:
    from workbench.api import is_spec_name

    sources = []
    for source in given:
        files = _files_in(Path(source)) if Path(source).is_dir() and not is_spec_name(source) else [source]
        if not files:
            raise wb.SpecError(f"{source}: holds no JSON files to check")
        sources += files
    return sources


def _files_in(folder: Path) -> list[str]:
    return [str(path) for pattern in ("*.json", "cases/**/*.json") for path in sorted(folder.glob(pattern))]


def _prepare(source: str, workers: int | None) -> Callable[[], Findings]:
    from workbench.api import is_spec_name
    from workbench.core.files import read_json
    from workbench.games import is_manifest
    from workbench.lab.scorecard import plan_target
    from workbench.proof.verdicts import answers_check, case_check, replay_check

    path = Path(source)
    data = read_json(path) if path.is_file() and path.suffix != ".py" and not is_spec_name(source) else {}
    for key, reader in {"answers": answers_check, "case": case_check, "replay": replay_check}.items():
        if f"{key}_version" in data:
            return partial(_steps, reader(data, path))
    if is_manifest(data):
        return partial(_manifest, path)
    spec = wb.load(source)
    for target in spec.targets:
        plan_target(spec, target)
    return partial(_targets, spec, workers)


def _steps(check: "Check") -> Findings:
    verdict = check()
    return verdict, verdict.failures, ()


def _game(game: Any) -> Findings:
    result = wb.check_game(game)
    return result, [problem.kind for problem in result.problems], ()


def _manifest(path: Path) -> Findings:
    from workbench.games import cards

    result = cards.check_manifest(path)
    return result, result.failures, result.warnings


def _targets(spec: "Spec", workers: int | None) -> Findings:
    card = wb.check(spec, workers=workers)
    missed = [(r.target.hard, f"missed {r.target.id}, wanted {r.wanted}") for r in card.readings if not r.met]
    return card, [text for hard, text in missed if hard], [text for hard, text in missed if not hard]
