"""Recorded sessions of real players: reading them, setting them beside the bots, and fitting a spec to them."""
