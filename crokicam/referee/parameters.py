"""The referee's thresholds, one object for each stage.

A cost is a negative natural logarithm of a likelihood: 0 is what usually happens, 2.3 is ten times rarer, and 7 is a
thousand times rarer. Costs add up, and only their differences matter.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Distances:
    """Reading tracks and places."""

    same_place_mm: float = 6  # two readings of a piece that has not moved agree to this
    track_end_mm: float = 14  # a track starts and ends this near the piece that it followed
    least_run_mm: float = 16  # a shorter track is a piece being nudged, or a fingertip
    long_run_mm: float = 150  # no shadow's edge runs straight for so far
    on_the_line_mm: float = 28  # players are not exact in where they set a piece down
    at_hand_mm: float = 24  # from a piece's centre to a hand that could be holding it
    aiming_hand_mm: float = 50  # an aiming hand is still within this of the piece
    path_slack_mm: float = 3  # a slow piece's path is known to this
    path_slack_share: float = 0.12  # and a fast one's to this share of its step, as it turns between frames
    unseen_run_s: float = 0.09  # a piece runs on for up to this long after it was last seen
    stood_s: float = 0.12  # a piece that is to be shot stands for at least this long
    stopped_mm_s: float = 90  # slower than this, a piece stops within the error of its track
    kick_share: float = 0.25  # of its speed, by which a step may differ from the last with nothing hit
    same_colour: float = 18  # the appearances of two tracks of one piece agree to this
    friction_mm_s2: float = 900  # of a waxed board, where a track is too short to show it
    long_gap_s: float = 0.4  # in a longer gap, hands may have been anywhere
    shot_in_gap_s: float = 0.5  # a piece that stands on the line is shot about this soon
    tap_mm: float = 50  # a player who adds a disc by hand places it to within this
    new_view_jitter_mm: float = 4  # two cameras agree on a place to about this


@dataclass(frozen=True)
class Costs:
    """Weighing one explanation against another."""

    # How a shot begins.
    moving_start: float = 7  # the piece never stood on the line, so it was slid
    unread_start: float = 3  # fingers hid it
    spent: float = 6  # it was shot from where the last shot left it
    unseen_run: float = 4  # it was not seen running
    odd_run: float = 1.5  # what was seen running does not point back to it
    no_progress: float = 4  # it never got clear of the line and moved nothing, or other pieces ran first
    out_of_turn: float = 4.5
    other_starter: float = 1  # the side that is not due starts a round
    clearing: float = 1.8  # for each sign that the last round is still being cleared away
    foul: float = 0.5
    # What it takes to call a free run from the line handling.
    slid_in_play: float = 7
    slid_between_rounds: float = 5
    # What a shot does to a piece.
    nudge: float = 2  # it moved too little to be tracked
    out_of_reach: float = 6  # nothing was seen to come near it
    reach_mm: float = 3  # each of these between it and the nearest path costs 1
    unseen_reach: float = 1.5  # the same when the shot was not seen throughout
    broken_track: float = 0.8  # for each end of its run that no one track joins up
    spare_track: float = 1.5  # a track ends where no piece did
    heaped: float = 5.5  # it ended on top of another
    unseen_return: float = 7  # it left the surface and came back, with no sign of that
    # What hands do to a piece.
    tidied: float = 0.4  # one that is not in play
    disturbed: float = 2.5  # one that is in play, or is put there
    unexplained: float = 7  # a piece came, went or moved with no cause in sight
    unread: float = 6  # the reader passed over a piece that it had been sure of
    hidden: float = 1  # it lies under a hand, or lay there
    # What is known of a piece.
    logged_logit: float = 4  # that the log has it in this place
    other_kind: float = 8  # at most, for a piece that looks like another kind
    relabelled: float = 2.5  # the log, or the same spot's last reading, had another kind
    # What the board says later.
    miscount: float = 5  # for each piece by which the board that the players go on with differs
    unshot: float = 3.5  # at most, for a piece that stood ready and then left the line to have been shot
    undone_shot: float = 5.5  # a shot that a player undid was played all the same
    # A runner-up this near is a question, and one within the second is kept in case the board proves it right.
    ask_within: float = 2.3
    keep_within: float = 9


@dataclass(frozen=True)
class Memories:
    """What is remembered from shot to shot. Colours are measured in units in which two sets lie 15 or more apart."""

    colour_samples: int = 7  # a side's colour is the median of its last few shot discs, so that it follows the light
    other_colour: float = 15
    third_colour: float = 30  # what has lain there from the start, this far from both colours, is paint
    unlike_colour: float = 40  # something this far from both colours is no disc of either
    seats: int = 3  # the last few shots say who sits where
    seat_degrees: float = 50  # a player's quadrant, with a little to spare
    shots: int = 3  # a broadcast repeats one of the last few
    repeat_mm: float = 20
    longest_repeat_s: float = 20
    rebound_s: float = 1.5  # a piece comes back within this of the others stopping
    reveal_s: float = 6  # a hand that lifts within this shows what the shot left under it
    two_shots_s: float = 4  # lost video may hide a shot by each side from this long, which no turn would show
    idle_flicks: int = 3  # players who go on shooting among a finished round's pieces have begun another round


DISTANCES, COSTS, MEMORIES = Distances(), Costs(), Memories()
