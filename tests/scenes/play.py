"""Crokinole played out frame by frame: sliding discs, and the hands that shoot and tidy them."""

import math
from dataclasses import dataclass, field, replace

import av
import numpy as np

from crokicam.physics import Constants, Slider
from crokicam.sources.pictures import ArrayFrame
from rules.crokinole.layout import layout
from tests.scenes import shapes
from tests.scenes.crokinole import DITCH_MM, HOLE_MM, Disc, value_of
from tests.scenes.hands import Hand, draw_hand
from tests.scenes.pucks import exposed
from tests.scenes.sliding import PLACES, advance

CONSTANTS = Constants(friction_mm_s2=900, piece_restitution=0.85, fixture_restitution=0.7, sinks_below_mm_s=350)
OUT_OF_SIGHT_MM = 520.0


@dataclass(eq=False)
class Body:
    """A disc on the table, and what happened to it in the last shot."""

    team: int
    mm: np.ndarray
    place: str = "surface"
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(2))
    touched: list = field(default_factory=list)
    has_left: bool = False
    caused_damage: bool = False
    spin_mm_s: float = 0.0

    def slider(self):
        return Slider(tuple(self.mm.tolist()), tuple(self.velocity.tolist()), "", self.spin_mm_s, PLACES[self.place])

    def move_to(self, slider):
        self.mm, self.velocity, self.spin_mm_s = np.array(slider.mm), np.array(slider.velocity_mm_s), slider.spin_mm_s

    def disc(self):
        is_leaning = self.place == "surface" and 0 < math.hypot(*self.mm) < HOLE_MM and not self.velocity.any()
        return Disc(tuple(self.mm.tolist()), self.team, "leaner" if is_leaning else self.place)


