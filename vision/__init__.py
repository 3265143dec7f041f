"""Picture and calibration -> discs, colours, obstructions; frames -> tracks and contacts."""
