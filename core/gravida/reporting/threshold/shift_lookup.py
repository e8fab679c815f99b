"""All that the slider over a network's raw outputs can show, for a browser to look up."""

import numpy as np

from gravida.metrics.confusion import count_at
from gravida.metrics.discrimination import roc_curve
from gravida.reporting.style import places
from gravida.reporting.threshold.charts import roc_chart, roc_line, roc_marker
from gravida.reporting.threshold.lookup import Lookup, Rows, by_column, tables_of, totals
from gravida.reporting.threshold.scales import Tick
from gravida.reporting.threshold.wording import consequences, shift_words
from gravida.reporting.wording import figure
from gravida.studies.study import RawOutputs

# Ma's range: shifts from -20% to 25%, evenly spaced. The last is the one that the paper settled on.
THRESHOLDS = np.arange(70, 24, -1) / 100
MARKED = (0, 10, 20, 30, 45)


def shift_lookup(raw: RawOutputs) -> Lookup:
    counts = count_at(raw.outcome, raw.output, THRESHOLDS)
    words = [
        consequences(threshold, table) | {"output": figure(threshold)}
        for threshold, table in zip(THRESHOLDS, tables_of(counts), strict=True)
    ]
    stops, at = list(range(len(THRESHOLDS))), np.linspace(0, 100, len(THRESHOLDS)).tolist()
    curve, [place] = roc_curve(raw.outcome, raw.output), places(["focused-network"])
    return Lookup(
        [Tick(at[stop], shift_words(THRESHOLDS[stop])) for stop in MARKED],
        Rows(THRESHOLDS.tolist(), stops, at, totals(counts), by_column(words), {"roc": roc_marker(counts)}),
        {"roc": roc_chart([roc_line("The network", curve.counts, place)])},
    )
