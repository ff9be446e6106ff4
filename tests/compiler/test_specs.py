"""What compiled rules read of a spec is what Python reads, whatever its annotations say."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, NamedTuple

import pytest

import workbench as wb
from tests.compiler.one_move import OneMoveSpec, one_move_game
from workbench import kit
from workbench.game.registry import register_kept
from workbench.spec.fields import bounds_lifted
from workbench.turns.programs import RunsAsPython

pytestmark = pytest.mark.slow


class Card(kit.Model):
    id: kit.Id
    power: int = 3

    def damage(self):
        return self.power

    @cached_property
    def double(self):
        return 2 * self.power


class Dragon(Card):
    wings: int = 2

    def damage(self):
        return 10 * super().damage()


class Step(NamedTuple):
    count: int
    cost: float


@dataclass(frozen=True)
class Rune:
    level: int


class Effect(kit.Model):
    amount: int
    then: "Effect | None" = None


IMP = Card(id="imp")


class Lair(OneMoveSpec):
    cards: kit.Table[Card] = (IMP, Dragon(id="dragon"))
    favourite: Card = IMP
    twin: Card = Card(id="imp")
    rate: Annotated[float, kit.Number(0, 9)] = 3
    steps: tuple[Step, ...] = (Step(2, 0.5), Step(0, 1.5))
    prices: dict[str, int] = {f"item {number}": number for number in range(20)}
    runes: tuple[Rune, ...] = (Rune(1), Rune(1))
    effect: Effect = Effect(amount=1, then=Effect(amount=20))
    anything: Any = (1, 2.5)
    blob: bytes = b"x"


@pytest.fixture(autouse=True)
def _own_register():
    with register_kept():
        yield


def total_of(effect):
    return 0 if effect is None else effect.amount + total_of(effect.then)


RULES = (
    (lambda spec, s: sum(card.damage() + card.double for card in spec.cards), 45),
    (lambda spec, s: sum(card.wings for card in spec.cards if isinstance(card, Dragon)), 2),
    (lambda spec, s: (spec.favourite is spec.cards[0]) + 2 * (spec.twin is spec.cards[0]), 1),
    (lambda spec, s: spec.cards.index(spec.twin) + len({spec.twin, spec.favourite, *spec.cards}), 2),
    (lambda spec, s: spec.rate * 1103515245 * 1103515245 % 100 + isinstance(spec.rate, int), 76),
    (lambda spec, s: sum(count * cost for count, cost in spec.steps) + bool(spec.steps[s.one].count), 1),
    (lambda spec, s: spec.prices["item 17"] + spec.prices.get("none", 100), 117),
    (lambda spec, s: len(set(spec.runes)) + (spec.runes[0] is spec.runes[1]) + total_of(spec.effect), 22),
    (lambda spec, s: sum(spec.anything), 3.5),
)


def test_rows_of_a_subclass_defaults_and_nested_values():
    class Choosing(Lair):
        which: int = 0

    functions = tuple(rule for rule, _ in RULES)
    one_move_game(lambda spec, s: functions[spec.which](spec, s), Choosing)
    for which, (_, expected) in enumerate(RULES):
        with warnings.catch_warnings(action="error", category=RunsAsPython):
            rows = wb.simulate(Choosing(which=which), 1)
        assert rows.attrs["compiled"]
        assert rows["score_0"][0] == expected


def test_a_row_of_a_new_subclass_gets_a_new_program():
    class Giant(Card):
        def damage(self):
            return 1000

    one_move_game(lambda spec, s: spec.cards[-1].damage(), Lair)
    scores = [wb.simulate(spec, 1)["score_0"][0] for spec in (Lair(), Lair(cards=(IMP, Giant(id="giant"))))]
    assert scores == [30, 1000]


def test_a_field_that_machine_code_cannot_read_is_named():
    one_move_game(lambda spec, s: len(spec.blob), Lair)
    with pytest.warns(RunsAsPython, match="a bytes of the spec"):
        assert wb.simulate(Lair(), 1)["score_0"][0] == 1


def test_a_number_outside_its_bounds_is_still_read_as_it_is():
    class Bounded(OneMoveSpec):
        size: Annotated[int, kit.Number(1, 6)] = 6

    one_move_game(lambda spec, s: 20 // spec.size + 100 * (spec.size < 1), Bounded)
    with bounds_lifted():
        specs = [Bounded(size=size) for size in (6, 1, -3, 2**40)]
    assert [wb.simulate(spec, 1)["score_0"][0] for spec in specs] == [3, 20, 93, 0]
