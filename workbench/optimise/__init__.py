"""A space of settings, and searching it. An objective is a plain callable: nothing here knows a game."""
