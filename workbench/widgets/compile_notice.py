"""Says that kernels are being compiled, while they are, and leaves nothing behind."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from workbench.widgets.cell import kernel_shell


@contextmanager
def compile_notice(text: str) -> Iterator[None]:
    if kernel_shell():
        from workbench.widgets.toast import Toast

        toast = Toast(text=text)
        try:
            yield
        finally:
            toast.layout.close()
            toast.close()
    elif sys.stderr and sys.stderr.isatty():
        line = text[: shutil.get_terminal_size().columns - 1]  # a line that wrapped could not be rubbed out
        print(line, end="\r", file=sys.stderr, flush=True)
        try:
            yield
        finally:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
    else:
        yield
