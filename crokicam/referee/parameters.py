"""The referee's thresholds, one object for each stage.

`Rebounds` and `Stretches` were fitted by `benchmarks.rebounds`. `benchmarks.costs` fitted the costs of a moving start,
a foul, a slide between rounds, a knock, a nudge and the two of reach. With all its changes a real clip is misruled, so
the rest stay as they were set by trial.

A cost is a negative natural logarithm of a likelihood: 0 is what usually happens, 2.3 is ten times rarer, and 7 is a
thousand times rarer. Costs add up, and only their differences matter. Each has one meaning.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Distances:
    """Comparing places and times."""

    same_place_mm: float = 6  # two readings of a piece that has not moved agree to this
    unmoved_mm: float = 1.5  # no other piece comes to rest by chance this near to where one lay
    track_end_mm: float = 14  # a track starts and ends this near the piece that it followed
    least_run_mm: float = 16  # a shorter track is a piece being nudged, or a fingertip
    long_run_mm: float = 150  # no shadow's edge runs straight for so far
    on_the_line_mm: float = 28  # a piece farther from a launch line is not about to be shot
    placing_mm: float = 10  # players set a piece down about this near to the line
    at_hand_mm: float = 24  # from a piece's centre to a hand that could be holding it
    palm_height_mm: float = 40  # of a hand whose fingers are on a piece
    aiming_hand_mm: float = 50  # an aiming hand is still within this of the piece
    path_slack_mm: float = 3  # a slow piece's path is known to this
    path_slack_share: float = 0.12  # and a fast one's to this share of its step, as it turns between frames
    tap_mm: float = 50  # a player who adds a piece by hand places it to within this
    new_view_jitter_mm: float = 4  # two cameras agree on a place to about this
    stood_s: float = 0.12  # a piece that is to be shot stands for at least this long
    settling_s: float = 0.2  # and a hand that was moving may be aiming within this
    long_gap_s: float = 0.4  # in a longer gap, hands may have been anywhere
    shot_in_gap_s: float = 0.5  # a piece that stands on the line is shot about this soon


@dataclass(frozen=True)
class Sliding:
    """Measuring how pieces slide."""

    usual_friction_mm_s2: float = 900  # of a waxed board, until this one's has been measured
    friction_share: float = 0.3  # by which one stretch's deceleration may fall short of the board's
    wall_rebound: float = 0.55  # of its speed, a piece that comes back from the ditch keeps about this
    unseen_s: float = 0.09  # a piece runs on for up to this long after it was last seen
    stopped_mm_s: float = 90  # slower than this, a piece stops within the error of its track
    aiming_mm_s: float = 1200  # nobody slides a piece along the line faster to aim it
    kick_share: float = 0.25  # of its speed, by which a step may differ from the last with nothing hit
    heading_mm: float = 50  # a stretch this long gives a good heading
    turning_points: int = 3  # a fast piece that turns as soon as it is seen has done so within this many
    fitted_points: int = 12  # a shot's speed and heading are measured over at most this many
    least_fitted_points: int = 6  # fewer show no deceleration
    least_spot_error_mm: float = 1  # however well a few points fit, each is off by this much


@dataclass(frozen=True)
class Links:
    """Joining a track that ends to one that starts. A miss of one slack, or a colour one spread off, costs 1."""

    longest_s: float = 0.45  # for which a piece is looked for
    slack_mm: float = 12
    slack_share: float = 0.25  # of the way that it went unseen
    pace_slack: float = 1.5  # its speed is known to this factor
    turn_s: float = 0.15  # one that met something is seen again within this
    ditch_mm: float = 150  # it comes back from the ditch about this far from where it left
    overlap_radii: float = 1.2  # the tracks of two pieces seldom come this near
    streak_s: float = 0.006  # two tracks of one piece lie as far apart as it goes in this time
    tint_spread: float = 10  # in CIELAB units
    faintest_share: float = 0.2  # of its tint, which a streak keeps
    headless_cost: float = 1  # the first track shows no heading
    turn_cost: float = 2  # it turned while it was unseen
    faster_cost: float = 2.5  # it came back faster, so something struck it
    most_cost: float = 4  # beyond this, they are two pieces


@dataclass(frozen=True)
class Stretches:
    """Cutting a track into straight slides."""

    error_mm: float = 1.2  # of a slow piece's place, seen from straight above
    slant_error_mm: float = 0.54  # what that gains with the tangent of the camera's angle
    blur_s: float = 0.0015  # and with the piece's speed
    drift_mm_s2: float = 150  # spin, a warp and uneven wax pull a piece off its course by this
    stretch_cost: float = 5.4  # for each stretch
    lone_cost: float = 5  # a point lies between two turns
    astray_cost: float = 3.9  # a point that costs more is left out of the fit, as when a fixture hid half of the piece
    unseen_s: float = 0.058  # a piece may have turned and turned back in a longer step
    unseen_mm_s: float = 1000  # a piece that is first seen far from where it lay went there at least this fast
    gap_cost: float = 2  # for each such step in a stretch
    most_points: int = 70  # the work grows with the cube of this


@dataclass(frozen=True)
class Rebounds:
    """Telling a rebound from the ditch's wall, and a hit after one."""

    deepest_mm: float = 200  # the fastest piece is seen again within this of the edge
    reversal_logit: float = 2  # at least, whatever was in its way: a piece does not bounce back off another
    clear_mm: float = 60  # a shot piece that was seen this far inside the edge had been shot
    surest_logit: float = 7  # no track is believed further, either way
    trust_per_point: float = 3.2  # of logit, for each point beyond its first that a stretch rests on
    turning_logit: float = 5  # at most, from the places alone
    unsteady_cost: float = 3.5  # what came back was not seen to slide steadily
    farthest_mm: float = 50  # pieces that seem to pass farther apart did not touch
    error_share: float = 2.2  # of a place's error, by which a gap is misjudged
    slack_share: float = 0.38  # and of how far the piece may have strayed between two sightings
    timing_errors: float = 3  # a turn may be mistimed by as long as its kick takes to cover so many errors
    sinking_s: float = 0.25  # a piece that has reached its sink lies in it within this
    # What turned a piece.
    piece_cost: float = 1.2  # another that was in reach
    fixture_cost: float = 1  # a fixture that was in reach
    false_turn_cost: float = 7  # at most, for nothing: the track went astray
    false_start_cost: float = 7.7  # nothing that was seen set it going
    nudge_cost: float = 8  # nothing that was seen moved a piece that has no track
    wrong_way_cost: float = 3.2  # at most, for a kick that does not point away from its cause
    way_radians: float = 0.46  # by which it may miss that way
    unbent_cost: float = 7.8  # at most, for one of two that met going on straight
    loose_cost: float = 4  # one that nothing holds was hit, and did not move


