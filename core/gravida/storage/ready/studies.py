"""Each study's quick run on its simulated cohort, as it ships."""

import json
from dataclasses import asdict
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import gravida
from gravida.cohorts.cohort import Cohort
from gravida.spec.serialising import from_json
from gravida.studies.runner import STUDIES, StudyRun
from gravida.studies.study import Chart, Exhibit, RawOutputs, Results

ASSET = "ready/study-{}.json"
# A study keeps no model that could be trained again and checked, so it is known by the code that ran it.
SOURCES = ("studies/*.py", "studies/{}/*.py", "cohorts/simulated/{}.py", "estimators/**/*.py")


def code_digest(name: str) -> str:
    root = Path(gravida.__file__).parent
    paths = (path for pattern in SOURCES for path in root.glob(pattern.format(name.replace("-", "_"))))
    return sha256("".join(sorted(path.read_text("utf-8") for path in paths)).encode()).hexdigest()


def study_json(run: StudyRun) -> str:
    cohort, results, raw = run.cohort, run.results, run.results.raw_outputs
    record = {
        "code": code_digest(run.study.name),
        "cohort": {"name": cohort.name, "outcome_name": cohort.outcome_name, "event": cohort.event},
        "women": [
            cohort.events,
            len(cohort) - cohort.events - cohort.unknown_outcomes,
            cohort.unknown_outcomes,
        ],
        "repeats": run.repeats,
        "headline": results.headline,
        "models": results.models,
        "exhibits": [
            [each.title, each.note, each.table.to_dict("list"), each.chart and asdict(each.chart)]
            for each in results.exhibits
        ],
        "raw_outputs": raw and [raw.outcome, raw.output],
    }
    return json.dumps(record, default=lambda number: number.tolist()) + "\n"


@cache
def ready_study(name: str) -> StudyRun | None:
    """None where it was run by other code than today's. Its cohort has outcomes, and no variables."""
    asset = files("gravida_assets").joinpath(ASSET.format(name))
    record = json.loads(asset.read_text("utf-8")) if asset.is_file() else {}
    if record.get("code") != code_digest(name):
        return None
    outcome = np.repeat([1, 0, np.nan], record["women"])
    values = pd.DataFrame(index=range(len(outcome)))
    cohort = Cohort(**record["cohort"], variables=(), values=values, outcome=outcome, simulated=True)
    return StudyRun(STUDIES[name], cohort, record["repeats"], _results(record))


def _results(record: dict[str, Any]) -> Results:
    exhibits = tuple(
        Exhibit(title, note, pd.DataFrame(table), chart and from_json(Chart, chart))
        for title, note, table, chart in record["exhibits"]
    )
    raw = record["raw_outputs"] and RawOutputs(*np.array(record["raw_outputs"]))
    return Results(record["headline"], record["models"], exhibits, raw)
