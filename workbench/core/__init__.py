"""What a game is: spec, generator, play, batch driver and shapes. Imports nothing else of ours."""
