"""The board as shapes, and the live board around them."""
