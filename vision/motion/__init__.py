"""Turns frames into observations, for any game of sliding pieces."""
