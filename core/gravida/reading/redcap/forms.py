"""REDCap exports an unticked box as 0, even where nobody ever opened the form."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gravida.arrays import Flags
from gravida.reading.choices import ReadingChoices
from gravida.reading.formats.grid import TEXT, filled, with_text
from gravida.reading.formats.layout import Layout
from gravida.reading.notation import field_and_visit
from gravida.reading.questions import Answer, Change, Question
from gravida.wording import in_rows, quoted

_BOX = re.compile(r"\w+___\w+|.*\(choice=.*\)")
_STATUS = re.compile(r"\w+_complete|Complete\?( \(\d+\))?")


def is_redcap_export(headers: Iterable[str]) -> bool:
    """A raw one, which a data dictionary describes."""
    return any(re.fullmatch(r"redcap_\w+|\w+_complete|\w+___\w+", field_and_visit(h)[0]) for h in headers)


def settle_unfilled_forms(layout: Layout, choices: ReadingChoices) -> Layout:
    """Many projects never mark a form complete, so only the user knows what such a 0 means."""
    cells, changes, questions = dict(layout.cells), list(layout.changes), list(layout.questions)
    for name, status, unfilled in _unfilled_boxes(layout.cells):
        chosen = choices.column(name).unfilled
        if chosen == "no" or not unfilled.any():
            continue
        cells[name] = with_text(cells[name], np.flatnonzero(unfilled), "")
        rows = layout.rows[unfilled].tolist()
        if chosen:
            changes.append(Change(name, "Read the boxes of unfilled forms as missing, as chosen", len(rows)))
            continue
        message = (
            f"{quoted(name)} is unticked in {in_rows(rows)}, but {quoted(status)} says that the form is "
            "incomplete, and none of its boxes is ticked. It may never have been opened. Say how to read it."
        )
        answers = (
            Answer("The answer is unknown", "unfilled", "missing", name),
            Answer("The answer is no", "unfilled", "no", name),
        )
        questions.append(Question("unfilled_form", name, message, tuple(rows), answers))
    return replace(layout, cells=cells, changes=tuple(changes), questions=tuple(questions))


def _unfilled_boxes(cells: Mapping[str, pa.Array]) -> Iterator[tuple[str, str, Flags]]:
    """A form ends with its status. What stands before its first box may belong to another form."""
    forms: dict[str, dict[str, bool]] = defaultdict(dict)
    for name in cells:
        field, visit = field_and_visit(name)
        if _STATUS.fullmatch(field) and (form := forms.pop(visit, {})):
            unticked = {box: _is_one_of(cells[box], "0", "Unchecked") for box in form if form[box]}
            answered = [filled(cells[other]) & ~unticked.get(other, np.False_) for other in form]
            unfilled = _is_one_of(cells[name], "", "0", "Incomplete") & ~np.any(answered, axis=0)
            yield from ((box, name, unfilled & flags) for box, flags in unticked.items())
        elif (is_box := bool(_BOX.fullmatch(field))) or visit in forms:
            forms[visit][name] = is_box


def _is_one_of(cells: pa.Array, *texts: str) -> Flags:
    return pc.is_in(pc.utf8_trim_whitespace(cells), pa.array(texts, TEXT)).to_numpy(zero_copy_only=False)
