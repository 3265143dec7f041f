"""Crokinole in the application."""
