"""Chinese names in PNGs."""

import os

import pytest
from matplotlib import font_manager

from workbench.draw import fonts
from workbench.draw.png import picture_png
from workbench.draw.shapes import Picture, Text


def png_of(text):
    return picture_png(Picture(80, 30, "", [Text(40, 15, text, size=16)]))


@pytest.fixture(autouse=True)
def forgotten_fonts(monkeypatch):
    """As if matplotlib had listed the fonts before any for Chinese was installed."""
    latin = [font for font in font_manager.fontManager.ttflist if font.name.startswith("DejaVu")]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", latin)
    fonts._cjk_family.cache_clear()
    yield
    fonts._cjk_family.cache_clear()


@pytest.mark.filterwarnings("error")
def test_with_no_font_there_is_one_hint(monkeypatch, caplog):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    png_of("corn")
    assert not caplog.messages
    assert png_of("玉米") == png_of("大豆")
    assert len(caplog.messages) == 1 and "Noto Sans CJK" in caplog.messages[0]


def test_with_a_font_each_name_looks_its_own(caplog):
    if not os.environ.get("CI") and not any("CJK" in path for path in font_manager.findSystemFonts()):
        pytest.skip("Noto Sans CJK is not installed")
    assert png_of("玉米") != png_of("大豆") and not caplog.messages
