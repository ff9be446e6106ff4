"""A default that its own field would refuse, and the files that were saved with one."""

import math
from typing import Annotated, Literal, NamedTuple

import pytest
from pydantic import Field, create_model, field_validator

import workbench as wb
from workbench import kit
from workbench.base.json_files import read_json, write_json
from workbench.game.registry import register_kept

Dice = Annotated[int, kit.Number(1, 5)]


class Point(NamedTuple):
    width: Dice


@pytest.mark.parametrize(
    ("kind", "default", "message"),
    [
        (Dice, 6, "must be a whole number from 1 to 5, not 6"),
        (Dice, None, "must be a whole number from 1 to 5, not None"),
        (Dice | None, 0, "must be a whole number from 1 to 5, not 0"),
        (Dice, Field(default_factory=lambda: 6), "must be a whole number from 1 to 5, not 6"),
        (tuple[Dice, ...], (1, 6), "at 1 must be a whole number from 1 to 5, not 6"),
        (dict[str, Dice], {"red": 9}, "at red must be a whole number from 1 to 5, not 9"),
        (tuple[Point, ...], (Point(7),), "at 0.* must be a whole number from 1 to 5, not 7"),
        (int, Field(0, ge=1), "must be greater than or equal to 1, not 0"),
        (float, math.inf, "must be a finite number, not inf"),
        (Literal["easy", "hard"], "medium", "must be 'easy' or 'hard', not 'medium'"),
    ],
)
def test_it_is_refused_as_the_class_is_defined(kind, default, message):
    with pytest.raises(wb.SpecError, match=f"^Row.x: the default {message}"):
        create_model("Row", __base__=kit.Model, x=(kind, default))


def test_defaults_that_reopen_are_let_be():
    class Loose(kit.Spec):
        game: str = "loose"
        note: str = None
        sizes: tuple[Dice, ...] = [1, 2]
        words: tuple[str, ...] = "a b"
        later: "int" = Field(default_factory=lambda: defined_later)

        @field_validator("words", mode="before")
        @classmethod
        def _split(cls, words):
            return words.split()

    defined_later = 2
    opened = Loose.from_data({"note": None, "sizes": [1, 2], "words": "a b"})
    assert (opened.note, opened.words, opened.later) == (None, ("a", "b"), 2)


def define(most):
    class HandfulSpec(kit.Spec):
        game: str = "handful"
        dice: Annotated[int, kit.Number(1, most)] = most

    class HandfulState(kit.State):
        pips: int

    class Handful(kit.TurnGame):
        spec_type, state_type, compiled = HandfulSpec, HandfulState, False

        def moves(self, spec):
            return ["roll"]

        def apply(self, spec, s, move, rng):
            s.pips = 10 * spec.dice

        def over(self, spec, s):
            return s.pips > 0

        def score(self, spec, s, player):
            return s.pips


def test_files_beyond_todays_bounds_open_as_saved_when_asked(tmp_path):
    with register_kept():
        define(most=6)
        play = wb.play(wb.load("handful")).finish()
        spec, replay, case = play.spec.save(tmp_path / "s.json"), tmp_path / "r.json", tmp_path / "c.json"
        play.save(replay), play.save_case(case)
        define(most=5)
        for opens, path in ((wb.load, spec), (wb.replay, replay), (wb.replay, case)):
            with pytest.raises(wb.SpecError, match="dice: must be a whole number from 1 to 5, not 6"):
                opens(path)
            with pytest.warns(UserWarning, match="not 6. It was opened as it was saved"):
                opened = opens(path, check=False)
            assert (wb.play(opened).finish() if path == spec else opened).state.pips == 60
        assert opened.spec.change({"dice": 4}).dice == 4
        with pytest.raises(wb.SpecError, match="not 7"):
            opened.spec.change({"dice": 7})
        for bad in ({"dice": "six"}, {"seed": -1}):
            with pytest.raises(wb.SpecError):
                wb.load(write_json(tmp_path / "bad.json", read_json(spec) | bad), check=False)


def test_a_shipped_games_bounds_always_hold(tmp_path):
    data = wb.load("cards").to_data()
    data["cards"][0]["count"] = 10**6
    with pytest.raises(wb.SpecError, match="count: must be"):
        wb.load(write_json(tmp_path / "cards.json", data), check=False)
