"""The fonts of PNGs: matplotlib's own, and one for Chinese, Japanese and Korean where a text needs it."""

import logging
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from matplotlib import font_manager

_CJK = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_CJK_FAMILIES = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans SC", "Source Han Sans SC", "Source Han Sans CN"),
    *("PingFang SC", "Hiragino Sans GB", "Heiti SC", "Heiti TC", "Arial Unicode MS", "Microsoft YaHei", "SimHei"),
    *("WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "Droid Sans Fallback"),
)
_CJK_FILES = re.compile("cjk|sanssc|hansans|pingfang|hiragino|heiti|unicode|msyh|simhei|wqy|fallback", re.IGNORECASE)


def families_for(texts: Iterable[str]) -> list[str]:
    return ["DejaVu Sans", *(_cjk_family() if any(map(_CJK.search, texts)) else [])]


def unprintable(text: str) -> str:
    """The letters that none of its fonts has."""
    paths = [font_manager.findfont(font_manager.FontProperties(family=[family])) for family in families_for([text])]
    fonts = [font_manager.get_font(path) for path in paths]
    letters = dict.fromkeys("".join(text.split()))
    return "".join(letter for letter in letters if not any(font.get_char_index(ord(letter)) for font in fonts))


@contextmanager
def missing_glyphs_allowed() -> Iterator[None]:
    """matplotlib would warn once for every character. `families_for` has given one hint."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield


@cache
def _cjk_family() -> list[str]:
    if not _installed():
        # matplotlib lists the fonts once, and misses any that were installed since.
        for path in font_manager.findSystemFonts():
            if _CJK_FILES.search(Path(path).name):
                with suppress(OSError, RuntimeError):
                    font_manager.fontManager.addfont(path)
    if not (found := _installed()):
        logging.getLogger(__name__).warning(
            "Chinese text shows as boxes in PNGs until a CJK font, such as Noto Sans CJK, is installed."
        )
    return found


def _installed() -> list[str]:
    names = {font.name for font in font_manager.fontManager.ttflist if Path(font.fname).is_file()}
    return [name for name in _CJK_FAMILIES if name in names][:1]
