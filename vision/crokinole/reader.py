"""From a picture of a calibrated board to its discs."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Image, median
from calibration.crokinole.board import HOLE_MM, CrokinoleCalibration, directions
from vision.colour import to_lab, to_rgb
from vision.crokinole.discs import MOST_DISCS, DetectedDisc, DiscColour, DiscDetections, Place
from vision.crokinole.hole import HOLE, LEANER_PLACES_MM, clear_of_hole, hole_spot, off_centre_mm
from vision.crokinole.teams import Teams
from vision.crokinole.weighing import WEIGHING, DiscCandidate, weigh
from vision.detections import Detections, Doubt, probability, where
from vision.doubts import DOUBT, BlindSpots
from vision.edges import fit_edges
from vision.empty_board import compared_with_empty, remembered
from vision.finder import FINDER, Picture, PieceFinder, Spot
from vision.networks import GameNetworks
from vision.patches import MID_HEIGHT_MM, USUAL_RADIUS_MM
from vision.regions import to_point
from vision.scanner import Scan

NETWORKS = GameNetworks("crokinole", game_code=0.0)

IsBare = Callable[[Array], Array]


@dataclass(frozen=True)
class ReaderParameters:
    # An error in the camera's height moves a disc's outer edge as it would a point this far up its side.
    parallax_height_mm: float = 5.6
    # `uncertainty_mm` is this many standard deviations.
    deviations: float = 2.0
    # A colour seen alone is listed first if its CIELAB lightness is above this.
    light_colour: float = 40.0


READER = ReaderParameters()


@dataclass(frozen=True)
class _Look:
    """What was found in one picture."""

    scan: Scan
    candidates: list[DiscCandidate]  # the last is the hole
    counted: list[DiscCandidate]  # those that are discs, with their edges measured
    teams: Teams
    gain: float  # that would expose the picture well

    @property
    def near_misses(self) -> list[DiscCandidate]:
        return [candidate for candidate in self.candidates if FINDER.least_logit < candidate.logit <= 0]


class Reader:
    """Finds the discs on a crokinole board. It is slow to make, so keep one for each calibration."""

    def __init__(self, calibration: CrokinoleCalibration) -> None:
        self.calibration = calibration
        outline_mm = directions(48) * calibration.reach_mm
        self.finder = PieceFinder(calibration.camera, outline_mm, calibration.layout, NETWORKS)
        self._empty = remembered(self.finder, calibration)
        out_mm = np.linalg.norm(self.finder.scanner.cells_mm, axis=-1)
        self._board = out_mm < calibration.reach_mm
        scoring = out_mm < calibration.rings_mm[2] - USUAL_RADIUS_MM
        self._blind_spots = BlindSpots(calibration.camera, self.finder.scanner, scoring, "disc")

    def read(self, image: Image) -> DiscDetections:
        look = self._look(image, is_bare=None)
        colours = _by_team(look.teams, look.gain)
        first_team = int(colours[0] is None)
        discs = self._discs(look.counted, first_team)
        doubts = [
            *self._blind_spots.find(look.scan.cover_logits, [candidate.spot for candidate in look.candidates[:-1]]),
            *filter(None, map(self._doubt, look.candidates)),
            *_too_many(discs, colours),
        ]
        return DiscDetections(discs, tuple(doubts), colours, near_misses=self._discs(look.near_misses, first_team))

    def pieces_in(self, image: Image, is_bare: IsBare | None) -> Detections[DetectedDisc]:
        """Read the discs alone, with no doubts and no teams' colours.

        If no disc is of the board's colour, `is_bare` saves looking hard at the places that it marks.
        """
        look = self._look(image, is_bare)
        discs = self._discs([*look.counted, *look.near_misses], 0)
        return Detections(discs[: len(look.counted)], near_misses=discs[len(look.counted) :])

    def piece_at(self, image: Image, mm: ArrayLike) -> DetectedDisc | None:
        """Return any disc within about 6 mm of a place on the surface, as of team 0. It costs a tenth of `read`."""
        picture = self.finder.prepare(image)
        (spot,) = self.finder.examine(picture, mm)
        if spot.logit < 0:
            return None
        top = self.finder.colours(picture, [spot])[0][0]
        return self._discs([DiscCandidate(spot, self._place(spot), top, 0, spot.logit, 0.0)], 0)[0]

    def _look(self, image: Image, is_bare: IsBare | None) -> _Look:
        picture, empty_board = self.finder.prepare(image), self._empty.coarse if self._empty else None
        scan = self.finder.scanner.scan(picture.coarse, self._board, empty_board, may_be_faint=is_bare is None)
        leaners_mm = LEANER_PLACES_MM
        if is_bare:
            scan, leaners_mm = self._without_bare_places(scan, is_bare), leaners_mm[~is_bare(leaners_mm)]
        spots = self._spots(picture, scan, leaners_mm)
        places = [*map(self._place, spots[:-1]), Place.HOLE]
        candidates, teams, gain = weigh(self.finder, picture, spots, places, scan.board_bgr)
        counted = [c for c in candidates if c.logit > 0 and len(teams.bgr)]
        on_top = [c for c in counted if c.place in (Place.SURFACE, Place.LEANER)]
        measured = fit_edges(picture.fine, self.finder.fine_camera, [c.spot for c in on_top], [c.team for c in on_top])
        counted = [replace(c, spot=spot) for c, spot in zip(on_top, measured, strict=True)] + [
            c for c in counted if c.place in (Place.HOLE, Place.DITCH)
        ]
        return _Look(scan, candidates, counted, teams, gain)

    def _without_bare_places(self, scan: Scan, is_bare: IsBare) -> Scan:
        """Drop the doubtful proposals on bare surface, such as pegs and grain. A disc in the ditch passes for bare."""
        is_doubtful = self.finder.scanner.highest_round(scan.piece_logits, scan.places_mm) < 0
        is_on_top = np.hypot(*scan.places_mm.T) < self.calibration.surface_mm
        kept = ~(is_doubtful & is_on_top & is_bare(scan.places_mm))
        return replace(scan, places_mm=scan.places_mm[kept], radii_mm=scan.radii_mm[kept])

    def _spots(self, picture: Picture, scan: Scan, leaners_mm: Array) -> list[Spot]:
        """Return what may stand on the board, with the hole last."""
        spots = clear_of_hole(self.finder.camera, self.finder.find(picture, scan, leaners_mm))
        radii_mm = [spot.radius_mm for spot in spots if spot.logit > WEIGHING.sure_logit]
        hole = hole_spot(self.finder, picture, float(median(radii_mm or [USUAL_RADIUS_MM])))
        return compared_with_empty(self.finder, picture, self._empty, [*spots, hole])

    def _place(self, spot: Spot) -> Place:
        out_mm = math.hypot(*spot.mm)
        if out_mm < HOLE_MM:
            return Place.LEANER
        return Place.SURFACE if out_mm < self.calibration.surface_mm else Place.DITCH

    def _discs(self, candidates: list[DiscCandidate], first_team: int) -> tuple[DetectedDisc, ...]:
        """Convert candidates to discs.

        Each is moved by as much as the printed line beside it strays from its circle.
        """
        if not candidates:
            return ()
        board, camera, spots = self.calibration, self.calibration.camera, [c.spot for c in candidates]
        seen_mm, radii_mm = np.array([spot.mm for spot in spots]), np.array([spot.radius_mm for spot in spots])
        mm = seen_mm * np.array([c.place != Place.HOLE for c in candidates])[:, None]
        out_mm, angles = np.hypot(*mm.T), np.arctan2(mm[:, 1], mm[:, 0])
        outward = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
        rings = np.abs(np.array(board.rings_mm) - (out_mm + radii_mm)[:, None]).argmin(axis=1)
        turns = np.linspace(0, 2 * math.pi, board.strays_mm.shape[1], endpoint=False)
        strays_mm = np.choose(rings, [np.interp(angles, turns, line, period=2 * math.pi) for line in board.strays_mm])
        mm -= outward * (strays_mm * (out_mm > 0))[:, None]
        px, px_per_mm = camera.to_px(seen_mm, MID_HEIGHT_MM), camera.px_per_mm(seen_mm)
        uncertainties_mm = READER.deviations * self._margin_errors_mm(spots, outward, rings)
        return tuple(
            DetectedDisc(
                mm=to_point(mm[n]),
                radius_mm=candidate.spot.radius_mm,
                px=to_point(px[n]),
                radius_px=float(radii_mm[n] * px_per_mm[n]),
                rgb=to_rgb(candidate.bgr),
                uncertainty_mm=float(uncertainties_mm[n]),
                team=first_team + candidate.team,
                place=candidate.place,
                confidence=probability(candidate.logit),
            )
            for n, candidate in enumerate(candidates)
        )

    def _margin_errors_mm(self, spots: list[Spot], outward: Array, rings: Array) -> Array:
        """Return one standard deviation of each disc's distance from its line.

        The variances of the disc's place along the radius, of the line's place and of the parallax are added.
        """
        camera, mm = self.calibration.camera, np.array([spot.mm for spot in spots])
        leans = camera.lean(mm)
        outward_leans = (leans * outward).sum(axis=1)
        in_depth = outward_leans**2 / ((leans**2).sum(axis=1) + 1e-9)
        depth_mm, across_mm = np.array([(spot.depth_error_mm, spot.error_mm) for spot in spots]).T
        own = in_depth * depth_mm**2 + (1 - in_depth) * across_mm**2
        line_mm = self.calibration.line_error_mm(rings, mm)
        parallax_mm = READER.parallax_height_mm * camera.height_error * outward_leans
        return np.asarray(np.sqrt(own + line_mm**2 + parallax_mm**2))

    def _doubt(self, candidate: DiscCandidate) -> Doubt | None:
        spot, camera = candidate.spot, self.calibration.camera
        cannot_score = math.hypot(*spot.mm) > self.calibration.rings_mm[2] - spot.radius_mm / 2
        if cannot_score or candidate.logit < (HOLE.ask_logit if candidate.place == Place.HOLE else -DOUBT.unsure_logit):
            return None
        place, fate = where(camera, to_point(spot.mm)), "counted" if candidate.logit > 0 else "left out"
        if candidate.logit < DOUBT.unsure_logit and candidate.place == Place.HOLE:
            kind, message = "hole", f"There may be a 20 in the hole. It was {fate}; please check."
        elif candidate.logit < DOUBT.unsure_logit:
            kind, message = "unsure_disc", f"Something {place} may be a disc. It was {fate}; please check."
        elif candidate.team_logit < DOUBT.unsure_logit:
            kind, message = "colour", f"The disc {place} could be either colour; please check."
        elif (
            candidate.place == Place.LEANER and off_centre_mm(camera, spot.mm) < HOLE.sunk_mm + 2 * spot.depth_error_mm
        ):
            kind, message = "hole", "The disc at the hole was counted as a leaner. If it lies flat, it is a 20."
        else:
            return None
        return Doubt(kind, message, to_point(spot.mm), DOUBT.piece_radii * spot.radius_mm)


def _by_team(teams: Teams, gain: float) -> tuple[DiscColour | None, DiscColour | None]:
    """Return each team's colour, the lighter first. One seen alone takes the place that it would most likely have."""
    colours = teams.colours(gain)
    if len(colours) == 1:
        return (colours[0], None) if to_lab(teams.bgr)[0, 0] > READER.light_colour else (None, colours[0])
    return (colours[0], colours[1]) if colours else (None, None)


def _too_many(discs: tuple[DetectedDisc, ...], colours: tuple[DiscColour | None, DiscColour | None]) -> list[Doubt]:
    return [
        Doubt("count", f"More than {MOST_DISCS} {colour.name} discs are on the board. The two colours may be mixed up.")
        for team, colour in enumerate(colours)
        if colour and sum(disc.team == team and disc.place != Place.DITCH for disc in discs) > MOST_DISCS
    ]
