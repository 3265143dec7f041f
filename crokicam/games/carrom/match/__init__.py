"""Carrom in the match log: its events, and how they add up to a score."""
