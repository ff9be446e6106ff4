"""A design review of any game of turns. `tool.py` runs the checks, and each has a module of its own."""
