"""How the bots choose their moves, and whole runs with what they measure."""
