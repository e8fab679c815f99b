"""Ma's threshold shift on a network's raw outputs. It moves in the browser, and tells the server nothing."""

import json
from dataclasses import asdict

from gravida.reporting.threshold.shift_lookup import shift_lookup
from gravida.studies.study import RawOutputs
from gravida_dashboard.widgets.threshold.component import component

SHIFT = component("shift", style="threshold", script="local_slider")


def show_shift(raw: RawOutputs) -> None:
    """It opens on the furthest shift, which is the one that the paper settled on."""
    lookup = shift_lookup(raw)
    table = json.dumps({"lookup": asdict(lookup), "opening": lookup.rows.stops[-1]})
    SHIFT(key="shift-explorer", data={"table": table})
