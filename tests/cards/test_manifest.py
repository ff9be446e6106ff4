"""The manifest: each hard check broken in turn, the soft check, and freezing."""

import json
import shutil
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

import workbench as wb
from tests.cards.test_published import DIGEST
from workbench.base.json_files import read_json
from workbench.base.paths import shipped
from workbench.cli import main
from workbench.games import cards
from workbench.workspace import lay_out

SHIPPED = shipped("specs") / "cards.manifest.json"
GONE = object()


@pytest.fixture
def manifest(tmp_path):
    lay_out(tmp_path)
    return tmp_path / "specs" / SHIPPED.name


def edit(file, path, value):
    data = read_json(file)
    *outer, last = (int(key) if key.isdigit() else key for key in path.split("."))
    holder = reduce(getitem, outer, data)
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    file.write_text(json.dumps(data), encoding="utf-8")


def test_the_shipped_manifest_holds_what_the_design_gives():
    data = read_json(SHIPPED)
    frozen = data["frozen"]
    assert " ".join(data) == "spec specVersion fromVolume toVolume frozen consumption handedTo"
    assert " ".join(frozen) == "digestKeys rng params baselineDigest proxyMetrics sampling"
    assert frozen["baselineDigest"] == DIGEST
    assert frozen["sampling"] == {"seedPoolSize": 32, "cellsPerScan": 32, "coarseStep": 5, "bisectMaxRounds": 8}
    assert [tuple(row.values()) for row in frozen["proxyMetrics"]] == [
        ("strategyEntropy", "permille", True, 50),
        ("dominanceGap", "permille", True, 50),
        ("emergencePermille", "permille", True, 50),
        ("flowBandWidth", "int", True, 0),
        ("hpMarginPermille", "permille", True, 50),
        ("playabilityComposite", "permille", True, 80),
    ]


@pytest.mark.slow
def test_it_passes_from_any_folder_and_where_it_is_laid_out(manifest, monkeypatch):
    monkeypatch.chdir(manifest.parents[1] / "notebooks")
    for path in (SHIPPED, Path("..", "specs", SHIPPED.name)):
        result = cards.check_manifest(path)
        assert result.passed and result.failures == [] and "another spec" not in str(result)
        assert str(result).startswith("10 of 10 hard checks pass.")
        assert result.spreads["hpMarginPermille"].values == (823, 829, 826, 834)


