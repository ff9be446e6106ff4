"""The state of a game of turns, and its generator, in Python and as compiled code lays them out."""
