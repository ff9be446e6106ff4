"""Evidence that rules behave: replays, cases, golden vectors and the check of a whole game."""
