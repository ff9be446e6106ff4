"""Check specs' targets, manifests, replays, regression cases and a port's answers. Soft targets only warn."""

import argparse
import os
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import workbench as wb
from workbench.base.errors import SpecError
from workbench.cli.options import add_workers

if TYPE_CHECKING:
    from workbench.games.cards.handoff.check_reports import Reports

Findings = tuple[str, object, Sequence[object], Sequence[object]]
"""The kind of thing that was checked, what to print, the failures and the warnings."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="FILE",
        help="a JSON file, a folder of them or a spec's name; "
        "by default the workspace's specs/ and specs/cases/, or else the shipped ones",
    )
    about = "where a manifest's two JSON reports go; by default the workspace's exports/checks"
    parser.add_argument("--reports", type=Path, metavar="DIR", help=about)
    add_workers(parser)


def run(options: argparse.Namespace) -> int:
    from workbench.game.loading.game_file import games_from
    from workbench.games.cards.handoff.check_reports import Reports

    log, check_file = _CheckLog(), partial(_file, workers=options.workers, reports=Reports(options.reports))
    games = []
    for path in options.game:
        try:
            wb.load_game(path)
            games += [(path, game) for game in games_from(path) if not game.is_external]
        except SpecError as error:
            log.refuse(path, error)
    for path, game in games:
        log.take(path, partial(_game, game))
    sources, place = (options.sources, "") if options.sources else _by_default(bool(options.game))
    for source in sources:
        files = _files_of(source)
        if not files:
            log.refuse(source, "holds no JSON files to check")
        for file in files:
            log.take(file, partial(check_file, file))
    if place or log.total > 1:
        print(log.summary(place))
    return 2 if log.unusable else 1 if log.failed else 0


def _by_default(has_game: bool) -> tuple[list[str], str]:
    """The folders to check, and a sentence that says which they are."""
    from workbench.base.folders import workspace
    from workbench.base.paths import shipped
    from workbench.checks.inventory import spec_folders

    if folders := spec_folders():
        return list(map(str, folders)), f"The files are those in {' and '.join(str(f.resolve()) for f in folders)}."
    none = f"There are no JSON files in {workspace().resolve() / 'specs'}"
    if has_game:  # the game gets checked, so do not fall back on the shipped specs
        return [], f"{none}."
    return [str(shipped("specs"))], f"{none}, so the shipped files were checked, and none of yours."


def _files_of(source: str) -> list[str]:
    from workbench.api import is_spec_name
    from workbench.checks.inventory import files_in

    if is_spec_name(source) or not os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises for a long name)
        return [source]
    return list(map(str, files_in(Path(source))))


@dataclass
class _CheckLog:
    """Runs each check and prints what it finds. Whatever goes wrong with one, the next still runs."""

    kinds: Counter[str] = field(default_factory=Counter)
    failed: int = 0
    unusable: list[str] = field(default_factory=list)

    @property
    def total(self) -> int:
        return self.kinds.total() + len(self.unusable)

    def take(self, source: str, check: Callable[[], Findings]) -> None:
        try:
            kind, report, failures, warnings = check()
        except SpecError as error:
            self.refuse(source, error)
            return
        except OSError as error:
            self.refuse(source, error.strerror or error)
            return
        except Exception as error:
            traceback.print_exc()  # the cause is most often in the rules of a designer's own game
            kind, report, failures, warnings = "file", "the check broke off.", [f"{type(error).__name__}: {error}"], []
        print(f"{source}: {report}\n", flush=True)
        for level, lines in (("error", failures), ("warning", warnings)):
            for line in lines:
                print(f"{level}: {source}: {line}", file=sys.stderr, flush=True)
        self.kinds[kind] += 1
        self.failed += bool(failures)

    def refuse(self, source: str, cause: object) -> None:
        print(f"workbench: {source}: {str(cause).removeprefix(f'{source}: ')}", file=sys.stderr, flush=True)
        self.unusable.append(source)

    def summary(self, place: str) -> str:
        counts = ", ".join(f"{count} {kind if count == 1 else kind + 's'}" for kind, count in self.kinds.items())
        checked = self.kinds.total()
        lines = [f"Checked {counts or 'nothing'}. {place}".rstrip()]
        if self.failed:
            lines.append(f"{self.failed} of {checked} failed.")
        elif checked:
            lines.append(f"{checked} of {self.total} passed." if self.unusable else f"All {checked} passed.")
        if self.unusable:
            lines.append(f"Not checked, for the reasons above: {', '.join(self.unusable)}")
        return "\n".join(lines)


def _file(source: str, workers: int | None, reports: "Reports") -> Findings:
    from workbench.api import is_spec_name
    from workbench.base.json_files import read_json
    from workbench.checks.inventory import kind_at
    from workbench.checks.saved_files import answers_check, case_check, replay_check

    path = Path(source)
    kind = "spec" if is_spec_name(source) else kind_at(path)
    readers = {"answers": answers_check, "case": case_check, "replay": replay_check}
    if kind in readers:
        verdict = readers[kind](read_json(path), path)
        return "answer file" if kind == "answers" else kind, verdict, verdict.failures, ()
    return _manifest(path, reports) if kind == "manifest" else _targets(source, workers)


def _game(game: Any) -> Findings:
    result = wb.check_game(game)
    return "game", result, [problem.kind for problem in result.problems], ()


def _manifest(path: Path, reports: "Reports") -> Findings:
    from workbench.games import cards

    try:
        result = cards.check_manifest(path)
    except SpecError as error:
        with suppress(SpecError):
            reports.write(path, error)  # or the last reports would go on saying that it passes
        raise
    try:
        hard, soft = reports.write(path, result)
    except SpecError as error:
        return "manifest", result, result.failures, [*result.warnings, f"no reports: {error}. See --reports"]
    return "manifest", f"{result}\nWrote {hard} and {soft}", result.failures, result.warnings


def _targets(source: str, workers: int | None) -> Findings:
    card = wb.check(wb.load(source), workers=workers)
    unmet = [("cannot tell" if r.cannot_tell else "missed", r) for r in card.readings if not r.met]
    missed = [(r.target.hard, f"{word} {r.target.id}, wanted {r.wanted}") for word, r in unmet]
    return "spec", card, [text for hard, text in missed if hard], [text for hard, text in missed if not hard]
