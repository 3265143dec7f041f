"""A table on which play is scripted, and the camera that turns it into Observations."""

import cmath
import math
import random
from dataclasses import dataclass, fields, replace

import numpy as np

from rules.carrom import layout as carrom
from rules.crokinole import layout as crokinole
from tests.simulation.bodies import CONSTANTS, Body, slide
from vision.observation import CELL_MM, CELLS, Area, Cover, Gap, Observation, RestingBoard, RestingPiece, Track

WOOD = (215, 185, 135)
LOOKS = {
    0: ("red", (186, 36, 34)),
    1: ("blue", (34, 84, 178)),
    "white": ("white", (240, 232, 210)),
    "black": ("black", (35, 33, 33)),
    "queen": ("queen", (205, 45, 50)),
    "striker": ("striker", (60, 130, 190)),
}
SOUTH, EAST, NORTH, WEST = 270, 0, 90, 180
_STEPS_MM = (np.arange(CELLS) - (CELLS - 1) / 2) * CELL_MM
_CELLS_MM = _STEPS_MM + 1j * _STEPS_MM[:, None]


@dataclass(frozen=True)
class Noise:
    """Standard deviations, and chances. The defaults are about what a fair webcam gives over club play."""

    jitter_mm: float = 0.12  # of a resting piece
    spot_mm: float = 1.2  # of a running one
    colour_levels: float = 6
    doubted: float = 0.02  # for each piece and reading: the reader is unsure of it
    missed: float = 0.002  # or does not report it at all
    phantom: float = 0.02  # for each reading: it reports something that is not there
    dropout: float = 0.05  # for each piece and frame: it is not seen
    broken: float = 0.01  # or its track starts afresh
    shadow: float = 0.05  # for each shot: a shadow's edge is tracked
    hidden_flick: float = 0.04  # a head hides the piece on the line, and its first run
    hidden_rest: float = 0.03  # an arm lies over the board when it is read
    lost_frames: float = 0.01  # a quarter of a second is lost

    def times(self, level):
        return Noise(**{each.name: getattr(self, each.name) * level for each in fields(self)})


NO_NOISE = Noise().times(0)


def arm(tip, degrees=None, radius_mm=35.0):
    """What an arm hides that reaches in from `degrees`, or straight from outside, to a place."""
    outward = cmath.rect(1, cmath.phase(tip or 1) if degrees is None else math.radians(degrees))
    offsets = (_CELLS_MM - tip) / outward
    return Area.from_grid(np.abs(offsets - offsets.real.clip(0)) < radius_mm)


