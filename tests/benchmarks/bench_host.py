"""How long a tester waits to see their own move, while 50 play at once and the bots' processes are never idle."""

import asyncio
import random
import statistics
import tempfile
import time

from playwright.async_api import async_playwright

from tests.benchmarks.timing import Figure
from tests.browser.lab import find_chromium
from tests.hosting.running import STARTERS, Page, running_host

TESTERS, SECONDS, BURSTS = 50, 20, 4

# From the click to the frame after the board has been replaced.
CLICK = """async () => {
    const board = document.getElementById("board"), started = performance.now();
    const changed = new Promise((done) => new MutationObserver(done).observe(board, { childList: true }));
    board.querySelector(".region").onclick();
    await changed;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - started;
}"""


async def ready(page):
    while not await page.has_turn():
        await page.ask("open", invite=False)


async def move(page, chance, waits):
    started = time.perf_counter()
    if "page" in await page.click(chance.randrange(len(page.view["regions"]))):  # and not a card that is too dear
        waits.append(1000 * (time.perf_counter() - started))


async def keep_playing(page, chance, waits):
    while True:
        await ready(page)
        await asyncio.sleep(chance.uniform(0.2, 1))
        await move(page, chance, waits)


async def in_chromium(link):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_chromium())
        page, waits = await browser.new_page(viewport={"width": 390, "height": 780}), []
        await page.goto(link)
        await page.fill("#own-name", "Phone")
        await page.click("#name button")
        await page.click("#play")
        until = time.monotonic() + SECONDS
        while time.monotonic() < until or len(waits) < 10:
            await page.wait_for_selector(".region, #again:visible")
            if await page.is_visible("#again"):
                await page.click("#again")
                await page.click("#play")
            else:
                waits.append(await page.evaluate(CLICK))
        await browser.close()
    return waits


async def playtest(link, with_browser):
    chance, steady, together = random.Random(1), [], []
    pages = [await Page.seated(link, f"Tester {number}") for number in range(TESTERS)]
    for _ in range(BURSTS):
        await asyncio.gather(*map(ready, pages))
        await asyncio.gather(*(move(page, chance, together) for page in pages))
        await asyncio.sleep(0.1)
    playing = [asyncio.create_task(keep_playing(page, chance, steady)) for page in pages]
    shown = await (in_chromium(link) if with_browser else asyncio.sleep(SECONDS / 2))
    for task, page in zip(playing, pages, strict=True):
        assert task.cancel(), task.exception()
        page.socket.close()
    return steady, together, shown


def figure(name, waits):
    slow = statistics.quantiles(waits, n=20, method="inclusive")[-1]
    detail = f"{slow:.0f} at the 95th percentile, of {len(waits):,} moves"
    return Figure(name, statistics.median(waits), at_most=100, detail=detail)


def measure():
    connect_four = ["--game", STARTERS / "connect_four" / "game.py", "--against", "mcts:20000"]
    for title, arguments in (("Connect Four", connect_four), ("Ashdeck", ["cards"])):
        with tempfile.TemporaryDirectory() as folder, running_host(folder, *arguments) as host:
            steady, together, shown = asyncio.run(playtest(host.link, with_browser=arguments is connect_four))
        yield figure(f"{title}: median ms to get the new board", steady)
        yield figure(f"{title}: the same, if all click in one instant", together)
        if shown:
            yield figure(f"{title}: median ms until Chromium has painted it", shown)
