"""Review a game of turns: its seats, endings, skill, comebacks and moves."""

import argparse
from pathlib import Path
from typing import Any

import workbench as wb
from workbench.base import strict_json
from workbench.base.errors import SpecError
from workbench.cli.options import add_runs, add_spec, edited, named_spec, reporting_part, seeds, write_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_spec(parser)
    about = "write a page for reviewers, with a game to watch for each problem"
    parser.add_argument("--report", type=Path, metavar="FILE.html", help=about)
    about = "move the line between fine and a problem, as in seat_advantage=0.05; may be repeated"
    parser.add_argument("--limit", action="append", default=[], metavar="NAME=VALUE", help=about)
    parser.add_argument("--effort", type=float, default=1, help="multiply the work by this")
    add_runs(parser)


def run(options: argparse.Namespace) -> int:
    from workbench.tools.audit.page import checked_page

    def show(audit: Any) -> None:
        print(audit, flush=True)
        write_results(options, audit.table)

    page, limits = options.report and checked_page(options.report), dict(map(_limit, options.limit))
    spec = edited(named_spec(options), options)
    with reporting_part(show):
        audit = wb.audit(
            spec, seeds(options), bot=options.bot, limits=limits, effort=options.effort, workers=options.workers
        )
    show(audit)
    if page:
        print(f"Wrote {audit.report(page)}")
    return 0


def _limit(assignment: str) -> tuple[str, Any]:
    name, _, value = assignment.partition("=")
    try:
        return name, strict_json.parse(value)
    except ValueError:
        raise SpecError(f"--limit: must be NAME=NUMBER, such as draws=0.2, not {assignment!r}") from None
