"""The cache on disk, for whatever is slow to make and can be made again: kernels, programs and runs.

Each entry is one file with a checksum, written whole, so processes need no lock. One that is damaged or cannot be
written is only a miss.
"""

import hashlib
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from workbench.base.atomic import drafted, write_atomically
from workbench.base.errors import SpecError
from workbench.base.paths import as_path

KEPT_DAYS = 30  # chosen
_ENTRIES = f"*{'[0-9a-f]' * 32}.entry*"  # and the drafts of writes that were cut short
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_home() -> Path:
    chosen = os.environ.get("WORKBENCH_CACHE_DIR")
    return as_path(chosen).absolute() if chosen else user_cache_path("game-balance-workbench", appauthor=False)


def can_be_written() -> bool:
    try:
        with drafted(cache_home() / "probe", b""):
            return True
    except OSError:
        return False


@dataclass(frozen=True)
class Store:
    """Entries of one `kind`, which names their folder in the cache. The `most` that were used last are kept.

    A key is any text, and must hold all that its entry depends on.
    """

    kind: str | Path
    most: int

    def get(self, key: str) -> bytes | None:
        try:
            saved = (file := self._file(key)).read_bytes()
        except OSError:
            return None
        with suppress(OSError):
            os.utime(file)
        checksum, body = saved[:_CHECKSUM_BYTES], saved[_CHECKSUM_BYTES:]
        return body if checksum == hashlib.sha256(body).digest() else None

    def put(self, key: str, body: bytes) -> None:
        with suppress(SpecError, OSError):
            file = write_atomically(self._file(key), hashlib.sha256(body).digest() + body)
            _prune(file.parent, self.most)
            _prune_unused(file.parents[1])

    def _file(self, key: str) -> Path:
        name = hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()[:32]
        return cache_home() / self.kind / f"{name}.entry"


def _prune(folder: Path, most: int | None = None) -> None:
    """Delete the entries that are long unused, and all but the latest. Other files are left alone."""
    oldest = time.time() - KEPT_DAYS * 86_400
    with suppress(OSError):  # another process may be pruning too
        entries = sorted(((file.stat().st_mtime, file) for file in folder.glob(_ENTRIES)), reverse=True)
        for rank, (used, file) in enumerate(entries):
            if used < oldest or (most is not None and rank >= most):
                file.unlink()
        if entries:
            folder.rmdir()  # only if none is left


@cache
def _prune_unused(home: Path) -> None:
    """Once a process, since nothing may ever write to a kind again."""
    for folder in home.iterdir():
        _prune(folder)
