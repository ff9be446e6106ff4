"""What each move is worth to a trained seat."""
