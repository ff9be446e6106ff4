"""After a game's file is edited: what notices, and what refuses to play old results under the new rules."""

from pathlib import Path

import pytest

import workbench as wb
from workbench.game.loading.game_file import edited_files

NIM = """
from nim_numbers import HEAP
from workbench import kit

class Take(kit.Model):
    id: kit.Id
    count: int

class Spec(kit.Spec):
    game: str = "edited-nim"
    takes: kit.Table[Take] = kit.read_table("takes.csv", Take)

class State(kit.State):
    taken: int
    player: int

class Nim(kit.TurnGame):
    spec_type, state_type, compiled = Spec, State, False
    def players(self, spec): return 2
    def moves(self, spec): return [take.id for take in spec.takes]
    def to_move(self, spec, s): return s.player
    def apply(self, spec, s, move, rng): s.taken, s.player = s.taken + spec.takes[move].count, 1 - s.player
    def over(self, spec, s): return s.taken >= HEAP
    def score(self, spec, s, player): return int(player != s.player)
"""
FILES = {"nim.py": NIM, "nim_numbers.py": "HEAP = 4\n", "takes.csv": "id,count\none,1\ntwo,2\n"}


def load(**edited):
    for name, text in FILES.items():
        Path(name).write_text(edited.get(Path(name).stem, text), encoding="utf-8")
    return wb.load_game("nim.py")


@pytest.mark.parametrize("name", FILES)
def test_an_edit_to_the_file_a_helper_or_a_sheet_is_seen_until_it_is_loaded(name):
    game = load()
    assert edited_files(game) == []
    Path(name).write_text(FILES[name] + "\n", encoding="utf-8")
    assert [file.name for file in edited_files(game)] == [name]
    assert edited_files(wb.load_game("nim.py")) == []


@pytest.mark.slow
def test_an_audit_and_a_tournament_show_games_only_under_their_own_rules():
    load()
    spec = wb.load("edited-nim")
    problem = wb.audit(spec, 50, limits={"longest": 1}, effort=0.01, workers=1).problems[0]
    contest = wb.tournament(spec, ["random", "greedy"], 20, workers=1)
    watches = problem.watch, lambda: contest.watch("greedy", "random")
    before = [watch().snapshot() for watch in watches]
    load(nim_numbers="HEAP = 1\n")
    for watch in watches:
        with pytest.raises(wb.SpecError, match="the game's rules have changed since this .* Run it again"):
            watch()
    load()
    assert [watch().snapshot() for watch in watches] == before
