"""Moves that are never legal, never worth making, always right, or too strong to do without."""
