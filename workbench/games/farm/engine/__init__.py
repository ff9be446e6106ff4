"""The rules, the state that they act on, and moves as users write them."""
