"""A row of a subclass keeps its class, its methods and its own fields, whichever way its spec travels."""

import json
import pickle
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import cloudpickle
import pandas as pd
import pytest
from pydantic import Field

import workbench as wb
from workbench import kit
from workbench.checks.vectors import game_vectors
from workbench.game.edits import edits_between, with_edits
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.loading.pinned import pinned
from workbench.game.registry import register_kept

Amount = Annotated[int, kit.Number(0, 9)]

LAIR = """
from typing import Annotated
from workbench import kit

class Card(kit.Model):
    id: kit.Id
    power: Annotated[int, kit.Number(0, 9)] = 3
    def damage(self): return self.power

class Dragon(Card):
    breath: Annotated[int, kit.Number(0, 9)] = 0
    def damage(self): return 10 * self.power + self.breath

class LairSpec(kit.Spec):
    game: str = "lair"
    cards: kit.Table[Card] = (Card(id="imp"), Dragon(id="dragon", breath=2))

class LairState(kit.State):
    done: bool

class Lair(kit.TurnGame):
    spec_type, state_type, compiled = LairSpec, LairState, False
    def moves(self, spec): return ["go"]
    def apply(self, spec, s, move, rng): s.done = True
    def over(self, spec, s): return s.done
    def score(self, spec, s, player): return spec.cards[-1].damage()
"""


@pytest.fixture
def game(tmp_path):
    """Loads the game, with an edit to its file."""

    def loaded(old="", new="", name="lair.py"):
        assert old in LAIR
        (tmp_path / name).write_text(LAIR.replace(old, new), encoding="utf-8")
        return wb.load_game(tmp_path / name)

    with register_kept():
        yield loaded


@pytest.fixture
def lair(game):
    game()
    return wb.load("lair")


def damage(spec):
    return [card.damage() for card in spec.cards]


def variants(spec):
    """Each with its rows' damage, worked by hand."""
    card, dragon = map(type, spec.cards)
    return [
        (spec, [3, 32]),
        (spec.change({"cards.dragon.power": 4}), [3, 42]),
        (spec.change({"cards.dragon.breath": 5}), [3, 35]),
        (spec.change({"cards.dragon": {"id": "dragon", "power": 5}}), [3, 52]),
        (spec.change({"cards.dragon.id": "wyrm"}), [3, 32]),
        (spec.change({"cards": [spec.cards[0], card(id="wyrm")]}), [3, 3]),
        (spec.change({"cards.dragon": card(id="dragon")}), [3, 3]),
        (spec.change({"cards.dragon": card(id="dragon")}).change({"cards.dragon.power": 1}), [3, 1]),
        (spec.change({"cards.imp": dragon(id="imp")}).change({"cards.imp.breath": 1}), [31, 32]),
    ]


def test_changed_and_saved_rows_keep_their_class_and_each_has_its_own_hash(lair, tmp_path):
    for spec, expected in variants(lair):
        opened = wb.load(spec.save(tmp_path / "spec.json"))
        assert damage(spec) == damage(opened) == expected and opened.hash == spec.hash
        assert damage(with_edits(lair, json.loads(json.dumps(edits_between(lair, spec)))).spec) == expected
        assert bool(lair.differences(spec)) == (spec is not lair)
    assert len({spec.hash for spec, _ in variants(lair)}) == len(variants(lair))
    assert lair.differences(variants(lair)[6][0])["cards.dragon.$class"] == ("Dragon", "Card")


def test_a_file_that_names_no_class_takes_that_of_the_default_row(lair, tmp_path):
    rows = [{"id": "imp", "power": 3}, {"id": "dragon", "power": 3}]
    (tmp_path / "old.json").write_text(json.dumps({"game": "lair", "cards": rows}))
    assert damage(opened := wb.load(tmp_path / "old.json")) == [3, 32]
    assert opened.hash == lair.hash == "058473f81c69"  # as release 0.1 gave it


def test_replays_and_cases_play_the_subclass(lair, tmp_path):
    play = wb.play(variants(lair)[4][0]).finish()
    for path in (play.save(tmp_path / "replay.json"), play.save_case(tmp_path / "case.json")):
        assert damage(wb.replay(path).spec) == [3, 32]


