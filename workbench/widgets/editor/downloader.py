"""Hands a file to the browser, which may be on another machine than the kernel."""

from pathlib import Path
from typing import Any

import anywidget


class Downloader(anywidget.AnyWidget):
    """A view asks for the waiting file when it appears and when nudged, so that exactly one view saves it."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

    def __init__(self) -> None:
        super().__init__()
        self._waiting: list[tuple[str, bytes]] = []
        self.on_msg(self._asked)

    def offer(self, name: str, content: bytes) -> None:
        self._waiting.append((name, content))
        self.send({"nudge": True})

    def _asked(self, _: Any, message: dict[str, Any], __: Any) -> None:
        while self._waiting:
            name, content = self._waiting.pop(0)
            self.send({"asker": message["asker"], "name": name}, [content])
