"""What is on screen when, worked out from the corrected match and timed by the recording."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise

import numpy as np

from calibration.arrays import Array
from crokicam.errors import CrokicamError
from crokicam.match import Match, MatchState
from crokicam.match.banners import Banner, banners_for
from crokicam.match.calls import call_of
from crokicam.match.history import Milestone, history
from crokicam.match.scoreboard import BroadcastGame, DrawnPiece, Look, Merit, Scoreboard, scoreboard_of


@dataclass(frozen=True)
class TimelineParameters:
    # The last of a disc's wobble is not in its trail.
    settling_s: float = 0.3
    # For a shot with no trails. Nearly every shot is over by then.
    usual_shot_s: float = 3.0
    banner_s: float = 3.5  # as on the live overlay
    brisk_banner_s: float = 2.0  # where the waiting is cut
    card_s: float = 6.0
    brisk_card_s: float = 3.5
    # A card that cannot stay this long would only flash.
    shortest_card_s: float = 1.5
    # The card is gone, and the next round's scoreboard up, this long before its first flick.
    round_lead_in_s: float = 2.3
    # What is not known to have happened until the recording ends comes up this long before, and is held.
    last_frames_s: float = 0.1


PARAMETERS = TimelineParameters()


@dataclass(frozen=True, eq=False)
class DrawnTrail:
    look: Look
    points: Array  # rows of time_s, x_mm and y_mm. As tuples, an hour's would take 10 MB


@dataclass(frozen=True, eq=False)
class TimedShot:
    id: int
    flick_s: float
    rest_s: float
    trails: tuple[DrawnTrail, ...]
    stage: str  # "Round 2"
    label: str  # "shot 5"
    name: str
    look: Look
    reason: str
    is_foul: bool
    rating: Merit | None
    swing: float = 0.0  # how far it moved the chance of its round, where that is known


@dataclass(frozen=True)
class Showing:
    start_s: float
    end_s: float
    banner: Banner | None  # None for the card between rounds

    @property
    def is_result(self) -> bool:
        return self.banner is None or self.banner.is_result


@dataclass(frozen=True, eq=False)
class Cue:
    """From `at_s` on, the scoreboard is this."""

    at_s: float
    scoreboard_json: str  # which takes a fraction of the memory of the model
    pieces: Sequence[DrawnPiece] = ()
    shot: TimedShot | None = None
    unseen_since_s: float | None = None  # it follows play that has no time, which happened after this
    banners: Sequence[Banner] = ()
    caption: str = ""
    showings: list[Showing] = field(default_factory=list)

    @property
    def scoreboard(self) -> Scoreboard:
        return Scoreboard.model_validate_json(self.scoreboard_json)

    @property
    def until_s(self) -> float:
        return self.showings[-1].end_s if self.showings else self.at_s


@dataclass(frozen=True)
class Timeline:
    start_s: float
    end_s: float
    cues: Sequence[Cue]  # in order. The first is before any play
    # If only some shots were filmed, each on its own: when the pictures of each begin, by its id.
    clips_s: Mapping[int, float] | None = None

    @property
    def held_until_s(self) -> float:
        """When the video ends. It is after `end_s` if the last banners and card are shown over a held picture."""
        return max([self.end_s, *(cue.until_s for cue in self.cues if cue.at_s < self.end_s)])

    @property
    def shots(self) -> list[TimedShot]:
        """The shots that were filmed, and whose flick lies between the start and the end."""
        shots = (cue.shot for cue in self.cues if cue.shot and (self.clips_s is None or cue.shot.id in self.clips_s))
        return [shot for shot in shots if self.start_s <= shot.flick_s < self.end_s]

    def start_of(self, shot: TimedShot, lead_in_s: float) -> float:
        """Return the time this long before the flick, or when the shot's pictures begin if that is later."""
        return max(shot.flick_s - lead_in_s, self.clips_s[shot.id] if self.clips_s else -math.inf)


