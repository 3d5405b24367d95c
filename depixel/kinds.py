"""The kinds of array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""For the tools that take any kind. Elsewhere, use one of the kinds below."""
Points = NDArray[np.complex128]
"""Places or directions, x + iy, with y down."""
Indices = NDArray[np.signedinteger[Any]]
"""Places in another array, or counts."""
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Colours = NDArray[np.uint32]
"""RGBA as one number each, with red in the lowest byte. Clear is 0."""
Pixels = NDArray[np.uint8]
"""RGBA with axes (row, column, channel), not premultiplied; a clear pixel is all zeros."""
