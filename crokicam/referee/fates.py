"""What could have become of each piece, at what cost, and the cheapest ways to account for them all."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.optimize import linear_sum_assignment

from calibration.arrays import Array
from crokicam.referee.comparison import is_at
from crokicam.referee.explanation import Fate, Kind, KindCosts, Logged, Way
from crokicam.referee.flicks import Flick
from crokicam.referee.game import Physics
from crokicam.referee.parameters import COSTS, DISTANCES
from crokicam.referee.runs import Evidence, Run
from vision.layout import depths_mm, gaps_mm
from vision.observation import Point, RestingPiece

# Stands for an impossible pairing in a matrix of costs.
BARRED = 1e4


@dataclass(frozen=True)
class Start:
    """A piece that was on the board before, or may have been."""

    piece: RestingPiece | None
    kinds: KindCosts
    logit: float
    logged: Logged | None = None
    is_in_play: bool = False
    is_spent: bool = False  # the last shot piece, out of play where it stopped: a hand is due to fetch it


@dataclass(frozen=True)
class End:
    """Somewhere that one piece may have ended: at rest after the shot, or where a track gives out."""

    piece: RestingPiece | None
    kinds: KindCosts
    run: Run | None
    stayer_mm: Point | None = None  # a piece lay in this very place before, so no other can have ended here


@dataclass(frozen=True)
class Option:
    start: int
    end: int | None
    fate: Fate


class Fates:
    """Every option for every piece, given a flick or none."""

    def __init__(
        self, evidence: Evidence, physics: Physics, starts: Sequence[Start], ends: Sequence[End], flick: Flick | None
    ) -> None:
        """With a flick, the first start is the shot piece."""
        self._evidence, self._physics, self._ends, self._flick = evidence, physics, ends, flick
        self._unexplained = max(COSTS.unexplained, physics.lifted_in_shot_cost * (flick is not None))
        self._return_of = cache(self._returns)
        self._spares = [self._spare(end) for end in ends]
        self._options = [
            Option(index, end, fate)
            for index, start in enumerate(starts)
            for end, fate in self._fates_of(start, is_shot=flick is not None and index == 0)
        ]
        # Each start has a column of its own, for the fates that need no end.
        self._costs = np.full((len(starts), len(ends) + len(starts)), BARRED)
        self._cheapest: dict[tuple[int, int], Option] = {}
        for option in sorted(self._options, key=lambda option: -option.fate.cost):
            self._cheapest[self._cell(option)], self._costs[self._cell(option)] = option, self._net_cost(option)

    def best(self) -> tuple[float, tuple[Fate, ...]]:
        return self._account(self._solve(self._costs))

    def runners_up(self, within: float) -> Iterator[tuple[float, tuple[Fate, ...]]]:
        """For each fate that could change a ruling, the cheapest account that has it, and how much more that costs."""
        chosen = self._solve(self._costs)
        least, told = sum(map(self._net_cost, chosen)), {_gist(chosen)}
        for option in sorted(self._options, key=lambda option: option.fate.cost):
            costs = self._costs.copy()
            costs[option.start], costs[self._cell(option)] = BARRED, self._net_cost(option)
            rows, columns = linear_sum_assignment(costs)
            if (extra := float(costs[rows, columns].sum()) - least) < within:
                options = [
                    option if row == option.start else self._cheapest[row, int(column)]
                    for row, column in enumerate(columns)
                ]
                if (gist := _gist(options)) not in told:
                    told.add(gist)
                    yield extra, self._account(options)[1]

    def _cell(self, option: Option) -> tuple[int, int]:
        return option.start, len(self._ends) + option.start if option.end is None else option.end

    def _net_cost(self, option: Option) -> float:
        return option.fate.cost - (0 if option.end is None else self._spares[option.end].cost)

    def _solve(self, costs: Array) -> list[Option]:
        return [self._cheapest[row, int(column)] for row, column in enumerate(linear_sum_assignment(costs)[1])]

    def _account(self, options: Sequence[Option]) -> tuple[float, tuple[Fate, ...]]:
        taken = {option.end for option in options}
        fates = [option.fate for option in options] + [
            spare for end, spare in enumerate(self._spares) if end not in taken
        ]
        return sum(fate.cost for fate in fates), tuple(
            fate for fate in fates if fate.before or fate.mm or fate.run or fate.way.is_struck
        )

    def _spare(self, end: End) -> Fate:
        """The fate of an end that no piece from before accounts for."""
        evidence, piece, kind = self._evidence, end.piece, _likeliest(end.kinds)
        if not piece:
            assert end.run
            run = end.run
            is_slid = evidence.is_at_a_hand(run.path_mm[0], run.times_s[0]) and not (
                self._flick and self._flick.run is run
            )
            is_continued = any(
                0 < other.times_s[0] - run.times_s[-1] < DISTANCES.long_gap_s and other.has_colour_of(run)
                for other in evidence.runs
            )
            is_spare = (
                len(run.times_s) > 2 and run.length_mm > DISTANCES.aiming_hand_mm and not is_slid and not is_continued
            )
            return Fate(kind, Way.MISREAD, cost=COSTS.spare_track * is_spare, run=run if is_spare else None)
        costs = {
            Way.MISREAD: 0.0 if piece.is_hidden else _softplus(piece.logit),
            Way.FOUND: COSTS.hidden if self._is_hidden(piece.mm, before=True) else COSTS.unexplained,
            Way.PUT: self._handling_cost(piece.mm, not self._is_on_the_line(piece.mm), end.run),
        }
        costs[Way.FOUND] += _softplus(-piece.logit)
        costs[Way.PUT] += _softplus(-piece.logit)
        way = min(costs, key=costs.__getitem__)
        return Fate(kind, way, after=piece, cost=costs[way])

    def _fates_of(self, start: Start, is_shot: bool) -> Iterator[tuple[int | None, Fate]]:
        piece, kind = start.piece, _likeliest(start.kinds)
        if piece and not is_shot:
            exists = _softplus(-start.logit)
            yield from self._untouched(start, piece, exists)
            yield from self._struck(start, exists + self._reach_cost(piece))
            yield (
                None,
                Fate(kind, Way.MISREAD, piece, cost=COSTS.tidied if piece.place == "hole" else _softplus(start.logit)),
            )
        elif is_shot:
            yield from self._struck(start, 0.0, is_shot=True)
        else:  # the log has it, and it was not seen
            yield None, Fate(kind, Way.STAYED, stop_mm=start.logged.mm if start.logged else None)
            for index, end in enumerate(self._ends):
                if end.piece and start.logged and is_at(end.piece, start.logged.mm):
                    yield index, Fate(kind, Way.FOUND, after=end.piece, cost=end.kinds[kind])
            yield from self._struck(start, COSTS.unread_start)

    def _ends_for(self, piece: RestingPiece | None) -> list[tuple[int, End]]:
        return [(index, end) for index, end in enumerate(self._ends) if end.stayer_mm in (None, piece and piece.mm)]

    def _untouched(self, start: Start, piece: RestingPiece, exists: float) -> Iterator[tuple[int | None, Fate]]:
        """It stayed, or only a hand moved it."""
        run, kind = self._evidence.run_from(piece.mm), _likeliest(start.kinds)
        is_in_the_way = self._evidence.clearance_mm(piece.mm, self._paths_to_come()) < 0
        lifted = self._handling_cost(piece.mm, start.is_in_play and self._flick is not None, None)
        has_run_away = run is not None and not self._evidence.is_at_a_hand(run.path_mm[-1], run.times_s[-1], math.inf)
        yield (
            None,
            Fate(
                kind,
                Way.TAKEN,
                piece,
                cost=exists + lifted + COSTS.disturbed * has_run_away,
            ),
        )
        unread = COSTS.hidden if self._is_hidden(piece.mm, before=False) else min(COSTS.unread, 3 + piece.logit)
        yield (
            None,
            Fate(
                kind, Way.STAYED, piece, cost=exists + max(unread, COSTS.hidden) + COSTS.unexplained * (run is not None)
            ),
        )
        for index, end in self._ends_for(piece):
            if not end.piece:
                continue
            shared, kind_cost = _shared_kind(start.kinds, end.kinds)
            shift_mm, jitter_mm = math.dist(piece.mm, end.piece.mm), math.hypot(piece.jitter_mm, end.piece.jitter_mm)
            cost = exists + _softplus(-end.piece.logit - COSTS.logged_logit * (shift_mm < DISTANCES.same_place_mm))
            if shift_mm < DISTANCES.same_place_mm + 3 * jitter_mm:
                # Errors of reading have long tails.
                stays = 3 * math.log1p((shift_mm / jitter_mm) ** 2 / 6)
                stays += COSTS.unseen_run * bool(run or end.run or is_in_the_way)
                yield (
                    index,
                    Fate(shared, Way.STAYED, piece, end.piece, cost + stays + min(kind_cost, COSTS.out_of_reach)),
                )
            if lifted < COSTS.unexplained and kind_cost < COSTS.other_kind and not end.piece.is_hidden:
                set_down = self._handling_cost(end.piece.mm, not self._is_on_the_line(end.piece.mm), end.run)
                yield index, Fate(shared, Way.PUT, piece, end.piece, cost + kind_cost + max(lifted, set_down))

    def _struck(self, start: Start, cause: float, is_shot: bool = False) -> Iterator[tuple[int | None, Fate]]:
        """It was set going, at a cost of `cause`."""
        evidence, piece, kind = self._evidence, start.piece, _likeliest(start.kinds)
        own = self._flick.run if self._flick and is_shot else evidence.run_from(piece.mm) if piece else None
        broken = COSTS.broken_track / (1 + evidence.is_partly_unseen)
        if not self._flick and start.is_spent:
            cause += COSTS.tidied
        elif not self._flick:  # a hand set it going, or something that a hand had
            cause += COSTS.disturbed * (2 - bool(own and evidence.is_at_a_hand(own.path_mm[0], own.times_s[0])))
        for index, end in self._ends_for(piece):
            shared, kind_cost = _shared_kind(start.kinds, end.kinds)
            cost = cause + kind_cost + (0 if own and own is end.run else 2 * broken)
            if end.piece and not end.piece.is_hidden:
                is_nudge = piece and not is_shot and math.dist(piece.mm, end.piece.mm) < DISTANCES.least_run_mm
                cost = cause + kind_cost + COSTS.nudge if is_nudge and not own else cost
                fates = [Fate(shared, Way.STOPPED, piece, end.piece, cost + _softplus(-end.piece.logit), end.run)]
            elif end.run and not end.piece:
                exits = self._exits(end.run, shared)
                fates = [Fate(shared, way, piece, None, cost + extra, end.run, mm) for way, extra, mm in exits]
            else:
                continue
            if cost < COSTS.keep_within + COSTS.unexplained:
                yield from ((index, variant) for fate in fates for variant in self._with_returns(fate))
        # One that lay beside a sink is gone before a track can show it.
        sink_mm = max(evidence.layout.sink_gap_mm(piece.mm), 0) if piece and not own else math.inf
        trackable = min(sink_mm / self._physics.untracked_sink_mm, 1)
        for way, extra, mm in self._untracked_exits(kind):
            extra += 2 * broken * (own is not None or not is_shot)
            extra = max(trackable * extra, COSTS.hidden) if way is Way.SUNK else extra
            yield None, Fate(kind, way, piece, None, cause + extra, None, mm)

    def _with_returns(self, fate: Fate) -> Iterator[Fate]:
        """Where there is a ditch, a piece may have been in it on the way."""
        if (
            self._evidence.layout.has_cushions
            or not self._flick
            or fate.cost > COSTS.keep_within
            or (fate.before and not fate.run)
        ):
            yield fate
            return
        back, hit = self._return_of(fate.run) if fate.run else (-COSTS.unseen_return, -COSTS.unseen_return)
        yield replace(fate, cost=fate.cost + _softplus(back))
        if fate.way is Way.STOPPED or back > -COSTS.unseen_return:
            for hit_after, logit in ((False, hit), (True, -hit)):
                yield replace(
                    fate, cost=fate.cost + _softplus(-back) + _softplus(logit), came_back=True, hit_after=hit_after
                )

    def _returns(self, run: Run) -> tuple[float, float]:
        """The logits that a run came back over the edge, and that it then hit something."""
        assert self._flick
        logit, time_s = self._evidence.return_of(run)
        if time_s <= self._flick.time_s + DISTANCES.unseen_run_s * (run is self._flick.run) or math.isinf(time_s):
            return -COSTS.unseen_return, -COSTS.unseen_return
        return logit, self._evidence.hit_logit(run, time_s)

    def _exits(self, run: Run, kind: Kind) -> Iterator[tuple[Way, float, Point | None]]:
        """How a piece that was last seen at the end of this run may have gone out of sight."""
        evidence, layout, physics = self._evidence, self._evidence.layout, self._physics
        ahead, last_s, speed = run.ahead_mm(DISTANCES.unseen_run_s), float(run.times_s[-1]), run.last_speed_mm_s
        stop_mm, is_cut_short = run.stop_mm(), self._is_cut_short(run)
        if is_cut_short:
            ahead = np.linspace(run.path_mm[-1], stop_mm, 30)
        sink_mm, depth_mm = float(gaps_mm(layout.sinks, ahead).min()), float(depths_mm(layout, ahead).min())
        too_fast = speed / physics.sinking_mm_s
        yield (
            Way.SUNK,
            min(max(sink_mm, 0) / physics.sink_reach_mm + too_fast, physics.unseen_sink_cost + COSTS.unread_start),
            None,
        )
        is_slow = speed < physics.leaving_mm_s
        yield (
            Way.OFF,
            physics.off_cost + min(max(depth_mm, 0) / layout.radius_mm / 2 + 3 * is_slow, physics.unseen_off_cost),
            None,
        )
        is_on_the_board = layout.depth_mm(stop_mm) > 0
        stop_mm = stop_mm if is_on_the_board else (float(run.path_mm[-1, 0]), float(run.path_mm[-1, 1]))
        if is_cut_short or self._is_hidden(stop_mm, before=False):
            yield Way.HIDDEN, COSTS.hidden + COSTS.unseen_run * (not (layout.has_cushions or is_on_the_board)), stop_mm
        elif any(
            math.dist(p.mm, stop_mm) < layout.radius_mm and p.logit > 0 for p in evidence.observation.after.pieces
        ):
            yield Way.HIDDEN, COSTS.heaped, stop_mm
        elif speed < DISTANCES.stopped_mm_s and last_s > evidence.observation.after.time_s - DISTANCES.long_gap_s:
            yield Way.HIDDEN, COSTS.unread_start, stop_mm
        if evidence.is_at_a_hand(ahead[len(ahead) // 2], last_s, evidence.observation.after.time_s):
            is_snatched = not layout.has_cushions and speed < DISTANCES.stopped_mm_s and sink_mm > 0
            is_snatched &= not self._is_hidden(stop_mm, before=False)
            yield (
                Way.CAUGHT,
                COSTS.hidden if is_snatched or kind in physics.caught_kinds else COSTS.out_of_reach,
                stop_mm,
            )

    def _untracked_exits(self, kind: Kind) -> Iterator[tuple[Way, float, Point | None]]:
        evidence, physics = self._evidence, self._physics
        share = 0.5 if evidence.has_long_gap else 1.0
        is_sink_in_view = any(sink.is_shallow and not evidence.was_handled(sink.mm) for sink in evidence.layout.sinks)
        yield Way.SUNK, share * (physics.unseen_sink_cost + COSTS.disturbed * is_sink_in_view), None
        yield Way.OFF, physics.off_cost + share * physics.unseen_off_cost / 2, None
        hidden_mm = evidence.observation.after.hidden.centres_mm
        hidden_mm = hidden_mm[depths_mm(evidence.layout, hidden_mm) > DISTANCES.aiming_hand_mm]
        x, y = hidden_mm.mean(axis=0).tolist() if len(hidden_mm) else (None, None)
        # A hand hides some thirty cells of the thousand or more, and an arm some hundred.
        cost = min(COSTS.unexplained, math.log(1500 / (len(hidden_mm) + 1e-9)))
        yield Way.HIDDEN, cost, None if x is None or y is None else (x, y)
        if kind in physics.caught_kinds:
            yield Way.CAUGHT, COSTS.unseen_run, None

    def _reach_cost(self, piece: RestingPiece) -> float:
        """That something ran into this piece."""
        evidence, flick = self._evidence, self._flick
        if run := evidence.run_from(piece.mm):
            return COSTS.hidden * evidence.is_at_a_hand(run.path_mm[0], run.times_s[0])
        paths = [np.vstack([run.path_mm, run.ahead_mm(DISTANCES.unseen_run_s / 2)[-1:]]) for run in evidence.runs]
        paths += self._paths_to_come()
        paths += [np.array(nudge) for nudge in evidence.nudges_mm if nudge[0] != piece.mm]
        if flick and flick.mm and flick.run:
            paths.append(np.array([flick.mm, flick.run.path_mm[0]]))
        cost = min(max(evidence.clearance_mm(piece.mm, paths), 0) / COSTS.reach_mm, COSTS.out_of_reach)
        is_followed = flick is None or (flick.run and len(flick.run.times_s) > 2 and not evidence.is_partly_unseen)
        is_under_the_aiming_hand = flick is not None and self._is_hidden(piece.mm, before=True)
        return cost if is_followed and not is_under_the_aiming_hand else min(cost, COSTS.unseen_reach)

    def _handling_cost(self, mm: Point, is_in_play: bool, run: Run | None) -> float:
        """That a hand took a piece from this place, or put or slid one there."""
        is_slid = run is not None and self._evidence.was_handled(run.path_mm[0])
        if self._evidence.was_handled(mm) or (is_slid and not self._flick):
            in_play = self._physics.lifted_in_shot_cost if self._flick else COSTS.disturbed
            return in_play if is_in_play else COSTS.tidied
        # Fingers that reach only as far as the line are easily missed.
        return COSTS.disturbed if self._is_on_the_line(mm) and not is_in_play else self._unexplained

    def _is_on_the_line(self, mm: Point) -> bool:
        return bool(self._evidence.layout.launch_gap_mm(mm) < DISTANCES.on_the_line_mm)

    def _is_hidden(self, mm: Point, before: bool) -> bool:
        seen = self._evidence.observation
        return (seen.before if before else seen.after).hidden.gap_mm(mm) < self._evidence.layout.radius_mm / 2

    def _paths_to_come(self) -> list[Array]:
        """Where the pieces that were still running when the board was read were bound."""
        runs = () if self._evidence.observation.is_at_rest else filter(self._is_cut_short, self._evidence.runs)
        return [np.linspace(run.path_mm[-1], run.stop_mm(), 30) for run in runs]

    def _is_cut_short(self, run: Run) -> bool:
        """Whether the view ended, or frames were lost, while it ran."""
        seen = self._evidence.observation
        ends_s = [gap.start_s for gap in seen.gaps] + [seen.after.time_s] * (not seen.is_at_rest)
        return any(abs(end_s - run.times_s[-1]) < DISTANCES.unseen_run_s / 3 for end_s in ends_s)


def ends_in(
    evidence: Evidence, pieces: Sequence[RestingPiece], kinds_of: Callable[[RestingPiece | Run], KindCosts]
) -> list[End]:
    ends = []
    for piece in pieces:
        run = None if piece.is_hidden else evidence.run_to(piece.mm)
        earlier = (each for each in evidence.observation.before.pieces if each.place == "surface" and each.logit > 0)
        stayer = next((each.mm for each in earlier if math.dist(each.mm, piece.mm) < DISTANCES.path_slack_mm / 2), None)
        ends.append(End(piece, kinds_of(piece), run, None if run else stayer))
    arrived = [end.run for end in ends if end.piece and end.piece.logit > 0]
    return ends + [End(None, kinds_of(run), run) for run in evidence.runs if run not in arrived]


def _gist(options: Sequence[Option]) -> object:
    """All of an account that a ruling can depend on."""
    return frozenset(
        (fate.kind, fate.way, fate.came_back, fate.hit_after, fate.mm or option.start)
        for option in options
        if (fate := option.fate)
    )


def _likeliest(kinds: KindCosts) -> Kind:
    return min(kinds, key=kinds.__getitem__)


def _shared_kind(first: KindCosts, second: KindCosts) -> tuple[Kind, float]:
    """The kind that two sightings of one piece best agree on, and what that costs."""
    cost, kind = min((cost + second[kind], kind) for kind, cost in first.items())
    return kind, cost


def _softplus(logit: float) -> float:
    """The cost of being wrong against these odds."""
    return math.log1p(math.exp(logit))
