"""Errors, files and threads. Nothing here knows what a game is."""
