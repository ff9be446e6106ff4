import json

import pytest

import workbench as wb


@pytest.fixture
def play(ashdeck):
    play = wb.play(ashdeck)
    for move in ("p1", "p1", "e"):  # heavy and strike, for 20 damage
        play.act(move)
    return play


def test_undo_and_redo_restore_everything_through_reshuffles(ember):
    play = wb.play(ember).follow("greedy")
    history = [play.snapshot()]
    while play.upcoming:
        play.redo()
        history.append(play.snapshot())
    assert history[-1]["reshuffles"] and json.loads(json.dumps(history)) == history
    for earlier in history[-2::-1]:
        play.undo()
        assert play.snapshot() == earlier
    with pytest.raises(wb.IllegalMove, match="no move to undo"):
        play.undo()


def test_a_new_move_drops_the_undone_ones_and_the_same_move_keeps_them(play):
    play.seek(0)
    play.act("p1")
    assert play.upcoming == ["p1", "e"]
    play.act("p0")
    assert (play.moves, play.upcoming) == (["p1", "p0"], [])


def test_moves_that_another_spec_refuses_come_back_with_the_old_one(play, ashdeck):
    assert play.use(ashdeck.change({"cards.heavy.damage": 20})) == 0
    assert play.snapshot()["enemyHp"] == 24
    assert play.use(ashdeck.change({"params.energyMax": 2})) == 2
    assert play.use(ashdeck) == 0
    assert (play.moves, play.snapshot()["enemyHp"]) == (["p1", "p1", "e"], 30)


def test_a_replay_holds_its_own_spec(play, ashdeck, tmp_path):
    play.use(ashdeck.change({"cards.heavy.damage": 20}))
    again = wb.replay(play.save(tmp_path / "odd.json"))
    assert (again.snapshot(), again.spec) == (play.snapshot(), play.spec)
    again.undo()
    assert again.moves == ["p1", "p1"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"moves": ["p1", "p9"]}, "refuse move 2, 'p9'"),
        ({"moves": ["p1"]}, "no longer end in the saved state"),
        ({"moves": "p1"}, "moves: must be a list"),
        ({"replay_version": 3}, "replay_version: is 3"),
        ({"seed": 0}, "seed: must be"),
        ({"sed": 1}, "Did you mean 'seed'"),
        ({"spec": {"game": "cards", "cards": [{"id": "a", "count": 1, "cost": 1}]}}, "spec: params: is missing"),
    ],
)
def test_a_bad_replay(play, tmp_path, edit, message):
    path = play.save(tmp_path / "odd.json")
    path.write_text(json.dumps(json.loads(path.read_bytes()) | edit), encoding="utf-8")
    with pytest.raises(wb.SpecError, match=f"odd.json: .*{message}"):
        wb.replay(path)


def test_a_spec_and_a_replay_are_told_apart(play, tmp_path):
    with pytest.raises(wb.SpecError, match="wb.replay"):
        wb.load(play.save(tmp_path / "replay.json"))
    with pytest.raises(wb.SpecError, match="wb.load"):
        wb.replay(play.spec.save(tmp_path / "spec.json"))


@pytest.mark.parametrize("seed", [0, 2147483647, -1, 1.5, "7", True])
def test_a_bad_seed(ashdeck, seed):
    with pytest.raises(wb.SpecError, match="seed: must be a whole number from 1 to 2147483646"):
        wb.play(ashdeck, seed)
