import os

import pytest

from tests.browser.lab import find_chromium, running_lab


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    if not find_chromium():
        reason = "the browser tests need Chromium: put `chromium` on PATH, or set WORKBENCH_CHROMIUM"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with running_lab(tmp_path_factory.mktemp("lab")) as running:
        yield running
