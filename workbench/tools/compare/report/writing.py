"""Writing a report's two files."""

import json
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from workbench.base.atomic import write_atomically
from workbench.base.collector import collector_paused
from workbench.base.paths import PathLike
from workbench.draw.svg import SvgPainter
from workbench.reports.files import report_files
from workbench.reports.pages import render
from workbench.reports.pictures import Image
from workbench.tools.compare.paired_runs import PairedRuns
from workbench.tools.compare.report.code_changes import code_changes
from workbench.tools.compare.report.distributions import distributions
from workbench.tools.compare.report.evidence import gather
from workbench.tools.compare.report.exhibits import exhibits
from workbench.tools.compare.report.markdown import markdown
from workbench.tools.compare.report.playthrough import playthrough
from workbench.tools.compare.report.recipe import recipe
from workbench.tools.curves.blocks import Followed
from workbench.tools.curves.trace import trace
from workbench.tools.history.recording import unlogged


@unlogged()
def write_report(runs: PairedRuns, path: PathLike, spec_files: Iterable[str], curves: Followed | None) -> Path:
    """Returns the page's path. The reproducing command may name any of `spec_files`."""
    page, short = report_files(path)
    runs.check_rules()
    evidence, carried = gather(runs, page, spec_files, curves), recipe(runs, curves)
    plots = _traced(runs, curves) if curves else None
    with collector_paused():  # the boards are many small objects, and none is garbage yet
        html = render(
            "workbench.tools.compare.report",
            "report.html",
            **vars(evidence),
            svg=SvgPainter(),
            code=code_changes(*(side.game for side in runs.sides)),
            distributions=distributions(runs, evidence.movements),
            curves=plots,
            exhibits=exhibits(runs),
            play=playthrough(runs, evidence.movements),
            pairing_is_lost=runs.pairing_is_lost,
            other_seeds=runs.flips()["seed"].head(10).tolist(),
            # Not Jinja's `tojson`, which sorts keys.
            recipe=json.dumps(carried).replace("<", r"\u003c"),
            downloads={side: f"data:application/json,{quote(json.dumps(carried[side]))}" for side in ("old", "new")},
        )
    write_atomically(page, html.encode(errors="replace"))
    write_atomically(short, markdown(evidence, page.name).encode(errors="replace"))
    return page


def _traced(runs: PairedRuns, curves: Followed) -> dict[str, object] | None:
    """The comparison's own runs, played again to record them. Of several trainings, the first plays them all."""
    old, new = runs.sides
    specs = {"Before": old.spec, "After": new.spec}
    bots = tuple(runs.players.lineups(side.spec, side.bot)[0] for side in runs.sides)
    found = trace(specs, curves.fields, runs.seeds, bots, by=curves.by, workers=runs.workers)
    notes = [*found.notes, *(["These curves are those of the first training alone."] if runs.players.learn else [])]
    return {"image": Image.of_chart(chart, found.finding), "notes": notes} if (chart := found.plot()) else None
