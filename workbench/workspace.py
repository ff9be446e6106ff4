"""A designer's folder, and laying the shipped files into it."""

import os
from pathlib import Path

from workbench.base.atomic import write_atomically
from workbench.base.folders import workspace
from workbench.base.paths import shipped

START = Path("notebooks", "00-start.ipynb")

# The manifest names files under exports/handoff as its consumers, so they travel with it.
_LAID_OUT = {"notebooks": "*.ipynb", "specs": "**/*.json", "exports/handoff": "*.*"}


def laid_out_around() -> Path:
    """The workspace of the current folder, if it has been laid out. No files are put in any other folder above."""
    root = workspace()
    return root if (root / START).is_file() else Path()


def lay_out(folder: Path) -> list[Path]:
    """Copy the shipped files that `folder` lacks. Returns the ones there that differ, untouched."""
    differing = []
    for kind, pattern in _LAID_OUT.items():
        for source in sorted(shipped(kind).glob(pattern)):
            target = folder / kind / source.relative_to(shipped(kind))
            if not os.path.lexists(target):
                write_atomically(target, source.read_bytes())
            elif not target.is_file() or target.read_bytes() != source.read_bytes():
                differing.append(target)
    return differing
