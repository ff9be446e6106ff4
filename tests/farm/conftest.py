import pytest

import workbench as wb


@pytest.fixture(scope="package")
def spec():
    return wb.load("farm")
