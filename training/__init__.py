"""Generated scenes, and the training of the networks in `vision/models` on them. See docs/vision.md."""
