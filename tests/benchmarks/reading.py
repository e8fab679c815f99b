"""Reading and typing a million clean rows, beside pandas reading them."""

import io

import numpy as np
import pandas as pd

from gravida.reading.table import read_table
from tests.benchmarks.harness import Comparison, seconds

ROWS = 1_000_000


def clean_file():
    random = np.random.default_rng(0)
    women = {
        "id": np.arange(ROWS),
        "Age (years)": random.integers(16, 46, ROWS),
        "BMI (kg/m²)": np.where(random.random(ROWS) < 0.05, np.nan, random.uniform(17, 45, ROWS).round(1)),
        "Systolic pressure (mmHg)": random.integers(95, 150, ROWS),
        "Diastolic pressure (mmHg)": random.integers(50, 95, ROWS),
        "Marker": random.lognormal(size=ROWS).round(6),
        "Clinic": random.choice(["North", "South", "East"], ROWS),
        "Booked": (np.datetime64("2015-01-01") + random.integers(0, 3000, ROWS)).astype(str),
        "Smoker": random.choice(["yes", "no"], ROWS),
        "Outcome": (random.random(ROWS) < 0.05).astype(int),
    }
    return pd.DataFrame(women).to_csv(index=False).encode()


def run():
    data = clean_file()
    ours, theirs = read_table(data).values.select_dtypes("number"), pd.read_csv(io.BytesIO(data))
    shared = ours.columns.drop("Smoker")
    difference = np.nanmax(np.abs(ours[shared].to_numpy() - theirs[shared].to_numpy()))
    return [
        Comparison(
            "Read and type 1,000,000 rows of 10 columns",
            "`pandas.read_csv`",
            seconds(lambda: read_table(data)),
            seconds(lambda: pd.read_csv(io.BytesIO(data))),
            1 / 3,
            f"numbers differ by {difference:.0e} at most",
        )
    ]
