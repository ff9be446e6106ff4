"""Loading a game from a designer's file, as it is now or as it was at a revision."""
