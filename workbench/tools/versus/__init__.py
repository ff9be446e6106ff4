"""Bots, or factions, set against each other in every seat."""
