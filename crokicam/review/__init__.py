"""Scoring an uploaded recording, and going back over any stored match."""