@dataclass(frozen=True)
class Costs:
    """Weighing one explanation against another."""

    # How a shot begins.
    moving_start: float = 9.1  # the piece never stood on the line, so it was slid
    unread_start: float = 3  # fingers hid it
    start_in_gap: float = 1  # it was set down and shot while frames were lost
    spent: float = 6  # it was shot from where the last shot left it
    shot_from_play: float = 2.5  # it was shot from where the log has a piece
    unseen_run: float = 4  # it was not seen running
    odd_run: float = 1.5  # for each way in which what was seen running does not point back to it
    no_progress: float = 4  # it never got clear of the line and moved nothing, or other pieces ran first
    unlike_streak: float = 2  # at most, for what ran looking like no blur of the side's colour
    pushed: float = 3  # at most, for its not slowing as a sliding piece does
    missed_second: float = 15  # for each second that a piece slid in plain view with no track
    out_of_turn: float = 6
    other_starter: float = 1  # the side that is not due starts a round
    clearing: float = 1.8  # for each sign that the last round is still being cleared away
    foul: float = 0.38
    # What it takes to call something that looks like a shot handling.
    slid_in_play: float = 8  # a piece ran free from the line during a round
    slid_between_rounds: float = 6.5
    shadow_run: float = 6  # a shadow's edge ran straight for a short way from there
    withdrawn_in_gap: float = 4  # a piece that stood ready was taken back while frames were lost
    knocked: float = 3.2  # a hand set a piece in play going; twice this if no hand was seen at it
    # What a shot does to a piece.
    nudge: float = 2.6  # it moved too little to be tracked
    graze: float = 3  # what that adds at most, if the piece that touched it was fast
    out_of_reach: float = 6  # it was hit, though nothing was seen to come near it
    reach_mm: float = 2.3  # each of these between it and the nearest path costs 1
    unseen_reach: float = 2  # the same when the shot was not seen throughout
    hit_at_a_hand: float = 1  # it was hit, though a hand was at it as it set off
    left_lying: float = 2  # it should have been fetched, but was hit by a shot, or only pushed along
    struck_ready: float = 4  # it stood on the line to be shot, and another was shot into it
    unread_hit: float = 3  # it was hit, though only the log had it there
    stayed_despite_run: float = 4  # it is where it was, though a track leads from, to or through there
    broken_track: float = 1.6  # no one track joins its start to its end
    unseen_slide: float = 3  # what that adds at most, if it was tracked at first and not as it stopped
    spare_track: float = 1.5  # a track ends where no piece did
    # Where a piece ends that is not read.
    hidden: float = 1  # it lies under a hand, or lay there
    unread_stop: float = 3  # it was seen to stop, and then the reader passed over it
    heaped: float = 5.5  # it ended on top of another
    off_unseen_course: float = 4  # it is on the board, though it was last seen bound for the ditch
    slow_off: float = 3  # it went over the edge, though it was too slow
    most_unseen_exit: float = 7  # it sank or went off, however unlike that its track ends
    quick_sink: float = 1  # it lay beside a sink, and was gone before a track could show it
    sunk_in_view: float = 2.5  # it is in a shallow sink that no hand came to, and is not seen there
    caught: float = 1  # a hand took it up as it stopped, or it is of a kind that players catch
    caught_running: float = 6  # a hand took any other up while it ran
    caught_unseen: float = 4  # it is of a kind that players catch, and has no track
    # What hands do to a piece.
    tidied: float = 0.4  # they move one that is not in play
    disturbed: float = 2.5  # they move one that is in play, or put one there
    unseen_fingers: float = 2.5  # they move one on the line, or one that ran, with no hand seen
    stray: float = 2  # one lies in play that the log does not have
    unexplained: float = 7  # a piece came, went or moved with no cause in sight
    # What the reader gets wrong.
    unread: float = 6  # it passed over a piece that it had been sure of
    unread_doubtful: float = 3  # it passed over one of logit 0
    other_kind: float = 8  # at most, for a piece that looks like another kind
    recoloured: float = 6  # at most, for a piece that has not moved and looks like another kind
    relabelled: float = 2.5  # at most, for the kind that the log has in this place
    other_than_logged: float = 4  # for any other kind there
    strange_colour: float = 4  # something as far from both sides' colours as `unlike_colour` is a piece
    # What the board says later.
    miscount: float = 5  # for each piece by which the board that the players go on with differs
    left_in_sink: float = 3  # no hand came for a piece in a shallow sink
    needless_reach: float = 2  # a hand came there, with nothing to fetch
    unshot: float = 3.5  # at most, for a piece that stood ready and then left the line to have been shot
    glimpsed_shot: float = 5  # at most, for a glimpse of something running to have been a shot that is missing
    undone_shot: float = 5.5  # a shot that a player undid was played all the same


