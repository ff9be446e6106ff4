"""Write the manifest that freezes a spec of the card game for other teams."""

import argparse
from pathlib import Path

from workbench.base.errors import SpecError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", type=Path, help="a JSON file")
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default NAME.manifest.json, beside the spec")
    parser.add_argument(
        "--consumer", action="append", metavar="NAME=PATH", help="a file that builds on the spec; at least one"
    )
    parser.add_argument("--handed-to", action="append", metavar="USE", help="what the spec is for; at least one")
    parser.add_argument(
        "--replace", action="store_true", help="freeze a manifest anew, by default with the same consumers and uses"
    )


def run(options: argparse.Namespace) -> int:
    from workbench.games.cards import freeze

    consumption = None if options.consumer is None else _consumption(options.consumer)
    path = freeze(
        options.spec, options.out, consumption=consumption, handed_to=options.handed_to, replace=options.replace
    )
    print(f"Wrote {path}")
    return 0


def _consumption(assignments: list[str]) -> dict[str, str]:
    consumption: dict[str, str] = {}
    for assignment in assignments:
        name, _, path = assignment.partition("=")
        if not name or not path or name in consumption:
            raise SpecError(f"--consumer: must be NAME=PATH, each with a name of its own, not {assignment!r}")
        consumption[name] = path
    return consumption
