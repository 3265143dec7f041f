"""Where a carrom board is in a picture."""
