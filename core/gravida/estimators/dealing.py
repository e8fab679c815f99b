"""Setting women aside within one estimator's fit."""

import numpy as np

from gravida.arrays import Floats, Ints


def stratified_parts(y: Floats, parts: int, rng: np.random.Generator) -> Ints:
    """Each woman's part. The affected are dealt first, so even a few are spread out."""
    return np.argsort(np.argsort(rng.random(len(y)) - y)) % parts
