"""Hands a file to the browser, which may be on another machine than the kernel."""

from typing import Any

import anywidget


class Downloader(anywidget.AnyWidget):
    """A view asks for the waiting file when it appears and when nudged, so that exactly one view saves it."""

    _esm = """
    export default {
      render({ model }) {
        const asker = Math.random();
        const receive = (message, buffers) => {
          if (message.nudge) return model.send({ asker });
          if (message.asker !== asker) return;
          const href = URL.createObjectURL(new Blob(buffers));
          Object.assign(document.createElement("a"), { href, download: message.name }).click();
          setTimeout(() => URL.revokeObjectURL(href), 60_000);
        };
        model.on("msg:custom", receive);
        model.send({ asker });
        return () => model.off("msg:custom", receive);
      },
    };
    """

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
