"""The manual's examples run, and its links lead somewhere."""

import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.programs import require
from workbench.cli import main
from workbench.game.interface import register_kept

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES[1:], ids=lambda page: page.name)
def test_a_page(page, tmp_path, monkeypatch):
    if page.name == "engines.md":
        require(find_spec("pyspiel") and find_spec("gymnasium"), "its examples need the openspiel and gymnasium extras")
    monkeypatch.chdir(tmp_path)
    with register_kept():
        exec(blocks("python", page.read_text(encoding="utf-8")), {"__name__": "example"})


@pytest.mark.slow
def test_the_readme_quotes_its_games_rules_and_findings_truly(tmp_path, monkeypatch):
    text = PAGES[0].read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert main(re.search(r"python run\.py (new [^#]+)", text)[1].split()) == 0
    rules = [line.strip() for line in Path("skirmish.py").read_text(encoding="utf-8").splitlines()]
    assert [line for line in blocks("py", text).splitlines() if line.strip() not in rules] == []
    code, quoted = re.subn(r"(.*\.finding)\n# (.*)", r'found.append((\1, "\2"))', blocks("python", text))
    with register_kept():
        exec(code, {"__name__": "example", "found": (found := [])})
    assert quoted == 2 and [finding for finding, _ in found] == [quote for _, quote in found]
