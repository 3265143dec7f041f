"""Crokinole in Pymunk, which steps through time and shares no code with `crokicam.physics`."""

import math

import pymunk

from rules.crokinole import Disc, Shot, disc_value, rule_on
from rules.crokinole.layout import REGULATION

# The hole and the edge are looked at no more often than this, to keep Python out of Pymunk's time.
LOOK_S = 0.001
# With no step given, the fastest disc moves this far in one.
STEP_MM = 0.4
_DISC = 1


class PymunkShot:
    """One shot, played to its end. Disc 0 is the one shot."""

    def __init__(self, constants, lying_mm, start_mm, heading_rad, speed_mm_s, step_s=None):
        self.constants, self.space = constants, pymunk.Space()
        self.space.collision_slop = 0.001
        # Pymunk multiplies the two shapes' coefficients.
        elasticity, friction = math.sqrt(constants.piece_restitution), math.sqrt(constants.grip)
        for fixture in REGULATION.fixtures:
            peg = pymunk.Circle(self.space.static_body, fixture.radius_mm, fixture.mm)
            peg.elasticity, peg.friction = constants.fixture_restitution / elasticity, friction
            self.space.add(peg)
        self.discs = [self._disc(mm, elasticity, friction) for mm in (start_mm, *lying_mm)]
        self.discs[0].velocity = speed_mm_s * math.cos(heading_rad), speed_mm_s * math.sin(heading_rad)
        self.touches, self.sunk, self.left = [], [], []
        self.space.on_collision(_DISC, _DISC, begin=self._note_touch)
        self._run(step_s)

    def margin(self, teams, rules):
        """What the discs are worth after the ruling: team 0's points less team 1's."""
        moved = {self.discs[0]}.union(*self.touches)
        discs = tuple(
            Disc(
                id, team, disc_value(body.position.length, in_hole=body in self.sunk), body in moved, body in self.left
            )
            for id, (team, body) in enumerate(zip(teams, self.discs, strict=True))
        )
        touched = set().union(*(pair for pair in self.touches if self.discs[0] in pair))
        is_direct = any(team and body in touched for team, body in zip(teams, self.discs, strict=True))
        out = rule_on(Shot(0, 0, discs, is_direct), rules).out
        return sum(disc.value.points * (1 - 2 * disc.team) for disc in discs if disc.id not in out)

    def _disc(self, mm, elasticity, friction):
        body = pymunk.Body(1, pymunk.moment_for_circle(1, 0, REGULATION.radius_mm))
        body.position = tuple(mm)
        shape = pymunk.Circle(body, REGULATION.radius_mm)
        shape.elasticity, shape.friction, shape.collision_type = elasticity, friction, _DISC
        # Joints that may use only so much force are how Pymunk does friction seen from above.
        sliding = pymunk.PivotJoint(self.space.static_body, body, (0, 0), (0, 0))
        sliding.max_bias, sliding.max_force = 0, self.constants.friction_mm_s2
        self.space.add(body, shape, sliding)
        if friction:
            turning = pymunk.GearJoint(self.space.static_body, body, 0, 1)
            turning.max_bias, turning.max_force = 0, self.constants.friction_mm_s2 * REGULATION.radius_mm / 3
            self.space.add(turning)
        return body

    def _note_touch(self, arbiter, *_):
        self.touches.append(set(arbiter.bodies))

    def _run(self, step_s):
        sliding = list(self.discs)
        while (fastest := max((body.velocity.length for body in sliding), default=0)) > 0.01:
            look_s = LOOK_S if step_s else min(max(1 / fastest, LOOK_S), 0.01)
            steps = math.ceil(look_s / (step_s or STEP_MM / fastest))
            for _ in range(steps):
                self.space.step(look_s / steps)
            sliding = [body for body in sliding if not self._has_gone(body)]

    def _has_gone(self, body):
        out_mm, constants = body.position.length, self.constants
        if out_mm > REGULATION.outline.half_mm:
            self.left.append(body)
        elif out_mm < constants.sinks_within_mm and body.velocity.length < constants.sinks_below_mm_s and not self.sunk:
            self.sunk.append(body)
        else:
            return False
        self.space.remove(*body.constraints, *body.shapes, body)
        return True
