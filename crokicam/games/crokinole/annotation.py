"""A crokinole round, as it is drawn over video."""

from __future__ import annotations

from calibration.camera import Camera
from crokicam.games.crokinole.match.round import Round
from crokicam.match import MatchState
from crokicam.photo.results import Mark
from rules.crokinole.value import DISC_RADIUS_MM


def marks(shown: Round, state: MatchState, camera: Camera) -> list[Mark]:
    labels = [(disc, f"{disc.points}{'?' * disc.close}") for disc in shown.discs]
    labels += [(removal.disc, "out") for removal in shown.to_remove]
    marks = []
    for disc, label in labels:
        if disc.mm:
            x, y = camera.to_px(disc.mm, DISC_RADIUS_MM / 3).tolist()
            rgb = state.teams[disc.team].rgb or (128, 128, 128)
            marks.append(
                Mark((x, y), DISC_RADIUS_MM * float(camera.px_per_mm(disc.mm)), label, rgb, faint=label == "out")
            )
    return marks


def standing(shown: Round, team: int) -> str:
    return f"{shown.points[team]} points,  {shown.twenties[team]} x 20,  {shown.shots_left[team]} to shoot"
