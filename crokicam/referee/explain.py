"""Lists what could have happened between two resting boards, and weighs each against the evidence and the game."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from operator import itemgetter

from crokicam.match import MatchState
from crokicam.referee.accounts import Accounts
from crokicam.referee.comparison import difference, is_at, is_credible, is_left_at
from crokicam.referee.evidence import Evidence
from crokicam.referee.explanation import Explanation, Kind, KindCosts, Logged
from crokicam.referee.fates import Fates, Start, ends_in, likeliest
from crokicam.referee.flicks import Flick, flicks_in
from crokicam.referee.game import Call, RefereeGame
from crokicam.referee.linking import colour_cost
from crokicam.referee.parameters import BELIEFS, COSTS, DISTANCES, SLIDING
from crokicam.referee.rebounds import Rebounds
from crokicam.referee.runs import Run
from crokicam.referee.sides import Palette, seat_cost
from vision.observation import Area, Observation, Point, RestingBoard, RestingPiece

# A blurred colour says this much of what a resting one does.
TRACK_COLOUR_SHARE = 0.3
# Other fates are tried for this many of the best flicks.
VARIED_FLICKS = 3


@dataclass(frozen=True)
class Situation:
    """All that is known before an observation."""

    game: RefereeGame
    state: MatchState
    palette: Palette
    starts: Sequence[tuple[int, Point]]  # the ids of recent shots, and where each was played from
    out_of_turn: float = COSTS.out_of_turn
    lost_s: float = 0.0  # the most video lost at once since the last shot
    leftovers_mm: Sequence[Point] = ()  # where shots have left pieces that no hand has fetched yet
    doubted_mm: Sequence[Point] = ()  # where the last shot left pieces that a close runner-up would have fetched
    out_of_sight: Area | None = None  # what hands have hidden at every reading since the last shot, if there was one
    friction_mm_s2: float = SLIDING.usual_friction_mm_s2


@dataclass(frozen=True)
class Weighing:
    """The explanations of one observation."""

    evidence: Evidence
    handling: Explanation  # the best in which nobody shot
    calls: tuple[Call, ...]  # the shots that it could have been, the cheapest first

    @property
    def near_calls(self) -> list[Call]:
        """The best call, and those that are close enough to be asked about."""
        return [call for call in self.calls if call.cost < self.calls[0].cost + BELIEFS.ask_within]

    @property
    def margin(self) -> float:
        """The log odds of a shot against none."""
        return self.handling.cost - self.calls[0].cost if self.calls else -math.inf


def weigh(
    situation: Situation,
    observation: Observation,
    within: float = BELIEFS.ask_within + COSTS.foul,
    hopeless: float = BELIEFS.hopeless_shot,
) -> Weighing:
    """Explain an observation as handling and as a shot. Keep the calls that cost up to `within` more than the best.

    A flick that alone costs `hopeless` more than handling is not worked out.
    """
    game, state = situation.game, situation.state
    evidence = Evidence(observation, situation.friction_mm_s2)
    flicks = flicks_in(evidence, game.physics.aiming_mm)
    palettes = [situation.palette]
    if game.has_colours:
        pieces = (piece for board in (observation.before, observation.after) for piece in board.pieces)
        plain = [piece.rgb for piece in pieces if piece.logit > BELIEFS.sure_logit and piece.place == "surface"]
        palettes = situation.palette.guesses(plain, observation.after.rgb)
    hypotheses = [_Hypotheses(situation, evidence, palette) for palette in palettes]
    handling = hypotheses[0].handling(flicks)
    shots: list[tuple[Explanation, Accounts]] = []
    least = handling.cost + hopeless - within
    for prior, flick, team, these in sorted(
        (shot for each in hypotheses for shot in each.shots(flicks)), key=itemgetter(0)
    ):
        if prior < least + within:
            accounts = these.accounts(flick, game.shot_kinds[team])
            cost, best = accounts.best()
            shots.append((Explanation(observation, best, prior + cost, flick, team), accounts))
            least = min(least, prior + cost)
    if not shots:
        return Weighing(evidence, handling, ())
    shots.sort(key=lambda each: each[0].cost)
    most = shots[0][0].cost + within
    explanations = [shot for shot, _ in shots if shot.cost < most]
    for shot, accounts in shots[:VARIED_FLICKS]:
        if shot.cost < min(most, handling.cost + within):
            others = accounts.runners_up(most - shot.cost)
            explanations += [replace(shot, fates=fates, cost=shot.cost + extra) for extra, fates in others]
    rebounds = Rebounds(evidence)
    explanations = [variant for each in explanations for variant in rebounds.variants(each, most - each.cost)]
    calls = sorted((call for each in explanations for call in game.calls(each, state)), key=lambda call: call.cost)
    return Weighing(evidence, handling, tuple(calls))


class _Hypotheses:
    """Builds the explanations that follow from one guess at the sides' colours."""

    def __init__(self, situation: Situation, evidence: Evidence, palette: Palette) -> None:
        self._situation, self._evidence, self._palette = situation, evidence, palette
        game, state, seen = situation.game, situation.state, evidence.observation
        before, after = (self._surface_of(board) for board in (seen.before, seen.after))
        self._ends = ends_in(evidence, after, lambda each: self._kinds_of(each, seen.after), self._was_out_of_sight)
        logged = game.logged(state.play)
        self._starts = [self._start(piece, logged) for piece in before]
        lying = [(piece, likeliest(start.kinds)) for piece, start in zip(before, self._starts, strict=True)]
        missing = difference(logged, lying, lambda _: True, seen.before, seen.layout)
        self._starts += [self._unread_start(each) for each in (*missing.missing, *missing.unseen)]
        may_clear = state.shown.complete or state.is_solo
        self._clearing = may_clear and game.signs_of_clearing(seen.before.pieces, seen.layout, state)

    def shots(self, flicks: Sequence[Flick]) -> Iterator[tuple[float, Flick, int, _Hypotheses]]:
        """Yield each flick by each team, with its cost before the fates of the pieces are counted."""
        game, state = self._situation.game, self._situation.state
        # With nothing to tell the sides apart by, the first to shoot is the one that is due.
        is_known = any(self._situation.palette.samples) if game.has_colours else bool(self._situation.starts)
        teams = (0, 1) if is_known else (state.play.turn,)
        for flick, team in product(flicks, teams):
            yield (
                flick.cost + self._piece_cost(flick, game.shot_kinds[team]) + self._side_cost(flick, team),
                flick,
                team,
                self,
            )

    def accounts(self, flick: Flick, kind: Kind) -> Accounts:
        """Set up the fates of the pieces, given this flick of a piece of this kind."""
        others = [start for start in self._starts if not (flick.piece and _is(start, flick.piece))]
        starts = [Start(flick.piece, {kind: 0}, 0), *others]
        return Fates(self._evidence, self._situation.game.physics, self._ends, flick).accounts(starts)

    def handling(self, flicks: Sequence[Flick]) -> Explanation:
        """Return the best explanation in which nobody shot."""
        game, state, evidence = self._situation.game, self._situation.state, self._evidence
        cost, fates = Fates(evidence, game.physics, self._ends, None).accounts(self._starts).best()
        has_struck = any(evidence.run_from(start.piece.mm) for start in self._starts if start.piece and start.logged)
        is_in_play = not state.shown.complete and bool(state.play.shots or len(self._starts) > 1)
        slid = COSTS.slid_in_play if is_in_play else COSTS.slid_between_rounds
        likenesses = [self._likeness_of(flick, slid, has_struck) for flick in flicks]
        cost += max(self._unaided_cost() if is_in_play else 0, *likenesses, 0)
        # While the board is cleared, or from a moving hand, a slid piece may do all that a shot one would.
        slid += COSTS.knocked * (has_struck and not state.shown.complete)
        for flick in (flick for flick in flicks if flick.is_run_plain and not flick.has_stood):
            if state.shown.complete or flick.cost >= COSTS.moving_start:
                cost = min(cost, *(slid + self.accounts(flick, kind).best()[0] for kind in game.shot_kinds))
        return Explanation(evidence.observation, fates, cost)

    def _likeness_of(self, flick: Flick, slid: float, has_struck: bool) -> float:
        """Cost of handling having looked like this flick. Players seldom slide a piece as if they were shooting it."""
        if flick.is_run_plain or (flick.has_stood and has_struck):
            is_short = flick.run is not None and flick.run.length_mm < DISTANCES.long_run_mm
            cost = COSTS.slid_in_play if flick.has_stood else min(slid, COSTS.shadow_run) if is_short else slid
        else:
            cost = COSTS.withdrawn_in_gap * (flick.has_stood and self._evidence.has_long_gap)
        return cost and cost - min(self._piece_cost(flick, kind) for kind in self._situation.game.shot_kinds)

    def _unaided_cost(self) -> float:
        """Cost of the first long run being handling, if no hand was seen at its start. Nothing sets off by itself."""
        evidence = self._evidence
        fetched = [evidence.run_from(start.piece.mm) for start in self._starts if start.piece and start.is_spent]
        long = (run for run in evidence.runs if run.is_long and run not in fetched)
        first = min(long, key=lambda run: float(run.times_s[0]), default=None)
        if not first or evidence.may_be_held(first.path_mm[0], first.times_s[0]):
            return 0.0
        is_plain = first.length_mm > DISTANCES.long_run_mm and first.is_straight
        cost = COSTS.slid_in_play if is_plain and not evidence.was_handled(first.path_mm[0]) else COSTS.unseen_fingers
        # The fate of a piece that lay there has already paid for the hand's not being seen.
        return cost - COSTS.knocked * evidence.lay_at(first.track.path_mm[0])

    def _was_out_of_sight(self, mm: Point) -> bool:
        """Whether a piece could have lain here unseen since the last shot."""
        since = self._situation.out_of_sight
        is_hidden_since = since is None or since.gap_mm(mm) < self._evidence.layout.radius_mm
        return is_hidden_since and self._evidence.is_hidden(mm, before=True)

    def _surface_of(self, board: RestingBoard) -> list[RestingPiece]:
        """Return a board's pieces outside the ditch, each believed less if it has neither side's colour."""
        pieces = [piece for piece in board.pieces if piece.place != "ditch"]
        if not self._situation.game.has_colours:
            return pieces
        shades = (self._palette.shade_of(piece.rgb, board.rgb) for piece in pieces)
        return [
            replace(p, logit=p.logit - self._palette.strangeness(shade))
            for p, shade in zip(pieces, shades, strict=True)
        ]

    def _kinds_of(self, seen: RestingPiece | Run, board: RestingBoard) -> KindCosts:
        """Return the cost of a piece, or of what made a run, being of each kind."""
        game = self._situation.game
        rgb, label = (seen.rgb, seen.label) if isinstance(seen, RestingPiece) else (seen.track.rgb, "")
        if game.has_colours:
            costs = dict(
                zip(game.shot_kinds, self._palette.team_costs(self._palette.shade_of(rgb, board.rgb)), strict=True)
            )
        else:
            costs = dict(game.kinds_of(rgb, label, board.rgb))
        share = 1.0 if isinstance(seen, RestingPiece) else TRACK_COLOUR_SHARE
        return {kind: share * cost for kind, cost in costs.items()}

    def _start(self, piece: RestingPiece, logged: Sequence[Logged]) -> Start:
        """Combine a piece from before the observation with what the log knows of its place."""
        game, state, seen = self._situation.game, self._situation.state, self._evidence.observation
        kinds = self._kinds_of(piece, seen.before)
        known = next((each for each in logged if is_at(piece, each.mm)), None)
        is_left = any(is_left_at(piece, mm) for mm in self._situation.leftovers_mm)
        if not known:
            counts = game.counts(piece, likeliest(kinds), seen.layout, state)
            is_in_play = counts and is_credible(piece) and not (state.shown.complete or is_left)
            may_have_missed = self._situation.out_of_turn < COSTS.out_of_turn  # a shot, which would explain it
            is_stray = is_in_play and bool(state.play.shots) and not (state.is_solo or may_have_missed)
            return Start(piece, kinds, piece.logit, None, is_in_play, is_left, is_stray)
        # The log's kind was weighed over earlier readings, so it is never far less likely than this one's.
        costs = {
            kind: min(cost, COSTS.relabelled) if kind == known.kind else cost + COSTS.other_than_logged
            for kind, cost in kinds.items()
        }
        least = min(costs.values())
        costs = {kind: cost - least for kind, cost in costs.items()}
        logit = piece.logit + BELIEFS.known_place_logit
        is_spent = (is_left and not known.is_in_play) or any(is_at(piece, mm) for mm in self._situation.doubted_mm)
        return Start(piece, costs, logit, known, known.is_in_play, is_spent)

    def _unread_start(self, logged: Logged) -> Start:
        """Make a start for a logged piece that the reader passed over. It was there if a run starts at its place."""
        run = self._evidence.run_from(logged.mm) if logged.mm else None
        if not (logged.mm and run) or self._evidence.lay_at(run.track.path_mm[0]):
            return Start(None, {logged.kind: 0}, 0, logged)
        piece = RestingPiece(logged.mm, self._evidence.layout.radius_mm, run.track.rgb, "", 0.0)
        return Start(piece, {logged.kind: 0}, BELIEFS.known_place_logit, logged, logged.is_in_play)

    def _piece_cost(self, flick: Flick, kind: str) -> float:
        """Cost of what was flicked being a shot piece of this kind."""
        if not flick.piece:
            return self._streak_cost(flick.run, kind) if flick.run else 0.0
        start = next(start for start in self._starts if _is(start, flick.piece))
        # A piece that happened to stop on the line is picked up and set down again before it is shot.
        oddness = COSTS.spent * start.is_spent + COSTS.shot_from_play * (start.logged is not None)
        off_line_mm = max(self._evidence.layout.launch_gap_mm(flick.piece.mm) - DISTANCES.placing_mm, 0)
        return start.kinds[kind] + max(-start.logit, 0) + oddness + (off_line_mm / DISTANCES.placing_mm) ** 2

    def _streak_cost(self, run: Run, kind: Kind) -> float:
        """Cost of a run being that of a shot piece of this kind, and not of another kind or of a shadow."""
        game, seen = self._situation.game, self._evidence.observation
        rgb = self._situation.state.teams[game.shot_kinds.index(kind)].rgb if game.has_colours else None
        unlike = min(colour_cost(rgb, run.track.rgb, seen), COSTS.unlike_streak) if rgb else 0.0
        return self._kinds_of(run, seen.before)[kind] + unlike

    def _side_cost(self, flick: Flick, team: int) -> float:
        """Cost of this team having shot, by the turn, the seat and any signs that the board is being cleared."""
        situation, state = self._situation, self._situation.state
        cost = COSTS.clearing * self._clearing
        if state.is_solo:  # a lone player clears the board at any time, with pieces that never stood on the line
            return 0.0 if flick.piece else cost
        if team != state.play.turn:
            cost += situation.out_of_turn if state.play.shots else COSTS.other_starter
        if flick.mm:
            cost += situation.game.physics.seat_cost * seat_cost(state, situation.starts, team, flick.mm)
        return cost


def _is(start: Start, piece: RestingPiece) -> bool:
    return start.piece is not None and start.piece.mm == piece.mm
