import pytest

from tests.tools.dice import Dice, DiceSpec


@pytest.fixture
def dice():
    Dice.runs = 0
    return DiceSpec(id="dice")
