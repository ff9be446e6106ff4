"""Rules that are written from top to bottom, and pause at each question."""
