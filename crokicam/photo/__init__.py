"""Scoring and calibrating from still pictures, for any game."""
