"""The default board of a game of turns."""