BREAKS = [
    ("specVersion", "specVersion", 2, "specVersion: frozen 2, now 1"),
    ("specVersion", "specVersion", True, "specVersion: frozen true, now 1"),
    ("digestKeys", "frozen.digestKeys.0", GONE, '"block" is in the digest, and not frozen'),
    ("digestKeys", "frozen.digestKeys", list(json.loads(DIGEST))[::-1], 'frozen ["won", "turn"'),
    ("rng", "frozen.rng.mul", 16807, "rng.mul: frozen 16807, now 48271"),
    ("params", "frozen.params.enemyHp", 51, "params.enemyHp: frozen 51, now 50"),
    ("params", "frozen.params.turnLimit", GONE, "params.turnLimit: frozen nothing, now 12"),
    ("baselineDigest", "frozen.baselineDigest", DIGEST.replace("48", "47"), "Digest.playerHp: frozen 47, now 48"),
    ("baselineDigest", "frozen.baselineDigest", DIGEST.replace(":", ": "), "the same values in other bytes"),
    ("baselineDigest", "frozen.baselineDigest", "{", 'baselineDigest: frozen "{"'),
    ("proxyRelativeOnly", "frozen.proxyMetrics.1.relativeOnly", False, "dominanceGap.relativeOnly: must be true"),
    ("proxyHasTolerance", "frozen.proxyMetrics.3.tolerancePermille", GONE, "flowBandWidth.tolerancePermille: must"),
    ("proxyHasTolerance", "frozen.proxyMetrics.3.unit", "permille", 'unit: must be "int", but is "permille"'),
    ("proxyHasTolerance", "frozen.proxyMetrics.0", GONE, "strategyEntropy: must be listed once"),
    ("proxyHasTolerance", "frozen.proxyMetrics.1.name", "dominance", "Did you mean 'dominanceGap'"),
    (
        "samplingIntegers",
        "frozen.sampling.coarseStep",
        2.5,
        "coarseStep: must be an integer from 1 to 10,000, but is 2.5",
    ),
    ("samplingIntegers", "frozen.sampling.seedPoolSize", 0, "sampling.seedPoolSize: must be an integer"),
    ("samplingIntegers", "frozen.sampling.cellsPerScan", True, "but is true"),
    ("consumptionExists", "consumption.page", "gone.html", 'consumption.page: there is no "gone.html"'),
    ("consumptionExists", "consumption.page", "x" * 5000, "consumption.page: there is no"),
    ("consumptionExists", "consumption.page", "", "consumption.page: must be a path"),
    ("consumptionExists", "consumption", {}, "at least one consumer"),
    ("handedToNonEmpty", "handedTo", [], "handedTo: must be a list of at least one use, but is []"),
    ("handedToNonEmpty", "handedTo", [" "], "handedTo.0: must be some text"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("check", "path", "value", "difference"), BREAKS, ids=[row[0] for row in BREAKS])
def test_breaking_one_hard_check_fails_it_alone(manifest, monkeypatch, check, path, value, difference):
    monkeypatch.setattr("workbench.games.cards.handoff.proxies._SAMPLE", 32)  # the soft check plays no part here
    edit(manifest, path, value)
    result = cards.check_manifest(manifest)
    (failure,) = result.failures
    assert not result.passed and failure.startswith(f"{check}: ") and difference in failure
    assert f"FAIL  {check}" in str(result) and difference in str(result)
    assert set(result.checks) == {row[0] for row in BREAKS}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "value", "failures"),
    [
        ("spec_version", 2, ["specVersion: specVersion: frozen 1, now 2"]),
        ("rng.mul", 16807, ["rng: rng.mul: frozen 48271, now 16807"]),
        ("params.rewardGold", 26, ["params: params.rewardGold: frozen 25, now 26"]),
        (
            "params.playerHp",
            61,
            [
                "params: params.playerHp: frozen 60, now 61",
                "baselineDigest: baselineDigest.playerHp: frozen 48, now 49",
            ],
        ),
    ],
)
def test_a_spec_that_drifts_fails(manifest, path, value, failures):
    edit(manifest.with_name("cards.json"), path, value)
    assert cards.check_manifest(manifest).failures == failures


@pytest.mark.slow
def test_a_card_edit_that_the_baseline_misses_warns_of_the_page(manifest):
    # With heavy at 20 the script leaves the enemy 3 HP after turn 3, and still wins with the same card.
    edit(manifest.with_name("cards.json"), "cards.1.damage", 20)
    result = cards.check_manifest(manifest)
    warning = "consumption.page: carries another spec: cards.heavy.damage: 14 → 20"
    assert result.passed and warning in result.warnings and warning in str(result)


@pytest.mark.slow
def test_two_files_that_agree_on_another_generator_still_fail(manifest):
    edit(manifest.with_name("cards.json"), "rng.mul", 16807)
    edit(manifest, "frozen.rng.mul", 16807)
    assert cards.check_manifest(manifest).failures == ["rng: rng.mul: frozen 16807, this release has 48271"]


@pytest.mark.parametrize("value", [GONE, None, 7.5, "text", [[1]], {"a": {}}])
def test_a_value_of_the_wrong_kind_fails_and_never_crashes(manifest, value):
    for key in ("specVersion", "consumption", "handedTo", *(f"frozen.{key}" for key in read_json(SHIPPED)["frozen"])):
        edit(manifest, key, value)
    assert len(cards.check_manifest(manifest).failures) == 10


@pytest.mark.slow
@pytest.mark.parametrize(("tolerance", "warns"), [(10, True), (11, False)])
def test_a_spread_above_its_tolerance_warns_and_still_passes(manifest, tolerance, warns):
    edit(manifest, "frozen.proxyMetrics.4.tolerancePermille", tolerance)
    result = cards.check_manifest(manifest)
    assert result.passed
    assert (f"hpMarginPermille: spread 11, tolerance {tolerance} (823, 829, 826, 834)" in result.warnings) == warns


