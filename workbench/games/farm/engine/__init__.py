"""The rules, the state that they act on, and the checking of moves."""
