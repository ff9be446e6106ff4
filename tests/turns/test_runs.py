"""Compiling a game of turns: what is compiled again, what falls back to Python, and how errors are told."""

import json
import pickle
import warnings
from enum import Enum
from pathlib import Path
from typing import Annotated, Literal

import pandas as pd
import pytest

import workbench as wb
from tests.turns import games
from tests.turns.games import Race, RaceSpec, Tricks, TricksSpec, TricksState
from workbench import kit
from workbench.compiler import program
from workbench.game.interface import game_of
from workbench.game.registry import register_kept
from workbench.turns.programs import RunsAsPython
from workbench.turns.runs import Runs

slow = pytest.mark.slow


@pytest.fixture(autouse=True)
def _own_register():
    with register_kept():
        yield


@pytest.fixture
def compilations(monkeypatch):
    made, compile_it = [], program.Program.__init__
    monkeypatch.setattr(program.Program, "__init__", lambda *given: (made.append(given[1]), compile_it(*given))[1])
    return made


def variant(base, **members):
    return type("Variant", (base,), members)


def as_python(spec, *arguments):
    with register_kept():
        variant(type(game_of(spec)), compiled=False)
        rows = wb.simulate(spec, *arguments, workers=1)
    assert rows.attrs["compiled"] is False
    return rows


@slow
@pytest.mark.parametrize(
    ("spec", "bot"),
    [(TricksSpec(), "mcts:12 vs greedy"), (RaceSpec(goal=12, seats=4), "ten vs mcts:60 vs random vs greedy")],
)
def test_compiled_runs_python_and_hand_play_agree(spec, bot):
    rows = wb.simulate(spec, range(1, 5), bot)
    assert rows.attrs["compiled"] is True
    pd.testing.assert_frame_equal(rows, as_python(spec, range(1, 5), bot))
    play = wb.play(spec, 3).finish(bot)
    assert {"seed": 3, **play.game.measure(spec, play.state)} == rows.iloc[2].to_dict()


def test_the_columns():
    assert list(wb.simulate(TricksSpec(), 2)) == ["seed", "length", "score_0", "score_1", "win_0", "win_1"]
    assert list(wb.simulate(RaceSpec(seats=1), 2)) == ["seed", "length", "score_0", "banked.0", "player"]
    even = wb.simulate(TricksSpec(hand=2), 200)
    assert set(zip(even["score_0"], even["win_0"], even["win_1"], strict=True)) == {(0, 0, 1), (1, 0.5, 0.5), (2, 1, 0)}


class Element(Enum):
    FIRE = "fire"
    ICE = "ice"


class Spell(kit.Model):
    id: kit.Id
    power: Annotated[int, kit.Number(0, 99)]
    element: Element = Element.FIRE
    kind: Literal["hit", "heal"] = "hit"
    charges: int | None = None


class SpellsSpec(kit.Spec):
    game: str = "spells"
    bonus: Annotated[float, kit.Number(0, 9)] = 1
    spells: kit.Table[Spell] = (Spell(id="spark", power=2), Spell(id="frost", power=5, element="ice", charges=3))


class SpellsState(kit.State):
    cast: int
    total: float
    last: Element
    spare: int | None


def strength(spell):
    return spell.power * (2 if spell.element is Element.ICE else 1) * (-1 if spell.kind == "heal" else 1)


def spells_game():
    class Spells(kit.TurnGame):
        """Each spell is cast once, in order."""

        spec_type, state_type = SpellsSpec, SpellsState

        def moves(self, spec):
            return [spell.id for spell in spec.spells]

        def legal(self, spec, s, move):
            return move == s.cast

        def apply(self, spec, s, move, rng):
            spell = spec.spells[move]
            s.total += strength(spell) * spec.bonus + 100 * (spell.id == "spark")
            s.cast, s.last, s.spare = s.cast + 1, spell.element, spell.charges

        def over(self, spec, s):
            return s.cast == len(spec.spells)

        def score(self, spec, s, player):
            return s.total

        def metrics(self, spec):
            return ["last", "spare"]

    return Spells


@slow
def test_numbers_and_tables_never_compile_again_and_rules_always_do(compilations, monkeypatch):
    game, spec = spells_game(), SpellsSpec()

    def row(spec):
        rows = wb.simulate(spec, [1])
        assert rows.attrs["compiled"]
        return rows.iloc[0][["score_0", "last", "spare"]].tolist()

    assert row(spec) == [112, "ICE", 3]
    assert row(spec.change({"bonus": 0.5, "spells.frost.element": "fire"})) == [103.5, "FIRE", 3]
    longer = spec.change({"spells": [*spec.spells, {"id": "mend", "power": 7, "kind": "heal"}]})
    assert row(longer) == pytest.approx([105, "FIRE", float("nan")], nan_ok=True)
    assert len(compilations) == 1
    monkeypatch.setitem(globals(), "strength", lambda spell: POWERS[spell.id])
    assert row(spec)[0] == 103
    monkeypatch.setitem(POWERS, "frost", 20)
    assert row(spec)[0] == 121
    game.score = lambda self, spec, s, player: -s.total
    assert row(spec)[0] == -121
    assert len(compilations) == 4


