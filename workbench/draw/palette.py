"""Plot colours. Blue and orange stay apart under the common kinds of colour blindness."""

BLUE, ORANGE, GREEN, RED, GREY = "#2f6fb3", "#e07b28", "#2e8b62", "#c5372f", "#8a9099"
INK, GRID = "#2b2f36", "#e9ebef"
