"""A state's numbers through many runs: curves with percentile bands, and waits."""
