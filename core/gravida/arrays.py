"""Names for the array types that cross module borders."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


def standardised(X: Floats, centre: Floats, scale: Floats) -> Floats:
    """A gap becomes 0, which is the centre."""
    apart = X - centre
    apart /= scale
    apart[np.isnan(X)] = 0
    return apart
