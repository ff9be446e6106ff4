"""Three hosts, one digest: Python, the JavaScript kernel under Node, and that kernel in the page under Chromium."""

import io
import json
import random
import re
import shutil
import subprocess
from collections import Counter

import numpy as np
import pytest
from matplotlib.image import imread

import workbench as wb
from tests.cards.decks import fight
from tests.cards.test_published import DIGEST
from tests.programs import require, require_chromium
from workbench.base.paths import shipped
from workbench.cli import main
from workbench.games import cards
from workbench.games.cards.spec import Card, CardsSpec, Params, Rules
from workbench.spec.fields import Rows

pytestmark = pytest.mark.slow

HANDOFF = shipped("exports/handoff")
NAMES = [
    "</script><script>globalThis.hacked=1</script>",
    "<!--<script>",
    "<img src=x onerror='globalThis.hacked=1'>",
    "{{ 7 * 7 }}",
    "${hacked=1}`",
    "=1+1",
    "a$b$",
    "__proto__",
    "龙之吐息 🔥",
    'quote " and \\ and \u2028\t\x00\x7f',
]

# Reads specs, and prints each one's digest or the reason for refusing it.
_BATCH = """
import { readFileSync } from "node:fs";
const { digest, run } = await import(process.argv[1]);
const answer = (spec) => { try { return digest(run(spec)); } catch (error) { return error.message; } };
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(answer)));
"""


@pytest.fixture
def node():
    program = require(shutil.which("node"), "the JavaScript kernel's tests need Node: put `node` on PATH")
    return lambda *arguments, **options: subprocess.run(
        [program, *arguments], capture_output=True, encoding="utf-8", timeout=120, **options
    )


