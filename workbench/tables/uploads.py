"""Files that come one at a time, as in the editor. A sheet that needs another waits for it."""

from workbench.base.errors import SpecError
from workbench.game.mending import AnySpec, Mended
from workbench.spec.model import Spec
from workbench.tables.importing import SheetNeeded, imported
from workbench.tables.sources import Source


class Uploads:
    """`sources` has the files to read together, the latest last. `needed` is the table that they wait for."""

    def __init__(self) -> None:
        self.sources: list[Source] = []
        self.needed = ""
        self._awaited: set[str] = set()

    def add(self, spec: Spec, source: Source) -> None:
        """It joins the waiting files if it holds a table that they need, or corrects one of them."""
        tables = _tables_in(spec, source) if self._awaited else set()
        if tables.isdisjoint(self._awaited):
            self.sources, self._awaited = [], set()
        self.sources = [*(other for other in self.sources if tables.isdisjoint(_tables_in(spec, other))), source]

    def read(self, spec: AnySpec) -> Mended[AnySpec]:
        self.needed = ""
        try:
            found = imported(spec, self.sources)
        except SpecError as error:
            if not (alone := self._latest_alone(spec)):
                if isinstance(error, SheetNeeded):
                    self.needed = error.table
                    self._awaited.update([error.table], *(_tables_in(spec, source) for source in self.sources))
                raise
            waiting, self.sources = ", ".join(source.file for source in self.sources[:-1]), self.sources[-1:]
            found = Mended(alone.spec, [f"{waiting} still does not fit, and was left out. {error}", *alone.remarks])
        self._awaited = set()
        return found

    def _latest_alone(self, spec: AnySpec) -> Mended[AnySpec] | None:
        """A waiting sheet with a slip in it must not keep a good one out."""
        try:
            return imported(spec, self.sources[-1:]) if self.sources[1:] else None
        except SpecError:
            return None


def _tables_in(spec: Spec, source: Source) -> set[str]:
    try:
        return {table.name for table, _ in source.sheets(type(spec))}
    except SpecError:  # the import will say what is wrong with it
        return {source.table or ""}
