"""A game's numbers: their fields, paths, targets and validation."""
