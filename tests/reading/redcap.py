"""An invented REDCap project: its data dictionary, and a raw export."""

import numpy as np
import pandas as pd

DICTIONARY = """\
field_name,form_name,field_type,select_choices_or_calculations,text_validation_type_or_show_slider_number,identifier
woman,booking,text,,,
alias,booking,text,,,y
age,booking,text,,integer,
origin,booking,dropdown,"0, White | 1, Black, African | 2, <b>Asian</b> | 3, Other",,
htn,booking,radio,"1, No | 2, Yes",,
pe,booking,yesno,,,
"""


def export(rows=300):
    random = np.random.default_rng(0)
    htn = random.choice([1, 2], rows, p=[0.7, 0.3])
    women = {
        "woman": np.arange(1, rows + 1),
        "alias": random.choice(["Ann", "Bea"], rows),
        "age": random.integers(18, 45, rows),
        "origin": random.choice(4, rows, p=[0.5, 0.1, 0.3, 0.1]),
        "htn": htn,
        "pe": (random.random(rows) < np.where(htn == 2, 0.5, 0.1)).astype(int),
        "booking_complete": 2,
    }
    return pd.DataFrame(women)
