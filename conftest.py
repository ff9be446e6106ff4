"""Settings for every test, the notebooks' kernels included."""

import os
import signal
import sys
import tempfile

import pytest
from hypothesis import settings
from xdist.scheduler import LoadFileScheduling

# Without this, an index past an array in a kernel silently overwrites the next field.
os.environ["NUMBA_BOUNDSCHECK"] = "1"

# Hundreds of tests start Python anew, and each would compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# A shell's background job ignores Ctrl-C, and the tests of interrupts would wait for it in vain.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

_user_data = tempfile.TemporaryDirectory()
os.environ["WORKBENCH_DATA_DIR"] = _user_data.name
os.environ["WORKBENCH_HISTORY"] = "off"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Whatever needs a kernel or a browser is slow. Other slow tests are marked where they stand."""
    for item in items:
        if item.path.suffix == ".ipynb" or item.path.parent.name == "browser":
            item.add_marker(pytest.mark.slow)


class _BrowserTestsTogether(LoadFileScheduling):
    """They share one JupyterLab, which would start again after each visit to another folder."""

    def _split_scope(self, nodeid: str) -> str:
        return "browser" if nodeid.startswith("tests/browser/") else super()._split_scope(nodeid)


def pytest_xdist_make_scheduler(config: pytest.Config, log: object) -> LoadFileScheduling:
    """A notebook's cells share a kernel, so each file stays with one worker."""
    return _BrowserTestsTogether(config, log)
