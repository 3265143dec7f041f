"""The pieces on a scripted table of either game. Places and velocities are complex numbers, in mm and seconds."""

from dataclasses import dataclass, field
from itertools import count

from crokicam.physics import Constants, Slider
from rules.carrom.layout import REGULATION as CARROM
from rules.crokinole.layout import REGULATION as CROKINOLE
from tests.scenes.sliding import PLACES, advance

CONSTANTS = Constants(
    friction_mm_s2=850, piece_restitution=0.87, fixture_restitution=0.7, sinks_within_mm=11, sinks_below_mm_s=380
)
_FALLS = count(1)


@dataclass(eq=False)
class Body:
    """A piece, and what happened to it in the last shot. A disc's kind is its team."""

    kind: int | str
    at: complex
    place: str = "surface"  # or hole, ditch or pocket
    fall_number: int = 0  # coins that fall later have higher ones
    velocity: complex = 0j
    spin_mm_s: float = 0.0
    touched: list = field(default_factory=list)
    has_left: bool = False
    caused_damage: bool = False

    @property
    def layout(self):
        return CARROM if isinstance(self.kind, str) else CROKINOLE

    @property
    def radius_mm(self):
        return self.layout.piece(self.kind).radius_mm

    def slider(self):
        mm, velocity = (self.at.real, self.at.imag), (self.velocity.real, self.velocity.imag)
        return Slider(mm, velocity, str(self.kind), self.spin_mm_s, PLACES[self.place])

    def move_to(self, slider):
        self.at, self.velocity, self.spin_mm_s = complex(*slider.mm), complex(*slider.velocity_mm_s), slider.spin_mm_s


def slide(bodies, fps, constants):
    """Run until all is at rest. Yields, for each frame, where the pieces on the surface or in the hole are."""
    for body in bodies:
        body.touched, body.has_left, body.caused_damage = [], False, False
    while any(body.velocity for body in bodies):
        layout = bodies[0].layout
        for body in advance(layout, constants, [body for body in bodies if body.place != "pocket"], 1 / fps):
            if not layout.sinks[0].is_shallow:
                body.place, body.fall_number = "pocket", next(_FALLS)
        yield {body: body.at for body in bodies if body.place in ("surface", "hole")}
