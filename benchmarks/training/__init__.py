"""Generated scenes, and the script that trains the disc verifier on them."""
