"""The manual's game, read from the manual, so that the tests prove what its readers will copy."""

import re
from pathlib import Path

_PAGE = (Path(__file__).parents[2] / "docs" / "kit-game.md").read_text(encoding="utf-8")
_BLOCKS = re.findall(r"```python\n(.*?)```", _PAGE, re.DOTALL)

PLAIN = _BLOCKS[0]
COMPILED = PLAIN + next(block for block in _BLOCKS if "class FastPig" in block)


def run_cell(source):
    """Run code as a notebook would: in a namespace that no other process can import."""
    exec(source, names := {"__name__": "__main__"})
    return names


def edited(source, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source
