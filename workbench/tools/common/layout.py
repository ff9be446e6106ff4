"""A result's parts as HTML. Styles are inline, since JupyterLab drops style sheets from an untrusted notebook."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Literal

import pandas as pd

from workbench.draw.palette import GREEN, GREY, ORANGE, RED
from workbench.tools.common.cautions import Fact

Tone = Literal["", "fine", "cannot tell", "problem"]

_INKS = {"": GREY, "fine": GREEN, "cannot tell": ORANGE, "problem": RED}
_SENTENCE_END = re.compile(r"(?<=\.) (?=\D)")
_CODE = re.compile(r"`([^`<]+)`")
_LONGEST_UNBROKEN = 28  # chosen: figures and their intervals stay on one line, and prose wraps


def answer(finding: str, tone: Tone, details: Iterable[str], notes: Iterable[str]) -> str:
    """The first sentence leads. A note is marked as a caution unless it is a `Fact`."""
    ink, (lead, *rest) = _INKS[tone], map(escape, _SENTENCE_END.split(finding, 1))
    tag = f'<b style="color: white; background-color: {ink}; padding: 1px 8px; border-radius: 4px">{tone}</b> '
    lines = [" ".join([f"{tag if tone else ''}<b>{lead}</b>", *rest]), *map(escape, details)]
    caution = f'<b style="color: {ORANGE}">Caution:</b> '
    for note in sorted(notes, key=lambda note: not isinstance(note, Fact)):
        lines.append(("" if isinstance(note, Fact) else caution) + escape(note))
    body = _CODE.sub(r"<code>\1</code>", "".join(f'<div style="margin: 3px 0">{line}</div>' for line in lines))
    return _block(body, f"border-left: 4px solid {ink}; padding: 2px 12px; max-width: 756px")


def folds(parts: Mapping[str, str], opened: str = "") -> str:
    """Each part that has something in it, under its name. `opened` stands above them."""
    summary = '<summary style="opacity: 0.7; cursor: pointer">'
    return _block(
        opened + "".join(f"<details>{summary}{name}</summary>{part}</details>" for name, part in parts.items() if part)
    )


def table(rows: pd.DataFrame) -> str:
    """Columns of words read from the left, and figures from the right."""
    columns = [[str(cell).strip() for cell in (name, *column)] for name, column in rows.items()]
    sides = ["left" if all(cell[:1].isalpha() for cell in column if cell) else "right" for column in columns]

    def line(tag: str, cells: Sequence[str]) -> str:
        parts = []
        for cell, side in zip(cells, sides, strict=True):
            wrap = "; white-space: nowrap" if tag == "td" and len(cell) <= _LONGEST_UNBROKEN else ""
            parts.append(f'<{tag} style="text-align: {side}{wrap}">{escape(cell)}</{tag}>')
        return f"<tr>{''.join(parts)}</tr>\n"

    if rows.empty:
        return ""
    head, *body = zip(*columns, strict=True)
    return f"<table><thead>{line('th', head)}</thead><tbody>{''.join(line('td', row) for row in body)}</tbody></table>"


def small(lines: Iterable[str]) -> str:
    return "".join(f"<div><small>{escape(line)}</small></div>" for line in lines)


def _block(body: str, style: str = "overflow-x: auto") -> str:
    # The classes keep MathJax away from names with a dollar sign.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'
