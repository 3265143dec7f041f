"""Knowing the board before a shot without reading all of it again, which halves the cost of a ruling."""

from __future__ import annotations

import math
from dataclasses import replace

from calibration.arrays import Array
from crokicam.games.crokinole.referee_stock import board_of
from crokicam.watch.game import Action
from crokicam.watch.look import Changes, Look
from vision.colour import to_rgb
from vision.crokinole import Reader
from vision.crokinole.discs import Disc, Place

# Twenty to one, as a natural logarithm.
SURE_ODDS = 3.0


def with_board_recalled(action: Action, settled: Look, changes: Changes) -> Action:
    """If nothing has happened since the last shot but a 20 lifted out and a disc set on the line."""
    look, flick_mm = action.before, action.play.flick.mm
    radius_mm = look.viewpoint.overhead.field.radius_mm
    lying = [disc for disc in settled.sighting.pieces if disc.place != Place.HOLE]
    is_undisturbed = (
        look.viewpoint is settled.viewpoint
        and not settled.hands.share_of_surface()
        and not any(changes.at(disc.mm) for disc in lying if disc.place != Place.DITCH)
        and all(min(math.hypot(*mm), math.dist(mm, flick_mm)) < radius_mm for mm in changes.pieces_mm())
        and look.hands.gap_mm(0 * flick_mm) > board_of(look).rings_mm[1]
    )
    if is_undisturbed and any(disc.place != Place.DITCH for disc in lying) and (shooter := _disc_at(look, flick_mm)):
        return replace(action, before=replace(look, known=replace(settled.sighting, pieces=(*lying, shooter))))
    return action


def _disc_at(look: Look, mm: Array) -> Disc | None:
    reader, camera = look.viewpoint.reader, board_of(look).camera
    assert isinstance(reader, Reader)
    picture = reader.finder.prepare(look.image)
    (spot,) = reader.finder.examine(picture, mm)
    if spot.odds < SURE_ODDS:
        return None
    (x, y), (across, down) = spot.mm.tolist(), camera.to_px(spot.mm).tolist()
    return Disc(
        mm=(x, y),
        radius_mm=spot.radius_mm,
        px=(across, down),
        radius_px=spot.radius_mm * float(camera.px_per_mm(spot.mm)),
        rgb=to_rgb(reader.finder.colours(picture, [spot])[0][0]),
        uncertainty_mm=2 * spot.error_mm,
        team=0,
        place=Place.SURFACE,
    )