def shifts_to(first_shot_s: float | None, state: MatchState) -> dict[int, float]:
    """Return what to add to each timed shot's time, by its id, to find it in a recording of the whole match."""
    shots = (shot for played in sorted(state.rounds, key=lambda each: each.id) for shot in played.shots)
    flicks_s = {shot.id: shot.time_s for shot in shots if shot.time_s is not None}
    if not flicks_s:
        raise CrokicamError("no_times", "This match has no timed shots, as no camera or recording saw it played.")
    if any(later < earlier - PARAMETERS.usual_shot_s for earlier, later in pairwise(flicks_s.values())):
        raise CrokicamError(
            "no_times", "The camera's clock restarted during this match. Referee the recording instead."
        )
    return dict.fromkeys(flicks_s, 0.0 if first_shot_s is None else first_shot_s - next(iter(flicks_s.values())))


def cues_of(
    match: Match,
    game: BroadcastGame,
    shifts_s: Mapping[int, float],
    length_s: float,
    ruled_s: Mapping[int, float] | None = None,
) -> list[Cue]:
    """Return a cue for each change of the score, timed so that it never comes before the play that caused it.

    `shifts_s` moves each timed shot from the log's clock to the video's. `ruled_s` has the time at which the referee
    saw each shot's result, which may be well after a hidden shot's trails.
    """
    # Timed shots that are still to come, as (flick_s, the round's id).
    coming = deque(
        (shot.time_s + shifts_s[shot.id], played.id)
        for played in sorted(match.state.rounds, key=lambda each: each.id)
        for shot in played.shots
        if shot.time_s is not None
    )
    # One at a time, as each holds a state of the whole match. A finished video is never paused.
    steps = (replace(step, state=replace(step.state, paused=False)) for step in history(match))
    ratings = game.ratings(match.state)
    unplayed = replace(Match(match.game, match.header).state, teams=match.state.teams, board=match.state.board)
    cues: list[Cue] = []
    for previous, step in pairwise(chain([None], steps)):
        assert step
        cues = cues or [Cue(0.0, _before(step, unplayed, game).model_dump_json())]
        if step.shot and step.shot.time_s is not None:
            coming.popleft()
        last, following_s = cues[-1], coming[0][0] if coming else None
        shift_s = shifts_s.get(step.shot.id, 0.0) if step.shot else 0.0
        shot = _timed(step, game, shift_s, ratings.get(step.shot.id)) if step.shot else None
        cue = _cue(step, game, shot)
        if shot:
            if previous and previous.state.shown.id != step.state.shown.id:
                opens_s = max(shot.flick_s - PARAMETERS.round_lead_in_s, (last.at_s + shot.flick_s) / 2)
                cues.append(Cue(opens_s, _before(step, previous.state, game).model_dump_json()))
            latest_s = max(length_s - PARAMETERS.settling_s, shot.flick_s) if following_s is None else following_s
            seen_s = max(shot.rest_s + PARAMETERS.settling_s, (ruled_s or {}).get(shot.id, -math.inf) + shift_s)
            cues.append(replace(cue, at_s=max(min(seen_s, latest_s), cues[-1].at_s)))
        elif step.shot is None and previous and _follows_at_once(step, previous, last):
            # A round's result, or the match's, follows straight from the play before it.
            banners, caption = [*last.banners, *cue.banners], f"{last.caption} {cue.caption}".strip()
            cues[-1] = replace(
                last, scoreboard_json=cue.scoreboard_json, pieces=cue.pieces, banners=banners, caption=caption
            )
        else:
            due_s = _sure_s(step, coming, length_s)
            cues.append(replace(cue, at_s=max(due_s, last.at_s), unseen_since_s=last.at_s))
    return cues


def _sure_s(step: Milestone, coming: Sequence[tuple[float, int]], length_s: float) -> float:
    """Returns when a step that has no time is sure to be over.

    That is at the next flick, or once the board has been set up for it, or else at the end of the recording.
    """
    if not coming:
        return length_s - PARAMETERS.last_frames_s
    flick_s, round_id = coming[0]
    return flick_s - PARAMETERS.round_lead_in_s * (round_id != step.state.shown.id)


