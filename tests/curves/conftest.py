import pytest

from tests.curves.purse import Purse, PurseSpec


@pytest.fixture
def purse():
    Purse.moves = 0
    return PurseSpec(id="purse")
