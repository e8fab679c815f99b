"""The answers given about a file's columns, kept for the next file with the same headers.

They hold headers, units and the names of levels, and no woman's row.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple
from functools import reduce
from hashlib import sha256
from pathlib import Path

from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.reading.choices import ReadingChoices
from gravida.reading.questions import Answer
from gravida.reading.table import Table
from gravida.storage.people import data_folder
from gravida.storage.writing import write_files

# What a column holds is true of the file, whichever model scores it.
OF_THE_FILE = ("measure", "also", "unit", "from_one", "weeks_and_days", "decimal")
# That today's values are right says nothing of tomorrow's.
NOT_KEPT = ("on_scale",)


def recall(table: Table, cohort: Cohort | None) -> list[Answer]:
    """`cohort` is that of the model which is to score the file. A damaged record only means asking again."""
    answers = []
    for path in _paths(table, cohort):
        with suppress(OSError, ValueError, TypeError, AttributeError):
            kept = [
                Answer("", setting, _frozen(value), column)
                for setting, value, column in json.loads(path.read_bytes())
            ]
            ReadingChoices.from_json(reduce(ReadingChoices.answer, kept, ReadingChoices()).to_json())
            answers += kept
    return answers


def remember(table: Table, cohort: Cohort | None, answers: Sequence[Answer]) -> None:
    """In place of any earlier ones. If they cannot be written, they are asked for again."""
    kept = [answer for answer in answers if answer.column and answer.setting not in NOT_KEPT]
    files = {
        path: json.dumps([astuple(a)[1:] for a in kept if (a.setting in OF_THE_FILE) == of_file]).encode()
        for path, of_file in zip(_paths(table, cohort), (True, False), strict=True)
    }
    with suppress(OSError, InputError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_files(files)


def folder() -> Path:
    return data_folder() / "matchings"


def _paths(table: Table, cohort: Cohort | None) -> tuple[Path, Path]:
    """Of the answers about the file, and of those about its match to this model or to the guidelines."""
    model = cohort and (cohort.name, cohort.outcome_name, len(cohort), [*map(astuple, cohort.variables)])
    of_file, of_match = (
        folder() / f"{sha256(json.dumps(key).encode()).hexdigest()}.json"
        for key in (sorted(table.cells), (sorted(table.cells), model))
    )
    return of_file, of_match


def _frozen(value: object) -> object:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
