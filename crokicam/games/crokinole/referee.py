"""Refereeing crokinole: which events follow from each shot, and from what hands did between shots."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.crokinole.board import OUTER_LINE_MM, CrokinoleCalibration
from crokicam.games.crokinole.match_events import Disc, Position, Shot
from crokicam.games.crokinole.match_round import Round
from crokicam.games.crokinole.referee_doubts import missed_shot
from crokicam.games.crokinole.referee_event import shot_event
from crokicam.games.crokinole.referee_recall import with_board_recalled
from crokicam.games.crokinole.referee_shot import Outcome, disc_on_the_line, is_handled, outcome_of
from crokicam.games.crokinole.referee_sides import Sides
from crokicam.games.crokinole.referee_stock import (
    SAME_PLACE_MM,
    Stock,
    entry,
    nearest,
    on_surface,
    points_of,
    take_stock,
)
from crokicam.match import MatchState
from crokicam.match.events import EndRound, Event, Warn
from crokicam.photo.results import Mark
from crokicam.referee.game import Action, CurrentMatch, RefereeGame
from crokicam.referee.look import Changes, Look
from vision.crokinole import discs
from vision.crokinole.discs import Place
from vision.motion.field import Field

DISC_RADIUS_MM = 15.875
# A ditch that held this many discs, and has lost most of them, has been swept.
FULL_DITCH = 3
# Players who go on shooting among a finished round's discs for longer than this have begun another round.
MOST_IDLE_FLICKS = 3


class Umpire:
    def __init__(self) -> None:
        self._sides = Sides()
        self._settled: Look | None = None  # after the last shot, or sweep
        self._idle_flicks = 0

    def on_action(self, action: Action, match: CurrentMatch) -> Iterator[Event]:
        self._sides.recall(match())
        play, changes = match().play, self._changes(action.before)
        if self._settled:
            action = with_board_recalled(action, self._settled, changes)
        known = [disc.mm for disc in (*play.discs, *(removal.disc for removal in play.to_remove)) if disc.mm]
        on_line = disc_on_the_line(action, [mm for mm in known if not changes.at(mm)])
        stock = take_stock(action.before, play, changes, but=on_line)
        outcome = outcome_of(action, on_line, [*stock.in_play, *stock.ruled_off, *stock.strangers])
        if not outcome:
            yield from self.on_rest(action.after, match)
            return
        if self._is_idle(action.before, match()):
            message = (
                "A disc was flicked after the round's last shot, before the board was cleared. It was not counted."
            )
            yield Warn(kind="after_round", message=message, time_s=action.play.flick.time_s)
            return
        team = self._shooter(action, outcome, on_line, match())
        if self._is_swept(action.before, stock, match()):
            yield EndRound()
        else:
            yield from self._follow_the_players(action, outcome, stock, changes, team, match)
        shot = shot_event(action, outcome, team, self._sides, match())
        self._settled = action.after
        yield from self._sides.announce(match())
        yield shot

    def on_rest(self, look: Look, match: CurrentMatch) -> Iterator[Event]:
        play, changes = match().play, self._changes(look)
        # Reading the discs is costly, and needless while one in play is plainly still there.
        may_be_bare = play.shots and all(changes.at(disc.mm) for disc in play.discs if disc.mm)
        if may_be_bare and self._is_swept(look, take_stock(look, play, changes), match()):
            self._settled = look
            yield EndRound()

    def on_end(self, match: CurrentMatch) -> Iterator[Event]:
        yield from ()

    def _changes(self, look: Look) -> Changes:
        return Changes(self._settled.view if self._settled else None, look)

    def _shooter(self, action: Action, outcome: Outcome, on_line: discs.Disc | None, state: MatchState) -> int:
        fate, start = outcome.fates[0], outcome.fates[0].track.points_mm[0]
        # In the hole a disc is in shade, and on the line it is among fingers.
        sightings = [(fate.end, action.after), (on_line, action.before)][:: -1 if fate.place == Place.HOLE else 1]
        for disc, look in sightings:
            if disc:
                team = self._sides.shooter(disc.rgb, look, start, state.rules.players)
                self._sides.team_of(disc, look)
                return team
        blurred = action.play.overhead.board_colour(action.before.view) + fate.track.tint
        return self._sides.shooter(blurred[::-1], action.before, start, state.rules.players)

    def _is_idle(self, look: Look, state: MatchState) -> bool:
        """Whether a flick comes after the end of a round, with that round's discs still on the board."""
        left = state.shown.discs if state.shown.complete else ()
        is_unswept = any(disc.mm and nearest(on_surface(look), disc.mm, SAME_PLACE_MM) for disc in left)
        self._idle_flicks = self._idle_flicks + 1 if is_unswept else 0
        return 0 < self._idle_flicks <= MOST_IDLE_FLICKS

    def _is_swept(self, look: Look, stock: Stock, state: MatchState) -> bool:
        """Whether the board was cleared before the count of shots was full.

        Players who call a foul take off discs of one colour only, and leave the ditch alone.
        """
        scoring = [disc for disc in stock.strangers if disc.seen and points_of(disc.seen, look, state.rules)]
        if not state.play.shots or stock.in_play or scoring:
            return False
        had = _in_ditch(self._settled) if self._settled else 0
        is_ditch_swept = had >= FULL_DITCH and _in_ditch(look) <= had // 4
        return len({disc.team for disc in stock.missing}) == 2 or len(stock.missing) > 2 or is_ditch_swept

    def _follow_the_players(
        self, action: Action, outcome: Outcome, stock: Stock, changes: Changes, team: int, match: CurrentMatch
    ) -> Iterator[Event]:
        """The board that the players shot on is the true one, whatever the log had."""
        state, look = match(), action.before
        struck = [fate.lying for fate in outcome.fates if fate.moved]
        # A disc that a hand comes for during the shot was still being tidied away.
        left = [
            disc
            for disc in (*stock.ruled_off, *(disc for disc in stock.strangers if changes.at(disc.mm)))
            if disc.seen and points_of(disc.seen, look, state.rules)
            if disc in struck or not is_handled(action, disc.mm)
        ]
        missing, ids = list(stock.missing), count(state.next_piece_id)
        now = [disc.logged for disc in stock.in_play if disc.logged]
        new: list[Disc] = []
        for disc in left:
            assert disc.seen
            side = disc.logged.team if disc.logged else self._sides.team_of(disc.seen, look)
            shifted = [] if disc.logged else [lost for lost in missing if lost.team == side]
            same = min(shifted, key=lambda lost: math.dist(lost.mm or disc.mm, disc.mm), default=disc.logged)
            if same in missing:
                missing.remove(same)
            (now if same else new).append(
                entry(disc.seen, same.id if same else next(ids), side, look, state.rules, moved=True)
            )
        now += [disc for disc in missing if not disc.mm]  # added by hand, with no place to look for them
        yield from self._sides.announce(state)
        due = [disc for disc in new if disc.team == state.play.turn != team]
        if due and self._settled and state.play.shots:
            # The other side is shooting, and there is a new disc of the side whose turn it was.
            gone = [Disc(id=disc.id, team=disc.team, points=0, moved=True) for disc in missing if disc.mm]
            time_s = (self._settled.time_s + look.time_s) / 2
            yield Shot(
                team=due[0].team,
                time_s=time_s,
                shooter=due[0].id,
                discs=(*now, *new, *gone),
                questions=(missed_shot(),),
            )
            if not match().play.shots:
                return
        if left or stock.missing:
            yield Position(discs=(*now, *new))


def _in_ditch(look: Look) -> int:
    return sum(disc.place == Place.DITCH for disc in look.sighting.pieces)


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


def _marks(shown: Round, state: MatchState, camera: Camera) -> list[Mark]:
    labels = [(disc, f"{disc.points}{'?' * disc.close}") for disc in shown.discs]
    labels += [(removal.disc, "20" if removal.disc.points == 20 else "out") for removal in shown.to_remove]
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
