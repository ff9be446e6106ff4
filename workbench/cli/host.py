"""Serve a game to playtesters' browsers, and record their games."""

import argparse
import asyncio
import logging
import re
import signal
import sys
from contextlib import suppress
from pathlib import Path

import workbench as wb
from workbench.base.errors import check_count
from workbench.base.folders import workspace
from workbench.cli.options import add_spec, named_spec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_spec(parser)
    parser.add_argument("other", nargs="?", help="a second spec of that game: each table gets one of the two, blind")
    about = 'the bot for empty seats, or one each, as "mcts vs random"; by default the game\'s own, or else mcts'
    parser.add_argument("--against", metavar="BOTS", help=about)
    parser.add_argument("--port", type=int, default=8765, metavar="N", help="by default 8765; 0 takes a free one")
    about = "where to listen; by default on this machine alone, and with 0.0.0.0 on its networks too"
    parser.add_argument("--ip", default="127.0.0.1", metavar="ADDRESS", help=about)
    about = "the folder that keeps the games and the link; by default the workspace's playtests/GAME"
    parser.add_argument("--into", type=Path, metavar="DIR", help=about)


def run(options: argparse.Namespace) -> int:
    from workbench.game.interface import game_of
    from workbench.hosting.arms import arms_of
    from workbench.hosting.server import hosting
    from workbench.hosting.table import news

    port = check_count("--port", options.port, 0, 65_535)
    print("Getting the game ready. New rules are compiled first.", flush=True)
    arms = arms_of([named_spec(options), *([wb.load(options.other)] if options.other else [])], options.against)
    folder = options.into or workspace() / "playtests" / re.sub(r"[^\w-]", "-", arms[0].spec.game)

    async def serve() -> None:
        stopped = asyncio.Event()
        with suppress(NotImplementedError):  # Windows
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopped.set)
        async with hosting(arms, options.game, folder, options.ip, port) as links:
            for arm in arms:
                caveats = {bot: game_of(arm.spec).bot_named(bot).caveat for bot in arm.bots}
                bots = " and ".join(f"{bot} ({caveat})" if caveat else bot for bot, caveat in caveats.items())
                print(f"{arm.name or 'Hosting'}: {arm.spec.id} {arm.spec.hash}{bots and f', against {bots}'}")
            print(f"Games are kept in {folder}. Ctrl-C stops the host, and the same command takes them up again.")
            print("Give testers this link:", *links, sep="\n  ", flush=True)
            await stopped.wait()

    news.addHandler(handler := logging.StreamHandler(sys.stdout))
    news.setLevel(logging.INFO)
    news.propagate = False
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(serve())
    finally:
        news.removeHandler(handler)
    return 0
