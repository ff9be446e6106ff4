"""The game's own pictures of a spec, before and after a change."""

from dataclasses import dataclass

from workbench.core.game import game_of
from workbench.lab.paired_runs import PairedRuns
from workbench.lab.report.pictures import Image


@dataclass(frozen=True)
class Exhibit:
    """A side's image is None when its spec has no such picture."""

    title: str
    before: Image | None
    after: Image | None

    @property
    def changed(self) -> bool:
        return self.before != self.after


def exhibits(runs: PairedRuns) -> list[Exhibit]:
    old, new = (game_of(side.spec).exhibits(side.spec) for side in runs.sides)
    found = []
    for title in {**old, **new}:
        before, after = (offered[title]() if title in offered else None for offered in (old, new))
        image = Image.of(before) if before else None
        found.append(Exhibit(title, image, image if after == before else Image.of(after) if after else None))
    return found
