"""The examples of today's manual and of each release's run, and the links lead somewhere."""

import re
import shlex
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.programs import require
from workbench.cli import _parser, main
from workbench.game.registry import register_kept

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED_MANUAL = ROOT / "tests" / "released_manual"
RELEASED = sorted(RELEASED_MANUAL.glob("*/*.md"))
UPGRADES = tomllib.loads((RELEASED_MANUAL / "upgrades.toml").read_text(encoding="utf-8")).get("step", [])


def blocks(language, text):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not (anchor and target.is_file()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_leads_to_a_file_and_a_heading():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)]+)", page.read_text("utf-8"))]
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def upgraded(page, upgrades=UPGRADES):
    """A released page, after the upgrade steps that touch it."""
    text, name = page.read_text(encoding="utf-8"), f"{page.parent.name}/{page.name}"
    for step in (step for step in upgrades if step["page"] == name):
        assert f"\n| {step['change']} |" in (ROOT / "CHANGELOG.md").read_text("utf-8"), "CHANGELOG.md has no such row"
        assert step["old"] in text, f"{name} has no such code"
        text = text.replace(step["old"], step["new"])
    return text


def examples():
    """Each page's Python. A released page is left out where a newer one starts with the same code."""
    found = {page.name: page.read_text(encoding="utf-8") for page in PAGES}
    for page in RELEASED:
        code = blocks("python", text := upgraded(page))
        if not any(blocks("python", newer).startswith(code) for newer in found.values()):
            found[f"{page.parent.name}/{page.name}"] = text
    return {name: text for name, text in found.items() if blocks("python", text)}


EXAMPLES = examples()


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in EXAMPLES if page != "README.md"])
def test_a_page(page, tmp_path, monkeypatch):
    if page.endswith("engines.md"):
        require(find_spec("pyspiel") and find_spec("gymnasium"), "its examples need the openspiel and gymnasium extras")
    monkeypatch.chdir(tmp_path)
    if page.endswith("README.md"):
        assert main(re.search(r"python run\.py (new [^#]+)", EXAMPLES[page])[1].split()) == 0
    with register_kept():
        exec(blocks("python", EXAMPLES[page]), {"__name__": "example"})


@pytest.mark.slow
def test_the_readme_quotes_its_results_truly(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = re.sub(r"(.*)  # .*\n# (.*)", r"found.append((\1, '''\2'''))", blocks("python", EXAMPLES["README.md"]))
    with register_kept():
        exec(code, {"__name__": "example", "found": (found := [])})
    assert len(found) == 2 and all(quote in result.splitlines() for result, quote in found), found


def test_every_command_is_still_understood():
    texts = [*(page.read_text(encoding="utf-8") for page in PAGES), *map(upgraded, RELEASED)]
    script = "\n".join(blocks("sh", text) for text in texts).replace("\\\n", " ")
    commands = re.findall(r"^(?:workbench|python run\.py(?! test| bench)) (.*)", script, re.MULTILINE)
    assert len(commands) > 40
    for command in commands:
        _parser().parse_args(shlex.split(command, comments=True))


def test_an_upgrade_step_must_be_in_the_changelog_and_fit_its_page():
    page = RELEASED_MANUAL / "e580bb7" / "saved-work.md"
    step = {"page": "e580bb7/saved-work.md", "change": "What changed", "old": "seed=301", "new": "301"}
    assert 'wb.load("cards"), 301)' in upgraded(page, [step])
    for wrong, cause in (({"change": "Never told"}, "no such row"), ({"old": "seed=302"}, "no such code")):
        with pytest.raises(AssertionError, match=cause):
            upgraded(page, [step | wrong])