def test_a_sheet_changes_the_numbers_and_leaves_the_class(lair, tmp_path):
    lair = lair.change({"origins": {"*": "given"}})
    assert lair.with_table("cards", lair.save_table("cards", tmp_path / "cards.csv")).to_data() == lair.to_data()
    edited = lair.with_table("cards", pd.DataFrame({"id": ["dragon", "rat"], "power": [4, 1]}))
    assert damage(edited) == [42, 1]
    assert [edited.origin(f"cards.dragon.{name}") for name in ("power", "breath")] == ["chosen", "given"]


def test_a_sheet_is_held_to_the_bounds_of_the_subclass(game):
    game("    breath:", "    power: Annotated[int, kit.Number(3, 9)] = 3\n    breath:")
    with pytest.raises(wb.SpecError, match="must be a whole number from 3 to 9, not 1"):
        wb.load("lair").with_table("cards", pd.DataFrame({"id": ["dragon"], "power": [1]}))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cards.dragon.breath": 10}, "^lair: cards.dragon.breath: must be a whole number from 0 to 9, not 10$"),
        ({"cards.dragon": {"id": "dragon", "breth": 1}}, "unknown key 'breth'. Did you mean 'breath'"),
        ({"cards.imp": {"id": "imp", "$class": "Dragn"}}, "unknown class 'Dragn'. Did you mean 'Dragon'"),
        ({"cards.imp": {"id": "imp", "$class": "LairSpec"}}, "unknown class 'LairSpec'"),
        ({"cards.imp": {"id": "imp", "$class": []}}, "unknown class"),
    ],
)
def test_a_bad_row_is_refused(lair, changes, message):
    with pytest.raises(wb.SpecError, match=message):
        lair.change(changes)


def test_two_classes_of_one_name_are_not_saved_as_one(lair):
    def times(factor):
        class Giant(type(lair.cards[0])):
            def damage(self):
                return factor * self.power

        return Giant(id=f"x{factor}")

    with pytest.raises(wb.SpecError, match="cards.x2: two classes are called Giant"):
        lair.change({"cards": [times(2), times(3)]}).to_data()


def test_sweeps_and_comparisons_see_the_fields_of_the_subclass(lair):
    assert wb.sweep(lair, {"cards.dragon.breath": [0, 7]}, 2).table["score_0"].tolist() == [30, 37]
    assert wb.compare(lair, lair.change({"cards.dragon.breath": 7}), 10).table.loc["score_0", "diff"] == 5


def test_the_fingerprint_covers_the_subclass_and_what_the_hash_leaves_out(game):
    edits = [
        (),
        ("10 * self", "11 * self"),
        ("breath=2", "breath=3"),
        ('Dragon(id="dragon", breath=2)', 'Card(id="d")'),
    ]
    assert len({rules_fingerprint(game(*edit)) for edit in edits}) == len(edits)
    assert rules_fingerprint(game()) == rules_fingerprint(game('Card(id="imp")', 'Card(id="imp", power=1)'))


def test_a_version_of_the_rules_that_lacks_the_subclass_plays_its_own_row(game):
    start, end = LAIR.index("class Dragon"), LAIR.index("class LairState")
    plain = 'class LairSpec(kit.Spec):\n    game: str = "lair"\n    cards: kit.Table[Card] = (Card(id="dragon"),)\n'
    old, new = game(LAIR[start:end], plain, "old.py"), game()
    assert damage(pinned(old, wb.load("lair").to_data(), other=new.spec_type)) == [3, 3]
    assert damage(pinned(new, old.spec_type().to_data(), other=old.spec_type)) == [32]
    assert damage(pickle.loads(cloudpickle.dumps(pinned(new, variants(wb.load("lair"))[4][0].to_data())))) == [3, 32]


class Cost(kit.Model):
    gold: Amount = 1


class Toll(Cost):
    days: Amount


class Hit(kit.Model):
    amount: Amount = 1


class Heal(kit.Model):
    amount: Amount = 1


class Sword(kit.Model):
    kind: Literal["sword"] = "sword"


class Bow(kit.Model):
    kind: Literal["bow"] = "bow"


