"""Drills for one player, counted from the camera's events and kept apart from matches."""
