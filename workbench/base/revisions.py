"""Files as they were at a revision of their git repository. The repository is only read."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.base.errors import SpecError, brief
from workbench.base.paths import PathLike, as_path

# Chosen. Of a repository that is larger than this, a game gets its code and tables, and not its art.
_MOST_BYTES = 100_000_000
_CODE_AND_TABLES = {".py", ".json", ".geojson", ".csv", ".tsv", ".txt", ".xlsx", ".ods", ".toml", ".yaml", ".yml"}


class Revision:
    """One commit of the repository that holds `file`. Copies of its files are made under `scratch`."""

    def __init__(self, name: str, file: PathLike, scratch: Path) -> None:
        self._copies, self._index = scratch / "files", scratch / "index"
        # The file's folder may have been deleted since.
        self._top = next(folder for folder in as_path(file).resolve().parents if folder.is_dir())
        top = self._git(f"{file}: is not in a git repository that can be read", "rev-parse", "--show-toplevel")
        self._top = Path(top.removesuffix("\n")).resolve()
        unknown = f"the repository of {file} has no revision {brief(name)}"
        if not name or name.startswith("-") or "\0" in name:
            raise SpecError(unknown)
        advice = "In a shallow or fresh clone, fetch it first, and try origin/ before a branch's name"
        self.commit = self._git(f"{unknown}. {advice}", "rev-parse", "--verify", "-q", f"{name}^{{commit}}").strip()
        self.name = name
        listing = self._git(f"{self}: cannot be read", "ls-tree", "-rlz", self.commit)
        entries = [entry.partition("\t") for entry in listing.split("\0") if entry]
        self._sizes = {path: int(about.split()[3]) for about, _, path in entries if about.split()[1] == "blob"}

    def __str__(self) -> str:
        return self.commit[:10] if self.commit.startswith(self.name) else f"{self.name} ({self.commit[:10]})"

    def copy_of(self, file: PathLike) -> Path:
        """A copy of the file as it was."""
        self._copy([inside := self._inside(file)])
        return self._copies / inside

    def copy_of_program(self, file: PathLike) -> Path:
        """The same, amid copies of the modules and data files that it may read."""
        inside, is_small = self._inside(file), sum(self._sizes.values()) <= _MOST_BYTES
        self._copy(path for path in self._sizes if is_small or Path(path).suffix.lower() in _CODE_AND_TABLES)
        return self._copies / inside

    def copy_of_folder(self, folder: Path) -> Path:
        """Where the copies of a folder's files are. A folder outside the repository stays as it is."""
        if not folder.resolve().is_relative_to(self._top):
            return folder
        (copy := self._copies / folder.resolve().relative_to(self._top)).mkdir(parents=True, exist_ok=True)
        return copy

    def _inside(self, file: PathLike) -> str:
        whole = as_path(file).resolve()
        if not whole.is_relative_to(self._top):
            raise SpecError(f"{file}: is outside the repository of revision {self}")
        if (inside := whole.relative_to(self._top).as_posix()) not in self._sizes:
            raise SpecError(f"{file}: is not in revision {self}. It may be new, renamed, or never committed")
        return inside

    def _copy(self, paths: Iterable[str]) -> None:
        """Through an index of our own, so that the repository's is left alone."""
        failure, prefix = f"{self}: cannot be read", f"--prefix={self._copies.as_posix()}/"
        self._git(failure, "read-tree", "--no-sparse-checkout", self.commit)
        self._git(failure, "checkout-index", "-fz", "--stdin", prefix, given="".join(f"{path}\0" for path in paths))

    def _git(self, failure: str, *arguments: str, given: str = "") -> str:
        if not (program := shutil.which("git")):
            raise SpecError("reading a revision needs git, which is not installed or not on PATH")
        # A hook is handed these, and they would be wrong from another folder.
        environment = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_WORK_TREE")}
        done = subprocess.run(
            [program, "-c", "core.splitIndex=false", *arguments],
            cwd=self._top,
            env=environment | {"GIT_INDEX_FILE": str(self._index)},
            input=os.fsencode(given),
            capture_output=True,
            check=False,
        )
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise SpecError(f"{failure}. git says: {said}" if said else failure)
        return os.fsdecode(done.stdout)


@contextmanager
def revision_of(file: PathLike, name: str) -> Iterator[Revision]:
    """The copies last until the block ends."""
    with tempfile.TemporaryDirectory(prefix="workbench-", ignore_cleanup_errors=True) as scratch:
        yield Revision(name, file, Path(scratch).resolve())
