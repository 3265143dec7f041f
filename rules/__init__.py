"""What the rulebooks say. Standard library only: no pixels, clock or files."""
