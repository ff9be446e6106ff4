"""The kinds of column that only a designer's own game has."""

import enum
from typing import Literal

import pytest
from pydantic import create_model

from tests.tables.files import SAMPLES, load, refusal
from workbench.kit import Spec
from workbench.spec.fields import Id, Model, Table


class Element(enum.Enum):
    FIRE = "fire"
    ICE = "ice"


class Spell(Model):
    id: Id
    reach: int | None
    uses: int | None = 5
    word: str | None = "abra"
    element: Element = Element.FIRE
    cost: Literal[1, 2, "X"] = 1
    code: int = 0


class Grimoire(Spec):
    game: str = "grimoire"
    spells: Table[Spell] = ()


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_they_come_back_unchanged(tmp_path, ending):
    spec = Grimoire(
        spells=[
            Spell(id="a", reach=None, uses=None, word=None, element=Element.ICE, cost="X", code=2**62 + 1),
            Spell(id="null", reach=2, word="null", cost=2),
            Spell(id="c", reach=2, word=""),
        ]
    )
    assert Grimoire().with_table("spells", spec.save_table("spells", tmp_path / f"s.{ending}")).spells == spec.spells


def test_they_are_typed_plainly(tmp_path):
    (spell,) = load(tmp_path, Grimoire(), "spells", "id,reach,uses,element,cost\na,null,,Ice,x\n").spells
    assert (spell.reach, spell.uses, spell.element, spell.cost) == (None, 5, Element.ICE, "X")
    assert "Allowed: fire, ice" in refusal(tmp_path, Grimoire(), "spells", "id,reach,element\na,1,mud\n")


@pytest.mark.parametrize("default", [None, 2, ...])
def test_null_is_none_whatever_the_default(tmp_path, default):
    row = create_model("Row", __base__=Model, id=Id, cost=(int | None, default), note=(str | None, None))
    spec = create_model("Hand", __base__=Spec, game=(str, "hand"), cards=(Table[row], ()))()
    assert [card.cost for card in spec.with_table("cards", SAMPLES / "null_cost.csv").cards] == [1, None, None]
    cards = load(tmp_path, spec, "cards", "id,cost,note\na,N/A,None\nb,-,NULL\nc,None,'NULL\n").cards
    assert [(card.cost, card.note) for card in cards] == [(None, "None"), (None, None), (None, "NULL")]


@pytest.mark.parametrize("fenced", ["```csv\n{}```\n", "```\r\n{}```", "Here it is:\n\n~~~~ csv\n{}  ~~~~\n"])
def test_a_markdown_fence_is_no_row(tmp_path, fenced):
    row = create_model("Row", __base__=Model, id=Id, cost=(int, 1))
    spec = create_model("Hand", __base__=Spec, game=(str, "hand"), cards=(Table[row], ()))()
    cards = load(tmp_path, spec, "cards", fenced.format("id,cost\na,2\nb\n")).cards
    assert [(card.id, card.cost) for card in cards] == [("a", 2), ("b", 1)]
    assert "looks like a note" in refusal(tmp_path, spec, "cards", "```\nid,cost\na,2\n```\nEnjoy\n")
