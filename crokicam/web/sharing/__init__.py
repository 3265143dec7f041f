"""A match as one HTML file, which opens anywhere with no server."""
