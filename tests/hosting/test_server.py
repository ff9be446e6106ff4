"""`workbench host` as a process, with real sockets and bots."""

import asyncio
import json
import socket
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from tests.browser.lab import until
from tests.hosting.running import VAULT, Page, running_host
from workbench.cli import main
from workbench.game.replays.playtest_log import read_playtest
from workbench.hosting import limits

pytestmark = pytest.mark.slow
fetch = build_opener(ProxyHandler({})).open


def run(work):
    return asyncio.run(asyncio.wait_for(work, 120))


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playtest")
    with running_host(folder, "--game", VAULT, "--against", "brittle") as running:
        running.folder = folder
        yield running


def test_a_killed_host_takes_up_its_games_at_the_same_link(tmp_path):
    async def begin(link):
        page = await Page.seated(link, "Ana")
        await page.has_turn()
        await page.click(0)
        return page  # while the bot thinks

    async def finish(link, before):
        page = await Page.at(link, before.key, before.view["link"])
        while await page.has_turn():
            await page.click(0)
        return page.view

    arguments = "--game", VAULT, "--against", "mcts:5"
    with running_host(tmp_path, *arguments) as first:
        before, children = run(begin(first.link)), psutil.Process(first.pid).children()
        first.kill()
    made = read_playtest(tmp_path)[0].moves
    assert before.view["seat"] in [move.seat for move in made]
    with running_host(tmp_path, *arguments, port=urlsplit(first.link).port) as second:
        after = run(finish(first.link, before))
    assert (second.returncode, after["status"]) == (0, "ended")
    assert after["story"][: len(before.view["story"])] == before.view["story"]
    (table,) = read_playtest(tmp_path)
    assert table.moves[: len(made)] == made and [move.seat for move in table.moves] == [0, 1, 0, 1]
    until(lambda: not any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in children), 30)


def test_a_bots_fault_ends_its_table_and_is_printed(host):
    async def play():
        page = await Page.seated(host.link, "Ana")
        while await page.has_turn():
            await page.click(0)
        return page.view, await page.ask("open", invite=False)

    broken, another = run(play())
    assert (broken["status"], another["status"]) == ("error", "playing") and "holds" not in json.dumps(broken)
    assert "it holds [" in host.stdout.readline() and "it holds [" in read_playtest(host.folder)[0].error


def test_it_listens_on_loopback_and_serves_nothing_without_the_link(host):
    listening = [each.laddr.ip for each in psutil.Process(host.pid).net_connections() if each.status == "LISTEN"]
    root, secret, _ = host.link.rsplit("/", 2)
    assert listening == ["127.0.0.1"] and len(secret) >= 22
    with fetch(host.link.rstrip("/")) as page:
        assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
    for path in ("", "socket", "page.js", f"{secret[:-1]}/", f"{secret}/playtest.sqlite"):
        with pytest.raises(HTTPError, match="404") as refusal:
            fetch(f"{root}/{path}")
        with refusal.value as answer:
            assert secret not in answer.read().decode()


def test_a_page_that_says_too_much_is_cut_off(host):
    async def closed_after(*messages):
        page = await Page.at(host.link)
        for message in messages:
            page.socket.write_message(message)
        while await page.socket.read_message():
            pass
        return page.socket.close_reason

    assert "too big" in run(closed_after("x" * (limits.MESSAGE_BYTES + 1)))
    assert "20 messages a second" in run(closed_after(*["{}"] * 200))


def test_a_bad_option_is_named(host, tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for options, why in (
            (["--into", str(host.folder), "--port=0"], "another `workbench host` is using it"),
            ([f"--port={taken.getsockname()[1]}"], "is in use"),
            (["--port=70000"], "--port"),
            (["--ip="], "--ip: is empty"),
            (["--against=random"], "has one seat"),
            (["farm"], "two specs of one game"),
        ):
            assert main(["host", "--into", str(tmp_path), "cards", *options]) != 0
            assert why in capsys.readouterr().err