@pytest.mark.slow
@pytest.mark.parametrize("path", [SHIPPED, Path(__file__).parents[1] / "fixtures/v1/cards/frozen.manifest.json"])
def test_out_of_the_box_nothing_warns(path):
    result = cards.check_manifest(path)
    assert result.passed and result.warnings == [] and len(result.spreads) == 6
    assert "On 4 disjoint fair samples of 5,000 seeds (chosen):" in str(result)
    assert "On pools of 32 from seeds 301, 401, 501, 701 (given):\n  ok    hpMarginPermille: spread" in str(result)


@pytest.mark.slow
def test_a_metric_of_ours_still_warns_when_it_moves_more_than_it_may(manifest):
    edit(manifest, "frozen.proxyMetrics.0.tolerancePermille", 1)
    result = cards.check_manifest(manifest)
    assert result.passed and [warning.split(":")[0] for warning in result.warnings] == ["strategyEntropy"]


@pytest.mark.slow
def test_the_soft_check_samples_as_the_manifest_says(manifest, ashdeck):
    edit(manifest, "frozen.sampling.seedPoolSize", 5)
    margins = [cards.hp_margin_permille(ashdeck, range(first, first + 5)) for first in (301, 401, 501, 701)]
    assert list(cards.check_manifest(manifest).spreads["hpMarginPermille"].values) == margins


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("frozen", GONE, "not a manifest"),
        ("handedto", [], "Did you mean 'handedTo'"),
        ("manifest_version", 2, "Upgrade the workbench"),
        ("spec", "gone.json", "spec: .*gone.json: cannot be read"),
        ("spec", "farm.json", "a spec of cards, not of 'farm'"),
        ("spec", 3, "spec: must be the path of a spec or its id"),
    ],
)
def test_a_file_with_nothing_to_check_is_refused(manifest, path, value, message):
    edit(manifest, path, value)
    with pytest.raises(wb.SpecError, match=message):
        cards.check_manifest(manifest)


def test_freezing_the_shipped_spec_anew_changes_no_byte(manifest):
    assert main(["freeze", str(manifest.with_name("cards.json")), "--replace"]) == 0
    assert manifest.read_text(encoding="utf-8") == SHIPPED.read_text(encoding="utf-8")


def test_a_new_manifest_can_be_moved_with_its_files(tmp_path, monkeypatch, ashdeck):
    monkeypatch.chdir(tmp_path)
    spec = ashdeck.change({"params.enemyHp": 17})
    spec.save("old/specs/短.json"), cards.write_page(spec, "old/a=b.html")
    command = ["freeze", "old/specs/短.json", "--out", "old/new/m.json", "--consumer", "page=old/a=b.html"]
    assert main([*command, "--handed-to", "playtests"]) == 0
    shutil.move("old", "moved")
    data = read_json("moved/new/m.json")
    assert (data["spec"], data["consumption"]) == ("../specs/短.json", {"page": "../a=b.html"})
    # Jab and heavy deal 17 on the first turn.
    assert '"played":2,"playerHp":60,"turn":1,"won":true' in data["frozen"]["baselineDigest"]
    assert cards.check_manifest("moved/new/m.json").passed


@pytest.mark.slow
def test_freezing_anew_keeps_what_was_edited_by_hand(manifest):
    spec_file = manifest.with_name("cards.json")
    edit(spec_file, "cards.1.damage", 30)
    edit(manifest, "toVolume", "Launch"), edit(manifest, "frozen.sampling.seedPoolSize", 64)
    assert not cards.check_manifest(manifest).passed
    data = read_json(cards.freeze(spec_file, replace=True))
    assert (data["toVolume"], data["frozen"]["sampling"]["seedPoolSize"]) == ("Launch", 64)
    assert cards.check_manifest(manifest).passed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cards.json", "exists, and others may rely on it"),
        ("cards.json --out cards.json --replace", "not a manifest"),
        ("cards.json --out new.json", "at least one consumer"),
        ("cards.json --out new.json --consumer page=gone.html --handed-to x", 'there is no "gone.html"'),
        ("cards.json --out new.json --consumer farm.json", "must be NAME=PATH"),
        ("cards-rich.json", "strategy: is empty"),
        ("farm.json", "not of 'farm'"),
    ],
)
def test_a_refused_freeze_writes_nothing(manifest, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(manifest.parent)
    before = {path: path.read_bytes() for path in Path().glob("*.json")}
    assert main(["freeze", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().glob("*.json")} == before
