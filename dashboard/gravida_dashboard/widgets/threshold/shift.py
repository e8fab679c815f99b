"""Ma's threshold shift on a network's raw outputs. It moves in the browser, and tells the server nothing."""

from dataclasses import asdict

from gravida.reporting.threshold.shift_lookup import opening_row, shift_lookup
from gravida.studies.study import RawOutputs
from gravida_dashboard.widgets.threshold.explorer import explorer

EXPLORER = explorer("shift")


def show_shift(raw: RawOutputs) -> None:
    lookup, chosen = asdict(shift_lookup(raw)), asdict(opening_row(raw))
    EXPLORER(
        key="shift-explorer",
        data={"lookup": lookup, "chosen": chosen, "texts": {}, "presets": [], "turn": 0, "local": True},
    )
