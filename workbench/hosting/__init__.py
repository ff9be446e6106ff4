"""`workbench host`: a game served to playtesters' browsers."""