@dataclass(frozen=True)
class Beliefs:
    """When something is believed, asked about or dropped. All are differences of cost."""

    sure_logit: float = 2.3  # a piece with more than this is plainly there
    known_place_logit: float = 4  # what it adds that the log, or the last reading, has a piece in this place
    ask_within: float = 2.3  # a runner-up this near is a question
    keep_within: float = 9  # and one this near is kept, in case the board proves it right
    hopeless_shot: float = 6  # a shot that costs this much more than handling is not worked out


@dataclass(frozen=True)
class Memories:
    """What is remembered from shot to shot. Colours are distances between appearances, as in `vision.colour`."""

    colour_samples: int = 7  # a side's colour is the median of its last few shot pieces, so that it follows the light
    settled_samples: int = 3  # with fewer, a side's colour may be a mistake
    other_colour: float = 15  # two sides' colours lie at least this far apart
    third_colour: float = 30  # what has lain there from the start, this far from both colours, is paint
    unlike_colour: float = 40  # something this far from both colours is a piece of neither
    frictions: int = 15  # the board's friction is the median of this many stretches, so that it follows the wax
    seats: int = 3  # the last few shots say who sits where
    seat_degrees: float = 50  # a player's quadrant, with a little to spare
    shots: int = 3  # a broadcast repeats one of the last few
    glimpses: int = 5  # a missed shot is looked for in the last few times that something seemed to run
    repeat_mm: float = 20  # another camera shows the same position to within this
    longest_repeat_s: float = 20
    rebound_s: float = 1.5  # a piece comes back within this of the others stopping
    reveal_s: float = 6  # a hand that lifts within this shows what the shot left under it
    two_shots_s: float = 4  # lost video may hide a shot by each side from this long, which no turn would show
    idle_flicks: int = 3  # players who go on shooting among a finished round's pieces have begun another round


DISTANCES, SLIDING, LINKS, STRETCHES, REBOUNDS = Distances(), Sliding(), Links(), Stretches(), Rebounds()
COSTS, BELIEFS, MEMORIES = Costs(), Beliefs(), Memories()
