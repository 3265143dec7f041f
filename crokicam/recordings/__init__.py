"""Refereeing a recording from start to end, and what is kept of it."""
