"""Write a playable single-file page of a card game spec that keeps to the frozen rules."""

import argparse
from pathlib import Path

import workbench as wb
from workbench.base.errors import SpecError
from workbench.base.folders import workspace
from workbench.cli.options import SPEC_HELP, add_edits, edited

_ONLY_CARDS = (
    "Only the shipped card game has a playable page. To show a game of your own, run `workbench export` on its "
    "notebook, or `workbench audit` with --report"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", help=SPEC_HELP)
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default the workspace's exports/NAME.html")
    add_edits(parser)


def run(options: argparse.Namespace) -> int:
    from workbench.games.cards import write_page

    spec = edited(_card_game(options.spec), options)
    path = options.out or workspace() / "exports" / f"{Path(options.spec).stem}.html"
    print(f"Wrote {write_page(spec, path)}")
    return 0


def _card_game(source: str) -> "wb.Spec":
    """No other game has a playable page, so loading one's file would not help."""
    from workbench.games import HOW_TO_LOAD
    from workbench.games.cards.spec import CardsSpec

    if Path(source).suffix == ".py":
        raise SpecError(f"{source}: is code, not a spec. {_ONLY_CARDS}")
    try:
        spec = wb.load(source)
    except SpecError as error:
        raise SpecError(str(error).replace(HOW_TO_LOAD, _ONLY_CARDS)) from None
    if not isinstance(spec, CardsSpec):
        raise SpecError(f"{source}: is a spec of {spec.game}. {_ONLY_CARDS}")
    return spec
