"""Printing, one way for every command."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, is_dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from gravida.cohorts.findings import Finding


def print_json(result: Mapping[str, Any]) -> None:
    print(json.dumps(_defined(result), indent=2, allow_nan=False))


def _defined(value: Any) -> Any:
    """JSON has no NaN: an undefined figure is null. A record, such as a finding, is an object."""
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, Mapping):
        return {key: _defined(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_defined(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_csv(frame: pd.DataFrame) -> None:
    from gravida.reading.csv_export import to_csv

    sys.stdout.flush()
    sys.stdout.buffer.write(to_csv(frame).encode(errors="backslashreplace"))
    sys.stdout.flush()


def print_table(table: pd.DataFrame) -> None:
    print(table.to_string(index=False, na_rep=""), end="\n\n")


def print_findings(findings: Sequence[Finding]) -> None:
    for finding in findings:
        print(f"- {finding.message} {finding.remedy}".rstrip())
