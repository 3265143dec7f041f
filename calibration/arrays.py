"""The arrays that pass between the stages."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Eight bits a channel, BGR as in OpenCV. OpenCV's own annotations give no element type.
Image: TypeAlias = NDArray[Any]
# Points are rows of (x, y).
Array: TypeAlias = NDArray[Any]


def quantile(values: ArrayLike, share: float) -> Array:
    """Return a quantile along the first axis. It equals numpy's, which is ten times slower on a few values."""
    ordered = np.sort(np.asarray(values, float), axis=0)
    below, part = divmod(share * (len(ordered) - 1), 1)
    low, high = ordered[int(below)], ordered[int(below) + (part > 0)]
    return np.asarray(low + part * (high - low))


def median(values: ArrayLike) -> Array:
    return quantile(values, 0.5)