class Table:
    """Each method adds moments, one a frame, which `film` turns into pictures."""

    def __init__(self, board, fps=30, constants=CONSTANTS):
        self.board, self.fps, self.constants = board, fps, constants
        self.layout = layout(
            board.rings_mm, (board.line_mm,) * 3, board.surface_mm, disc_mm=board.disc_radius_mm, peg_mm=board.peg_mm
        )
        self.bodies, self.moments, self.flicks_s = [], [], []

    def lay(self, team, mm, place="surface"):
        self.bodies.append(Body(team, np.array(mm, float), place))
        return self.bodies[-1]

    def points(self, out=()):
        """What the discs on the table are worth, by team."""
        discs = [body.disc() for body in self.bodies if body not in out]
        return tuple(sum(value_of(self.board, disc)[0] for disc in discs if disc.team == team) for team in (0, 1))

    def wait(self, seconds, hands=()):
        for _ in range(round(seconds * self.fps)):
            self._record(hands)

    def place(self, team, degrees, hand=None):
        """Bring a disc in and set it on the outer line. Returns it and the hand that is at it."""
        outward = shapes.heading(degrees)
        body = self.lay(team, outward * OUT_OF_SIGHT_MM)
        hand = replace(hand or Hand((0, 0)), from_degrees=degrees)
        return body, self.move(hand, body.mm, outward * self.board.rings_mm[2], 0.2, body)

    def flick(
        self, team, degrees, towards_mm=(0, 0), speed_mm_s=700.0, rebound=0.0, hand=None, rest_s=0.45, spin_mm_s=0.0
    ):
        """A shot from the outer line. With `rebound`, the ditch's wall returns that share of a disc's speed."""
        for other in self.bodies:
            other.touched, other.has_left, other.caused_damage = [], False, False
        body, hand = self.place(team, degrees, hand)
        self.wait(0.3, [hand])
        self.flicks_s.append(len(self.moments) / self.fps)
        aim = np.subtract(towards_mm, body.mm)
        body.velocity, body.spin_mm_s = aim / math.hypot(*aim) * speed_mm_s, spin_mm_s
        self.run(rebound, hand)
        self.wait(rest_s)
        return body

    def run(self, rebound=0.0, hand=None):
        """Until all is at rest. The hand stays a moment, and then withdraws."""
        frames, constants = 0, replace(self.constants, ditch_rebound=rebound)
        while any(body.velocity.any() for body in self.bodies) or hand:
            advance(self.layout, constants, self.bodies, 1 / self.fps)
            self._drop_into_ditch()
            frames += 1
            if hand and frames > 0.15 * self.fps:
                tip = hand.tip_mm + shapes.heading(hand.from_degrees) * 1000 / self.fps
                hand = replace(hand, tip_mm=tuple(tip)) if math.hypot(*tip) < OUT_OF_SIGHT_MM else None
            self._record([hand] if hand else [])

    def take(self, body, degrees, to_ditch=True, hand=None):
        """Reach in from `degrees`, and carry a disc to the ditch or away."""
        hand, outward = replace(hand or Hand((0, 0)), from_degrees=degrees), shapes.heading(degrees)
        away = outward * OUT_OF_SIGHT_MM
        self.move(hand, away, body.mm, 0.2)
        body.place = "surface"
        end = outward * (self.board.surface_mm + DITCH_MM / 2) if to_ditch else away
        self.move(hand, body.mm, end, 0.2, body)
        body.place = "ditch"
        if to_ditch:
            self.move(hand, end, away, 0.1)
        else:
            self.bodies.remove(body)

    def point_at(self, mm, degrees, hand=None):
        hand, away = replace(hand or Hand((0, 0)), from_degrees=degrees), shapes.heading(degrees) * OUT_OF_SIGHT_MM
        self.wait(0.5, [self.move(hand, away, mm, 0.2)])
        self.move(hand, mm, away, 0.2)

    def move(self, hand, from_mm, to_mm, seconds, carried=None):
        """The fingertip stays just behind the place that it points at."""
        behind = shapes.heading(hand.from_degrees) * (self.board.disc_radius_mm + 1)
        for at in np.linspace(from_mm, to_mm, max(2, round(seconds * self.fps)) + 1)[1:]:
            hand = replace(hand, tip_mm=tuple(at + behind))
            if carried:
                carried.mm = at.copy()
            self._record([hand])
        return hand

    def sweep(self):
        while self.bodies:
            del self.bodies[:3]
            self.wait(0.1)
        self.wait(0.6)

    def _drop_into_ditch(self):
        """A disc that has only just toppled off lies against the edge of the surface, not under it."""
        least_mm = self.board.surface_mm + self.board.disc_radius_mm
        for body in self.bodies:
            if body.place == "ditch" and not body.velocity.any():
                body.mm = body.mm * max(least_mm / math.hypot(*body.mm), 1)

    def _record(self, hands):
        discs = tuple((body.disc(), tuple(body.velocity.tolist())) for body in self.bodies)
        self.moments.append((discs, tuple(hands)))


def film(table, scene, exposure_s=0.0, start=0):
    """The table's frames. What lies still is drawn once."""
    last = resting = backdrop = picture = None
    for number, moment in enumerate(table.moments[start:], start):
        if moment != last:
            discs, hands = last = moment
            still = [disc for disc, velocity in discs if not any(velocity)]
            if still != resting:
                resting, backdrop = still, scene.picture(still)
            picture = exposed(scene, backdrop, [each for each in discs if any(each[1])], exposure_s)
            for hand in hands:
                draw_hand(scene.stage, picture, hand)
        yield ArrayFrame(picture, number / table.fps)


def save_video(path, frames, fps, quality=23):
    """As H.264; a higher `quality` number is a smaller, worse file. Returns the path."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", fps, options={"preset": "veryfast", "crf": str(quality)})
        for number, frame in enumerate(frames):
            if not number:
                stream.width, stream.height = frame.size_px
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame.image(), format="bgr24")))
        container.mux(stream.encode())
    return path
