"""Play the same seeds under two specs, two bots or two versions of the rules, and say which differences are real."""

import argparse
import atexit
import gc
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import workbench as wb
from workbench.base.collector import collector_paused
from workbench.base.errors import SpecError
from workbench.cli.options import SPEC_HELP, add_runs, edited, reporting_part, seeds, write_results

if TYPE_CHECKING:
    from workbench.cli.two_sides import TwoSides


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = f"{SPEC_HELP}; or a report's page, to make that comparison again. By default, the defaults of --game"
    parser.add_argument("old", nargs="?", help=about)
    parser.add_argument("new", nargs="?", help="by default the old spec. --table and --set change this side")
    parser.add_argument("--new-bot", help="the bot on the new side")
    parser.add_argument("--new-game", metavar="FILE", help="the rules on the new side; --game names the old ones")
    about = "a git revision, such as main: the old side is the spec's file, and that of --game, as they were there"
    parser.add_argument("--base", metavar="REVISION", help=about)
    parser.add_argument("--stat", help="compare quantities by this, such as median, p99 or p99.9; by default the mean")
    parser.add_argument("--effort", type=float, help="multiplies the work of training bots; by default 1")
    parser.add_argument(
        "--report", type=Path, metavar="FILE.html", help="write a page for reviewers, and FILE.md for a pull request"
    )
    about = "plot this number of the state through a run, in the report; may be repeated"
    parser.add_argument("--curve", action="append", metavar="FIELD", help=about)
    parser.add_argument("--by", metavar="FIELD", help="the curves' clock, such as day; by default the moves made")
    add_runs(parser)


def run(options: argparse.Namespace) -> int:
    def show(comparison: Any) -> None:
        print(comparison, flush=True)
        write_results(options, comparison.table.reset_index())

    with collector_paused():
        from workbench.base.store import cache_home
        from workbench.cli.two_sides import TwoSides
        from workbench.reports.files import is_page, report_files
        from workbench.tools.common.kept_runs import keeping_runs
        from workbench.tools.curves.subject import optional_fields
    if not options.game:  # a designer's file may leave a log for the collector to close
        atexit.register(gc.freeze)  # or Python spends half a second on looking for garbage as it exits

    files = options.report and report_files(options.report)
    if (options.curve or options.by) and not files:
        raise SpecError("--curve and --by add plots to a report, so give --report FILE.html too")
    with ExitStack() as stack:
        # A designer's file can patch anything, a shipped game too.
        stack.enter_context(keeping_runs(None if options.game else cache_home() / "runs"))
        sides = TwoSides(options, stack)
        arguments = (_from_page if options.old and is_page(options.old) else _from_specs)(options, sides)
        curves, by = arguments.pop("curves", None), arguments.pop("by", None)
        curves, by = options.curve or curves, options.by or by
        if options.effort is not None:
            arguments["effort"] = options.effort
        optional_fields([arguments["a"], arguments["b"]], curves, by)  # refused before any run
        with reporting_part(show):
            comparison = wb.compare(**arguments, workers=options.workers)
        show(comparison)
        if files:
            comparison.report(options.report, spec_files=filter(None, (options.old, options.new)), curves=curves, by=by)
            print("Wrote {} and {}".format(*files))
    return 0


def _from_specs(options: argparse.Namespace, sides: "TwoSides") -> dict[str, Any]:
    if not (options.new or options.table or options.set or options.new_bot or sides.are_versions):
        raise SpecError("nothing to compare: give a second spec, --table, --set, --new-bot, --new-game or --base")
    old, new = sides.named()
    if options.table or options.set:
        new = edited(new, options)
    bot = (options.bot, options.new_bot) if options.new_bot else options.bot
    return {"a": old, "b": new, "seeds": seeds(options), "bot": bot, "stat": options.stat or "mean"}


def _from_page(options: argparse.Namespace, sides: "TwoSides") -> dict[str, Any]:
    """Options that are given replace the page's own, so that a reviewer can ask for more seeds or another bot."""
    from workbench.game.fingerprint import rules_fingerprint
    from workbench.game.interface import game_of
    from workbench.tools.common.players import usual_bot
    from workbench.tools.compare.report.recipe import read_recipe

    if options.new:
        raise SpecError(f"{options.old}: a report holds both specs, so give no second one")
    recipe = read_recipe(options.old)
    if "new_rules" in recipe and not sides.are_versions:
        raise SpecError(
            f"{options.old}: compares two versions of the rules. "
            "Name both, with --game OLD.py --new-game NEW.py, or with --game FILE.py --base REVISION"
        )
    old, new = sides.recorded(recipe["old"], recipe["new"])
    recorded = recipe.get("rules"), recipe.get("new_rules", recipe.get("rules"))
    for then, now in dict.fromkeys(zip(recorded, (rules_fingerprint(game_of(s)) for s in (old, new)), strict=True)):
        if then not in (None, now):
            print(
                f"warning: {options.old}: was made with rules {then}, and the game's are now {now}. "
                "The results may differ from that page's",
                file=sys.stderr,
            )
    bots = [options.bot] * 2 if options.bot else recipe["bots"]
    is_unnamed = recipe.get("second_opinion") and not (options.bot or options.new_bot)
    is_unnamed = is_unnamed and bots == [usual_bot(None, old, new) or game_of(old).default_bot(old)] * 2
    return {
        "a": old,
        "b": edited(new, options),
        "seeds": recipe["seeds"] if options.seeds is None else seeds(options),
        "bot": None if is_unnamed else (bots[0], options.new_bot or bots[1]),
        "metrics": recipe["metrics"],
        "curves": recipe["curves"],
        "by": recipe["by"],
        "margins": recipe["margins"],
        "stat": options.stat or recipe["stat"],
        "effort": recipe["effort"],
    }
