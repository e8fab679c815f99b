"""The graph model as the paper writes it: a node a woman, and a dense solve."""

import numpy as np


def distances(first, second):
    return np.sqrt(((first[:, None] - second[None]) ** 2).sum(axis=2))


def reach(women, cohort, neighbours):
    """The distance to each woman's last neighbour; identical women count as one, and herself as none."""
    if neighbours is None:
        return np.full(len(women), np.inf)
    rows = distances(women, np.unique(cohort, axis=0))
    return np.array([np.sort(row[row > 0])[neighbours - 1] for row in rows]) + 1e-9


def edges(women, cohort, neighbours, sigma):
    apart = distances(women, cohort)
    linked = (apart <= reach(women, cohort, neighbours)[:, None]) | (
        apart <= reach(cohort, cohort, neighbours)
    )
    return np.exp(-apart / sigma**2) * linked


def solve(weights, mu, labels):
    laplacian = np.diag(weights.sum(axis=1)) - weights
    return np.linalg.solve(np.eye(len(weights)) + mu * laplacian, labels)


def solve_with_her(cohort, her, neighbours, sigma, mu, labels):
    hers = edges(her[None], cohort, neighbours, sigma)
    weights = np.block([[edges(cohort, cohort, neighbours, sigma), hers.T], [hers, np.zeros((1, 1))]])
    return solve(weights, mu, np.append(labels, 0))[-1]
