"""Finding the best field, and the simpler fields that it is set against."""
