"""What a game is: its interface, its bots' names, and a play of it."""
