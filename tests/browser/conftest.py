import pytest

from tests.browser.lab import running_lab
from tests.programs import require_chromium


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    require_chromium()
    with running_lab(tmp_path_factory.mktemp("lab")) as running:
        yield running