def _follows_at_once(result: Milestone, previous: Milestone, last: Cue) -> bool:
    """Checks whether a result is known as soon as the last cue. It is not if the round had more play, unseen."""
    played = result.state.shown
    if previous.state.shown.id != played.id:
        return False
    return played.is_played_out or previous.shot is None or last.unseen_since_s is not None


def schedule(cues: Sequence[Cue], end_s: float, has_banners: bool, has_cards: bool, is_brisk: bool) -> None:
    """Give each cue's banners and card their times. They hurry when the next cue comes soon.

    A brisk edit may run on past `end_s`, as a camera is often stopped straight after the winning shot.
    """
    comes_up_last = any(0 < end_s - cue.at_s <= 2 * PARAMETERS.last_frames_s for cue in cues if not cue.shot)
    end_s = math.inf if is_brisk or comes_up_last else end_s
    banner_s = PARAMETERS.brisk_banner_s if is_brisk else PARAMETERS.banner_s
    card_s = PARAMETERS.brisk_card_s if is_brisk else PARAMETERS.card_s
    for cue, next_s in zip(cues, [*(each.at_s for each in cues[1:]), end_s], strict=True):
        time_s, next_s = cue.at_s, min(next_s, end_s)
        for banner in cue.banners if has_banners and next_s > time_s else ():
            lasts_s = min(banner_s, (next_s - cue.at_s) / len(cue.banners))
            cue.showings.append(Showing(time_s, time_s := time_s + lasts_s, banner))
        has_result = any(banner.is_result for banner in cue.banners) and cue.scoreboard.rounds
        if has_cards and has_result and next_s - time_s >= PARAMETERS.shortest_card_s:
            cue.showings.append(Showing(time_s, min(time_s + card_s, next_s), None))


def _cue(step: Milestone, game: BroadcastGame, shot: TimedShot | None) -> Cue:
    state = step.state
    banners = banners_for(step.announcements, state, game)
    calls = [f"{call_of(state, game, state.shown, step.shot).text}."] if step.shot else []
    caption = " ".join([*calls, *_results(banners)])
    return Cue(0.0, scoreboard_of(state, game).model_dump_json(), game.pieces(state), shot, None, banners, caption)


def _results(banners: Sequence[Banner]) -> Iterator[str]:
    for banner in banners:
        if banner.is_result:
            yield f"{', '.join(filter(None, (banner.headline, banner.detail)))}."


def _before(step: Milestone, earlier: MatchState, game: BroadcastGame) -> Scoreboard:
    """Return the scoreboard before a round's first play, with the colours, turn and badges which that play revealed."""
    after = scoreboard_of(step.state, game)
    board = scoreboard_of(earlier, game, looks_ahead=True)
    sides = []
    for team, (side, later) in enumerate(zip(board.sides, after.sides, strict=True)):
        badge = later.badge if later.badge and later.badge.lasts_the_round else None
        known = {"look": later.look, "badge": badge, "is_up": step.state.shown.starter == team}
        sides.append(side.model_copy(update=known))
    return board.model_copy(update={"sides": tuple(sides)})


def _timed(step: Milestone, game: BroadcastGame, shift_s: float, rating: Merit | None) -> TimedShot | None:
    shot, state = step.shot, step.state
    if shot is None or shot.time_s is None:
        return None
    trails = tuple(
        DrawnTrail(look, np.add(trail.points, (shift_s, 0, 0)))
        for trail, look in zip(shot.trails, game.trail_looks(state, shot), strict=True)
        if trail.points
    )
    flick_s = shot.time_s + shift_s
    return TimedShot(
        id=shot.id,
        flick_s=flick_s,
        rest_s=max((float(trail.points[-1, 0]) for trail in trails), default=flick_s + PARAMETERS.usual_shot_s),
        trails=trails,
        stage=state.label_of(state.shown),
        label=f"{game.shot_word} {len(state.shown.shots)}",
        name=state.name_of(shot.team),
        look=game.look(state, state.shown, shot.team),
        reason=f"{call_of(state, game, state.shown, shot).headline}.",
        is_foul=shot.foul is not None,
        rating=rating,
    )
