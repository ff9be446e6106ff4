"""Settings for every test, the notebooks' kernels included."""

import os
import tempfile

import pytest
from hypothesis import settings

# Without this, an index past an array in a kernel silently overwrites the next field.
os.environ["NUMBA_BOUNDSCHECK"] = "1"

_user_data = tempfile.TemporaryDirectory()
os.environ["WORKBENCH_DATA_DIR"] = _user_data.name

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Whatever needs a kernel or a browser is slow. Other slow tests are marked where they stand."""
    for item in items:
        if item.path.suffix == ".ipynb" or item.path.parent.name == "browser":
            item.add_marker(pytest.mark.slow)
