"""A small neural network that learns from the fields of a state. Nothing here plays a game."""