def node_answers(node, specs):
    done = node("--input-type=module", "-e", _BATCH, (HANDOFF / "kernel.mjs").as_uri(), input=json.dumps(specs))
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = require_chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a page. Any error in it, or request for anything else, fails the test."""
    page, opened, requests, errors = browser.new_page(offline=True), [], [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))

    def open_page(path=HANDOFF / "ashdeck.html", wait=True):
        opened.append(path.as_uri())
        page.goto(path.as_uri())
        if wait:
            page.wait_for_function("__ashdeck.canvasDrawn")
        return page

    yield open_page
    page.close()
    assert (requests, errors) == (opened, [])


def random_spec(generator):
    """Mostly small numbers, so that fights end in every way, with each bound of the spec now and then."""

    def number(low, usual, high):
        return generator.choice([low, high]) if generator.random() < 0.1 else generator.randint(low, usual)

    ids = generator.sample([*NAMES, *"abcdefghijkl"], generator.randint(1, 8))
    rows = [
        {"id": name, "count": number(int(index == 0), 5, 15), "cost": number(0, 3, 99)}
        | {key: number(0, 14, 100_000) for key in ("damage", "block") if generator.random() < 0.7}
        for index, name in enumerate(ids)
    ]
    params = {
        "enemyAttack": number(0, 14, 100_000),
        "enemyHp": number(1, 90, 100_000),
        "energyMax": number(0, 5, 98),
        "handSize": number(1, 8, 16),
        "playerHp": number(1, 60, 100_000),
        "punishHp": number(0, 20, 100_000),
        "rewardGold": number(0, 50, 1_000_000),
        "turnLimit": number(1, 10, 999),
    }
    moves = ["e", "e", "p0", "p0", "p0", "p0", "p1", "p1", "p2", f"p{generator.randint(3, 17)}"]
    script = generator.choices(moves, k=generator.randint(0, 50))
    seed = number(1, 2_147_483_646, 2_147_483_646)
    return CardsSpec.from_data({"id": ids[0], "seed": seed, "params": params, "cards": rows, "strategy": script})


@pytest.fixture(scope="module")
def thousand():
    generator = random.Random(8)
    specs = [random_spec(generator) for _ in range(1000)]
    return specs, [cards.digest(spec) for spec in specs]


def test_the_random_fights_end_in_every_way(thousand):
    def ending(spec, end):
        lost = "out of turns" if end["turn"] > spec.params.turnLimit else "killed"
        return "won" if end["won"] else lost if end["over"] else "unfinished"

    endings = Counter(ending(spec, json.loads(digest)) for spec, digest in zip(*thousand, strict=True))
    assert len(endings) == 4 and min(endings.values()) > 100


def test_node_gives_the_baseline_digest(node, ashdeck):
    command = (HANDOFF / "digest.mjs", shipped("specs") / "cards.json")
    assert node(*command).stdout == DIGEST + "\n"
    other = cards.digest(ashdeck.change({"seed": 301}), ["p1", "e"])
    assert node(*command, "--seed", "301", "p1", "e").stdout == other + "\n"
    for arguments, message in ((["--seed", "0"], "seed: must be"), (["p01"], 'unknown move "p01"')):
        refused = node(*command, *arguments)
        assert refused.returncode == 2 and message in refused.stderr


def test_node_agrees_on_a_thousand_random_fights(node, thousand):
    specs, digests = thousand
    assert node_answers(node, [spec.to_data() for spec in specs]) == digests


def test_the_page_gives_the_baseline_digest(visit, ashdeck):
    page = visit()
    bag = ["strike", "strike", "strike", "heavy", "strike", "jab", "heavy"]
    hand = ["jab", "heavy", "strike", "guard", "guard"]
    counts = {"deck": 12, "handCount": 5, "played": 0}
    assert page.evaluate("__ashdeck.zones()") == {"hand": hand, "draw": bag, "discard": []} | counts
    assert page.evaluate("__ashdeck.run()") == page.evaluate("JSON.stringify(__ashdeck.snapshot())") == DIGEST
    assert [page.evaluate(f"__ashdeck.zones().{count}") for count in counts] == [12, 3, 9]
    assert page.evaluate("__ashdeck.run(['p1', 'e'])") == cards.digest(ashdeck, ["p1", "e"])
    assert CardsSpec.from_data(page.evaluate("__ashdeck.spec")).hash == ashdeck.hash


def test_the_page_agrees_on_a_thousand_random_fights(visit, thousand):
    specs, digests = thousand
    script = "specs => JSON.parse(specs).map((spec) => (__ashdeck.load(spec), __ashdeck.run()))"
    assert visit().evaluate(script, json.dumps([spec.to_data() for spec in specs])) == digests


def test_a_page_of_its_own_carries_each_spec(visit, thousand, tmp_path):
    for index, (spec, digest) in enumerate(list(zip(*thousand, strict=True))[:5]):
        assert visit(cards.write_page(spec, tmp_path / f"{index}.html")).evaluate("__ashdeck.run()") == digest


def test_hostile_names_stay_text(visit, tmp_path):
    spec = fight({name: {"name": name, "damage": 1} for name in NAMES}, handSize=16).change({"id": NAMES[0]})
    page = visit(cards.write_page(spec, tmp_path / "hostile.html"))
    assert page.title() == page.inner_text("h1") == NAMES[0]
    assert sorted(page.evaluate("__ashdeck.zones().hand")) == sorted(NAMES)
    for name in wb.play(spec).snapshot()["hand"]:
        page.keyboard.press("1")
        assert page.text_content("#said") == f"{name}: 1 damage."
    assert page.evaluate("[globalThis.hacked, document.scripts.length, document.images.length]") == [None, 3, 0]


def test_playing_by_mouse_and_keys(visit, ashdeck):
    page = visit()
    page.get_by_role("button", name="Heavy, cost 2, Deal 14").click()
    page.keyboard.press("3")  # a guard, with the last energy
    page.get_by_role("button", name="Strike").click()
    assert page.inner_text("#said") == "Not now: strike costs 1 energy, and only 0 is left."
    page.get_by_role("button", name="End turn").click()
    assert page.inner_text("#said") == "You lose 1 HP."
    assert page.inner_text("#digest") == cards.digest(ashdeck, ["p1", "p2", "e"])
    page.keyboard.press("u")
    assert page.inner_text("#moves") == "p1 p2"
    page.fill("#seed", "301")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Play the script").click()
    assert page.inner_text("#digest") == cards.digest(ashdeck.change({"seed": 301}))


def test_the_canvas_shows_each_part_of_the_state(visit):
    page = visit()
    parts = {  # left, top, right and bottom on the 800 by 530 board
        "player's HP": (77, 184, 227, 206),
        "enemy's HP": (573, 184, 723, 206),
        "hand": (100, 250, 700, 396),
        "bag": (76, 420, 320, 520),
        "energy": (343, 423, 389, 469),
        "discard": (544, 420, 790, 440),
    }

    def changed_by(moves):
        pictures = []
        for script in ([], moves):
            page.evaluate("moves => { __ashdeck.run(moves); return new Promise(requestAnimationFrame); }", script)
            pictures.append(imread(io.BytesIO(page.locator("canvas").screenshot())))
        differs = np.not_equal(*pictures).any(axis=2)
        return {name for name, (left, top, right, bottom) in parts.items() if differs[top:bottom, left:right].any()}

    assert changed_by(["p1"]) == {"enemy's HP", "hand", "energy", "discard"}
    assert changed_by(["p0", "e"]) == {"player's HP", "enemy's HP", "hand", "bag", "discard"}


def test_canvas_drawn_waits_for_the_frame_after_the_first_painting(visit):
    page = visit()
    page.add_init_script("globalThis.waiting = []; requestAnimationFrame = (callback) => waiting.push(callback);")
    visit(wait=False)
    frame = """() => {
        waiting.splice(0).forEach((callback) => callback(0));
        return [board.getContext("2d").getImageData(100, 100, 1, 1).data[3], __ashdeck.canvasDrawn];
    }"""
    assert page.evaluate("__ashdeck.canvasDrawn") is False
    assert [page.evaluate(frame), page.evaluate(frame)] == [[255, False], [255, True]]


def test_the_committed_page_is_fresh(tmp_path):
    assert main(["page", "cards", "--out", str(tmp_path / "fresh.html")]) == 0
    fresh, committed = (
        path.read_text(encoding="utf-8") for path in (tmp_path / "fresh.html", HANDOFF / "ashdeck.html")
    )
    assert fresh == committed, "run: workbench page cards --out exports/handoff/ashdeck.html"
    assert (HANDOFF / "kernel.mjs").read_text(encoding="utf-8") in committed


def _each_option():
    """From the spec's own fields, so that an option added later is covered."""
    frozen = ("id", "name", "count", "cost", "damage", "block")
    for prefix, model in (("rules", Rules), ("cards.jab", Card)):
        for name, field in model.model_fields.items():
            if name not in frozen:
                other = {bool: True, Rows: [{"id": "bite"}]}.get(type(field.default)) or field.default + 1
                yield f"{prefix}.{name}", other


