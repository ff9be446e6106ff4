"""What no spec can change: the size of the field, and the seasons."""

from typing import Literal, get_args

SeasonId = Literal["spring", "summer", "autumn", "winter"]
SEASONS: tuple[str, ...] = get_args(SeasonId)
ROWS, COLUMNS = 4, 6
PLOTS = ROWS * COLUMNS
BARE = ".·"
"""In a row of glyphs, either stands for a plot with no crop."""
