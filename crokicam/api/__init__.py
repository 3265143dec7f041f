"""The functions behind `crokicam.__all__`. They take a game by its name, and hand it down."""
