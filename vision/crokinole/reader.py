"""From a picture of a calibrated board to its discs."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Image, median
from calibration.crokinole.board import CrokinoleCalibration, directions
from calibration.plan import sample
from vision.colour import appearance, to_lab, to_rgb
from vision.crokinole.artwork import doubting_rings
from vision.crokinole.discs import Colour, Disc, DiscDetections, Place
from vision.crokinole.hole import HOLE_RADIUS_MM, SUNK_MM, colour_radius_mm, off_centre_mm, with_hole
from vision.crokinole.obstruction import WIDEST_MM, Obstructions
from vision.crokinole.teams import Teams, readings_of
from vision.crokinole.weighing import Candidate, weigh
from vision.detections import Doubt, probability, where
from vision.edges import fit_edges
from vision.finder import Finder, Spot
from vision.regions import circles_round, to_point
from vision.verifier import PATCH_HEIGHT_MM

# Within this of even odds (a natural logarithm), the user is asked to look.
UNSURE = 1.5
# A colour is in doubt when the nearer team is more than this share as far as the other.
COLOUR_DOUBT = 0.62
# One standard deviation of a line's inner edge: at best, and per pixel of the picture's scale.
LINE_ERROR_MM, LINE_ERROR_PX = 0.08, 0.08
# An error in the camera's height moves a disc's outer edge as it would a point this far up its side.
PARALLAX_HEIGHT_MM = 5.6
MOST_DISCS = 12
# The level of the brightest of board and discs in good light, and the most that a dim picture is raised towards it.
WELL_EXPOSED, MOST_GAIN = 210.0, 4.0


class Reader:
    """Keeps its maps, so make one per calibration."""

    def __init__(self, calibration: CrokinoleCalibration) -> None:
        self.calibration = calibration
        self.finder = Finder(calibration.camera, calibration.reach_mm)
        plan = self.finder.plan
        steps_mm = (np.arange(plan.size_px) - (plan.size_px - 1) / 2) * plan.mm_per_px
        self._board = np.hypot(steps_mm[:, None], steps_mm) < calibration.reach_mm
        self._board_px = self.finder.coarse_camera.to_px(np.linspace(45, 285, 9)[:, None, None] * directions(37))
        self._obstructions = Obstructions(calibration, self.finder.camera, self.finder.coarse_camera)

    def read(self, image: Image) -> DiscDetections:
        picture = self.finder.prepare(image)
        spots = with_hole(self.finder, picture, self.finder.find(picture, self._board))
        board = median(sample(picture.coarse, self._board_px).reshape(-1, 3))
        tops, surrounds = self.finder.colours(picture, spots)
        # Colours draw together in a dim picture, so they are compared as if it were well exposed.
        gain = float(np.clip(WELL_EXPOSED / (max(board.max(), tops.max()) + 1), 1, MOST_GAIN))
        contrasts = np.linalg.norm(appearance(tops * gain) - appearance(surrounds * gain), axis=1)
        candidates, teams = weigh(
            [*doubting_rings(self.finder, picture, spots[:-1], contrasts[:-1]), spots[-1]],
            [*map(self._place, spots[:-1]), Place.HOLE],
            readings_of(tops * gain, surrounds * gain, board * gain),
            contrasts,
            lambda n: colour_radius_mm(self.finder, picture, spots[n], tops[n], surrounds[n]),
        )
        kept = [c for c in candidates if c.odds > 0 and len(teams.bgr)]
        on_top = [c for c in kept if c.place in (Place.SURFACE, Place.LEANER)]
        measured = fit_edges(picture.image, self.finder.camera, [c.spot for c in on_top], [c.team for c in on_top])
        kept = [replace(c, spot=spot) for c, spot in zip(on_top, measured, strict=True)] + [
            c for c in kept if c.place in (Place.HOLE, Place.DITCH)
        ]
        colours = _by_team(teams, gain)
        discs = self._discs(kept, gain, first_team=int(colours[0] is None))
        doubts = [
            *self._cut_off(),
            *self._obstructions.find(picture, [c.spot for c in kept]),
            *(doubt for c in candidates if (doubt := self._doubt(c))),
            *_too_many(discs, colours),
        ]
        return DiscDetections(discs, tuple(doubts), colours)

    def piece_at(self, image: Image, mm: ArrayLike) -> Disc | None:
        """The disc within about 6 mm of a place on the surface, at a tenth of the cost of `read`. Its team is 0."""
        picture = self.finder.prepare(image)
        (spot,) = self.finder.examine(picture, mm)
        if spot.odds < 0:
            return None
        top = self.finder.colours(picture, [spot])[0][0]
        return self._discs([Candidate(spot, self._place(spot), top, 0, spot.odds, 0.0)], 1.0, 0)[0]

    def _place(self, spot: Spot) -> Place:
        out_mm = math.hypot(*spot.mm)
        if out_mm < HOLE_RADIUS_MM:
            return Place.LEANER
        return Place.SURFACE if out_mm < self.calibration.surface_mm else Place.DITCH

    def _discs(self, candidates: list[Candidate], gain: float, first_team: int) -> tuple[Disc, ...]:
        board, camera = self.calibration, self.calibration.camera
        seen_mm = np.array([c.spot.mm for c in candidates]).reshape(-1, 2)
        radii_mm, fit_errors_mm = np.array([(c.spot.radius_mm, c.spot.error_mm) for c in candidates]).reshape(-1, 2).T
        mm = seen_mm * np.array([c.place != Place.HOLE for c in candidates])[:, None]
        out_mm = np.hypot(*mm.T)
        outward = mm / (out_mm[:, None] + 1e-9)
        rings = np.abs(np.array(board.rings_mm) - (out_mm + radii_mm)[:, None]).argmin(axis=1)
        turns = np.linspace(0, 2 * math.pi, board.strays_mm.shape[1], endpoint=False)
        strays = [
            np.interp(np.arctan2(mm[:, 1], mm[:, 0]), turns, line, period=2 * math.pi) for line in board.strays_mm
        ]
        mm -= outward * np.choose(rings, strays)[:, None]
        px, px_per_mm = camera.to_px(seen_mm, PATCH_HEIGHT_MM), camera.px_per_mm(seen_mm)
        line_errors_mm = np.hypot(LINE_ERROR_MM + LINE_ERROR_PX / px_per_mm, board.fit_mm / 2)
        height_errors_mm = PARALLAX_HEIGHT_MM * camera.height_error * (camera.lean(mm) * outward).sum(axis=1)
        uncertainties_mm = 2 * np.sqrt(fit_errors_mm**2 + line_errors_mm**2 + height_errors_mm**2)
        return tuple(
            Disc(
                mm=to_point(mm[n]),
                radius_mm=candidate.spot.radius_mm,
                px=to_point(px[n]),
                radius_px=float(radii_mm[n] * px_per_mm[n]),
                rgb=to_rgb(candidate.bgr / gain),
                uncertainty_mm=float(uncertainties_mm[n]),
                team=first_team + candidate.team,
                place=candidate.place,
                confidence=probability(candidate.odds),
            )
            for n, candidate in enumerate(candidates)
        )

    def _doubt(self, candidate: Candidate) -> Doubt | None:
        spot = candidate.spot
        if math.hypot(*spot.mm) > self.calibration.rings_mm[2] - spot.radius_mm / 2 or candidate.odds < -UNSURE:
            return None
        camera, mm = self.calibration.camera, to_point(spot.mm)
        counted = "counted" if candidate.odds > 0 else "left out"
        if candidate.odds < UNSURE and candidate.place == Place.HOLE:
            kind, message = "hole", f"There may be a 20 in the hole. It was {counted}; please check."
        elif candidate.odds < UNSURE:
            kind, message = (
                "unsure_disc",
                f"Something {where(camera, mm)} may be a disc. It was {counted}; please check.",
            )
        elif candidate.colour_doubt > COLOUR_DOUBT:
            kind, message = "colour", f"The disc {where(camera, mm)} could be either colour; please check."
        elif candidate.place == Place.LEANER and off_centre_mm(camera, spot.mm) < 1.15 * SUNK_MM:
            kind, message = "hole", "The disc at the hole was counted as a leaner. If it lies flat, it is a 20."
        else:
            return None
        return Doubt(kind, message, mm, 1.5 * spot.radius_mm)

    def _cut_off(self) -> list[Doubt]:
        """A disc that scores lies wholly inside the outer line, and half of one is enough to see."""
        camera = self.calibration.camera
        rim = directions(120) * (self.calibration.rings_mm[2] - 8)
        unseen = rim[~camera.sees(camera.to_px(rim))]
        return [
            Doubt(
                "cut_off",
                f"The board is cut off {where(camera, mm)}; a disc there would be missed.",
                mm,
                radius_mm + 10,
            )
            for mm, radius_mm in (circles_round(unseen, WIDEST_MM - 10) if len(unseen) else [])
        ]


def _by_team(teams: Teams, gain: float) -> tuple[Colour | None, Colour | None]:
    """A colour seen alone takes the place that it would most likely have beside another."""
    colours = teams.colours(gain)
    if len(colours) == 1:
        return (colours[0], None) if to_lab(teams.bgr)[0, 0] > 40 else (None, colours[0])
    return (colours[0], colours[1]) if colours else (None, None)


def _too_many(discs: tuple[Disc, ...], colours: tuple[Colour | None, Colour | None]) -> list[Doubt]:
    return [
        Doubt("count", f"More than {MOST_DISCS} {colour.name} discs are on the board. The two colours may be mixed up.")
        for team, colour in enumerate(colours)
        if colour and sum(disc.team == team and disc.place != Place.DITCH for disc in discs) > MOST_DISCS
    ]
