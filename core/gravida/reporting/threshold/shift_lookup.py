"""All that the slider over a network's raw outputs can show, for a browser to look up."""

from gravida.metrics.confusion import Confusion, count_at
from gravida.metrics.discrimination import roc_curve
from gravida.reporting.threshold.charts import roc_chart, roc_line
from gravida.reporting.threshold.lookup import Lookup, Rows, Slider, rows_at
from gravida.reporting.threshold.scales import raw_shift_scale
from gravida.reporting.threshold.wording import consequences
from gravida.reporting.wording import figure
from gravida.studies.study import RawOutputs

SCALE = raw_shift_scale()


def shift_lookup(raw: RawOutputs) -> Lookup:
    slider = Slider(list(range(len(SCALE.thresholds))), SCALE.ticks)
    chart = roc_chart([roc_line("The network", roc_curve(raw.outcome, raw.output).counts)])
    return Lookup({"shift": slider}, {"roc": chart}, _rows(raw, slice(None)))


def opening_row(raw: RawOutputs) -> Rows:
    """The furthest shift, which is the one that the paper settled on."""
    return _rows(raw, slice(-1, None))


def _rows(raw: RawOutputs, stops: slice) -> Rows:
    thresholds = SCALE.thresholds[stops]
    return rows_at(
        thresholds, count_at(raw.outcome, raw.output, thresholds), {"shift": SCALE}, wording=_words
    )


def _words(threshold: float, counts: Confusion[float]) -> dict[str, str]:
    return consequences(threshold, counts) | {"output": figure(threshold)}
