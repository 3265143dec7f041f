"""The thresholds for watching play, one object for each stage."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class ChangeParameters:
    """Telling a change in the picture from noise and light. Levels are of 255."""

    least_levels: float = 6  # the rim of a white piece on a white board differs by about 15, a new key frame by up to 5
    noise_multiple: float = 2.5  # of the median difference, which is nearly all noise
    spread_multiple: float = 4.3  # of the step from there to the upper quartile, which a codec's patchy noise widens
    most_noise_levels: float = 30  # beyond this it is no noise: the whole picture has changed
    tremble_share: float = 0.2  # of a printed line's contrast, when the camera trembles by a fraction of a pixel
    steadied_tremble_share: float = 0.55  # the same for a view that has been shifted back into place
    halo_share: float = 0.22  # beside a strong change, one under this share of it is its shadow or the codec's smear
    even_light_share: float = 0.02  # light that differs from place to place by less needs no allowing for
    darkest_shade: float = 0.45  # a place whose brightness falls to a smaller share holds an object
    brightest: float = 1.7  # and so does one whose brightness rises more than when such a shadow leaves
    shade_tint_share: float = 0.09  # or whose colour channels change this differently
    shade_depth_share: float = 0.15  # of a shadow's depth, by which the light in it may be misjudged
    shade_edge_share: float = 0.9  # of the step at a shadow's edge, by which the light there may be misjudged
    gate_levels: float = 12  # in a noisier picture the gate stands open, which costs only time
    ghost_s: float = 0.2  # a place that has looked like bare board for this long is bare
    furniture_s: float = 5.0  # what has covered a place for this long belongs there, as a cup or a score graphic does


@dataclass(frozen=True)
class BlobParameters:
    """Telling pieces from hands."""

    watched_mm: float = 60  # beyond this from the surface, only people move
    outside_mm: float = 30  # nothing but an arm reaches in from this far beyond the edge
    aiming_mm: float = 75  # a hand that aims reaches no farther in
    longest_radii: float = 5.2  # a piece at the edge, smeared by its speed
    largest_pieces: float = 10  # the area of the pieces that ever run in one knot
    thinnest_radii: float = 0.8  # anything thinner is the flicker of a printed line
    least_roundness: float = 0.3  # a whole rim with bare board round it scores 1, half a rim about 0.5
    plain_roundness: float = 0.5  # asked of a blob whose colour says nothing
    faint_tint: float = 6  # tints nearer than this are one, in CIELAB units
    strong_tint: float = 18  # no shadow or noise comes to this much over the area of a piece
    other_hue_share: float = 0.6  # of a tint lies across a known one, if their hues differ
    least_likeness: float = 0.35  # of a known piece's tint, over its area
    streak_share: float = 0.65  # of its tint, a piece that runs its own width in one exposure keeps less
    changed_share: float = 0.15  # a piece of the board's own colour changes only its rim, which is more than this


@dataclass(frozen=True)
class TrackParameters:
    """Following pieces from frame to frame. Costs are in the same units as a spot one slack from where it was due."""

    fastest_mm_s: float = 6000  # a competitor's takeout runs at about 5000
    slack_mm: float = 12  # a spot's centre is known to about this in a knot of pieces, or through blur
    slack_share: float = 0.4  # of a step, as frames are not always evenly timed
    pace_slack: float = 1.6  # no piece speeds up by itself, but a step in which it turned is shorter than its path
    still_mm: float = 3  # a spot of a piece at rest strays less
    slow_mm_s: float = 380  # slower pieces are followed as well at 15 frames a second
    settle_s: float = 0.15  # a piece that has been still for this long is at rest
    spurt_s: float = 0.11  # a piece that has just been struck is seen again within this
    coast_s: float = 0.5  # one that runs under a hand is looked for on its line for this long
    friction_mm_s2: float = 900  # of a waxed board
    ditch_s: float = 0.1  # one that has run off is waited for this much longer, as it may bounce back
    bounce_cost: float = 2  # the piece met something that its track knows nothing of
    unseen_cost: float = 7
    tint_spread: float = 7.5  # tints this far apart, in CIELAB units, cost 1
    most_tint_cost: float = 4.5  # glare can make any colour odd
    faintest_blur_share: float = 0.3  # of its contrast, which a streak keeps
    free_mm: float = 12  # a piece this far from every hand is not being held


@dataclass(frozen=True)
class RestParameters:
    """When the board is read, and how far a reading is believed. Logits are natural logarithms."""

    rest_s: float = 0.16  # with no piece moving for this long, the board is at rest
    creep_s: float = 0.12  # a piece still creeps for this long after it was last seen to move
    longest_motion_s: float = 6.0  # no piece slides for so long
    fit_check_s: float = 20  # a camera may creep too slowly to be noticed, so its fit is checked this often
    quiet_s: float = 0.5  # after handling, the board is read once it has been left alone this long
    hidden_run_s: float = 0.2  # a flicked piece is clear of the hand and its shadow within this
    hidden_run_mm: float = 220  # and within this of where it stood
    lead_s: float = 0.08  # the board before a flick is read this long before it
    stirring_s: float = 0.15  # a hand that aims has been still for longer
    memory_s: float = 0.7  # frames are kept for this long, to reach back to before a flick
    idle_step_s: float = 0.06  # while only hands move, nearer frames are looked at only if a piece then stirs
    empty_step_s: float = 0.09  # the same with no hand over the surface
    kept_every_s: float = 0.075  # just over four frames at a Pi camera's 56 a second, and under two at 25
    averaged_frames: int = 2  # averaging takes noise out of a resting piece's edge
    gap_s: float = 0.15  # frames farther apart may hide a rebound
    long_gap_s: float = 0.4  # and these a whole shot
    same_place_mm: float = 6  # two readings of a piece that has not moved agree to this, even from a new view
    surest_logit: float = 5  # the reader alone is believed no further
    unread_logit: float = -1.5  # for something that looks like a piece to the tracker, but not to the reader
    backdrop_logit: float = 3  # what it adds that a place differs from the bare board, or takes away that it does not
    knuckle_logit: float = 3  # what it takes away that a piece lies within the outline of a hand
    arrived_logit: float = 4.5  # what it adds that a piece was seen to run there and stop
    ghost_levels: float = 10  # a place that was this unlike the board, and no longer is, held a piece
    ditch_depth_mm: float = 13  # how far the floor of a ditch lies below the surface
    least_jitter_mm: float = 0.15  # a passing shadow or a new key frame moves a reading by this
    spot_error_mm: float = 2.5  # of a piece that only the tracker has placed
    jitter_share: float = 0.2  # of a reading's uncertainty, which is mostly error that the next reading repeats
    steadied_jitter_mm: float = 0.3  # in a picture that has been shifted back into place


@dataclass(frozen=True)
class SteadyParameters:
    """Following a camera that moves."""

    trembling_share: float = 0.12  # with this share of the printed lines changed, the camera may have moved
    jolted_share: float = 0.45  # an arm covers up to a quarter of them, and a jolt or a cut changes most
    check_s: float = 0.2
    edge_pixels: int = 1500
    most_steps: int = 8
    settled_px: float = 0.03
    damping: float = 1e-4  # circles say nothing of a turn, so what little does must not run away
    agreement_share: float = 0.4  # an edge agrees with the anchor if it differs by less than this of the usual contrast
    agreeing_share: float = 0.55  # of the edges must agree, for it to be the same view
    refit_s: float = 3  # a camera that has moved is fitted anew at the first rest after this long
    still_mm: float = 0.6  # less is no movement
    farthest_mm: float = 60  # more is a new view


CHANGE, BLOBS, TRACKS, REST, STEADY = (
    ChangeParameters(),
    BlobParameters(),
    TrackParameters(),
    RestParameters(),
    SteadyParameters(),
)
