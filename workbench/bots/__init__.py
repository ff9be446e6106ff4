"""Bots for any game of turns. They are written in the Python that compiles, and also run as they are."""
