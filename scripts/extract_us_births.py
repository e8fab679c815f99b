"""`python scripts/extract_us_births.py FILE`: the shipped births, from LSTbook's Births2022 as CSV."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

TARGET = Path(__file__).parents[1] / "assets" / "examples" / "us_births_2022.csv.gz"
YES_NO = {"Y": "yes", "N": "no", True: "yes", False: "no"}


def extract(births: pd.DataFrame) -> pd.DataFrame:
    height, weight = births["mheight"] * 2.54, births["wt_pre"] * 0.45359237
    # A second twin's interval is "plural", which does not say whether her mother had given birth before.
    interval = births["interval"].replace("plural", np.nan)
    return pd.DataFrame(
        {
            "Age (years)": births["mage"].astype(int),
            "Height (cm)": height.round(1),
            "Weight before pregnancy (kg)": weight.round(1),
            "BMI before pregnancy (kg/m²)": (weight / (height / 100) ** 2).round(1),
            "Nulliparous": (interval == "first").map(YES_NO).where(interval.notna()),
            "Twins or more": (births["plurality"] > 1).map(YES_NO),
            "Chronic hypertension": births["hbp_pre"].map(YES_NO),
            "Diabetes before pregnancy": births["diabetes_pre"].map(YES_NO),
            "Gestational diabetes": births["diabetes_gest"].map(YES_NO),
            "Gestational hypertension": births["hbp_gest"].map(YES_NO),
            "Born before 37 weeks": (births["duration"] < 37).map(YES_NO).where(births["duration"].notna()),
        }
    )


if __name__ == "__main__":
    extract(pd.read_csv(sys.argv[1])).to_csv(TARGET, index=False, compression={"method": "gzip", "mtime": 0})
