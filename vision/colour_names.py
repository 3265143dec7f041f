"""What players call the colours of their pieces."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from calibration.arrays import Array
from vision.colour import Rgb, to_lab

# Each name with sRGB examples: fresh paint, the same in shade, and paled by a lamp in its gloss.
EXAMPLES = {
    "black": "101010 282626 3c3a3c 20242c 342c28 50504f 5a524a 766a60 343c48",
    "grey": "787878 8c9094 666a70",
    "white": "f5f5f5 eeeade c8c8c8 d8d2c4 aaaaa8 d4dcec b4aea0 f0e6cc",
    "natural": "e2c494 d2b48c be7d3c c8a064 a88c64 f0d8a8 e6b464 a07840 d8b89c b4a064 f0dc96",
    "brown": "6e412d 503020 a47c70 7a5030 8c5c48 5c4430",
    "red": "c82823 a01e1e e6463c 781818 b25c4c c82846 8c2038 581820 dc6460 b44858",
    "orange": "eb7d23 f09628 c86418 f06e32 f59650",
    "yellow": "f0d732 d8b820 f5e664 a89420 c8c83c",
    "green": "238c4b 145028 50b450 78c88c 3c7864 8cc83c 28a08c 24402c",
    "blue": "2d60c8 141946 1e3c82 50a0dc 8cb4e6 28789b 3c46b4 64c8dc",
    "purple": "7d3ca5 46205a a078c8 78286e 6446a0",
    "pink": "ebb4d7 e9c4d4 f078b4 dc3c96 f0a0aa c88ca0",
}


def names_of(colours: Sequence[Rgb]) -> list[str]:
    """Name each colour as players would: after the nearest example, by CIEDE2000."""
    from skimage.color import deltaE_ciede2000

    names, examples = _examples()
    pairs = np.broadcast_arrays(examples, to_lab(np.reshape(colours, (-1, 1, 3))[..., ::-1]))
    return [names[nearest] for nearest in deltaE_ciede2000(*pairs).argmin(axis=1)]  # type: ignore[no-untyped-call]


@cache
def _examples() -> tuple[list[str], Array]:
    named = [(name, list(bytes.fromhex(code))[::-1]) for name, codes in EXAMPLES.items() for code in codes.split()]
    return [name for name, _ in named], to_lab([bgr for _, bgr in named])
