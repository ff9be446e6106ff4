"""Games of turns: the designer writes one decision at a time, and the workbench derives the rest."""
