"""Taking stock: the discs that the log has, held against those that lie on the board."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from calibration.crokinole.board import CrokinoleCalibration
from crokicam.games.crokinole.match_events import Disc
from crokicam.games.crokinole.match_round import Round
from crokicam.watch.look import Changes, Look
from rules.crokinole import DiscValue, Rings, Rules, base_radius_mm, disc_value
from vision.crokinole import discs
from vision.crokinole.discs import Place
from vision.sighting import Point

# A disc within this of where the log has it has not been moved: recalibration and a nudged board do as much.
SAME_PLACE_MM = 5.0


@dataclass(frozen=True, eq=False)
class Lying:
    """A disc on the surface. It was seen there, or the log has it and nothing says that it has gone."""

    mm: Point
    seen: discs.Disc | None
    logged: Disc | None


@dataclass(frozen=True)
class Stock:
    in_play: list[Lying]
    ruled_off: list[Lying]  # but not yet taken off
    strangers: list[Lying]  # the log does not know them
    missing: list[Disc]  # in play by the log, but not to be seen where it has them


def take_stock(look: Look, play: Round, changes: Changes, but: discs.Disc | None = None) -> Stock:
    """`changes` are since the log was last brought up to date. What has not changed is not doubted.

    So a disc that the reader misses in one frame stays, and so does a correction. A disc in the hole is no part of
    the stock: it is a 20 that has been counted, or the hole's own paint.
    """
    seen = [disc for disc in on_surface(look) if disc.place != Place.HOLE]
    seen = [disc for disc in seen if not but or math.dist(disc.mm, but.mm) > but.radius_mm]
    off = [removal.disc for removal in play.to_remove]
    stock = Stock([], [], [], [])
    for logged in (*play.discs, *off):
        found = nearest(seen, logged.mm, SAME_PLACE_MM) if logged.mm else None
        if found:
            seen.remove(found)
        if logged.mm and (found or not changes.at_piece(logged.mm) or look.hides(logged.mm)):
            if logged not in off:
                stock.in_play.append(Lying(found.mm if found else logged.mm, found, logged))
            elif found:
                stock.ruled_off.append(Lying(found.mm, found, logged))
        elif logged not in off:
            stock.missing.append(logged)
    stock.strangers.extend(Lying(disc.mm, disc, None) for disc in seen)
    return stock


def logged_places(play: Round) -> list[Point]:
    return [disc.mm for disc in (*play.discs, *(removal.disc for removal in play.to_remove)) if disc.mm]


def on_surface(look: Look) -> list[discs.Disc]:
    return [disc for disc in look.sighting.pieces if disc.place != Place.DITCH]


def nearest(seen: Iterable[discs.Disc], mm: Sequence[float], within_mm: float) -> discs.Disc | None:
    near = [disc for disc in seen if math.dist(disc.mm, mm) < within_mm]
    return min(near, key=lambda disc: math.dist(disc.mm, mm), default=None)


def board_of(look: Look) -> CrokinoleCalibration:
    assert isinstance(look.viewpoint.calibration, CrokinoleCalibration)
    return look.viewpoint.calibration


def value_at(look: Look, rules: Rules, mm: Sequence[float], radius_mm: float, place: Place) -> DiscValue:
    board = board_of(look)
    base_mm = base_radius_mm(radius_mm, rules.edge_inset_mm)
    rings = Rings(board.rings_mm, board.line_widths_mm)
    return disc_value(math.hypot(*mm), rings, base_mm, in_hole=place == Place.HOLE, leaner=place == Place.LEANER)


def points_of(disc: discs.Disc, look: Look, rules: Rules) -> int:
    return value_at(look, rules, disc.mm, disc.radius_mm, disc.place).points


def entry(disc: discs.Disc, id: int, team: int, look: Look, rules: Rules, **flags: bool) -> Disc:
    """A disc that was seen, as the log holds it."""
    value = value_at(look, rules, disc.mm, disc.radius_mm, disc.place)
    return Disc.valued(id, team, disc.mm, value, disc.uncertainty_mm, **flags)
