"""What lies on a carrom board."""
