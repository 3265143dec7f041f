"""The carrom board."""

from __future__ import annotations

from rules.carrom.board import Piece
from rules.layout import LaunchLine, Layout, Outline, PieceKind, Sink

HALF_MM = 370.0
BASE_LINES_MM = (238.0, 270.0)  # from the centre to the inner and the outer line
POCKET_MM, COIN_MM, STRIKER_MM = 22.25, 15.5, 20.65  # radii
COIN_MASS_G, STRIKER_MASS_G = 5.5, 15.0
# The base lines run this share of the way to their corner.
_BASE_LINE_SHARE = 0.85


def layout(
    half_mm: float = HALF_MM,
    base_lines_mm: tuple[float, float] = BASE_LINES_MM,
    pocket_mm: float = POCKET_MM,
    *,
    coin_mm: float | None = None,
    striker_mm: float | None = None,
) -> Layout:
    """Describe a board of these measured sizes. The pockets' and pieces' sizes are radii.

    Unless given, the pieces keep their share of the side.
    """
    scale = half_mm / HALF_MM
    inset_mm = half_mm - pocket_mm
    pockets = [(inset_mm, inset_mm), (-inset_mm, inset_mm), (-inset_mm, -inset_mm), (inset_mm, -inset_mm)]
    line_mm, half_length_mm = sum(base_lines_mm) / 2, _BASE_LINE_SHARE * base_lines_mm[1]
    coins = [
        PieceKind(name.value, coin_mm or COIN_MM * scale, COIN_MASS_G, is_shot=False)
        for name in (Piece.WHITE, Piece.BLACK, Piece.QUEEN)
    ]
    striker = PieceKind(Piece.STRIKER.value, striker_mm or STRIKER_MM * scale, STRIKER_MASS_G, is_shot=True)
    return Layout(
        outline=Outline(half_mm, is_round=False),
        ditch=None,
        sinks=tuple(Sink(mm, pocket_mm) for mm in pockets),
        fixtures=(),
        launch_lines=tuple(LaunchLine(90.0 * seat, line_mm, half_length_mm, is_arc=False) for seat in range(4)),
        pieces=(*coins, striker),
    )


REGULATION = layout()
