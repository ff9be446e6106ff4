"""An audit as one self-contained page, made from the parts of a comparison's report."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote

from workbench.base.atomic import write_atomically
from workbench.base.errors import SpecError, brief
from workbench.base.paths import PathLike, as_path
from workbench.draw.svg import SvgPainter
from workbench.game.play import Play
from workbench.reports.files import is_page
from workbench.reports.pages import render
from workbench.reports.pictures import Image
from workbench.tools.audit.findings import DesignProblem, Example, Row
from workbench.tools.audit.limits import Limits
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.verdicts import CANNOT_TELL, PROBLEM
from workbench.tools.common.cautions import Method
from workbench.tools.common.provenance import Provenance
from workbench.tools.compare.paired_runs import Side
from workbench.tools.compare.report.playthrough import MOST_STEPS_IN_FULL, SAMPLED_STEPS, Frame, frame, positions_shown
from workbench.tools.compare.report.recipe import game_file, quoted, seeds_option
from workbench.widgets.progress import Progress

_SHOWN_IN_FULL = 3  # chosen: later problems get only a sample of their game's moves


@dataclass(frozen=True)
class Page:
    """What the page says. `typical` is a game to watch when there is no problem."""

    finding: str
    problems: Sequence[DesignProblem]
    rows: Sequence[Row]
    notes: Sequence[str]
    sources: Sequence[Provenance]
    plot: Image | None
    typical: Example | None


def checked_page(path: PathLike) -> Path:
    if not is_page(page := as_path(path)):
        raise SpecError(f"report: must be a file name that ends in .html, not {brief(str(path))}")
    if page.is_dir():
        raise SpecError(f"{page}: is a folder. Name the report's file")
    return page


def write_page(setup: AuditSetup, page: Page, path: Path) -> Path:
    examples = [problem._example for problem in page.problems] or list(filter(None, [page.typical]))
    verdicts = {row.verdict for row in page.rows}
    html = render(
        "workbench.tools.audit",
        "audit.html",
        **vars(page),
        cautions=[note for note in page.notes if not isinstance(note, Method)],
        methods=[note for note in page.notes if isinstance(note, Method)],
        svg=SvgPainter(),
        spec=setup.spec,
        players=setup.players,
        teams=setup.game.sides_for(setup.spec).count,
        tone="bad" if PROBLEM in verdicts else "plain" if CANNOT_TELL in verdicts else "good",
        games=list(zip(examples, _steps(examples), strict=True)),
        download=f"data:application/json,{quote(json.dumps(setup.spec.to_data()))}",
        command=" ".join(map(quoted, _command(setup))),
    )
    write_atomically(path, html.encode(errors="replace"))
    return path


def _steps(examples: Sequence[Example]) -> Iterator[dict[int, Frame]]:
    with Progress("report", max(len(examples), 1), " games") as progress:
        for number, example in enumerate(examples):
            play, length = Play(example.spec, example.seed).line_up(example.moves), len(example.moves)
            most = MOST_STEPS_IN_FULL if number < _SHOWN_IN_FULL else SAMPLED_STEPS
            positions = positions_shown(length, length, min(example.at + 1, length), most)
            yield {position: frame(play, position) for position in positions}
            progress.advance(1)


def _command(setup: AuditSetup) -> Iterator[str]:
    yield from ("workbench", "audit", "spec.json")
    if file := game_file(Side(setup.spec, "")):
        yield from ("--game", file)
    if setup.given_seeds is not None:
        yield from ("--seeds", seeds_option(setup.given_seeds) or "YOUR_SEEDS")
    if setup.given_bot:
        yield from ("--bot", setup.given_bot)
    if setup.effort != 1:
        yield from ("--effort", str(setup.effort))
    for name, value in asdict(setup.limits).items():
        if value != getattr(Limits, name):
            yield from ("--limit", f"{name}={value}")
    yield from ("--report", "audit-again.html")
