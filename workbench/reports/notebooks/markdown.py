"""A notebook's Markdown as HTML, with formulas drawn here because MathJax would need the network."""

import re
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

_EM = 100
# Everyday TeX that matplotlib knows by another name, or can do without.
_SYNONYMS = {"le": r"\leq", "ge": r"\geq", "lt": "<", "gt": ">", "tfrac": r"\frac", "displaystyle": "", "limits": ""}
_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}
_IN_PARAGRAPH = r"(?:(?!\n\s*\n)(?:\\.|[^\\$`]))"
# A $ before a digit opens no formula if it reads as a price: in a table's cell, or as in "$5 to $10" and "$5 for $n$".
_PIECES = re.compile(
    rf"""
      (?P<fence>^[ \t>]*(?P<bar>```+(?=[^`\n]*\n)|~~~+).*?(?:^[ \t>]*(?P=bar)|\Z))
    | (?P<code>(?P<ticks>`+)(?:(?!\n\s*\n).)+?(?<!`)(?P=ticks)(?!`) | \]\([^()\s]*\) | https?://[^\s|]+)
    | (?P<dollar>\\\\?\$)
    | \$\$(?P<display>.+?)\$\$
    | \\\\\[(?P<bracketed>.+?)\\\\\]
    | \\\\\((?P<parenthesised>.+?)\\\\\)
    | \\begin\{{equation\*?\}}(?P<equation>.*?)\\end\{{equation\*?\}}
    | (?P<environment>\\begin\{{(?P<name>[a-z]+\*?)\}}.*?\\end\{{(?P=name)\}})
    | \$(?![\d.,]+[kKM]?\s*\|)(?!\d{_IN_PARAGRAPH}*(?:\$\d|\s\$(?![\s.,;:)]|\Z)))(?P<inline>{_IN_PARAGRAPH}+)\$
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_STAND_IN = re.compile("\ue000([0-9]+)\ue001")


def markdown_html(source: str) -> str:
    """GitHub's Markdown, as in JupyterLab. As there, formulas are lifted out first, so that their * and | are safe."""
    lifted: list[re.Match[str]] = []

    def lift(piece: re.Match[str]) -> str:
        if piece["fence"] or piece["code"]:
            return piece[0]
        lifted.append(piece)
        return f"\ue000{len(lifted) - 1}\ue001"

    def text(_: object, tokens: Any, index: int, *__: object) -> str:
        return _STAND_IN.sub(lambda mark: _drawn(lifted[int(mark[1])]), escape(tokens[index].content, quote=False))

    parser = MarkdownIt("gfm-like2", {"html": True, "alerts": False, "highlight": _coloured})
    parser.linkify.set({"fuzzy_link": False})  # type: ignore[union-attr]  # or run.py would be a site in Paraguay
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # `offline` judges every address
    parser.add_render_rule("text", text)
    html = parser.render(_PIECES.sub(lift, source.replace("\ue000", "&#xe000;")))
    # What is left lies in indented code, in HTML or in a picture's description, and stays as it was written.
    return _STAND_IN.sub(lambda mark: "$" if lifted[int(mark[1])]["dollar"] else escape(lifted[int(mark[1])][0]), html)


def highlighted(source: str, language: str, wrapped: bool = True) -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = get_lexer_by_name("text")
    return str(highlight(source, lexer, HtmlFormatter(nowrap=not wrapped)))


def _coloured(source: str, language: str, _: str) -> str:
    return f'<pre class="highlight">{highlighted(source, language, wrapped=False)}</pre>'


def _drawn(piece: re.Match[str]) -> str:
    if piece["dollar"]:
        return "$"
    if tex := piece["inline"] or piece["parenthesised"]:
        return formula(tex)
    tex = piece["display"] or piece["bracketed"] or piece["equation"] or piece["environment"] or ""
    return f'<span class="display">{formula(tex)}</span>'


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
