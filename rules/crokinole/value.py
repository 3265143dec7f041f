"""What a disc is worth where it lies."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

TWENTY = 20
RING_POINTS = (15, 10, 5)
DISC_RADIUS_MM = 15.875
# A disc's edge is rounded, so the edge that it stands on lies inside its outline. No rulebook says by how much.
EDGE_INSET_MM = 1.5


class Line(StrEnum):
    INNER = "inner"
    MIDDLE = "middle"
    OUTER = "outer"


@dataclass(frozen=True)
class Rings:
    """The inner, middle and outer line, each measured to its middle. The defaults are a regulation board's."""

    radii_mm: tuple[float, float, float] = (101.6, 203.2, 304.8)
    widths_mm: tuple[float, float, float] = (1.6, 1.6, 1.6)


REGULATION = Rings()


@dataclass(frozen=True)
class DiscValue:
    points: int
    touching: Line | None = None
    margin_mm: float | None = None  # how far it would have to move, inward or outward, to score differently
    other_points: int | None = None  # what it would score then

    @property
    def reaches_centre(self) -> bool:
        """In the hole, inside the inner line or touching it: enough for a shot with no disc to aim at."""
        return self.points >= RING_POINTS[0] or self.touching is Line.INNER


def base_radius_mm(radius_mm: float = DISC_RADIUS_MM, edge_inset_mm: float = EDGE_INSET_MM) -> float:
    """Return the radius of a disc's bottom edge, by which lines are judged, from that of its outline."""
    return radius_mm - edge_inset_mm


def disc_value(
    distance_mm: float,
    rings: Rings = REGULATION,
    base_mm: float = DISC_RADIUS_MM - EDGE_INSET_MM,
    *,
    in_hole: bool = False,
    leaner: bool = False,
) -> DiscValue:
    """Value a disc with its centre `distance_mm` from the board's, and a bottom edge of radius `base_mm`."""
    if in_hole:
        return DiscValue(TWENTY)
    if leaner:
        return DiscValue(RING_POINTS[0])
    lines = list(zip(Line, rings.radii_mm, rings.widths_mm, strict=True))
    # A disc is wholly inside a line while its centre is nearer than that line's limit.
    limits_mm = [radius - width / 2 - base_mm for _, radius, width in lines]
    values = (*RING_POINTS, 0)
    reached = sum(distance_mm >= limit for limit in limits_mm)
    nearest = min(range(len(limits_mm)), key=lambda index: abs(limits_mm[index] - distance_mm))
    touching = next((line for line, radius, width in lines if abs(distance_mm - radius) <= base_mm + width / 2), None)
    other = values[nearest] if nearest < reached else values[nearest + 1]
    return DiscValue(values[reached], touching, abs(limits_mm[nearest] - distance_mm), other)
