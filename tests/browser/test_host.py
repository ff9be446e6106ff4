"""Testers at `workbench host`, on a laptop and on a phone."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.hosting.running import STARTERS, VAULT, running_host
from workbench.game.replays.playtest_log import read_playtest

MARKUP = "<img src=x>美"
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


@pytest.fixture
def arrive(lab):
    """A new tester, in a browser of their own. None may meet an error, or load from elsewhere."""
    pages, errors, hosts = [], [], set()

    def tester(link, name, **device):
        pages.append(page := lab.browser.new_page(**device))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
        page.goto(link)
        page.get_by_label("Your name").fill(name)
        page.get_by_role("button", name="Continue").click()
        return page

    yield tester
    for page in pages:
        page.close()
    assert (errors, len(hosts)) == ([], 1)


def test_two_people_play_through_a_reload_and_a_killed_host(arrive, tmp_path):
    arguments = "--game", VAULT, "--against", "random"
    with running_host(tmp_path, *arguments) as host:
        ana = arrive(host.link, MARKUP)
        ana.get_by_role("button", name="Play with friends").click()
        expect(ana.locator("#status")).to_have_text("Waiting for 1 more player")
        ben = arrive(ana.input_value("#link"), "Ben", **PHONE)
        ben.get_by_role("button", name="Take a seat").tap()
        expect(ben.locator("#board svg")).to_be_visible()
        expect(ben.locator("#seats")).to_contain_text(MARKUP)
        first, second = (ben, ana) if ben.inner_text("#status") == "Your move" else (ana, ben)
        expect(second.locator(".region")).to_have_count(0)
        first.get_by_role("button", name="lay 2").click()
        expect(second.locator("#story")).to_contain_text("a hidden move")
        second.reload()
        second.locator(".region").last.click()
        expect(first.locator("#status")).to_have_text("Your move")
        host.kill()
    expect(first.locator("#offline")).to_be_visible()
    with running_host(tmp_path, *arguments, port=urlsplit(host.link).port):
        for page in (ana, ben):
            expect(page.locator("#offline")).to_be_hidden(timeout=30_000)
        first.get_by_role("button", name="lay 1").press("Enter")
        second.locator(".region").last.click()
        ben.get_by_label("4 of 5").tap()
        ben.get_by_label("What worked").fill(MARKUP)
        ben.get_by_role("button", name="Send").tap()
        expect(ben.locator("#thanks")).to_be_visible()
        assert ben.locator("img").count() == 0
    (table,) = read_playtest(tmp_path)
    assert (table.status, table.metrics["score_0"]) == ("ended", 3)
    answers = {(seat.tester.name, seat.rating, seat.comment) for seat in table.seats}
    assert answers == {(MARKUP, None, ""), ("Ben", 4, MARKUP)}


def test_a_phone_holds_the_whole_board_against_a_bot(arrive, tmp_path):
    with running_host(tmp_path, "--game", STARTERS / "duel" / "game.py") as host:
        page = arrive(host.link, "W" * 24, **PHONE)
        page.get_by_role("button", name="Play against bots").tap()
        card = page.locator(".region").first
        board, size = page.locator("#board svg").bounding_box(), card.bounding_box()
        assert page.evaluate("document.documentElement.scrollWidth") == board["width"] == 360
        assert board["y"] + board["height"] <= 700 and min(size["width"], size["height"]) >= 44
        card.tap()
        expect(page.locator("#story")).to_contain_text("You: ")
        expect(page.locator("#story li").first).to_contain_text("(wary)", timeout=30_000)
