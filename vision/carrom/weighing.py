"""What the rest of the board says for or against each spot being a piece. Odds are natural logarithms."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from calibration.arrays import Array
from calibration.carrom.symmetry import CENTRE_MM
from vision.carrom.kinds import BLACK_BELOW, QUEEN_REDNESS, STRIKER_SHARE, coin_radius_mm, redness
from vision.carrom.looks import Look
from vision.carrom.search import SMALLEST_LARGE_MM
from vision.finder import without_overlaps

SURE = 2.5
# See Look.novelty: print stays under the first, and pieces over the second.
PRINT_NOVELTY = (0.55, 0.85)
# Steps in log colour round an outline, from a stain's to a black coin's, and the odds that each adds.
RIMS, RIM_ODDS = (0.03, 0.1, 0.4, 0.9), (-3.0, 0.0, 2.5, 4.0)
OUTLINES = (0.06, 0.13)
# Pockets hold nets and fallen coins, and their rims are known only to about this.
POCKET_SLACK_MM = 8.0
# A spot this near the centre may be the red circle printed there.
CENTRED_MM = 5.0
# A coin there has a side and a shadow, which make it more lopsided than this.
FLAT_NOVELTY = 0.19
WORTH_ASKING = -1.0
# The coins of one colour are alike to about this, in log colour.
SAME_COLOUR = 0.07
SIZE_SPREAD = 0.07


def weigh(looks: list[Look], printed: Array) -> list[Look]:
    """With revised odds and no overlaps, the likeliest first. `printed` is the colour of the base circles."""
    looks = [_with_odds(look, _own_evidence(look)) for look in looks]
    sure = sure_of(looks)
    coin_mm = coin_radius_mm(sure)
    looks = [_with_odds(look, _company(look, sure, coin_mm)) for look in looks]
    looks = [_with_odds(look, _centre_circle(look, looks, printed)) if _is_centred(look) else look for look in looks]
    # The pattern on a large striker can pass for a coin inside it.
    bold = [look.spot for look in looks if look.spot.odds > SURE and look.rim > 2 * RIMS[1]]
    large = [spot for spot in bold if spot.radius_mm > 1.5 * coin_mm]
    looks = [
        look
        for look in looks
        if look.spot in large or all(math.dist(look.spot.mm, spot.mm) > spot.radius_mm for spot in large)
    ]
    return _apart(looks)


def sure_of(looks: list[Look]) -> list[Look]:
    return _apart([look for look in looks if look.spot.odds > SURE and not _is_centred(look)])


def _apart(looks: list[Look]) -> list[Look]:
    by_spot = {look.spot: look for look in looks}
    return [by_spot[spot] for spot in without_overlaps(list(by_spot))]


def _with_odds(look: Look, more: float) -> Look:
    return replace(look, spot=replace(look.spot, odds=look.spot.odds + more))


def _is_centred(look: Look) -> bool:
    return look.off_centre_mm < CENTRED_MM


def _own_evidence(look: Look) -> float:
    if _is_centred(look):
        return 0.0
    spot = look.spot
    odds = float(np.interp(look.rim, RIMS, RIM_ODDS))
    is_large = spot.radius_mm > SMALLEST_LARGE_MM
    if odds < 0:  # a thin outline will do for a coin, but the rings on the arrows have one too
        odds = 2 * odds if is_large else max(odds, float(np.interp(look.outline, OUTLINES, (RIM_ODDS[0], 0))))
    if look.rim < RIMS[0] / 2 and np.abs(look.colour).max() < RIMS[0] / 2:  # no coin matches the wood so well
        odds += RIM_ODDS[0]
    # The rosette is symmetric too, and stars need not be.
    if is_large or math.hypot(*spot.mm) > CENTRE_MM:
        odds = float(np.interp(look.novelty, PRINT_NOVELTY, (-5, odds)))
    if math.hypot(*spot.mm) > CENTRE_MM and redness(look.elsewhere) > max(redness(look.colour), QUEEN_REDNESS) / 3:
        odds = min(odds, -3.0) if redness(look.colour) > QUEEN_REDNESS / 3 else odds  # a base circle
    return odds + float(np.interp(look.to_pocket_mm, (0, POCKET_SLACK_MM), (-5, 0)))


def _company(look: Look, sure: list[Look], coin_mm: float) -> float:
    """A doubtful spot gains by matching the sure coins, and by lying in a pack with them."""
    spot = look.spot
    others = [other for other in sure if math.dist(other.spot.mm, spot.mm) > spot.radius_mm]
    share = spot.radius_mm / coin_mm
    odds = 0.0 if share > 1 else max(-6.0, -(((share - 1) / SIZE_SPREAD) ** 2) / 2 + 0.25)
    touching = sum(abs(math.dist(other.spot.mm, spot.mm) / (2 * coin_mm) - 1) < SIZE_SPREAD for other in others)
    if touching > 1:
        odds += 1.5 * min(touching - 1, 2)
    elif CENTRED_MM < look.off_centre_mm < CENTRE_MM and look.rim < RIMS[2]:  # no rosette, so symmetry means print
        odds += float(np.interp(look.novelty, PRINT_NOVELTY, (-3, 0)))
    is_plain_coin = share < STRIKER_SHARE and redness(look.colour) < QUEEN_REDNESS
    return odds + (_likeness(look, others) if others and is_plain_coin else 0.0)


def _likeness(look: Look, others: list[Look]) -> float:
    gap = min(float(np.abs(other.colour - look.colour).max()) for other in others)
    odds = float(np.interp(gap / SAME_COLOUR, (1, 3), (1, 0)))
    whites = [each for each in others if each.colour.min() > BLACK_BELOW and redness(each.colour) < QUEEN_REDNESS]
    # If all the white coins stand out from the wood, so should this one.
    if gap > SAME_COLOUR and len(whites) > 1 and min(white.rim for white in whites) > RIMS[1]:
        is_like_wood = bool(np.abs(look.colour).max() < SAME_COLOUR)
        odds += float(np.interp(look.rim, RIMS[:2], (RIM_ODDS[0], 0))) - 2 * is_like_wood
    return odds


def _centre_circle(look: Look, looks: list[Look], printed: Array) -> float:
    """The circle printed at the centre has the queen's size and colour, and often her place."""
    others = _apart([other for other in looks if other.spot.odds > 0 and not _is_centred(other)])
    red = redness(look.colour)
    if red < QUEEN_REDNESS:  # a faded circle or a bare ring, unless it has a coin's bold outline
        return float(np.interp(look.rim, RIMS[:3], (-8, -3, 0)))
    if any(
        redness(other.colour) > QUEEN_REDNESS and other.spot.radius_mm < STRIKER_SHARE * look.spot.radius_mm
        for other in sure_of(others)
    ):
        return -9.0
    if sum(math.hypot(*other.spot.mm) < 2.3 * look.spot.radius_mm for other in others) >= 5:
        return 5.0  # the rosette
    # Print wears most at the centre, so it is never much redder or darker there than in the base circles.
    bolder = max(red - 1.4 * redness(printed), float(printed[2] - look.colour[2]))
    odds = float(np.interp(bolder, (0.1, 0.3), (-3.5, 2.5)) + np.interp(look.rim, RIMS[1:3], (-3, 0)))
    if look.novelty < FLAT_NOVELTY and np.abs(look.colour - printed).max() < 2 * SAME_COLOUR:
        return odds - 3.0
    # A queen who nearly matches the print, or print that is uneven or out of register. That is worth asking.
    return max(odds, WORTH_ASKING - look.spot.odds) if look.rim > RIMS[2] else odds
