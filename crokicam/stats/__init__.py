"""What each player has done, worked out from the match log."""
