"""Results in plain words, written once for the notebook, the terminal and the report."""
