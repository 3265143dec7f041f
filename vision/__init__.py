"""Picture and calibration -> pieces, colours, obstructions; frames -> tracks and contacts."""