class Road(kit.Model):
    id: kit.Id
    cost: Cost | None = Toll(days=2)


class Realm(kit.Spec):
    game: str = "realm"
    upkeep: Cost = Toll(days=1)
    roads: kit.Table[Road] = (Road(id="north"), Road(id="south", cost=None))
    by_level: dict[int, list[Cost]] = Field(default_factory=lambda: {1: [Cost(), Toll(days=3)]})
    effects: tuple[Hit | Heal, ...] = (Heal(), Hit())
    weapon: Sword | Bow = Sword()


def test_groups_nested_parts_and_the_members_of_a_union_keep_their_class():
    changes = {"upkeep.gold": 5, "roads.north.cost.days": 6, "roads.south.cost": Toll(days=7), "effects.0.amount": 8}
    changed = Realm().change(changes | {"by_level": {2: [Toll(days=4)]}, "weapon.kind": "bow"})
    for spec in (changed, Realm.from_data(json.loads(json.dumps(changed.to_data())))):
        assert spec.upkeep == Toll(gold=5, days=1) and spec.by_level == {2: [Toll(days=4)]}
        assert [road.cost for road in spec.roads] == [Toll(days=6), Toll(days=7)]
        assert spec.effects == (Heal(amount=8), Hit()) and spec.weapon == Bow()


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_sheet_carries_each_rows_class_and_its_own_columns(lair, tmp_path, ending):
    assert lair.table("cards").loc[1].tolist() == ["dragon", 3, "Dragon", 2]
    for spec, expected in variants(lair):
        read = lair.with_table("cards", spec.save_table("cards", tmp_path / f"cards.{ending}"))
        assert damage(read) == expected and read.hash == spec.hash


def test_a_column_of_the_subclass_is_read_and_checked_at_its_cell(lair):
    def read(imp, dragon):
        return lair.with_table("cards", pd.DataFrame({"id": ["imp", "dragon"], "breath": [imp, dragon]}))

    assert damage(read(None, 7)) == [3, 37]
    with pytest.raises(wb.SpecError, match=r"row 3, column B \(breath\): must be a whole number from 0 to 9"):
        read(None, 10)
    with pytest.warns(UserWarning, match=r"row 2, column B \(breath\): was not read"):
        read(1, 2)
    with pytest.raises(wb.SpecError, match="row 2, .*unknown class 'Dragn'"):
        lair.with_table("cards", pd.DataFrame({"id": ["imp"], "$class": ["Dragn"]}))


def test_a_subclass_has_its_own_bounds_and_defaults_in_a_sheet(game):
    game("    breath:", "    power: Annotated[int, kit.Number(0, 99)] = 5\n    breath:")
    for power, expected in ((50, 502), (3, 32), (None, 52)):
        sheet = pd.DataFrame({"id": ["dragon"], "power": [power]})
        assert damage(wb.load("lair").with_table("cards", sheet)) == [expected]


def test_golden_vectors_keep_the_class(lair):
    spec = variants(lair)[-1][0]
    assert damage(type(spec).from_data(game_vectors(spec)["spec"])) == [31, 32]


def test_a_subclass_of_a_named_tuple_or_a_dataclass_is_refused():
    class Step(NamedTuple):
        id: str

    class Leap(Step):
        pass

    @dataclass(frozen=True)
    class Rune:
        level: int

    class Glyph(Rune):
        pass

    class Trail(kit.Spec):
        game: str = "path-of-steps"
        steps: kit.Table[Step] = (Step("a"),)
        runes: dict[str, Rune] = {}

    assert Trail().change({"runes": {"sun": Rune(1)}}).runes == {"sun": Rune(1)}
    with pytest.raises(wb.SpecError, match="steps: has a Leap, and only a kit.Model keeps its subclass"):
        Trail(steps=[Leap("b")])
    with pytest.raises(wb.SpecError, match="runes: has a Glyph"):
        Trail().change({"runes": {"sun": Glyph(1)}})
    with pytest.raises(wb.SpecError, match="Longer.steps: the default has a Leap"):
        type("Longer", (Trail,), {"__annotations__": {"steps": kit.Table[Step]}, "steps": (Leap("b"),)})
