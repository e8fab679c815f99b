"""The competing-risks integral as the paper writes it, by numerical quadrature."""

import numpy as np
from scipy.integrate import quad

from gravida.clinical.published.competing_risks import B0, B1, COVARIANCE, LIMIT, SD


def risk_by_quadrature(prior_mean, moms):
    measured = ~np.isnan(moms)
    logs = np.clip(np.log10(moms), -LIMIT, LIMIT)[measured]
    precision = np.linalg.inv(COVARIANCE[np.ix_(measured, measured)])
    b0, b1 = B0[measured], B1[measured]

    def density(week):
        residual = logs - np.where(week < -b0 / b1, b0 + b1 * week, 0)
        return np.exp(-(((week - prior_mean) / SD) ** 2 + residual @ precision @ residual) / 2)

    preterm = quad(density, 24, 37, epsabs=0)[0]
    return preterm / (preterm + quad(density, 37, 150, points=-B0 / B1, epsabs=0)[0])
