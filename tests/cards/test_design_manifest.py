"""The manifest in the design's own form, and the JSON reports of its checks."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import workbench as wb
from tests.cards.test_manifest import SHIPPED, edit
from tests.programs import require
from workbench.base.json_files import read_json, write_json
from workbench.cli import main
from workbench.games import cards

KEYS = ["enemyAttack", "enemyHp", "energyMax", "handSize", "playerHp", "punishHp", "rewardGold", "turnLimit"]
MANIFEST, SPEC = Path("handoff", "contract.json"), Path("handoff", "play_spec.json")
HARD, SOFT = (Path("exports", "checks", f"contract.{check}.json") for check in ("hard", "soft"))


@pytest.fixture(autouse=True)
def _as_the_design_has_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spec, manifest = read_json(SHIPPED.with_name("cards.json")), read_json(SHIPPED)
    write_json(SPEC, {key: spec[key] for key in ("id", "spec_version", "seed", "rng", "params", "cards", "strategy")})
    manifest["frozen"]["params"] = KEYS
    write_json(MANIFEST, manifest | {"spec": "ashdeck", "consumption": {"python": "play_spec.json"}})


@pytest.mark.slow
def test_it_checks_with_its_spec_beside_it_or_in_the_workspace(ashdeck):
    ashdeck.change({"params.enemyHp": 9}).save("specs/further-off.json")
    result = cards.check_manifest(MANIFEST)
    assert result.passed and result.warnings == [] and result.spreads["hpMarginPermille"].width == 11
    assert f"The spec 'ashdeck' is {SPEC.resolve()}.\nparams freezes the keys, and not their values." in str(result)
    edit(MANIFEST, "consumption.python", "contract.json")
    SPEC.rename("specs/play_spec.json")
    with pytest.raises(wb.SpecError, match="share the id 'ashdeck': .*further-off.json, .*play_spec.json. Give"):
        cards.check_manifest(MANIFEST)
    ashdeck.save("specs/further-off.json")  # now a copy
    assert cards.check_manifest(MANIFEST).passed


def test_a_spec_that_is_missing_or_damaged_is_named(ashdeck):
    edit(SPEC, "id", "another")
    with pytest.raises(wb.SpecError, match="'ashdeck' is neither a file nor the id of a spec in .*handoff"):
        cards.check_manifest(MANIFEST)
    SPEC.write_bytes(b'{"id": "ashdeck",')
    ashdeck.save("specs/not-the-one.json")
    with pytest.raises(wb.SpecError, match="has the id 'ashdeck'.*play_spec.json: line 1"):
        cards.check_manifest(MANIFEST)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "difference"),
    [
        (KEYS[1:], '"enemyAttack" is in the spec, and not frozen'),
        ([*KEYS, "zeal"], '"zeal" is frozen, and not in the spec'),
        (KEYS[::-1], 'frozen ["turnLimit"'),
    ],
)
def test_other_keys_fail(keys, difference):
    edit(MANIFEST, "frozen.params", keys)
    (failure,) = cards.check_manifest(MANIFEST).failures
    assert failure.startswith("params: ") and difference in failure


def test_freezing_anew_keeps_the_designs_form():
    before = MANIFEST.read_bytes()
    assert cards.freeze(SPEC, MANIFEST, replace=True).read_bytes() == before


@pytest.mark.slow
def test_each_check_writes_a_report_that_follows_the_files():
    assert main(["check", str(MANIFEST)]) == 0
    hard, soft = read_json(HARD), read_json(SOFT)
    assert (hard["check_report_version"], hard["passed"], hard["spec"], len(hard["checks"])) == (1, True, "ashdeck", 10)
    assert (soft["check_report_version"], soft["passed"], len(soft["metrics"])) == (1, True, 6)
    assert soft["metrics"][4] == {
        "name": "hpMarginPermille",
        "passed": True,
        "spread": 11,
        "tolerancePermille": 50,
        "values": [823, 829, 826, 834],
        "pools": {"size": 32, "about": "pools of 32 from seeds 301, 401, 501, 701", "origin": "given"},
    }
    edit(SPEC, "params.playerHp", 61), edit(MANIFEST, "frozen.proxyMetrics.4.tolerancePermille", 0)
    assert main(["check", str(MANIFEST)]) == 1
    assert [check for check in read_json(HARD)["checks"] if not check["passed"]] == [
        {"name": "baselineDigest", "passed": False, "differences": ["baselineDigest.playerHp: frozen 48, now 49"]}
    ]
    assert not read_json(HARD)["passed"] and not read_json(SOFT)["passed"]
    SPEC.unlink()
    assert main(["check", str(MANIFEST)]) == 2
    assert all("neither a file nor the id" in read_json(report)["error"] for report in (HARD, SOFT))


@pytest.mark.slow
def test_reports_dirty_no_checkout_and_trip_no_later_check(capsys):
    git = require(shutil.which("git"), "this test needs git")
    Path("handoff").rename("specs")
    subprocess.run([git, "init", "--quiet"], check=True)
    status = [git, "status", "--porcelain", "--untracked-files=all"]
    before = subprocess.check_output(status)
    assert main(["check"]) == 0 and HARD.is_file() and subprocess.check_output(status) == before
    assert main(["check", "--reports", "specs"]) == 0 and Path("specs", HARD.name).is_file()
    capsys.readouterr()
    assert main(["check"]) == 0 and "Checked 1 manifest, 1 spec." in capsys.readouterr().out
    assert main(["vectors"]) == 0
    assert {path.stem for path in Path("exports/vectors").iterdir()} == {"generator", "play_spec"}


@pytest.mark.slow
@pytest.mark.parametrize("blocker", ["exports", HARD])
def test_reports_that_cannot_be_written_only_warn(blocker, capsys):
    Path(blocker).parent.mkdir(parents=True, exist_ok=True)
    Path(blocker).write_text(json.dumps({"mine": 1}), encoding="utf-8")
    assert main(["check", str(MANIFEST)]) == 0
    assert "no reports: exports" in capsys.readouterr().err and read_json(blocker) == {"mine": 1}


@pytest.mark.slow
def test_namesakes_get_reports_of_their_own():
    shutil.copytree("handoff", "other")
    assert main(["check", str(MANIFEST), "other/contract.json"]) == 0
    assert read_json(HARD.with_name("contract-2.hard.json"))["manifest"] == "other/contract.json"
    assert read_json(HARD)["manifest"] == "handoff/contract.json"