@pytest.mark.parametrize(("path", "value"), list(_each_option()))
def test_the_page_refuses_an_option_by_name(ashdeck, tmp_path, path, value):
    with pytest.raises(wb.SpecError, match=f"only the frozen rules, and this spec sets {re.escape(path)}$"):
        cards.write_page(ashdeck.change({path: value}), tmp_path / "page.html")
    assert not list(tmp_path.iterdir())


def test_the_kernel_refuses_what_the_workbench_would_play_differently_or_not_at_all(node, ashdeck):
    cases = [(path, ashdeck.change({path: value}).to_data()) for path, value in _each_option()]
    data = ashdeck.model_dump(mode="json")  # with every option spelt out at its default
    for name in Params.model_fields:
        bounds = ashdeck.parameter(f"params.{name}")
        for value in (bounds.low - 1, bounds.high + 1, 1.5, "3"):
            cases.append((f"params.{name}", data | {"params": data["params"] | {name: value}}))
    cases += [("rng.mul", data | {"rng": {"mul": 16807}}), ("spec_version", data | {"spec_version": 2})]
    cases += [("rule", data | {"rule": {"reshuffle": True}}), ("seed", data | {"seed": 2_147_483_647})]
    *refusals, accepted = node_answers(node, [*(spec for _, spec in cases), data])
    assert [refusal.partition(":")[0] for refusal in refusals] == [path for path, _ in cases]
    assert accepted == DIGEST


def test_the_page_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["page", "cards", "--set", "params.enemyHp=77"]) == 0
    assert '"enemyHp": 77' in (tmp_path / "exports" / "cards.html").read_text(encoding="utf-8")
    for arguments, message in (
        (["farm"], "the shipped card game"),
        (["cards", "--out", "cards.json"], "must end in .html"),
    ):
        assert main(["page", *arguments]) == 2 and message in capsys.readouterr().err


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_a_missing_node_skips_but_not_in_ci(request, monkeypatch, ci, outcome):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="need Node") as raised:
        request.getfixturevalue("node")
    assert raised.type is outcome
