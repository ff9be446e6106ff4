"""The JSON reports of a manifest's checks: one of the hard checks, and one of the soft check."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.base.atomic import write_atomically
from workbench.base.folders import workspace
from workbench.base.json_files import read_json, write_json
from workbench.kit import SpecError

if TYPE_CHECKING:
    from workbench.games.cards.handoff.hard_checks import ManifestCheck

CHECK_REPORT_VERSION = 1


class Reports:
    """The folder that one command's reports go to. By default it is the workspace's exports/checks."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder, self._is_ours = folder or workspace() / "exports" / "checks", folder is None
        self._taken: set[str] = set()

    def write(self, manifest: Path, found: "ManifestCheck | SpecError") -> tuple[Path, Path]:
        """`found` is an error for a manifest that could not be checked. Returns the two files."""
        name = self._free_name(manifest.stem)
        hard, soft = (self._folder / f"{name}.{check}.json" for check in ("hard", "soft"))
        try:
            for path in (hard, soft):
                if path.exists() and "check_report_version" not in read_json(path):
                    raise SpecError(f"{path}: exists, and is not a check's report")
            if self._is_ours and not self._folder.exists():
                write_atomically(self._folder / ".gitignore", b"*\n")  # keeps the reports out of git
        except OSError as error:
            raise SpecError(f"{self._folder}: cannot be written: {error.strerror}") from None
        for path, check, body in ((hard, "hard", _hard), (soft, "soft", _soft)):
            head = {"check_report_version": CHECK_REPORT_VERSION, "check": check, "manifest": manifest.as_posix()}
            if isinstance(found, SpecError):
                write_json(path, head | {"passed": False, "error": str(found)})
            else:
                write_json(path, head | {"spec": found.spec.id, "specHash": found.spec.hash} | body(found))
        return hard, soft

    def _free_name(self, stem: str) -> str:
        """Manifests in different folders may share a name."""
        name, number = stem, 1
        while name.casefold() in self._taken:
            name = f"{stem}-{(number := number + 1)}"
        self._taken.add(name.casefold())
        return name


def _hard(found: "ManifestCheck") -> dict[str, Any]:
    checks = [{"name": name, "passed": not lines, "differences": lines} for name, lines in found.checks.items()]
    return {"passed": found.passed, "checks": checks, "warnings": found.stale_pages}


def _soft(found: "ManifestCheck") -> dict[str, Any]:
    if not found.spreads:
        return {"passed": False, "error": "not run: it needs valid sampling and tolerances"}
    metrics = [
        {
            "name": name,
            "passed": spread.is_steady,
            "spread": spread.width,
            "tolerancePermille": spread.tolerance,
            "values": list(spread.values),
            "pools": found.pools[name]._asdict(),
        }
        for name, spread in found.spreads.items()
    ]
    return {"passed": all(metric["passed"] for metric in metrics), "metrics": metrics}
