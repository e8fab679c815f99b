"""Places on a plane for women, with similar women together. A place is a complex number."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from gravida.arrays import Floats, Ints
from gravida.progress import Progress, no_progress

Places = NDArray[np.complex128]

STEPS = 300
NEGATIVE_SAMPLES = 12
REPULSION = 6.0
# The picture's area for each woman, where two women's centres are at least about 1 apart.
ROOM = 3.0
WIDTH_TO_HEIGHT = 1.25


def lay_out(
    points: Floats, neighbours: Ints, rng: np.random.Generator, progress: Progress = no_progress
) -> Places:
    """From the principal components, neighbours attract each other and random others repel.

    The forces are those of LargeVis (Tang et al., WWW 2016), applied to all women at once.
    """
    women, count = neighbours.shape
    places = _principal_plane(points)
    # The scatter gives a second dimension to women who have one predictor.
    places = places * 4 / places.std() + 0.1j * rng.normal(size=women)
    for step, rate in enumerate(np.linspace(0.5, 0.01, STEPS)):
        progress(step / STEPS)
        to_neighbour = places[neighbours] - places[:, None]
        pull = to_neighbour / (1 + _squared(to_neighbour))
        to_sample = places[rng.integers(women, size=(women, NEGATIVE_SAMPLES))] - places[:, None]
        apart = _squared(to_sample)
        push = to_sample / ((0.1 + apart) * (1 + apart))
        pulled_back = _sum_by(neighbours.ravel(), pull.ravel(), women)
        places += rate * ((pull.sum(axis=1) - pulled_back) * (4 / count) - REPULSION * push.sum(axis=1))
    return _separate(_fill_frame(places))


def _principal_plane(points: Floats) -> Places:
    centred = np.pad(points - points.mean(axis=0), ((0, 0), (0, 1)))
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors
    return centred @ (axes[:, -1] + 1j * axes[:, -2])


def _fill_frame(places: Places) -> Places:
    """Moves women towards their ranks on each axis, so that far islands do not squeeze the crowd."""
    x, y = (
        0.3 * (axis - axis.min()) / np.ptp(axis) + 0.7 * np.argsort(np.argsort(axis)) / len(axis)
        for axis in (places.real, places.imag)
    )
    return (WIDTH_TO_HEIGHT * x + 1j * y) * np.sqrt(ROOM * len(places) / WIDTH_TO_HEIGHT)


def _separate(places: Places) -> Places:
    """Pushes apart women who would hide one another."""
    for _ in range(STEPS):
        first, second = KDTree(np.c_[places.real, places.imag]).query_pairs(1.1, output_type="ndarray").T
        gap = places[first] - places[second]
        if (np.abs(gap) >= 1).all():
            break
        shove = np.exp(1j * np.angle(gap)) * (1.1 - np.abs(gap)) * 0.6
        places = places + _sum_by(first, shove, len(places)) - _sum_by(second, shove, len(places))
    return places


def _squared(offsets: Places) -> Floats:
    return offsets.real**2 + offsets.imag**2


def _sum_by(woman: Ints, moves: Places, women: int) -> Places:
    return np.bincount(woman, moves.real, women) + 1j * np.bincount(woman, moves.imag, women)
