"""Club nights and tournaments: entrants, draws, results and standings across many boards."""
