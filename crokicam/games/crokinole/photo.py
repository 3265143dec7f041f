"""Scoring a crokinole photo."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from calibration.crokinole import calibrate, fits, refit
from calibration.crokinole.board import CrokinoleCalibration
from crokicam.errors import CrokicamError
from crokicam.photo.boards import check_mm
from crokicam.photo.game import PhotoGame
from crokicam.photo.results import Inset, Mark, PhotoScore, PhotoWarning, Row, rounded
from rules.crokinole import EDGE_INSET_MM, Rings, base_radius_mm, disc_value
from rules.crokinole.value import TWENTY
from vision.crokinole.discs import MOST_DISCS, DetectedDisc, DiscColour, DiscDetections, Place
from vision.crokinole.reader import Reader
from vision.detections import Point, Rgb, where

if TYPE_CHECKING:
    from calibration.profile import StoredBoard

# From a square edge to a fully rounded one.
EDGE_INSETS_MM = (0.0, 5.0)


@dataclass(frozen=True)
class Options:
    twenties: Sequence[int] | Mapping[str, int] = (0, 0)  # lifted out: (lighter, darker), or by colour
    edge_inset_mm: float = EDGE_INSET_MM

    def __post_init__(self) -> None:
        check_mm("edge inset", self.edge_inset_mm, *EDGE_INSETS_MM)
        by_colour = isinstance(self.twenties, Mapping)
        counts = list(self.twenties.values() if isinstance(self.twenties, Mapping) else self.twenties)
        if len(counts) > 2 or (len(counts) < 2 and not by_colour):
            raise CrokicamError(
                "bad_option", "Give the 20s of two sides, the lighter colour first, or name the colours."
            )
        if not all(isinstance(count, Integral) and 0 <= count <= MOST_DISCS for count in counts):
            raise CrokicamError("bad_option", f"A side can have 0 to {MOST_DISCS} lifted 20s.")


@dataclass(frozen=True)
class PhotoTeam:
    colour: str | None  # None when none of its discs is in the picture
    rgb: Rgb | None
    points: int  # with the lifted 20s
    lifted_twenties: int


@dataclass(frozen=True)
class ScoredDisc:
    team: int
    px: Point
    radius_px: float
    mm: Point
    place: str  # "surface", "hole" or "leaner"
    points: int
    touching: str | None  # "inner", "middle" or "outer"
    margin_mm: float | None  # how far it would have to move to score differently; None in the hole
    uncertainty_mm: float
    close: bool
    other_points: int | None  # what it would score across the nearest line
    _base_radius_mm: float = field(repr=False)
    confidence: float = 1.0  # the probability that it is a disc

    def to_json(self) -> dict[str, Any]:
        return {
            "team": self.team,
            "px": rounded(self.px),
            "radius_px": round(self.radius_px, 1),
            "mm": rounded(self.mm, 2),
            "place": self.place,
            "points": self.points,
            "touching": self.touching,
            "margin_mm": self.margin_mm,
            "uncertainty_mm": self.uncertainty_mm,
            "close": self.close,
            "other_points": self.other_points,
            "confidence": round(self.confidence, 3),
        }


@dataclass(frozen=True, kw_only=True)
class CrokinoleScore(PhotoScore):
    teams: tuple[PhotoTeam, PhotoTeam]  # the lighter colour first
    discs: tuple[ScoredDisc, ...]  # from the centre outward; none in the ditch
    calibration: CrokinoleCalibration = field(repr=False, compare=False)

    def _json(self) -> dict[str, Any]:
        teams = [{**vars(team), "rgb": team.rgb and list(team.rgb)} for team in self.teams]
        return {"teams": teams, "discs": [disc.to_json() for disc in self.discs]}

    def rows(self) -> list[Row]:
        rows = []
        for number, team in enumerate(self.teams):
            values = [f"{disc.points}{'?' * disc.close}" for disc in self.discs if disc.team == number]
            detail = " + ".join([*[f"{team.lifted_twenties} x {TWENTY} lifted"] * bool(team.lifted_twenties), *values])
            rows.append(Row(self._name(number), team.rgb, team.points, detail or "no discs in play"))
        return rows

    def marks(self) -> list[Mark]:
        return [
            Mark(
                disc.px,
                disc.radius_px,
                str(disc.points),
                self.teams[disc.team].rgb or (128, 128, 128),
                faint=not disc.points,
                inset=self._inset(disc) if disc.close else None,
            )
            for disc in self.discs
        ]

    def notes(self) -> list[str]:
        return [
            f"Close call: the {self._name(disc.team)} {disc.points} {where(self.calibration.camera, disc.mm)} "
            f"may be a {disc.other_points} ({_measure(disc)}). Check it by eye."
            for disc in self.discs
            if disc.close
        ]

    def _name(self, team: int) -> str:
        return self.teams[team].colour or ("other side" if self.teams[1 - team].colour else f"side {'AB'[team]}")

    def _inset(self, disc: ScoredDisc) -> Inset:
        """Describe a close call's enlargement, with the part of the nearest line's inner edge beside the disc."""
        out_mm, angle = math.hypot(*disc.mm), math.atan2(disc.mm[1], disc.mm[0])
        edges_mm = np.subtract(self.calibration.rings_mm, np.divide(self.calibration.line_widths_mm, 2))
        edge_mm = min(edges_mm, key=lambda edge: abs(edge - out_mm - disc._base_radius_mm))
        angles = angle + np.linspace(-3, 3, 25) * disc._base_radius_mm / edge_mm
        limit = tuple((edge_mm * math.cos(at), edge_mm * math.sin(at)) for at in angles)
        return Inset(disc.mm, disc._base_radius_mm, f"{disc.points}, or {disc.other_points}?\n{_measure(disc)}", limit)


def _measure(disc: ScoredDisc) -> str:
    side = "clear" if disc.points > (disc.other_points or 0) else "touching"
    return f"{side} by {disc.margin_mm:.1f} +/- {disc.uncertainty_mm:.1f} mm"


def _score(detections: DiscDetections, calibration: CrokinoleCalibration, options: Options) -> CrokinoleScore:
    rings = Rings(calibration.rings_mm, calibration.line_widths_mm)
    in_play = sorted((disc for disc in detections.pieces if disc.place != Place.DITCH), key=lambda d: math.hypot(*d.mm))
    discs = tuple(_scored(disc, rings, options.edge_inset_mm) for disc in in_play)
    warnings = [PhotoWarning.of(doubt, calibration.camera) for doubt in detections.doubts]
    if isinstance(options.twenties, Mapping):
        lifted = _twenties_by_colour(options.twenties, detections.colours)
    else:
        lifted = [int(count) for count in options.twenties]
        if lifted[0] != lifted[1] and detections.colours.count(None) == 1:
            message = "Only one colour is in view, so the lifted 20s may be on the wrong side. Give them by colour."
            warnings.append(PhotoWarning("twenties", message))
    first, second = (
        PhotoTeam(
            colour.name if colour else None,
            colour.rgb if colour else None,
            TWENTY * lifted[team] + sum(disc.points for disc in discs if disc.team == team),
            lifted[team],
        )
        for team, colour in enumerate(detections.colours)
    )
    return CrokinoleScore(
        game=GAME.name, calibration=calibration, warnings=tuple(warnings), teams=(first, second), discs=discs
    )


def _scored(disc: DetectedDisc, rings: Rings, edge_inset_mm: float) -> ScoredDisc:
    base_mm = float(base_radius_mm(disc.radius_mm, edge_inset_mm))
    value = disc_value(
        math.hypot(*disc.mm), rings, base_mm, in_hole=disc.place == Place.HOLE, leaner=disc.place == Place.LEANER
    )
    # Rounded first, so that `close` agrees with the figures that are printed beside it.
    margin_mm = None if value.margin_mm is None else round(float(value.margin_mm), 2)
    uncertainty_mm = round(float(disc.uncertainty_mm), 2)
    return ScoredDisc(
        team=int(disc.team),
        px=(float(disc.px[0]), float(disc.px[1])),
        radius_px=float(disc.radius_px),
        mm=(float(disc.mm[0]), float(disc.mm[1])),
        place=disc.place.value,
        points=value.points,
        touching=value.touching.value if value.touching else None,
        margin_mm=margin_mm,
        uncertainty_mm=uncertainty_mm,
        close=margin_mm is not None and margin_mm <= uncertainty_mm,
        other_points=value.other_points,
        _base_radius_mm=base_mm,
        confidence=float(disc.confidence),
    )


def _twenties_by_colour(twenties: Mapping[str, int], colours: Sequence[DiscColour | None]) -> list[int]:
    """Return each side's lifted 20s. A colour that is not in view goes to a side with no disc in view, if any."""
    names = [colour.name.casefold() if colour else None for colour in colours]
    lifted = [0, 0]
    for given, count in twenties.items():
        name = given.strip().casefold()
        if name not in names:
            if None not in names:
                message = f"There are no {given} discs to add 20s to. The colours here are {names[0]} and {names[1]}."
                raise CrokicamError("unknown_colour", message)
            names[names.index(None)] = name
        lifted[names.index(name)] += int(count)
    return lifted


def _describe(calibration: CrokinoleCalibration) -> str:
    inner, middle, outer = calibration.rings_mm
    width_mm = np.mean(calibration.line_widths_mm)
    return f"Lines {inner:.1f}, {middle:.1f} and {outer:.1f} mm from the centre, {width_mm:.1f} mm wide."


def _stored_board() -> type[StoredBoard]:
    from calibration.crokinole.profile import StoredCrokinoleBoard

    return StoredCrokinoleBoard


GAME: PhotoGame[CrokinoleCalibration] = PhotoGame(
    name="crokinole",
    calibrate=calibrate,
    refit=refit,
    fits=fits,
    reader=Reader,
    options=Options,
    score=_score,
    describe=_describe,
    stored_board=_stored_board,
)
