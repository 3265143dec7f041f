"""Which stretches of the recording make up the finished video."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from crokicam.broadcast.highlights import best_shots
from crokicam.broadcast.options import Edit
from crokicam.broadcast.timeline import Cue, TimedShot, Timeline


@dataclass(frozen=True)
class CutParameters:
    # Time to find the shooter's hand before the flick, and to read the score after it.
    lead_in_s: float = 1.2
    lead_out_s: float = 0.6
    # In a reel the viewer has not seen the position before.
    reel_lead_in_s: float = 2.2
    reel_lead_out_s: float = 1.8
    # A reel's shot keeps this clear of the last score and the next flick, which are not part of it.
    clear_s: float = 0.4
    # A shorter jump would look like a fault, and save nothing.
    least_cut_s: float = 0.5
    slower_by: int = 3
    replay_lead_in_s: float = 0.3
    replay_lead_out_s: float = 0.4
    # After this a disc is only spinning down.
    longest_replay_s: float = 2.4


PARAMETERS = CutParameters()


@dataclass(frozen=True)
class Cut:
    """A stretch of the recording, and where it begins in the finished video."""

    start_s: float
    end_s: float
    replays: TimedShot | None = None  # slowly, with its trails
    output_s: float = 0.0

    @property
    def slower_by(self) -> int:
        return PARAMETERS.slower_by if self.replays else 1

    @property
    def output_end_s(self) -> float:
        return self.output_s + (self.end_s - self.start_s) * self.slower_by


def cuts_for(edit: Edit, timeline: Timeline, fps: float) -> list[Cut]:
    """Return the stretches that an edit shows, in order. Two that nearly touch are joined."""
    if edit is Edit.WHOLE:
        return [Cut(timeline.start_s, timeline.held_until_s)]
    cuts: list[Cut] = []
    for cut in _tightened(timeline) if edit is Edit.TIGHT else _reel(timeline):
        # Whole frames, so that the frame rate stays even across a cut.
        start_s = max(round(cut.start_s * fps) / fps, timeline.start_s)
        cut = replace(cut, start_s=start_s, end_s=min(round(cut.end_s * fps) / fps, timeline.held_until_s))
        last = cuts[-1] if cuts else None
        if last and not (last.replays or cut.replays) and cut.start_s < last.end_s + PARAMETERS.least_cut_s:
            cuts[-1] = replace(last, end_s=max(last.end_s, cut.end_s))
        elif cut.end_s > cut.start_s:
            cuts.append(replace(cut, output_s=last.output_end_s if last else 0.0))
    return cuts


def output_time_s(cuts: Sequence[Cut], time_s: float) -> float | None:
    """Return when a moment of the recording is first shown at its own speed, or None if it was cut out."""
    shown_in = (cut for cut in cuts if not cut.replays and cut.start_s <= time_s < cut.end_s)
    return next((cut.output_s + time_s - cut.start_s for cut in shown_in), None)


def _tightened(timeline: Timeline) -> Iterator[Cut]:
    """Yield a stretch for each shot, from just before its flick until its banners have gone."""
    filmed = set(timeline.shots)
    for cue in timeline.cues:
        end_s = max(cue.at_s + PARAMETERS.lead_out_s, cue.until_s)
        if (cue.shot.flick_s if cue.shot else cue.at_s) >= timeline.end_s:
            break
        if cue.shot and (timeline.clips_s is None or cue.shot in filmed):
            yield Cut(timeline.start_of(cue.shot, PARAMETERS.lead_in_s), end_s)
        elif timeline.clips_s is not None:  # of play with no footage, only a result is shown, over a held picture
            if results := [showing for showing in cue.showings if showing.is_result]:
                yield Cut(results[0].start_s, end_s)
        elif cue.unseen_since_s is not None:  # play was entered by hand, and could be anywhere in here
            yield Cut(cue.unseen_since_s, end_s)


def _reel(timeline: Timeline) -> Iterator[Cut]:
    """Yield a stretch for each of the best shots, with a slow replay after the very best."""
    chosen, replayed = best_shots(timeline)
    played = [(cue, cue.shot) for cue in timeline.cues if cue.shot]
    for index, (cue, shot) in enumerate(played):
        if shot not in chosen:
            continue
        earliest_s = min(played[index - 1][0].at_s + PARAMETERS.clear_s, shot.flick_s) if index else timeline.start_s
        latest_s = played[index + 1][1].flick_s - PARAMETERS.clear_s if index + 1 < len(played) else math.inf
        start_s = max(timeline.start_of(shot, PARAMETERS.reel_lead_in_s), earliest_s)
        end_s = min(max(cue.at_s + PARAMETERS.reel_lead_out_s, cue.until_s), latest_s)
        if shot in replayed:
            yield from _with_replay(cue, shot, start_s, end_s)
        else:
            yield Cut(start_s, end_s)


def _with_replay(cue: Cue, shot: TimedShot, start_s: float, end_s: float) -> Iterator[Cut]:
    """Yield a shot's stretch with its slow replay inserted.

    That comes before any result, so that a reel ends on one.
    """
    result_s = min((showing.start_s for showing in cue.showings if showing.is_result), default=end_s)
    yield Cut(start_s, min(result_s, end_s))
    stop_s = min(shot.rest_s + PARAMETERS.replay_lead_out_s, shot.flick_s + PARAMETERS.longest_replay_s)
    yield Cut(shot.flick_s - PARAMETERS.replay_lead_in_s, stop_s, shot)
    yield Cut(result_s, end_s)
