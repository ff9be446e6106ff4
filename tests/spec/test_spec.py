import json
from typing import Annotated, Literal

import numpy as np
import pytest

import workbench as wb
from workbench.spec.fields import Number


def test_change_returns_a_copy_and_addresses_rows_by_id(ashdeck):
    changed = ashdeck.change({"cards.heavy.damage": np.int64(16), "cards.heavy.cost": 3.0, "rules.reshuffle": True})
    assert ashdeck.differences(changed) == {
        "cards.heavy.damage": (14, 16),
        "cards.heavy.cost": (2, 3),
        "rules.reshuffle": (False, True),
    }
    assert type(changed.get("cards.heavy.cost")) is int


def test_an_id_may_hold_a_dot(ashdeck):
    renamed = ashdeck.change({"cards.jab.id": "heavy.mk 2"})
    assert renamed.change({"cards.heavy.mk 2.damage": 9}).cards[2].damage == 9


def test_a_changed_number_is_no_longer_the_designs(ashdeck):
    changed = ashdeck.change({"params.enemyHp": 51, "params.handSize": 5})
    assert [changed.origin(path) for path in ("params.enemyHp", "params.handSize")] == ["chosen", "given"]
    rows = [*ashdeck.to_data()["cards"], {"id": "new", "count": 1, "cost": 1}]
    grown = ashdeck.change({"cards": rows})
    assert [grown.origin(path) for path in ("cards.new.cost", "cards.jab.cost")] == ["chosen", "fitted"]


def test_the_hash_follows_play_and_ignores_notes(ashdeck):
    assert ashdeck.change({"id": "other", "targets": [], "rules.reshuffle": False}).hash == ashdeck.hash
    assert ashdeck.change({"cards.jab.damage": 4}).hash != ashdeck.hash
    reordered = ashdeck.change({"cards": ashdeck.cards[::-1]})
    assert reordered.hash != ashdeck.hash and list(ashdeck.differences(reordered)) == ["cards"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_spec_loads_whole(ember, tmp_path, encoding):
    spec = ember.change({"cards.inferno.name": "烈焰", "rules.intents.slam.hits": 2}, origin="fitted")
    path = spec.save(tmp_path / "new folder" / "spec.json")
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert wb.load(path) == spec


def test_a_failed_save_leaves_the_old_file_and_no_litter(ashdeck, tmp_path, monkeypatch):
    path = ashdeck.save(tmp_path / "spec.json")

    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(wb.SpecError, match="spec.json: cannot be written: No space"):
        ashdeck.change({"params.enemyHp": 1}).save(path)
    assert wb.load(path) == ashdeck and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"enemyHp"', '"enemyHP"', "params.enemyHP: unknown key 'enemyHP'. Did you mean 'enemyHp'? Allowed: enemyHp,"),
        ('"damage": 14', '"damge": 14', "cards.heavy.damge: unknown key 'damge'. Did you mean 'damage'?"),
        ('"count": 3', '"count": -3', "cards.heavy.count: must be a whole number from 0 to 120, not -3"),
        ('"count": 3', '"count": "3"', "cards.heavy.count: must be a whole number from 0 to 120, not '3'"),
        ('"count": 3', '"count": true', "not True"),
        ('"count": 3', '"count": 2.5', "not 2.5"),
        ('"count": 3', '"count": NaN', "count: NaN is not allowed"),
        ('"count": 3', '"count": 120', "cards: the deck has 129 cards"),
        ('"count": 3', '"count": 3, "count": 4', "'count' is given twice"),
        ('"count": 3', '"count": 3,,', "line 1, column"),
        ('"id": "jab"', '"id": "heavy"', "cards: the id 'heavy' is used more than once"),
        ('"handSize": 5, ', "", "params.handSize: is missing. Give a number from 1 to 16"),
        ('"spec_version": 1', '"spec_version": 2, "novel": 1', "spec_version: is 2, and this release reads up to 1"),
        ('"seed": 20261014', '"seed": 0', "seed: must be a whole number from 1 to 2,147,483,646, not 0"),
        ('"seed": 20261014', '"seed": 2147483647', "seed: must be a whole number from 1 to 2,147,483,646"),
        ('"strategy": ["p0"', '"strategy": ["q0"', "strategy.0: unknown move 'q0'. Allowed: 'e'"),
        ('"mul": 48271', '"mul": 16807', "rng.mul: must be 48271, not 16807"),
        ('"game": "cards"', '"game": "crads"', "game: unknown game 'crads'. Did you mean 'cards'?"),
    ],
)
def test_a_bad_file_gets_one_error_naming_file_and_field(ashdeck, tmp_path, old, new, message):
    path = tmp_path / "mine.json"
    path.write_text(json.dumps(ashdeck.to_data()).replace(old, new, 1), encoding="utf-8")
    with pytest.raises(wb.SpecError) as raised:
        wb.load(path)
    text = str(raised.value)
    assert text.startswith(f"{path}: ") and message in text and "\n" not in text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not valid JSON"),
        (b"[1]", "one JSON object"),
        (b"{}", "fit no game"),
        (b'{"\xe9": 1}', "Save the file as UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_spec(tmp_path, content, message):
    (tmp_path / "odd.json").write_bytes(content)
    with pytest.raises(wb.SpecError, match=message):
        wb.load(tmp_path / "odd.json")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            '{"a": {"k": 1},\r\n "b": {"k": "}{\\"",\r\n   "\\u006b": 2}}',
            "line 3, column 4: the key 'k' is given twice",
        ),
        ('{"NaN": "NaN",\n "rate": -Infinity}', "line 2, column 10: rate: -Infinity is not allowed"),
        ('{"a": 1,\n\n  "b": }', "line 3, column 8: not valid JSON"),
        ('{"a": "[[[", "b":' + "[" * 64 + "]" * 64 + "}", "line 1, column 81: .* The limit is 64 levels"),
    ],
    ids=range(4),
)
def test_bad_json_is_named_by_line_and_column(tmp_path, text, message):
    (tmp_path / "odd.json").write_bytes(text.encode("utf-8-sig"))
    with pytest.raises(wb.SpecError, match=message):
        wb.load(tmp_path / "odd.json")


