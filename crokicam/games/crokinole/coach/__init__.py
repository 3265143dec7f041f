"""The coach: the chance of the round, and the shot to play. All of it is simulated."""
