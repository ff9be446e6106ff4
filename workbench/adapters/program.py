"""Running a designer's program on one batch of seeds. No shell is used."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import file_digest, sha256
from pathlib import Path
from typing import IO, Any

from workbench.base.errors import SpecError, brief
from workbench.base.paths import PathLike, as_path, stamp_of

_POLL_SECONDS = 0.005
_LINES_SHOWN, _LINE_BYTES = 15, 300
_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


@dataclass(frozen=True)
class Launch:
    """What one start of the program gave. `failure` completes "the program ...", and is empty after a clean exit."""

    written: bytes
    failure: str
    last_output: str
    seconds: float


class ExternalProgram:
    """It always runs in the folder that was current when it was named."""

    def __init__(self, argv: Sequence[PathLike], timeout: float, watch: Iterable[PathLike]) -> None:
        self._argv, self.timeout, self._folder = _checked(argv), timeout, Path.cwd()
        if not (found := shutil.which(as_path(self._argv[0]))):
            raise SpecError(f"argv: {self._argv[0]!r} is not a program that can be run, here or on PATH")
        self._executable = Path(found).absolute()
        self._watched = [as_path(path).absolute() for path in watch]
        if missing := [path for path in self._watched if not path.exists()]:
            raise SpecError(f"watch: {missing[0]} does not exist")
        self._digests: dict[tuple[Any, ...], str] = {}
        self._outputs: set[Path] | None = None

    def __str__(self) -> str:
        return shlex.join(self._argv)

    def launch(self, job: dict[str, Any]) -> Launch:
        before = {file: stamp_of(file) for file in self._files()} if self._outputs is None else None
        with tempfile.TemporaryDirectory(prefix="workbench-", ignore_cleanup_errors=True) as folder:
            path, out = Path(folder, "job.json"), Path(folder, "out.jsonl")
            path.write_text(json.dumps(job | {"out": out.as_posix()}, ensure_ascii=False), encoding="utf-8")
            out.touch()
            started = time.monotonic()
            failure, output = self._run(path, out)
            launch = Launch(out.read_bytes() if out.is_file() else b"", failure, output, time.monotonic() - started)
        if before is not None:  # such as a log that the command names
            self._outputs = {file for file in self._files() if before.get(file) != stamp_of(file)}
        return launch

    def _run(self, job: Path, out: Path) -> tuple[str, str]:
        try:
            process = subprocess.Popen(
                [str(self._executable), *self._argv[1:]],
                cwd=self._folder,
                env=os.environ | {"WORKBENCH_JOB": str(job)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        except OSError as error:
            return f"could not be started: {error.strerror}", ""
        lines: deque[bytes] = deque(maxlen=_LINES_SHOWN)
        reader = threading.Thread(target=_keep_last, args=(process.stdout, lines), daemon=True)
        try:
            reader.start()
            failure = self._wait(process, out)
        finally:
            _kill(process)
        reader.join(1 if failure else 0.1)  # a child that it left behind may hold the pipe
        return failure, _COLOURS.sub("", b"\n".join(lines.copy()).decode(errors="replace"))

    def _wait(self, process: "subprocess.Popen[bytes]", out: Path) -> str:
        """It polls, since a thread that is blocked cannot be stopped at an interrupt."""
        seen, seen_at = stamp_of(out), time.monotonic()
        while (code := process.poll()) is None:
            time.sleep(_POLL_SECONDS)
            if (stamp := stamp_of(out)) != seen:
                seen, seen_at = stamp, time.monotonic()
            elif time.monotonic() - seen_at > self.timeout:
                return f"was stopped, after {self.timeout:g} s in which it neither wrote to `out` nor quit"
        if code < 0:
            return f"crashed ({signal.strsignal(-code)})"
        return f"failed with exit code {code}" if code else ""

    def fingerprint(self) -> str:
        """Of its arguments, and of the files that they and `watch` name. An installed program counts by its name."""
        words = [Path(word).name if os.path.exists(self._folder / word) else word for word in self._argv[1:]]  # noqa: PTH110 (it never raises)
        files = [self._digest(file) for file in self._files() if file not in (self._outputs or ())]
        return sha256(json.dumps([Path(self._argv[0]).stem, words, files]).encode()).hexdigest()[:12]

    def _files(self) -> list[Path]:
        is_installed = str(self._executable) in (shutil.which(self._executable.name), sys.executable)
        files = [*([] if is_installed else [self._executable]), *(self._folder / word for word in self._argv[1:])]
        for path in self._watched:
            inside = [file for file in path.rglob("*") if "/." not in f"/{file.relative_to(path).as_posix()}"]
            files += [path, *sorted(inside)]
        return [file for file in files if os.path.isfile(file)]  # noqa: PTH113 (it never raises)

    def _digest(self, file: Path) -> str:
        if (key := (file, *stamp_of(file))) not in self._digests:
            with suppress(OSError), file.open("rb") as content:
                self._digests[key] = file_digest(content, "sha256").hexdigest()
        return self._digests.get(key, "")


def _checked(argv: Any) -> list[str]:
    is_list = isinstance(argv, list | tuple) and all(isinstance(word, str | os.PathLike) for word in argv)
    if not (is_list and argv and all("\0" not in str(word) for word in argv)):
        raise SpecError(
            f'argv: must be a list of words, such as ["godot3-server", "-s", "balance.gd"], not {brief(argv)}. '
            "No shell is used"
        )
    return [os.fspath(word) for word in argv]


def _keep_last(output: IO[bytes], lines: deque[bytes]) -> None:
    with output:
        while line := output.readline(_LINE_BYTES):
            if line.strip():
                lines.append(line.rstrip())


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """With its children, since a launcher may have started the real program."""
    if process.poll() is not None:
        return
    import psutil

    children = []
    with suppress(psutil.Error):
        children = psutil.Process(process.pid).children(recursive=True)
    for each in [process, *children]:
        with suppress(psutil.Error):
            each.kill()
    process.wait()