POWERS = {"spark": 1, "frost": 2}


@slow
def test_a_rule_that_cannot_compile_is_named_in_a_sentence_and_gives_the_same_rows():
    expected = wb.simulate(TricksSpec(), 20)

    def over(self, spec, s):
        return sum(json.loads(json.dumps(s.won))) == spec.hand

    variant(Tricks, over=over)
    with pytest.warns(RunsAsPython) as warned:
        rows = wb.simulate(TricksSpec(), 20)
    sentence = (
        f"Line {over.__code__.co_firstlineno + 1} in over (`return sum(json.loads(json.dumps(s.won))) == spec.hand`) "
        "cannot be compiled because it calls json.dumps, which the compiler does not know, "
        "so the game runs as plain Python, with the same results but more slowly."
    )
    assert [str(warning.message) for warning in warned] == [sentence] == list(rows.attrs["notes"])
    assert rows.attrs["compiled"] is False
    pd.testing.assert_frame_equal(rows, expected)


def test_a_typo_is_an_error_with_no_warning_about_speed():
    variant(Tricks, over=lambda self, spec, s: sum(s.won) == spec.hnad)
    with warnings.catch_warnings(action="error", category=RunsAsPython), pytest.raises(wb.SpecError, match="hnad"):
        wb.simulate(TricksSpec(), 20)


@slow
def test_a_games_own_bots_share_a_program_unless_one_cannot_compile(compilations):
    bots = {"hold": kit.Bot("Holds", lambda spec, s, rng: int(s.pot > 0)), **Race.bots}
    variant(Race, bots=bots)
    expected = {bot: wb.simulate(RaceSpec(), 9, bot) for bot in ("hold", "ten", "random", "ten vs hold")}
    assert len(compilations) == 1
    variant(Race, bots={**bots, "odd": kit.Bot("Needs Python", lambda spec, s, rng: json.loads("0"))})
    rows = wb.simulate(RaceSpec(), 9, "ten vs hold")
    assert rows.attrs["compiled"] is True
    pd.testing.assert_frame_equal(rows, expected["ten vs hold"])


@slow
def test_a_compiled_game_with_no_end_is_not_played_again_in_python(monkeypatch):
    variant(Race, over=lambda self, spec, s: s.pot < 0)
    monkeypatch.setattr(Runs, "_in_python_until", lambda *_: pytest.fail("Python played it"))
    with pytest.raises(wb.SpecError, match=r"still going after 100,000 moves.* seed 5, moves \[.* and 99,940 more"):
        wb.simulate(RaceSpec(), [5], "random")


@slow
def test_a_run_whose_numbers_outgrow_64_bits_gets_pythons_answer():
    def score(self, spec, s, player):
        return (s.won[player] + 2) ** 26 % 1000

    variant(Tricks, score=score)
    with pytest.warns(RunsAsPython, match="too large for 64 bits"):
        rows = wb.simulate(TricksSpec(), 30)
    assert set(rows["score_0"]) <= {(won + 2) ** 26 % 1000 for won in range(6)}
    assert {5**26 % 1000, 6**26 % 1000} <= set(rows["score_0"])  # one fits, and the other does not


@slow
def test_a_full_pile_names_its_field_seed_and_moves():
    def apply(self, spec, s, move, rng):
        if move == 7 and s.table:
            s.table.append(0)
        Tricks.apply(self, spec, s, move, rng)

    variant(Tricks, apply=apply)
    with pytest.raises(wb.SpecError, match=r"s\.table is full: its capacity is 2, at line \d+ in apply") as caught:
        wb.simulate(TricksSpec(), 100, workers=1)
    error = caught.value
    assert str(error).endswith(f"Bot random, seed {error.seed}, moves {list(error.moves)}")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
    play = wb.play(TricksSpec(), error.seed)
    for move in error.moves[:-1]:
        play.act(move)
    with pytest.raises(wb.SpecError, match="s.table is full"):
        play.act(7)
    assert play.moves == list(error.moves[:-1])


@slow
def test_an_endless_rule_is_an_error_that_names_its_line():
    def apply(self, spec, s, move, rng):
        while s.pot != 7:
            s.pot = (s.pot + 2) % 10

    variant(Race, apply=apply)
    with pytest.raises(wb.SpecError, match=r"the loop at line \d+ in apply .* seed 5, moves \[0\]"):
        wb.simulate(RaceSpec(), [5])


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        ("random vs random vs random", "names 3 bots, and tricks has 2 seats"),
        ("mtcs", "Did you mean 'mcts'"),
        ("mcts:0", "write mcts:N"),
        (["random", "random"], "a lineup is written"),
    ],
)
def test_a_bad_lineup_is_refused(bot, message):
    with pytest.raises(wb.SpecError, match=message):
        wb.simulate(TricksSpec(), 1, bot)


