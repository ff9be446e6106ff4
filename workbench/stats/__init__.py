"""Intervals and verdicts. Nothing here knows what a game is."""
