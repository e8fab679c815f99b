import numpy as np
import pandas as pd
import pytest

from gravida.matching.usual_span import usual_span


@pytest.mark.parametrize(
    ("values", "span"),
    [
        ([38.2, *np.linspace(61.3, 88.6, 38), 171.4, np.nan], "63 to 87"),
        (np.arange(1001) + 0.5, "10 to 1000"),
        ([-1.234] * 20 + [0.07] * 20, "-1.3 to 0.07"),
        ([51.5, 72.5, 140.5], "72 to 73"),
    ],
)
def test_a_span_gives_away_no_womans_value(values, span):
    assert usual_span(pd.Series(values)) == span
