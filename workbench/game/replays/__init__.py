"""What a saved game holds: its moves, and snapshots of its state."""
