"""Shapes, the default board, and the painters that need no notebook."""
