"""`python scripts/build_start_picture.py`: stores Start's picture, so that Start need fit nothing."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from gravida.cohorts.examples import EXAMPLES
from gravida.reporting.threshold.lookup import Exploration, Lookup
from gravida.validation.analysis import validate
from gravida.validation.screeners import Screener, model_screener

STORED = Path(__file__).parents[1] / "assets" / "start_picture.json"
OPENING_RISK = 0.1
SHOWN = ("risk", "cut", *(f"{women}-per-1000" for women in ("found", "missed", "false-alarms", "reassured")))


def births() -> Screener:
    return model_screener(validate(EXAMPLES["us-births"].cohort(), ["graph"])["graph"])


def picture(model: Screener) -> dict[str, Any]:
    """Threshold's own table, without the columns and charts that Start does not show."""
    whole = Exploration([model]).lookup
    rows = replace(
        whole.rows,
        captions={name: whole.rows.captions[name] for name in ("affected", "unaffected", "all")},
        texts={name: whole.rows.texts[name] for name in SHOWN},
        markers={},
        women=[],
    )
    lookup = Lookup(whole.ticks, rows, bars=whole.bars)
    return {"lookup": asdict(lookup), "opening": rows.thresholds.index(OPENING_RISK)}


if __name__ == "__main__":
    STORED.write_text(json.dumps(picture(births())) + "\n")
