"""What a game builds its drills from."""
