import pytest

from tests.lab.dice import Dice, DiceSpec


@pytest.fixture
def dice():
    Dice.runs = 0
    return DiceSpec(id="dice")
