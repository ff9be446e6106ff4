import pytest

import workbench as wb


@pytest.fixture(scope="session")
def ashdeck():
    return wb.load("cards")


@pytest.fixture(scope="session")
def ember():
    return wb.load("cards-rich")
