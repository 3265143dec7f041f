"""White, black, queen or striker, from a piece's colour beside the wood and its size beside the others."""

from __future__ import annotations

import numpy as np

from calibration.arrays import Array
from rules.carrom.board import COLOURS
from vision.carrom.coins import Kind
from vision.carrom.looks import Look
from vision.verifier import USUAL_RADIUS_MM

# A striker is at least 1.3 times as wide as a coin, and coins are alike to a few hundredths.
STRIKER_SHARE, SIZE_SLACK = 1.19, 0.03
# Colours are differences of natural logarithms.
# Old white coins are down to half as bright as the wood. Black ones stay under that, even in glare.
BLACK_BELOW, SHADE_SLACK = -0.68, 0.06
# Even a pink queen in glare is this much redder than the wood; brown coins are not.
QUEEN_REDNESS = 0.15
# Neither wood nor black nor red is this green, blue or yellow, on this share of its face.
GREEN, BLUE, YELLOW, PAINTED_SHARE = 0.14, 0.8, 0.55, 0.15


def redness(colour: Array) -> float:
    """Red or pink, but not the orange of varnish."""
    blue, green, red = colour.tolist()
    # Dark brown is redder than wood too, and more so the darker it is.
    return float(min(red - green, (red + blue) / 2 - green) - 0.15 * max(0.0, -red - 0.5))


def coin_radius_mm(sure: list[Look]) -> float:
    """The usual radius has a vote, in case the only piece is a striker."""
    radii_mm = sorted([USUAL_RADIUS_MM, *(look.spot.radius_mm for look in sure if not _is_painted(look))])
    return radii_mm[(len(radii_mm) - 1) // 2] if len(radii_mm) > 2 else max(USUAL_RADIUS_MM, min(radii_mm))


def kind_of(look: Look, coin_mm: float, black_below: float) -> tuple[Kind, Kind | None]:
    """The likeliest kind, and another if it is nearly as likely."""
    share = look.spot.radius_mm / coin_mm
    lightness = _lightness(look)
    if _is_painted(look):
        # A strong JPEG tints black, but does not make it any larger.
        is_tinted_coin = share < 1 + 2 * SIZE_SLACK and lightness < black_below
        return (Kind.BLACK, Kind.STRIKER) if is_tinted_coin else (Kind.STRIKER, None)
    plain, other_plain = (Kind.BLACK, Kind.WHITE) if lightness < black_below else (Kind.WHITE, Kind.BLACK)
    red = redness(look.colour) / QUEEN_REDNESS
    coin, rival = (Kind.QUEEN, plain) if red > 1 else (plain, Kind.QUEEN)
    if share > STRIKER_SHARE:
        return Kind.STRIKER, coin if share < STRIKER_SHARE + SIZE_SLACK else None
    if share > STRIKER_SHARE - SIZE_SLACK:
        return coin, Kind.STRIKER
    if abs(red - 1) < 0.15:
        return coin, rival
    return coin, other_plain if coin == plain and abs(lightness - black_below) < SHADE_SLACK else None


def black_limit(sure: list[Look], coin_mm: float) -> float:
    """Where the coins fall into two plain groups, the limit moves into the gap, as it must on a dark board."""
    values = np.sort([_lightness(look) for look in sure if kind_of(look, coin_mm, BLACK_BELOW)[0] in COLOURS])
    if len(values) < 2:
        return BLACK_BELOW
    widest = int(np.diff(values).argmax())
    dark, light = values[widest : widest + 2]
    if light - dark < -BLACK_BELOW or light < 1.3 * BLACK_BELOW:  # one group, or two shades of black
        return BLACK_BELOW
    # Coins as light as the wood are black only beside others that are far lighter.
    limit = np.clip(BLACK_BELOW, dark + 2 * SHADE_SLACK, light - 2 * SHADE_SLACK)
    return float(limit) if limit < BLACK_BELOW / 2 or light > -BLACK_BELOW else BLACK_BELOW


def _lightness(look: Look) -> float:
    """In red, where glare matters least. Glare on black looks blue beside wood, so that counts too."""
    blue, _, red = look.colour.tolist()
    return float(red - 0.25 * max(0.0, blue - red) * (red < 0))


def _is_painted(look: Look) -> bool:
    blue, green, red = look.face.T
    seen_blue, _, seen_red = (look.face + look.wood).T
    is_green = green - np.maximum(red, (red + blue) / 2) > GREEN
    is_blue = (blue - red > BLUE) & (seen_blue > seen_red) & (blue > 0)
    is_yellow = (green - blue > YELLOW) & (green > BLACK_BELOW / 2)
    return bool(np.mean(is_green | is_blue | is_yellow) > PAINTED_SHARE)