class Table:
    """Each action adds to `observations`. Places are complex numbers."""

    def __init__(self, game="crokinole", noise=NO_NOISE, seed=0, fps=30, constants=CONSTANTS):
        self.game, self.layout = game, (crokinole if game == "crokinole" else carrom).REGULATION
        self.noise, self.fps, self.random = noise, fps, random.Random(seed)
        self.bodies, self.observations, self.flicks_s = [], [], []
        self.time_s, self.turn, self.constants = 0.0, 1 + 0j, constants
        self._board, self._seen_at = None, {}

    def lay(self, kind, at, place="surface"):
        self.bodies.append(Body(kind, complex(at), place))
        return self.bodies[-1]

    def on_the_line(self, degrees, along_mm=0.0):
        outward = cmath.rect(1, math.radians(degrees))
        return outward * (304.8 if self.game == "crokinole" else complex(254, along_mm))

    def shoot(self, kind, start, aim=0j, speed_mm_s=700.0, *, rebound=0.0, is_hidden=False, arm_at=None, lost_s=None):
        """Set a piece down and flick it. `lost_s` is a span of time from the flick that the camera loses."""
        chance, noise = self.random.random, self.noise
        is_hidden |= chance() < noise.hidden_flick
        if arm_at is None and chance() < noise.hidden_rest:
            arm_at = cmath.rect(self.random.uniform(0, 250), self.random.uniform(0, math.tau))
        if lost_s is None and chance() < noise.lost_frames:
            lost_s = (first_s := self.random.uniform(0, 0.5), first_s + 0.25)
        outward = start / abs(start)
        hand = arm(start - 40 * outward, radius_mm=80) if is_hidden else arm(start + 52 * outward)
        self._board = self._board or self._read()
        body = self.lay(kind, start)
        self.time_s += 1.2
        self._observe(covers=[Cover(self._board.time_s, hand)], hidden=hand)
        self.flicks_s.append(self.time_s + 0.12 + self.random.uniform(0, 0.03))
        body.velocity = (aim - start) / abs(aim - start) * speed_mm_s
        if self.constants.curl:
            body.spin_mm_s = self.random.gauss(0, 0.2) * speed_mm_s
        self._run(self.flicks_s[-1], hand, rebound, arm_at, lost_s)
        return body

    def slide_across(self, kind, start, aim, speed_mm_s=1200.0):
        """A moving hand lets a piece go from near the edge."""
        self._board = self._board or self._read()
        self.time_s += 0.5
        hand = arm(start)
        self._observe(covers=[Cover(self._board.time_s, hand)], hidden=hand, stirring=hand)
        body = self.lay(kind, start)
        body.velocity = (aim - start) / abs(aim - start) * speed_mm_s
        self._run(self.time_s + 0.12, hand, 0.0, None, None)
        return body

    def handle(self, take=(), put=()):
        """Hands take pieces away, and put pieces down, each given as (kind, place)."""
        self._board = self._board or self._read()
        places = [body.at for body in take if body.place != "pocket"] + [at for _, at in put]
        self.bodies = [body for body in self.bodies if body not in take] + [Body(kind, at) for kind, at in put]
        covers = [Cover(self.time_s + 0.3 + 0.1 * number, arm(at)) for number, at in enumerate(places)]
        self.time_s += 1.0 + 0.1 * len(places)
        self._observe(covers=[*covers, Cover(self.time_s - 0.5, Area())])

    def cut(self, seconds=1.0, quarter_turns=0, bodies=None):
        """The video cuts away, and comes back from another camera. It may then show other pieces."""
        self.turn *= 1j**quarter_turns
        self.bodies = self.bodies if bodies is None else bodies
        gap, self.time_s = Gap(self.time_s, self.time_s + seconds, "no_board"), self.time_s + seconds + 0.3
        self._observe(gaps=[gap], is_new_view=True)

    def copy_of_bodies(self):
        return [replace(body) for body in self.bodies]

    def _run(self, flick_s, hand, rebound, arm_at, lost_s):
        start_s, chance = self.time_s, self.random.random
        lay_at = {body: body.at for body in self.bodies if body.place == "surface" and hand.gap_mm(_mm(body.at)) > 0}
        gaps = [Gap(flick_s + lost_s[0], flick_s + lost_s[1])] if lost_s else []
        open_tracks, tracks, last_s = {}, [], flick_s
        constants = replace(self.constants, ditch_rebound=rebound)
        for count, places in enumerate(slide(self.bodies, self.fps, constants), 1):
            self.time_s = flick_s + count / self.fps
            if any(gap.start_s < self.time_s < gap.end_s for gap in gaps):
                continue
            for body, at in places.items():
                has_stirred = body in open_tracks or abs(at - lay_at.get(body, math.inf)) > 4
                is_clear = abs(at) < 200 or hand.gap_mm(_mm(at)) > body.radius_mm
                if (
                    has_stirred
                    and (body.velocity or body in open_tracks or body in lay_at)
                    and is_clear
                    and chance() >= self.noise.dropout
                ):
                    points = open_tracks.get(body)
                    if points is None or self.time_s - points[-1][0] > 0.11 or chance() < self.noise.broken:
                        first = [(last_s, *_mm(lay_at[body] * self.turn))] if points is None and body in lay_at else []
                        points = open_tracks[body] = first
                        tracks.append((points, body))
                    points.append((self.time_s, *_mm(at * self.turn + self._error(self.noise.spot_mm))))
            last_s = self.time_s
        for points, body in tracks:
            if body.place in ("surface", "hole") and self.time_s - points[-1][0] < 0.11 and points is open_tracks[body]:
                points += [(self.time_s + lag_s, *_mm(body.at * self.turn)) for lag_s in (0.04, 0.08)]
        seen = [Track(tuple(points), self._rgb(LOOKS[body.kind][1])) for points, body in tracks]
        if chance() < self.noise.shadow:
            at = cmath.rect(self.random.uniform(150, 300), self.random.uniform(0, math.tau))
            points = [(flick_s + n / self.fps, *_mm(at + self._error(20))) for n in range(self.random.randint(1, 6))]
            seen.append(Track(tuple(points), tuple(round(0.8 * level) for level in WOOD)))
        self.time_s = max([self.time_s, *(gap.end_s for gap in gaps)]) + 0.22
        hidden = hand if arm_at is None else arm(arm_at, radius_mm=45)
        covers = [Cover(start_s, hand), Cover(self.time_s - 0.1, hidden)]
        self._observe(seen, covers, gaps, hidden if arm_at is not None else Area())
        if arm_at is not None:
            self.time_s += 0.8
            self._observe(covers=[Cover(self.time_s - 0.8, hidden), Cover(self.time_s - 0.5, Area())])

    def _observe(self, tracks=(), covers=(), gaps=(), hidden=Area(), stirring=Area(), is_new_view=False):  # noqa: B008
        before, self._board = self._board, replace(self._read(hidden), stirring=self._turned(stirring))
        covers = tuple(Cover(cover.time_s, self._turned(cover.area)) for cover in covers)
        seen = Observation(self.layout, before, self._board, tuple(tracks), covers, tuple(gaps), True, is_new_view)
        self.observations.append(seen)

    def _read(self, hidden=Area()):  # noqa: B008
        noise, chance, pieces, seen_at = self.noise, self.random.random, [], {}
        for body in (body for body in self.bodies if body.place != "pocket"):
            is_hidden = hidden.gap_mm(_mm(body.at)) < 0
            if (is_hidden and self._seen_at.get(body) != body.at) or chance() < noise.missed:
                continue
            seen_at[body] = body.at
            label, rgb = LOOKS[body.kind]
            pieces.append(
                RestingPiece(
                    mm=_mm(body.at * self.turn + self._error(noise.jitter_mm) * (body.place != "hole")),
                    radius_mm=body.radius_mm,
                    rgb=self._rgb(rgb),
                    label=label,
                    logit=self.random.gauss(0, 1.5) if chance() < noise.doubted else 6.0,
                    place=body.place,
                    jitter_mm=max(noise.jitter_mm, 0.02),
                    uncertainty_mm=2.5 * noise.jitter_mm,
                    still_s=0.5,
                    is_hidden=is_hidden,
                )
            )
        if chance() < noise.phantom:
            at = cmath.rect(self.random.uniform(40, 300), self.random.uniform(0, math.tau))
            label, rgb = LOOKS[self.random.choice([0, 1] if self.game == "crokinole" else ["white", "queen"])]
            pieces.append(RestingPiece(_mm(at), 15.7, self._rgb(rgb), label, self.random.gauss(-0.5, 1)))
        self._seen_at = seen_at
        return RestingBoard(self.time_s, tuple(pieces), self._turned(hidden), rgb=WOOD)

    def _turned(self, area):
        return Area.from_grid(np.rot90(area.grid, -round(cmath.phase(self.turn) / (math.pi / 2))))

    def _error(self, deviation):
        return complex(self.random.gauss(0, deviation), self.random.gauss(0, deviation))

    def _rgb(self, rgb):
        return tuple(min(max(round(self.random.gauss(level, self.noise.colour_levels)), 0), 255) for level in rgb)


def _mm(at):
    return at.real, at.imag