@pytest.mark.parametrize(
    ("source", "message"), [("crds", "Did you mean 'cards'"), ("gone.json", "gone.json: cannot be read")]
)
def test_a_spec_that_is_not_there(source, message):
    with pytest.raises(wb.SpecError, match=message):
        wb.load(source)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cards.hevy.damage": 1}, "unknown id 'hevy'. Did you mean 'heavy'"),
        ({"enemyHp": 1}, "Did you mean 'params.enemyHp'"),
        ({"params.enemyHp.x": 1}, "params.enemyHp has nothing inside it"),
        ({"cards": []}, "the deck is empty"),
        ({f"cards.{name}.count": 0 for name in ("strike", "heavy", "jab", "guard")}, "the deck is empty"),
        ({"rules.reshuffle": "yes"}, "must be true or false"),
        ({"cards": [], "cards.jab.cost": 1}, "lies inside cards"),
        ({"params.enemyHp": 0, "params.handSize": 17}, "2 problems"),
        ({"targets": [{"id": "t", "metric": "won"}]}, "targets.t: needs `low`, `high` or both"),
        ({3: 1}, "unknown key '3'"),
    ],
)
def test_a_bad_change(ashdeck, changes, message):
    with pytest.raises(wb.SpecError, match=message):
        ashdeck.change(changes)


def test_an_own_games_spec_holds_its_defaults_which_its_author_may_edit():
    def defined(default):
        class OwnSpec(wb.Spec):
            game: Literal["own"] = "own"
            goal: Annotated[int, Number(1, 9)] = default

        return OwnSpec

    before, after = defined(3), defined(4)
    assert before().to_data() == {"game": "own", "id": "own", "spec_version": 1, "seed": 1, "goal": 3}
    assert after.from_data(before().to_data()).hash == before().hash != after().hash
    with pytest.raises(wb.SpecError, match="^OwnSpec: goal: must be a whole number from 1 to 9, not 0$"):
        before(goal=0)
