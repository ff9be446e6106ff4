"""The live board and its controls."""
