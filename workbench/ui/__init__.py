"""Painters and widgets. Nothing here names a game."""
