"""Frames -> flicks, tracks and contacts, for any game of sliding discs."""
