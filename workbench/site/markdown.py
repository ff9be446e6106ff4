"""A notebook's Markdown as HTML, with formulas drawn here because MathJax would need the network."""

import re
from html import escape
from typing import Any

from matplotlib.path import Path
from matplotlib.textpath import TextPath
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

_EM = 100
# Everyday TeX that matplotlib knows by another name, or can do without.
_SYNONYMS = {"le": r"\leq", "ge": r"\geq", "lt": "<", "gt": ">", "tfrac": r"\frac", "displaystyle": "", "limits": ""}
_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}


def markdown_html(source: str) -> str:
    return str(MarkdownWithMath(renderer=_Renderer(escape=False, exclude_anchor_links=True)).render(source))


class _Renderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return formula(body)

    def block_math(self, body: str) -> str:
        return f'<span class="display">{formula(body)}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(body if name.startswith("equation") else f"\\begin{{{name}}}{body}\\end{{{name}}}")

    def _embed_image_or_attachment(self, src: str) -> str:
        return src  # Left to `offline`, which also sees the images that are written as HTML.


def _in_mathtext(tex: str) -> str:
    return re.sub(r"\\([a-z]+)", lambda word: _SYNONYMS.get(word[1], word[0]), " ".join(tex.split()))


def formula(tex: str) -> str:
    """An outline in the text's own colour, or the source if matplotlib cannot draw it."""
    source = f'<code class="tex">{escape(tex.strip())}</code>'
    if not tex.isascii():
        return source
    try:
        outline: Any = TextPath((0, 0), f"${_in_mathtext(tex)}$", size=_EM)
    except (ValueError, AttributeError):
        return source
    if not len(outline.vertices):
        return source
    steps = "".join(
        "Z" if code == Path.CLOSEPOLY else _COMMANDS[code] + " ".join(f"{n:.1f}" for n in points)
        for points, code in outline.iter_segments(simplify=False)
    )
    left, bottom, width, height = outline.get_extents().padded(4).bounds
    return (
        f'<svg role="img" aria-label="{escape(tex.strip())}" viewBox="{left:.1f} {-bottom - height:.1f} {width:.1f} '
        f'{height:.1f}" style="height:{0.9 * height / _EM:.2f}em;vertical-align:{0.9 * bottom / _EM:.2f}em">'
        f'<path d="{steps}" transform="scale(1,-1)" fill="currentColor"/></svg>'
    )
