"""Carrom in the application."""