@pytest.mark.parametrize(("chosen", "message"), [(99, "an index from 0 to 19"), (None, "must be whole numbers")])
def test_a_bot_that_chooses_no_move_is_named(chosen, message):
    variant(Tricks, compiled=False)
    with pytest.raises(wb.SpecError, match=message):
        wb.simulate(TricksSpec(), 1, lambda spec, s, rng: chosen)


def test_a_bot_sees_only_its_seat_unless_it_is_labelled():
    seen, play = [], wb.play(TricksSpec(), 4)

    def look(spec, s, rng):
        seen.append(s)
        return s.hands[s.player][0]

    with warnings.catch_warnings(action="ignore", category=RunsAsPython):
        play.hint(look), play.hint(cheat := kit.Bot("Looks", look, sees_all=True))
        rows = wb.simulate(TricksSpec(), 1, wb.lineup("random", cheat))
    (imagined, true), real = seen[:2], play.state
    assert imagined.hands[0] == real.hands[0] and imagined.hands[1] != real.hands[1] == true.hands[1]
    assert sorted(imagined.deck + imagined.hands[1]) == sorted(real.deck + real.hands[1])
    assert not hasattr(imagined, "_run") and not hasattr(true, "_run")
    assert (rows.attrs["bot"], rows.attrs["caveat"]) == ("random vs look", "look sees hidden information")


def test_moves_are_indexes_or_names():
    play = wb.play(TricksSpec(), 4)
    held, other = play.state.hands[0][0], play.state.hands[1][0]
    with pytest.raises(wb.IllegalMove, match=f"card {other} is not legal now. Legal: .*card {held}"):
        play.act(other)
    assert play.act(f"card {held}") == [{"kind": "move", "seat": 0, "move": f"card {held}"}]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"draw": lambda self, s, count, seat, rng, more: None}, "To draw cards, use another name"),
        ({"step": lambda self, spec, s, move: None}, "the workbench uses that name itself"),
        ({"apply": lambda self, s, move: None}, r"must take \(self, spec, s, move, rng\)"),
        ({"state_type": dict}, "must be a subclass of kit.State"),
        ({"state_type": type("S", (kit.State,), {"code": kit.hidden()})}, "S.code is hidden.*Give Variant an `imagine"),
        ({"bots": {"lazy": kit.Bot("Does nothing")}}, "needs choose=function"),
    ],
)
def test_a_mistake_in_the_class_is_named(members, message):
    with pytest.raises(wb.SpecError, match=message):
        variant(Tricks, **members)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: s.won[2], "s.won has no index 2: its length is 2"),
        (lambda s: s.hands[1].pop(), r"s.hands\[1\] is empty"),
        (lambda s: s.deck.remove(3), "s.deck does not hold 3"),
        (lambda s: s.won.append(1), "s.won is an array"),
        (lambda s: setattr(s, "player", 0.5), "s.player holds whole numbers, not 0.5"),
        (lambda s: setattr(s, "player", 2**63), "s.player overflows"),
        (lambda s: setattr(s, "playr", 1), "Did you mean 'player'"),
        (lambda s: setattr(s, "deck", s.table), r"assign a copy, list\(s.table\)"),
    ],
)
def test_a_state_names_the_field_that_is_misused(change, message):
    with pytest.raises(Exception, match=message):
        change(TricksState())


def test_a_field_of_an_unknown_type_is_refused():
    with pytest.raises(wb.SpecError, match="S.cards: needs a size"):
        type("S", (kit.State,), {"__annotations__": {"cards": list[int]}})
    with pytest.raises(wb.SpecError, match="S.costs: must be int, float"):
        type("S", (kit.State,), {"__annotations__": {"costs": dict}})


def test_a_changed_rule_or_field_changes_the_fingerprint(monkeypatch):
    def rules(**members):
        variant(Race, compiled=False, **members)
        return wb.simulate(RaceSpec(), 1, "random").attrs["rules"]

    first, annotations = rules(), games.RaceState.__annotations__ | {"pot": float}
    other = type("RaceState", (kit.State,), {"__annotations__": annotations, "banked": kit.array(8)})
    assert first == rules() != rules(state_type=other)
    monkeypatch.setattr(games, "ROLL", 1)
    assert rules() != first


def test_a_saved_game_of_turns_still_deals_the_same_cards():
    play = wb.replay(Path(__file__).parents[1] / "fixtures" / "v2" / "tricks" / "replay.json")
    assert (play.position, sum(play.state.won), len(play.state.table)) == (7, 3, 1)


@slow
def test_a_list_in_a_spec_that_is_edited_in_place_is_read_again():
    class PrizesSpec(RaceSpec):
        game: str = "edited-prizes"
        prizes: list[int]

    variant(Race, spec_type=PrizesSpec, score=lambda self, spec, s, player: spec.prizes[0])
    spec = PrizesSpec(prizes=[3])
    before = wb.simulate(spec, 2, "random")
    spec.prizes[0] = 8
    after = wb.simulate(spec, 2, "random")
    assert after.attrs["compiled"] and (before["score_0"].tolist(), after["score_0"].tolist()) == ([3, 3], [8, 8])
