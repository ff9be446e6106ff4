"""All that needs Jupyter. Nothing here names a game."""
