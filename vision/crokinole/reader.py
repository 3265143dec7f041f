"""From a picture of a calibrated board to its discs."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array, Image
from calibration.crokinole.board import CrokinoleCalibration, directions
from vision.colour import to_lab, to_rgb
from vision.crokinole.discs import Colour, Disc, DiscSighting, Place
from vision.crokinole.obstruction import Obstructions
from vision.crokinole.teams import Teams, learn_teams
from vision.edges import fit_edges
from vision.finder import Finder, Picture, Spot
from vision.sighting import Doubt, Point, where
from vision.verifier import PATCH_HEIGHT_MM

# Odds are natural logarithms. Discs this sure teach the colours and the size that the others are held to.
SURE = 2.5
# Within this of even odds, the user is asked to look.
UNSURE = 1.5
# Discs of a set differ in radius by less than this share.
SIZE_SPREAD = 0.07
# A disc whose centre is this near the board's has dropped in. Out to the hole's rim it tips over the edge.
SUNK_MM, HOLE_RADIUS_MM = 4.0, 17.45
# A sunk disc stands this much lower than the others.
HOLE_DEPTH_MM = 6.0
# A colour is in doubt when the nearer team is more than this share as far as the other.
COLOUR_DOUBT = 0.62
# One standard deviation of a line's inner edge: at best, and per pixel of the picture's scale.
LINE_ERROR_MM, LINE_ERROR_PX = 0.08, 0.08
MOST_DISCS = 12


@dataclass(frozen=True)
class _Candidate:
    spot: Spot
    place: Place
    bgr: Array
    team: int
    odds: float  # with its colour and size taken into account
    colour_doubt: float


class Reader:
    """Keeps its maps, so make one per calibration. Not for sharing between threads."""

    def __init__(self, calibration: CrokinoleCalibration) -> None:
        self.calibration = calibration
        self.finder = Finder(calibration.camera, calibration.reach_mm)
        plan = self.finder.plan
        steps_mm = (np.arange(plan.size_px) - (plan.size_px - 1) / 2) * plan.mm_per_px
        self._board = np.hypot(steps_mm[:, None], steps_mm) < calibration.reach_mm
        self._obstructions = Obstructions(calibration, self.finder.camera, self.finder.coarse_camera)

    def read(self, image: Image) -> DiscSighting:
        picture = self.finder.prepare(image)
        spots = [s for s in self.finder.find(picture, self._board) if self._place(s) != Place.HOLE]
        # The hole is always looked into, unless a disc lies over it.
        if not any(s.odds > 0 and math.hypot(*s.mm) < 1.5 * s.radius_mm for s in spots):
            spots = [s for s in spots if math.hypot(*s.mm) > s.radius_mm] + [self._hole(picture)]
        candidates, teams = self._weigh(picture, spots)
        kept = [c for c in candidates if c.odds > 0 and len(teams.bgr)]
        on_top = [c for c in kept if c.place in (Place.SURFACE, Place.LEANER)]
        measured = fit_edges(picture.image, self.finder.camera, [c.spot for c in on_top], [c.team for c in on_top])
        kept = [replace(c, spot=spot) for c, spot in zip(on_top, measured, strict=True)] + [
            c for c in kept if c.place in (Place.HOLE, Place.DITCH)
        ]
        colours = _by_team(teams)
        discs = tuple(self._disc(c, shift=colours[0] is None) for c in kept)
        doubts = [
            *self._cut_off(),
            *self._obstructions.find(picture, [c.spot for c in kept]),
            *(doubt for c in candidates if (doubt := self._doubt(c))),
            *_too_many(discs, colours),
        ]
        return DiscSighting(discs, tuple(doubts), colours)

    def _place(self, spot: Spot) -> Place:
        if math.hypot(*self._as_if_sunk(spot.mm)) < SUNK_MM:
            return Place.HOLE
        out_mm = math.hypot(*spot.mm)
        if out_mm < HOLE_RADIUS_MM:
            return Place.LEANER
        return Place.SURFACE if out_mm < self.calibration.surface_mm else Place.DITCH

    def _as_if_sunk(self, mm: Array) -> Array:
        """What shows of a sunk disc is its upper part, so it is nearer the camera's foot than it seems."""
        return np.asarray(mm + self.calibration.camera.lean(mm) * HOLE_DEPTH_MM * 0.75)

    def _hole(self, picture: Picture) -> Spot:
        centre = -self.calibration.camera.lean((0, 0)) * PATCH_HEIGHT_MM
        looks = [self.finder.glance(picture, centre, mirrored=mirrored)[0] for mirrored in (False, True)]
        odds = sum(look.sunk_odds for look in looks) / 2
        return replace(looks[0], mm=centre, odds=odds, radius_mm=sum(look.radius_mm for look in looks) / 2)

    def _weigh(self, picture: Picture, spots: list[Spot]) -> tuple[list[_Candidate], Teams]:
        """Learn the colours and the size from the sure discs, and hold every spot to them."""
        places = np.array([self._place(spot) for spot in spots])
        odds, radii = np.array([(spot.odds, spot.radius_mm) for spot in spots]).T
        tops, surrounds = self.finder.colours(picture, spots)
        in_ditch, in_hole = places == Place.DITCH, places == Place.HOLE
        sure = (odds > SURE) & ~in_hole
        if (sure & ~in_ditch).sum() < 2:
            sure |= (odds > 0) & ~in_hole & ~in_ditch
        usual_mm = np.median(radii[sure]) if sure.any() else radii
        misfit = (radii / usual_mm - 1) / SIZE_SPREAD
        sure &= np.abs(misfit) < 2.5
        teams = learn_teams(tops[sure & ~in_ditch], surrounds[sure & ~in_ditch], tops[sure & in_ditch])
        bgr = np.where(in_ditch[:, None], tops, teams.relit(tops, surrounds))
        odds += np.clip(0.5 - misfit**2 / 2, -8, 0.5) * sure.any()
        if len(teams.bgr):
            gaps = teams.distances(bgr).min(axis=1) / (4 + teams.scatter * 1.5)
            # With one colour known, a stranger may be the other side's first disc.
            worst = np.where(in_hole, -9, -4) if len(teams.bgr) == 2 else np.where(in_hole, -2.5, -0.5)
            odds += np.maximum(1.5 - gaps**2, worst) * ~in_ditch
        elif in_hole.any():
            odds[in_hole] -= 2.5
        late = (odds > 0) & ~sure & ~in_ditch
        if len(teams.bgr) < 2 and late.any():
            sure |= late
            teams = learn_teams(tops[sure & ~in_ditch], surrounds[sure & ~in_ditch], tops[sure & in_ditch])
            bgr = np.where(in_ditch[:, None], tops, teams.relit(tops, surrounds))
        gaps = np.pad(teams.distances(bgr), ((0, 0), (0, 2 - len(teams.bgr))), constant_values=1e3)
        rows = zip(spots, places, bgr, gaps, odds, strict=True)
        return [
            _Candidate(spot, Place(place), colour, int(gap.argmin()), float(chance), gap.min() / gap.max())
            for spot, place, colour, gap, chance in rows
        ], teams

    def _disc(self, candidate: _Candidate, shift: bool) -> Disc:
        spot, board, camera = candidate.spot, self.calibration, self.calibration.camera
        mm = np.zeros(2) if candidate.place == Place.HOLE else spot.mm
        outward = mm / (math.hypot(*mm) + 1e-9)
        ring = int(np.abs(np.array(board.rings_mm) - math.hypot(*mm) - spot.radius_mm).argmin())
        turns = np.linspace(0, 2 * math.pi, board.strays_mm.shape[1], endpoint=False)
        stray_mm = np.interp(math.atan2(mm[1], mm[0]), turns, board.strays_mm[ring], period=2 * math.pi)
        px_per_mm = float(camera.px_per_mm(mm))
        errors_mm = (
            spot.error_mm,
            LINE_ERROR_MM + LINE_ERROR_PX / px_per_mm,
            board.fit_mm / 2,
            (2 * PATCH_HEIGHT_MM - 1.5) * camera.height_error * float(camera.lean(mm) @ outward) * 0.7,
        )
        return Disc(
            mm=_point(mm - outward * stray_mm),
            radius_mm=spot.radius_mm,
            px=_point(camera.to_px(spot.mm, PATCH_HEIGHT_MM)),
            radius_px=spot.radius_mm * px_per_mm,
            rgb=to_rgb(candidate.bgr),
            uncertainty_mm=2 * math.hypot(*errors_mm),
            team=candidate.team + shift,
            place=candidate.place,
        )

    def _doubt(self, candidate: _Candidate) -> Doubt | None:
        spot = candidate.spot
        if math.hypot(*spot.mm) > self.calibration.rings_mm[2] - spot.radius_mm / 2 or candidate.odds < -UNSURE:
            return None
        place, counted = (
            where(self.calibration.camera, _point(spot.mm)),
            "counted" if candidate.odds > 0 else "left out",
        )
        if candidate.odds < UNSURE and candidate.place == Place.HOLE:
            kind, message = "hole", f"There may be a 20 in the hole. It was {counted}; please check."
        elif candidate.odds < UNSURE:
            kind, message = "unsure_disc", f"Something {place} may be a disc. It was {counted}; please check."
        elif candidate.colour_doubt > COLOUR_DOUBT:
            kind, message = "colour", f"The disc {place} could be either colour; please check."
        elif candidate.place == Place.LEANER and math.hypot(*self._as_if_sunk(spot.mm)) < 1.2 * SUNK_MM:
            kind, message = "hole", "The disc at the hole was counted as a leaner. If it lies flat, it is a 20."
        else:
            return None
        return Doubt(kind, message, _point(spot.mm), 1.5 * spot.radius_mm)

    def _cut_off(self) -> list[Doubt]:
        """A disc that scores lies wholly inside the outer line, and half of one is enough to see."""
        camera = self.calibration.camera
        rim = directions(120) * (self.calibration.rings_mm[2] - 8)
        unseen = ~camera.sees(camera.to_px(rim))
        doubts = []
        for start in np.flatnonzero(unseen & ~np.roll(unseen, 1)):
            run = np.roll(rim, -start, axis=0)[: int(np.roll(unseen, -start).argmin())]
            middle = _point(run[len(run) // 2])
            message = f"The board is cut off {where(camera, middle)}; a disc there would be missed."
            doubts.append(Doubt("cut_off", message, middle, max(math.dist(run[0], middle), 30)))
        return doubts


def _point(values: Array) -> Point:
    return float(values[0]), float(values[1])


def _by_team(teams: Teams) -> tuple[Colour | None, Colour | None]:
    """A colour seen alone takes the place that it would most likely have beside another."""
    colours = teams.colours()
    if len(colours) == 1:
        return (colours[0], None) if to_lab(teams.bgr)[0, 0] > 40 else (None, colours[0])
    return (colours[0], colours[1]) if colours else (None, None)


def _too_many(discs: tuple[Disc, ...], colours: tuple[Colour | None, Colour | None]) -> list[Doubt]:
    return [
        Doubt("count", f"More than {MOST_DISCS} {colour.name} discs are on the board. The two colours may be mixed up.")
        for team, colour in enumerate(colours)
        if colour and sum(disc.team == team and disc.place != Place.DITCH for disc in discs) > MOST_DISCS
    ]
