"""Checks that a game's rules behave: `check_game`, saved replays and cases, and golden vectors for ports."""
