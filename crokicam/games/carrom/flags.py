"""Carrom's flags for scoring photos."""

from crokicam.games.flag import PhotoFlag

PHOTO_FLAGS = (
    PhotoFlag("--queen-covered-by", "queen", "white|black", "Who covered the queen.", is_per_round=True),
    PhotoFlag("--rules", "rules", "casual|tournament", "The rules that value the board."),
)
