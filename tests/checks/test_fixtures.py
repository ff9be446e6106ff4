"""Every release opens, whole, what release 0.1 saved."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import workbench as wb
from workbench.game.edits import with_edits
from workbench.game.replays.snapshots import EXACT, difference
from workbench.games import balloons, racer
from workbench.reports.notebooks.folder import LISTING, replace_site
from workbench.widgets.editor.drafts import read_draft

V1 = Path(__file__).parents[1] / "fixtures" / "v1"

# As release 0.1 gave them. Saved results name their spec by its hash, so that must last too.
HASHES = {
    "cards": "99a575e9b6e4",
    "farm": "9348d84141eb",
    "racer": "f2955021a7dc",
    "balloons": "d6ff8daea827",
    "pig": "7b66f290ccc4",
}


def read(*parts):
    return json.loads(V1.joinpath(*parts).read_bytes())


@pytest.fixture(autouse=True)
def _own_game(_clean_slate):
    wb.load_game(V1 / "pig" / "pig.py")


@pytest.mark.parametrize("game", HASHES)
def test_a_spec_a_replay_and_a_case(game, command):
    spec = wb.load(V1 / game / "spec.json")
    assert spec.hash == HASHES[game] and not difference(read(game, "spec.json"), spec.to_data(), EXACT, closed=False)
    play, saved = wb.replay(V1 / game / "replay.json"), read(game, "replay.json")
    assert (play.spec, play.seed, play.moves) == (spec, 5, saved["moves"]) and saved["state"]
    case, (run,) = wb.replay(V1 / game / "case.json"), read(game, "case.json")["runs"]
    assert (case.spec, case.moves) == (spec, [step["move"] for step in run["steps"]])
    assert command("check", V1 / game / "replay.json", V1 / game / "case.json")[0] == 0


@pytest.mark.parametrize(
    ("game", "change"),
    [
        ("cards", {"cards.inferno.damage": 1}),
        ("farm", {"pairs": []}),
        ("racer", {"vehicles.van.mass": 999}),
        ("balloons", {"targets": []}),
    ],
)
def test_a_workbook(game, change):
    spec = wb.load(V1 / game / "spec.json")
    other = spec.change(change)
    restored = other.with_tables(V1 / game / "tables.xlsx")
    assert (restored.hash, restored.targets) == (spec.hash, spec.targets) != (other.hash, other.targets)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["generator.json", "cards/answers.json", "cards/frozen.manifest.json"])
def test_vectors_answers_and_a_manifest(name, command):
    assert command("check", V1 / name)[0] == 0


@pytest.mark.slow
def test_a_report(command):
    code, printed = command("compare", V1 / "pig" / "report.html")
    assert code == 0 and "Changed: turns from 7 to 2." in printed
    assert re.search(f"Before: pig {HASHES['pig']}, rules [0-9a-f]+, bot steady, seeds 1-40", printed)


def test_a_report_with_a_count_of_seeds(command):
    code, printed = command("compare", V1.with_name("v2") / "cards" / "report.html")
    saved = (V1.with_name("v2") / "cards" / "report.html").read_text("utf-8")
    assert code == 0 and "bot script, seeds 300 scattered" in printed
    assert printed.startswith(re.search("<h1>(.*?)(, and .*)?</h1>", saved)[1])


def test_a_target_on_ashdecks_turn_counter_opens_on_the_last_turn():
    target = {"id": "brief", "metric": "turn", "high": 9, "runs": 50}
    Path("old.json").write_text(json.dumps(read("cards", "spec.json") | {"targets": [target]}), "utf-8")
    spec = wb.load("old.json")
    assert (spec.hash, spec.to_data()["targets"]) == (HASHES["cards"], [target | {"metric": "lastTurn"}])
    assert wb.check(spec).table.loc["brief", "value"] == pytest.approx(wb.simulate(spec, 50)["lastTurn"].mean())
    Path("old.csv").write_text("id,metric,high\nshort,turn,9\n", "utf-8")
    assert spec.with_table("targets", "old.csv").targets[0].metric == "lastTurn"
    pig = wb.load(V1 / "pig" / "spec.json").change({"targets": [target]})
    assert pig.targets[0].metric == "turn"


def test_a_report_on_ashdecks_turn_counter_is_made_again_on_the_last_turn(command):
    saved = (V1.with_name("v2") / "cards" / "report.html").read_text("utf-8")
    old = re.sub(r'"metrics": \[.*?"margins": \{\}', '"metrics": ["turn"], "margins": {"turn": 0.5}', saved)
    Path("old.html").write_text(old, "utf-8")
    code, printed = command("compare", "old.html", "--out", "rows.csv")
    assert code == 0 and "Win rate" not in printed
    assert re.search(r"^lastTurn,.*,0\.5,300,", Path("rows.csv").read_text("utf-8"), re.MULTILINE)


def test_unsaved_edits():
    draft, spec = read_draft(V1.with_name("v2") / "cards" / "draft.json"), wb.load("cards")
    restored = with_edits(spec, draft.edits).spec
    assert spec.differences(restored) == {"params.enemyHp": (50, 61), "cards.heavy.damage": (14, 15)}


def test_a_sites_list_of_pages(tmp_path):
    shutil.copy(V1 / "site.json", tmp_path / LISTING)
    for name in ("index.html", "pig.html", "mine.html"):
        (tmp_path / name).touch()
    replace_site(tmp_path, {"index.html": "new"})
    assert {path.name: path.read_bytes() for path in tmp_path.glob("*.html")} == {
        "index.html": b"new",
        "mine.html": b"",
    }


def test_a_track():
    spec = wb.load(V1 / "racer" / "spec.json")
    assert racer.with_track(spec.change({"track.zones": []}), V1 / "racer" / "track.json").hash == HASHES["racer"]


def test_records(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_DATA_DIR", str(tmp_path))
    shutil.copy(V1 / "balloons" / "records.json", tmp_path)
    records = balloons.Records()
    assert (records.best_score, records.highest, records.sound, records.message) == (4200, 7, False, "")


def test_tuning_trials():
    def sql(statement):
        with closing(sqlite3.connect("trials.sqlite")) as database, database:
            return database.execute(statement).fetchall()

    def tune():
        target = {"id": "likely", "metric": "won", "low": 0.7, "runs": 100}
        return wb.tune(
            wb.load(V1 / "pig" / "spec.json"), {"turns": (5, 12)}, [target], trials=3, storage="trials.sqlite"
        )

    shutil.copy(V1 / "pig" / "trials.sqlite", ".")
    before = sql("select * from trials")
    assert tune().spec.turns == 10 and sql("select * from trials") == before != []
    assert tune().spec.turns == 10 and sql("select * from trials") == before
    sql("update study_user_attributes set value_json = '2'")
    with pytest.raises(wb.SpecError, match="trials.sqlite: trials_version: is 2"):
        tune()


@pytest.mark.slow
def test_older_trials_of_other_rules_are_kept_but_not_resumed():
    Path("pig.py").write_text((V1 / "pig" / "pig.py").read_text("utf-8").replace("% 6", "% 8"), encoding="utf-8")
    wb.load_game("pig.py")
    shutil.copy(V1 / "pig" / "trials.sqlite", ".")
    spec, target = wb.load(V1 / "pig" / "spec.json"), {"id": "likely", "metric": "won", "low": 0.7, "runs": 100}
    stored, fresh = (wb.tune(spec, {"turns": (5, 12)}, [target], trials=3, storage=s) for s in ("trials.sqlite", None))
    assert stored.trials.equals(fresh.trials)
    with closing(sqlite3.connect("trials.sqlite")) as database:
        assert database.execute("select count(*) from studies").fetchone() == (2,)


@pytest.mark.slow
def test_a_trained_bot():
    wb.load_game(V1.parent / "v3" / "counting" / "counting.py")
    bot = wb.load_bot(V1.parent / "v4" / "counting" / "bot.json")
    # The best play stops at exactly ten.
    assert "23,210 games" in repr(bot) and set(wb.simulate(wb.load("counting"), 50, bot)["score_0"]) == {-10}
