"""From a match and its recording to a finished video, and what goes on air live."""
