"""What could have become of each piece between two resting boards, and at what cost."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from crokicam.referee.accounts import Accounts, Option
from crokicam.referee.comparison import is_at
from crokicam.referee.evidence import Evidence
from crokicam.referee.exits import Exit, exits_after, untracked_exits
from crokicam.referee.explanation import Fate, Kind, KindCosts, Logged, Way
from crokicam.referee.flicks import Flick
from crokicam.referee.game import Physics
from crokicam.referee.parameters import BELIEFS, COSTS, DISTANCES, SLIDING
from crokicam.referee.runs import Run
from vision.observation import Point, RestingPiece

# A fate, with the index of the end that it takes up.
Choices = Iterator[tuple[int | None, Fate]]


@dataclass(frozen=True)
class Start:
    """A piece that was on the board before, or may have been."""

    piece: RestingPiece | None
    kinds: KindCosts
    logit: float  # that it is a piece
    logged: Logged | None = None
    is_in_play: bool = False
    is_spent: bool = False  # it lies where the last shot put it out of play, so a hand is due to fetch it
    is_stray: bool = False  # it is in play in a round whose log does not have it


@dataclass(frozen=True)
class End:
    """Somewhere that one piece may have ended: at rest after the shot, or where a track gives out."""

    piece: RestingPiece | None
    kinds: KindCosts
    run: Run | None
    stayer_mm: Point | None = None  # one of its kind lay in this very place, so no other can have ended here
    was_out_of_sight: bool = False  # hands have hidden its place ever since the last shot


def ends_in(
    evidence: Evidence,
    pieces: Sequence[RestingPiece],
    kinds_of: Callable[[RestingPiece | Run], KindCosts],
    was_out_of_sight: Callable[[Point], bool],
) -> list[End]:
    """Return an end for each piece at rest afterwards, and for each run that arrives at none."""
    ends = []
    earlier = [each for each in evidence.observation.before.pieces if each.place == "surface" and each.logit > 0]
    for piece in pieces:
        run = None if piece.is_hidden else evidence.run_to(piece.mm)
        kinds, here = kinds_of(piece), (each for each in earlier if math.dist(each.mm, piece.mm) < DISTANCES.unmoved_mm)
        stayer = next((each.mm for each in here if _shared_kind(kinds_of(each), kinds)[1] < COSTS.relabelled), None)
        ends.append(End(piece, kinds, run, None if run else stayer, was_out_of_sight(piece.mm)))
    arrived = [end.run for end in ends if end.piece and end.piece.logit > 0]
    return ends + [End(None, kinds_of(run), run) for run in evidence.runs if run not in arrived]


class Fates:
    """Lists the fates that are open to each piece, given a flick or none."""

    def __init__(self, evidence: Evidence, physics: Physics, ends: Sequence[End], flick: Flick | None) -> None:
        self._evidence, self._physics, self._ends, self._flick = evidence, physics, ends, flick
        self._unexplained = max(COSTS.unexplained, physics.lifted_in_shot_cost * (flick is not None))
        self._exits: dict[tuple[Run | None, bool], list[Exit]] = {}

    def accounts(self, starts: Sequence[Start]) -> Accounts:
        """Set up the assignment of these starts to the ends. With a flick, the first start is the shot piece."""
        options = [
            Option(index, end, fate)
            for index, start in enumerate(starts)
            for end, fate in self._fates_of(start, is_shot=self._flick is not None and index == 0)
        ]
        return Accounts(len(starts), options, [self._spare(end) for end in self._ends])

    def _spare(self, end: End) -> Fate:
        """Return the likeliest fate of an end that no piece from before accounts for."""
        piece, kind = end.piece, likeliest(end.kinds)
        run = end.run if end.run and self._needs_a_piece(end.run) else None
        spare_run = COSTS.spare_track * bool(run)
        if not piece:
            return Fate(kind, Way.MISREAD, cost=spare_run, run=run)
        exists = _cost_of(piece.logit)
        costs = {
            Way.MISREAD: 0.0 if piece.is_hidden else _cost_of(-piece.logit),
            Way.FOUND: exists + (COSTS.hidden if end.was_out_of_sight else COSTS.unexplained),
            Way.PUT: exists + self._setting_down_cost(piece, end.run) + spare_run,
        }
        way = min(costs, key=costs.__getitem__)
        return Fate(kind, way, after=piece, cost=costs[way])

    def _needs_a_piece(self, run: Run) -> bool:
        """Whether a run is too long to be noise, and is not something that a hand let go."""
        is_the_shot = self._flick is not None and self._flick.run is run
        return run.is_long and (is_the_shot or not self._evidence.is_at_a_hand(run.path_mm[0], run.times_s[0]))

    def _fates_of(self, start: Start, is_shot: bool) -> Choices:
        piece, kind = start.piece, likeliest(start.kinds)
        if is_shot:
            yield from self._struck(start, 0.0, is_shot=True)
        elif piece:
            exists = _cost_of(start.logit) + COSTS.stray * start.is_stray
            yield from self._untouched(start, piece, exists)
            yield from self._struck(start, exists + self._reach_cost(piece))
            may_be_paint = piece.place == "hole" and not (start.is_in_play or self._evidence.run_from(piece.mm))
            cost = COSTS.tidied if may_be_paint else _cost_of(-start.logit)
            yield None, Fate(kind, Way.MISREAD, piece, cost=cost)
        else:  # the log has it, and it was not seen
            yield None, Fate(kind, Way.STAYED, stop_mm=start.logged.mm if start.logged else None)
            for index, end in enumerate(self._ends):
                if end.piece and start.logged and is_at(end.piece, start.logged.mm):
                    yield index, Fate(kind, Way.FOUND, after=end.piece, cost=end.kinds[kind])
            yield from self._struck(start, COSTS.unread_hit)

    def _ends_for(self, piece: RestingPiece | None) -> list[tuple[int, End]]:
        return [(index, end) for index, end in enumerate(self._ends) if end.stayer_mm in (None, piece and piece.mm)]

    def _untouched(self, start: Start, piece: RestingPiece, exists: float) -> Choices:
        """List the fates in which a piece stayed, or only a hand moved it."""
        evidence, kind = self._evidence, likeliest(start.kinds)
        run = evidence.run_from(piece.mm)
        lifted = self._handling_cost(piece.mm, start.is_in_play and self._flick is not None, None)
        has_run_away = run is not None and not evidence.may_be_held(run.path_mm[-1], run.times_s[-1], math.inf)
        yield None, Fate(kind, Way.TAKEN, piece, cost=exists + lifted + COSTS.unseen_fingers * has_run_away)
        unread = 0 if evidence.is_hidden(piece.mm) else min(COSTS.unread, COSTS.unread_doubtful + piece.logit)
        cost = exists + max(unread, COSTS.hidden) + COSTS.unexplained * (run is not None)
        yield None, Fate(kind, Way.STAYED, piece, cost=cost)
        is_in_the_way = evidence.clearance_mm(piece.mm, evidence.paths_to_come_mm) < 0
        for index, end in self._ends_for(piece):
            if not end.piece:
                continue
            shared, kind_cost = _shared_kind(start.kinds, end.kinds)
            shift_mm, jitter_mm = math.dist(piece.mm, end.piece.mm), math.hypot(piece.jitter_mm, end.piece.jitter_mm)
            cost = exists + _cost_of(end.piece.logit + BELIEFS.known_place_logit * (shift_mm < DISTANCES.same_place_mm))
            if shift_mm < DISTANCES.same_place_mm + 3 * jitter_mm:
                # Errors of reading have long tails: this is Student's t in two dimensions, with 4 degrees of freedom.
                stays = 3 * math.log1p((shift_mm / jitter_mm) ** 2 / 6) + min(kind_cost, COSTS.recoloured)
                stays += COSTS.stayed_despite_run * bool(run or end.run or is_in_the_way)
                yield index, Fate(shared, Way.STAYED, piece, end.piece, cost + stays)
            if lifted < COSTS.unexplained and kind_cost < COSTS.other_kind and not end.piece.is_hidden:
                moved = max(lifted, self._setting_down_cost(end.piece, end.run))
                yield index, Fate(shared, Way.PUT, piece, end.piece, cost + kind_cost + moved)

    def _struck(self, start: Start, cause: float, is_shot: bool = False) -> Choices:
        """List the fates in which a piece was set going, which itself costs `cause`."""
        evidence, piece, kind = self._evidence, start.piece, likeliest(start.kinds)
        own = self._flick.run if self._flick and is_shot else evidence.run_from(piece.mm) if piece else None
        broken = COSTS.broken_track / (1 + evidence.is_partly_unseen)
        if not self._flick:
            is_at_a_hand = own is not None and evidence.may_be_held(own.path_mm[0], own.times_s[0])
            cause += COSTS.tidied if start.is_spent else COSTS.knocked * (2 - is_at_a_hand)
        elif start.is_spent:
            cause += COSTS.left_lying
        elif piece and self._stands_ready(piece) and not (is_shot or start.logged):
            cause += COSTS.struck_ready
        for index, end in self._ends_for(piece):
            shared, kind_cost = _shared_kind(start.kinds, end.kinds)
            followed = 0 if own and own is end.run else broken
            if own and end.piece and not end.run:
                followed += self._unseen_slide_cost(end.piece)
            elif piece and end.piece and not (own or is_shot):
                is_nudge = math.dist(piece.mm, end.piece.mm) < DISTANCES.least_run_mm
                followed = self._nudge_cost(piece, end.piece) if is_nudge else followed
            if (cost := cause + kind_cost + followed) >= BELIEFS.keep_within + COSTS.unexplained:
                continue
            if end.piece and not end.piece.is_hidden:
                cost += COSTS.left_lying * (start.is_spent and not self._flick)
                fates = [Fate(shared, Way.STOPPED, piece, end.piece, cost + _cost_of(end.piece.logit), end.run)]
            elif end.run and not end.piece:
                exits = self._exits_of(end.run, shared)
                fates = [Fate(shared, way, piece, None, cost + extra, end.run, mm) for way, extra, mm in exits]
            else:
                continue
            yield from ((index, fate) for fate in fates)
        sink_mm = max(evidence.layout.sink_gap_mm(piece.mm), 0) if piece and not own else math.inf
        trackable = min(sink_mm / self._physics.untracked_sink_mm, 1)
        for way, extra, mm in self._exits_of(None, kind):
            extra += broken * (own is not None or not is_shot)
            extra = max(trackable * extra, COSTS.quick_sink) if way is Way.SUNK else extra
            extra += self._unseen_leaving_cost(piece) if way is Way.OFF and piece and not (own or is_shot) else 0
            yield None, Fate(kind, way, piece, None, cause + extra, None, mm)

    def _unseen_leaving_cost(self, piece: RestingPiece) -> float:
        """Cost of a struck piece having crossed to the edge with no track. It went no faster than the shot."""
        flick, out_mm = self._flick, math.hypot(*piece.mm)
        if not (flick and flick.run and flick.run.is_straight and flick.speed_mm_s and out_mm):
            return 0.0
        edge_mm = np.multiply(piece.mm, 1 + self._evidence.layout.depth_mm(piece.mm) / out_mm)
        cost = self._evidence.unseen_cost(piece.mm, edge_mm, flick.run.times_s[-1], flick.speed_mm_s)
        return min(cost, COSTS.most_unseen_exit)

    def _unseen_slide_cost(self, piece: RestingPiece) -> float:
        """Cost of a tracked piece having slid on to rest unseen. Over d, its mean speed is sqrt(friction d / 2)."""
        run = min(self._evidence.all_runs, key=lambda run: math.dist(run.path_mm[-1], piece.mm))
        mean_mm_s = math.sqrt(run.friction_mm_s2 * math.dist(run.path_mm[-1], piece.mm) / 2)
        cost = self._evidence.unseen_cost(piece.mm, run.path_mm[-1], run.times_s[-1], mean_mm_s)
        return min(cost, COSTS.unseen_slide)

    def _nudge_cost(self, piece: RestingPiece, later: RestingPiece) -> float:
        """Cost of a touch that moved a piece too little to be tracked. The faster the other passed, the rarer that is.

        To slide no more than d, a piece must be given a speed under u = sqrt(2 friction d). One that passes at v gives
        so little only if their rims overlap by less than r (u / v)^2, which is held against an overlap of 1 mm.
        """
        evidence = self._evidence
        slid_mm = max(math.dist(piece.mm, later.mm), 2 * math.hypot(piece.jitter_mm, later.jitter_mm))
        speed = max(evidence.passing_speed_mm_s(piece.mm), SLIDING.stopped_mm_s)
        overlap_mm = evidence.layout.radius_mm * 2 * evidence.friction_mm_s2 * slid_mm / speed**2
        return COSTS.nudge + min(max(-math.log(overlap_mm + 1e-9), 0), COSTS.graze)

    def _exits_of(self, run: Run | None, kind: Kind) -> list[Exit]:
        evidence, physics = self._evidence, self._physics
        if (key := (run, kind in physics.caught_kinds)) not in self._exits:
            exits = exits_after(evidence, physics, run, kind) if run else untracked_exits(evidence, physics, kind)
            self._exits[key] = list(exits)
        return self._exits[key]

    def _reach_cost(self, piece: RestingPiece) -> float:
        """Cost of this piece having been hit."""
        evidence, flick = self._evidence, self._flick
        if run := evidence.run_from(piece.mm):
            return COSTS.hit_at_a_hand * evidence.is_at_a_hand(run.path_mm[0], run.times_s[0])
        paths = [*evidence.paths_mm, *evidence.paths_to_come_mm]
        slides = (*evidence.nudges_mm, *evidence.untracked_slides_mm)
        paths += [np.array(slide) for slide in slides if slide[0] != piece.mm]
        if flick and flick.mm and flick.run:
            paths.append(np.array([flick.mm, flick.run.path_mm[0]]))
        cost = min(max(evidence.clearance_mm(piece.mm, paths), 0) / COSTS.reach_mm, COSTS.out_of_reach)
        is_followed = flick is None or (flick.run and len(flick.run.times_s) > 2 and not evidence.is_partly_unseen)
        is_under_the_aiming_hand = flick is not None and evidence.is_hidden(piece.mm, before=True)
        return cost if is_followed and not is_under_the_aiming_hand else min(cost, COSTS.unseen_reach)

    def _setting_down_cost(self, piece: RestingPiece, run: Run | None) -> float:
        """Cost of a hand having put or slid this piece to where it lies."""
        return self._handling_cost(piece.mm, not self._is_on_the_line(piece.mm), run)

    def _handling_cost(self, mm: Point, is_in_play: bool, run: Run | None) -> float:
        """Cost of a hand having taken a piece from this place, or put one there, perhaps along a run."""
        is_slid = run is not None and self._evidence.was_handled(run.path_mm[0])
        if self._evidence.was_handled(mm) or (is_slid and not self._flick):
            in_play = self._physics.lifted_in_shot_cost if self._flick else COSTS.disturbed
            return in_play if is_in_play else COSTS.tidied
        # Fingers that reach only as far as the line are easily missed.
        return COSTS.unseen_fingers if not is_in_play and self._is_on_the_line(mm) else self._unexplained

    def _stands_ready(self, piece: RestingPiece) -> bool:
        return piece.still_s >= DISTANCES.stood_s and self._is_on_the_line(piece.mm)

    def _is_on_the_line(self, mm: Point) -> bool:
        return self._evidence.layout.launch_gap_mm(mm) < DISTANCES.on_the_line_mm


def likeliest(kinds: KindCosts) -> Kind:
    return min(kinds, key=kinds.__getitem__)


def _shared_kind(first: KindCosts, second: KindCosts) -> tuple[Kind, float]:
    """Return the kind that two sightings of one piece best agree on, and what that costs."""
    cost, kind = min((cost + second[kind], kind) for kind, cost in first.items())
    return kind, cost


def _cost_of(logit: float) -> float:
    """Return the cost of something with these log odds being true: -ln p = ln(1 + exp(-logit))."""
    return math.log1p(math.exp(-logit))
