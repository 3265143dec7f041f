"""Refereeing crokinole: which events follow from each shot, and from what hands did between shots."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.crokinole.board import OUTER_LINE_MM, CrokinoleCalibration
from crokicam.games.crokinole.match_round import Round
from crokicam.games.crokinole.referee_between import Between
from crokicam.games.crokinole.referee_event import shot_event
from crokicam.games.crokinole.referee_recall import with_board_recalled
from crokicam.games.crokinole.referee_shot import Fate, Outcome, disc_on_the_line, is_handled, outcome_of
from crokicam.games.crokinole.referee_sides import Sides
from crokicam.games.crokinole.referee_stock import (
    SAME_PLACE_MM,
    logged_places,
    nearest,
    on_surface,
    take_stock,
)
from crokicam.match import MatchState
from crokicam.match.events import Event, Warn
from crokicam.photo.results import Mark
from crokicam.watch.game import Action, CurrentMatch, RefereeGame
from crokicam.watch.look import Look
from rules.crokinole import Rules
from vision.crokinole.discs import Disc, Place
from vision.motion.field import Field
from vision.sighting import Point, Rgb

DISC_RADIUS_MM = 15.875
# Players who go on shooting among a finished round's discs for longer than this have begun another round.
MOST_IDLE_FLICKS = 3
AFTER_THE_ROUND = "A disc was flicked after the round's last shot, before the board was cleared. It was not counted."


class Umpire:
    def __init__(self) -> None:
        self._sides = Sides()
        self._between = Between(self._sides)
        self._idle_flicks = 0

    def on_action(self, action: Action, match: CurrentMatch) -> Iterator[Event]:
        self._sides.recall(match())
        play, changes = match().play, self._between.changes(action.before)
        if self._between.settled:
            action = with_board_recalled(action, self._between.settled, changes)
        on_line = disc_on_the_line(action, logged_places(play))
        stock = take_stock(action.before, play, changes, but=on_line)
        outcome = outcome_of(action, on_line, [*stock.in_play, *stock.ruled_off, *stock.strangers])
        if not outcome:
            yield from self.on_rest(action.after, match)
        elif self._is_idle(action.before, match()):
            yield Warn(kind="after_round", message=AFTER_THE_ROUND, time_s=action.play.flick.time_s)
        else:
            yield from self._rule_on(action, outcome, on_line, match)

    def on_rest(self, look: Look, match: CurrentMatch) -> Iterator[Event]:
        self._sides.recall(match())
        yield from self._between.rest(look, match)

    def on_end(self, match: CurrentMatch) -> Iterator[Event]:
        yield from self._between.no_more_shots(match)

    def _rule_on(self, action: Action, outcome: Outcome, on_line: Disc | None, match: CurrentMatch) -> Iterator[Event]:
        seen, rgb, look = _shot_disc(action, outcome.fates[0], on_line)
        yield from self._between.rest(action.before, match, but=on_line)
        yield from self._between.next_is(rgb, look, match)
        team = self._sides.shooter(rgb, look, outcome.fates[0].track.points_mm[0], match().rules.players)
        if seen:
            self._sides.name(team, seen.rgb)
        is_tidied = partial(_is_tidied, action, outcome)
        yield from self._between.follow_the_players(action.before, on_line, is_tidied, match())
        shot = shot_event(action, outcome, team, self._sides, match())
        self._between.settle(action.after)
        yield from self._sides.announce(match())
        yield shot

    def _is_idle(self, look: Look, state: MatchState[Rules, Round]) -> bool:
        """Whether a flick comes after the end of a round, with most of that round's discs still on the board."""
        left = state.shown.discs if state.shown.complete else ()
        lying = [disc for disc in left if disc.mm and nearest(on_surface(look), disc.mm, SAME_PLACE_MM)]
        is_unswept = 2 * len(lying) > len(left)
        self._idle_flicks = self._idle_flicks + 1 if is_unswept else 0
        return 0 < self._idle_flicks <= MOST_IDLE_FLICKS


def _is_tidied(action: Action, outcome: Outcome, mm: Point) -> bool:
    """Whether a disc that lay here at the flick was being fetched, and so was not played on with."""
    is_struck = any(fate.lying and fate.moved and fate.lying.mm == mm for fate in outcome.fates)
    is_left = nearest(on_surface(action.after), mm, SAME_PLACE_MM) and not action.after.hides(mm)
    return not is_struck and not is_left and is_handled(action, mm)


def _shot_disc(action: Action, fate: Fate, on_line: Disc | None) -> tuple[Disc | None, Rgb | Array, Look]:
    """The best view of its colour. In the hole it is in shade, on the line among fingers, and running it is blurred."""
    views = [(fate.end, action.after), (on_line, action.before)]
    for disc, look in reversed(views) if fate.place == Place.HOLE else views:
        if disc:
            return disc, disc.rgb, look
    blurred = action.play.overhead.board_colour(action.before.view) + fate.track.tint
    return None, blurred[::-1], action.before


def _field(board: CrokinoleCalibration) -> Field:
    def from_centre_mm(points: Array) -> Array:
        return np.asarray(np.hypot(points[..., 0], points[..., 1]))

    radius_mm = DISC_RADIUS_MM * board.rings_mm[2] / OUTER_LINE_MM
    return Field(
        depth_mm=lambda points: board.surface_mm - from_centre_mm(points),
        launch_gap_mm=lambda points: np.abs(from_centre_mm(points) - board.rings_mm[2]),
        radius_mm=radius_mm,
        widest_radius_mm=radius_mm,
    )


def _marks(shown: Round, state: MatchState[Rules, Round], camera: Camera) -> list[Mark]:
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


def _standing(shown: Round, team: int) -> str:
    return f"{shown.points[team]} points,  {shown.twenties[team]} x 20,  {shown.shots_left[team]} to shoot"


GAME = RefereeGame(field=_field, umpire=Umpire, marks=_marks, standing=_standing)
