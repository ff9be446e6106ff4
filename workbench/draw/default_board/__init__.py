"""The board of a game that draws none of its own."""
