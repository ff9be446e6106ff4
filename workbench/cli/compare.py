"""Play the same seeds under two specs or two bots, and say which differences are real."""

import argparse
from typing import Any

import workbench as wb
from workbench.cli.options import SPEC_HELP, add_runs, edited, reporting_part, seeds, write_results
from workbench.core.errors import SpecError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", help=SPEC_HELP)
    parser.add_argument("new", nargs="?", help="by default the old spec. --table and --set change this side")
    parser.add_argument("--new-bot", help="the bot on the new side")
    add_runs(parser)


def run(options: argparse.Namespace) -> int:
    def report(comparison: Any) -> None:
        print(comparison)
        if len(comparison.flips):
            print("First flipped seeds:", ", ".join(map(str, comparison.flips["seed"].head(10))))
        write_results(options, comparison.table.reset_index())

    if not (options.new or options.table or options.set or options.new_bot):
        raise SpecError("nothing to compare: give a second spec, --table, --set or --new-bot")
    old = wb.load(options.old)
    new = edited(wb.load(options.new) if options.new else old, options)
    bot = (options.bot, options.new_bot) if options.new_bot else options.bot
    with reporting_part(report):
        report(wb.compare(old, new, seeds(options), bot, options.workers))
    return 0
