"""Takes a file from the browser, up to the size of any file that the workbench reads."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from workbench.base.errors import SpecError
from workbench.base.paths import MAX_FILE_BYTES


class Uploader(anywidget.AnyWidget):
    """A button. Give each of its messages to `received`."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    about = traitlets.Unicode().tag(sync=True)
    accept = traitlets.Unicode().tag(sync=True)
    most_bytes = traitlets.Int(MAX_FILE_BYTES).tag(sync=True)
    _so_far = b""

    def received(self, message: dict[str, Any], buffers: list[memoryview]) -> bytes | None:
        """The whole file, once this message has brought its last piece."""
        name, size = message["name"], message["size"]
        so_far, self._so_far = self._so_far if message.get("start") else b"", b""
        if size > self.most_bytes:
            raise SpecError(f"{name}: the file is larger than the limit of {self.most_bytes:,} bytes")
        if "failure" in message:
            raise SpecError(f"{name}: cannot be read: {message['failure']}")
        if message["start"] != len(so_far):
            raise SpecError(f"{name}: a part was lost on the way. Upload it again")
        so_far += b"".join(buffers)
        if len(so_far) == size:
            return so_far
        self._so_far = so_far
        return None
