"""What a game builds its players' figures from."""
