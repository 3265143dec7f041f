"""The rendered recording that `crokicam demo` plays: one round of tournament singles."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# The wheel carries a copy inside the package; a checkout has it only among the samples.
_IN_WHEEL = _PACKAGE / "recordings" / "round.mp4"
SAMPLE_CLIP = _IN_WHEEL if _IN_WHEEL.exists() else _PACKAGE.parent / "sample_images" / "round.mp4"
