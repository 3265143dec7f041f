"""Names for the arrays that pass between the stages."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# Eight bits a channel, BGR as in OpenCV. OpenCV's own annotations give no element type.
Image: TypeAlias = NDArray[Any]
# Points are rows of (x, y).
Array: TypeAlias = NDArray[Any]
