"""Play the same seeds under two specs or two bots, and say which differences are real."""

import argparse
import sys
from pathlib import Path
from typing import Any

import workbench as wb
from workbench.cli.options import SPEC_HELP, add_runs, edited, reporting_part, seeds, write_results
from workbench.core.errors import SpecError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", help=f"{SPEC_HELP}; or a report's page, to make that comparison again")
    parser.add_argument("new", nargs="?", help="by default the old spec. --table and --set change this side")
    parser.add_argument("--new-bot", help="the bot on the new side")
    parser.add_argument(
        "--report", type=Path, metavar="FILE.html", help="write a page for reviewers, and FILE.md for a pull request"
    )
    add_runs(parser)


def run(options: argparse.Namespace) -> int:
    def show(comparison: Any) -> None:
        print(comparison, flush=True)
        if seeds_to_watch := comparison.seeds_to_watch():
            print(seeds_to_watch, flush=True)
        write_results(options, comparison.table.reset_index())

    from workbench.lab.report.files import is_page, report_files

    files = options.report and report_files(options.report)
    arguments = _from_page(options) if is_page(options.old) else _from_specs(options)
    with reporting_part(show):
        comparison = wb.compare(**arguments, workers=options.workers)
    show(comparison)
    if files:
        comparison.report(options.report, spec_files=filter(None, (options.old, options.new)))
        print("Wrote {} and {}".format(*files))
    return 0


def _from_specs(options: argparse.Namespace) -> dict[str, Any]:
    if not (options.new or options.table or options.set or options.new_bot):
        raise SpecError("nothing to compare: give a second spec, --table, --set or --new-bot")
    old = wb.load(options.old)
    new = wb.load(options.new) if options.new else old
    if options.table or options.set:
        new = edited(new, options)
    bot = (options.bot, options.new_bot) if options.new_bot else options.bot
    return {"a": old, "b": new, "seeds": seeds(options), "bot": bot}


def _from_page(options: argparse.Namespace) -> dict[str, Any]:
    """Options that are given replace the page's own, so that a reviewer can ask for more seeds or another bot."""
    from workbench.core.fingerprint import rules_fingerprint
    from workbench.core.game import game_of
    from workbench.games import read_spec
    from workbench.lab.report.recipe import read_recipe

    if options.new:
        raise SpecError(f"{options.old}: a report holds both specs, so give no second one")
    recipe = read_recipe(options.old)
    old, new = (read_spec(recipe[side], f"{options.old}: {side} spec") for side in ("old", "new"))
    if (rules := rules_fingerprint(game_of(old))) != recipe.get("rules", rules):
        print(
            f"warning: {options.old}: was made with rules {recipe['rules']}, and the game's are now {rules}. "
            "The results may differ from that page's",
            file=sys.stderr,
        )
    bots = [options.bot] * 2 if options.bot else recipe["bots"]
    return {
        "a": old,
        "b": edited(new, options),
        "seeds": recipe["seeds"] if options.seeds is None else seeds(options),
        "bot": (bots[0], options.new_bot or bots[1]),
        "metrics": recipe["metrics"],
        "margins": recipe["margins"],
    }
