"""`workbench host` in a process of its own, and a tester who talks to it as the page does."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tornado.websocket import websocket_connect

STARTERS = Path(__file__).parents[2] / "workbench" / "starters"
VAULT = Path(__file__).with_name("vault.py")


@contextmanager
def running_host(folder, *arguments, port=0):
    """Yields the process, with its `link`."""
    command = [sys.executable, "-m", "workbench", "host", *map(str, arguments), "--into", str(folder), f"--port={port}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as host:
        try:
            host.link = next(line.strip() for line in host.stdout if "http://" in line)
            yield host
        finally:
            host.terminate()
            host.communicate()


class Page:
    def __init__(self, socket):
        self.socket, self.key, self.view = socket, "", {}

    @classmethod
    async def at(cls, link, key="", table=""):
        page = cls(await websocket_connect(f"ws{link.removeprefix('http')}socket", compression_options={}))
        page.key = key
        await page.ask("visit", key=key, table=table)
        return page

    @classmethod
    async def seated(cls, link, name):
        """At a new table, against bots."""
        page = await cls.at(link)
        await page.ask("name", name=name)
        await page.ask("open", invite=False)
        return page

    async def ask(self, do, **fields):
        await self.socket.write_message(json.dumps({"do": do, **fields}))
        return await self.read()

    async def read(self):
        """The next view or notice."""
        message = json.loads(await self.socket.read_message())
        if "key" in message:
            self.key = message["key"]
            return await self.read()
        self.view = message if "page" in message else self.view
        return message

    async def has_turn(self):
        """Wait for it, or for the end."""
        while self.view["status"] == "playing" and not self.view["regions"]:
            await self.read()
        return self.view["status"] == "playing"

    async def click(self, region):
        return await self.ask("click", position=self.view["position"], region=region)
