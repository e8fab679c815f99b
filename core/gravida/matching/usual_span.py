"""Where a model's values lie, in words for people who may not see its cohort's rows."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context

import numpy as np
import pandas as pd

from gravida.cohorts.cohort import FEW_WOMEN


def usual_span(column: pd.Series) -> str:
    """The middle 98%, but never the few women at either end, and rounded outwards to two figures."""
    values = np.sort(column.dropna().to_numpy(float))
    beyond = min(max(round(0.01 * (len(values) - 1)), FEW_WOMEN - 1), (len(values) - 1) // 2)
    return f"{_rounded(values[beyond], ROUND_FLOOR):g} to {_rounded(values[-1 - beyond], ROUND_CEILING):g}"


def _rounded(value: float, direction: str) -> float:
    return float(Context(prec=2, rounding=direction).create_decimal(f"{value:.12g}"))
