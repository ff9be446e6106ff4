"""Unsaved edits, kept outside the designer's folder so that they outlive the kernel."""

import hashlib
import json
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_data_dir
from pydantic import BaseModel

from workbench.base.errors import SpecError
from workbench.base.json_files import read_json, write_json
from workbench.game.edits import edits_between
from workbench.game.replays import cases
from workbench.spec.model import Spec

DRAFT_VERSION = 1
_KEPT_SECONDS = 30 * 24 * 3600  # chosen
_MOST_OFFERED = 5  # chosen


class Draft(BaseModel):
    """`edits` were made to the spec whose hash is `base_hash`."""

    draft_version: int
    base_hash: str
    edits: dict[str, Any]


def read_draft(file: Path) -> Draft:
    return cases.parsed(Draft, read_json(file), file, "draft_version", DRAFT_VERSION)


def discard(file: Path) -> None:
    with suppress(OSError):
        file.unlink()


class Drafts:
    """One board's own draft, and those that earlier boards left in the same `place`. No two boards share a file."""

    def __init__(self, place: object, base: Spec) -> None:
        self._base = base
        self._folder = Path(jupyter_data_dir(), "workbench", "drafts")
        self._prefix = hashlib.sha256(json.dumps([place, base.game, base.id]).encode()).hexdigest()[:24]
        self._file = self._folder / f"{self._prefix}-{time.time_ns()}-{secrets.token_hex(4)}.json"
        for file in self._folder.glob("*.json"):
            with suppress(OSError):
                if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    file.unlink()

    def keep(self, spec: Spec) -> None:
        if edits := edits_between(self._base, spec):
            write_json(self._file, {"draft_version": DRAFT_VERSION, "base_hash": self._base.hash, "edits": edits})
        else:
            self.clear()

    def clear(self) -> None:
        discard(self._file)

    def earlier(self) -> dict[Path, Draft]:
        """The newest few, newest first. One that cannot be read is left alone."""
        found = {}
        for file in sorted(set(self._folder.glob(f"{self._prefix}-*.json")) - {self._file}, reverse=True):
            with suppress(SpecError):
                found[file] = read_draft(file)
        return dict(list(found.items())[:_MOST_OFFERED])
