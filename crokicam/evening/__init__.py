"""Finds the matches in a long spell of play, and tells them from warm-up and breaks."""
