"""`wb.train`: a bot that learns a game from its rules."""
