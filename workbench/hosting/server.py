"""The web server: one page and one socket, both behind the playtest's secret link."""

import asyncio
import errno
import json
import re
import socket
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock, Timeout
from tornado import httpserver, netutil, web, websocket

from workbench.base.errors import SpecError
from workbench.game.replays.playtest_log import PlaytestLog
from workbench.hosting import limits
from workbench.hosting.arms import Arm
from workbench.hosting.lobby import Lobby
from workbench.hosting.messages import Refused, parsed
from workbench.hosting.table import Visitor
from workbench.hosting.thinkers import Thinkers

_PAGE = Path(__file__).with_name("page")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_TYPES = {"page.js": "text/javascript", "page.css": "text/css"}
_PING_SECONDS, _TRY_LATER = 20, 1013


@asynccontextmanager
async def hosting(
    arms: Sequence[Arm], game_files: Sequence[str], folder: Path, ip: str, port: int
) -> AsyncIterator[list[str]]:
    """Serves until the block ends, and gives the link at each address. `game_files` define the game, for the bots."""
    with ExitStack() as stack:
        listeners = [stack.enter_context(listener) for listener in _listeners(ip, port)]
        folder.mkdir(parents=True, exist_ok=True)
        try:
            stack.enter_context(FileLock(folder / ".lock", timeout=0))
        except Timeout:
            raise SpecError(f"{folder}: another `workbench host` is using it. Name another with --into") from None
        log = stack.enter_context(closing(PlaytestLog(folder)))
        thinkers = stack.enter_context(closing(Thinkers(game_files)))
        lobby = stack.enter_context(closing(Lobby(arms, log, thinkers)))
        for arm in arms:
            await thinkers.warm(arm)
        sockets: set[_Socket] = set()
        routes: Any = [
            (f"/{log.link}/socket", _Socket, {"lobby": lobby, "sockets": sockets}),
            (rf"/{log.link}/(|page\.js|page\.css)", _Page, {"title": _title(arms[0].spec.game)}),
            (f"/{log.link}", web.RedirectHandler, {"url": f"/{log.link}/", "permanent": False}),
        ]
        application = web.Application(
            routes,
            log_function=lambda _: None,
            websocket_max_message_size=limits.MESSAGE_BYTES,
            websocket_ping_interval=_PING_SECONDS,
        )
        server = httpserver.HTTPServer(application, max_body_size=limits.MESSAGE_BYTES, idle_connection_timeout=30)
        server.add_sockets(listeners)
        try:
            port = listeners[0].getsockname()[1]
            yield [f"http://{address}:{port}/{log.link}/" for address in addresses_of(ip)]
        finally:
            server.stop()
            closed = list(sockets)
            sockets.clear()
            for each in closed:
                each.close()
            await asyncio.sleep(0)


def addresses_of(ip: str) -> list[str]:
    """As a browser takes them. For "every address", they are those that other machines can reach."""
    if ip not in ("0.0.0.0", "::"):
        return [f"[{ip}]" if ":" in ip else ip]
    family = socket.AF_INET6 if ip == "::" else socket.AF_INET
    own = [each.address for card in psutil.net_if_addrs().values() for each in card if each.family == family]
    reachable = [each for each in own if not each.startswith(("127.", "169.254.", "::1", "fe80"))]
    return [addresses_of(each)[0] for each in reachable] or ["localhost"]


def _listeners(ip: str, port: int) -> list[socket.socket]:
    if not ip.strip():  # which would mean every address
        raise SpecError("--ip: is empty. Give an address of this machine, or 0.0.0.0 for all of them")
    try:
        return netutil.bind_sockets(port, ip)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise SpecError(f"--port: {port} is in use. Give another, or 0 for any that is free") from None
        raise SpecError(f"cannot listen at {ip}, port {port}: {getattr(error, 'strerror', None) or error}") from None


def _title(game: str) -> str:
    """Never a spec's id, which would tell A from B."""
    return re.sub("[-_]", " ", game.rpartition(":")[2]).capitalize()


class _Page(web.RequestHandler):
    def initialize(self, title: str) -> None:
        self._title = title

    def get(self, name: str) -> None:
        for header, value in _HEADERS.items():
            self.set_header(header, value)
        if name:
            self.set_header("Content-Type", f"{_TYPES[name]}; charset=utf-8")
            self.finish((_PAGE / name).read_bytes())
        else:
            self.render(str(_PAGE / "page.html"), title=self._title, limits=limits)


class _Socket(websocket.WebSocketHandler):
    def initialize(self, lobby: Lobby, sockets: "set[_Socket]") -> None:
        self._lobby, self._sockets, self._visitor = lobby, sockets, Visitor(self._send)
        self._allowance, self._counted_at = float(limits.MESSAGES_AT_ONCE), time.monotonic()

    def get_compression_options(self) -> dict[str, Any]:
        return {"compression_level": 1}

    def open(self, *_: str, **__: str) -> None:
        if len(self._sockets) >= limits.CONNECTIONS:
            self.close(_TRY_LATER, f"The host is full: {limits.CONNECTIONS} pages are open.")
        else:
            self._sockets.add(self)
            self.set_nodelay(True)

    def on_message(self, message: str | bytes) -> None:
        earlier, self._counted_at = self._counted_at, time.monotonic()
        earned = (self._counted_at - earlier) * limits.MESSAGES_A_SECOND
        self._allowance = min(self._allowance + earned, limits.MESSAGES_AT_ONCE) - 1
        if self not in self._sockets:
            return
        if self._allowance < 0:
            self.on_close()
            self.close(_TRY_LATER, f"Too fast: the host takes {limits.MESSAGES_A_SECOND} messages a second.")
            return
        try:
            self._lobby.handle(self._visitor, parsed(message))
        except Refused as refusal:
            self._send({"notice": str(refusal)})

    def on_close(self) -> None:
        if self in self._sockets:
            self._sockets.remove(self)
            self._lobby.depart(self._visitor)

    def _send(self, data: dict[str, Any]) -> None:
        with suppress(websocket.WebSocketClosedError):
            # A page that has gone gets the present view when it comes back.
            self.write_message(json.dumps(data)).add_done_callback(lambda sent: sent.cancelled() or sent.exception())
