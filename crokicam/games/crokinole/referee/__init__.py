"""Crokinole for the referee."""
