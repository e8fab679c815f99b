"""Questionnaire items added up into one indicator, as Luo et al. (2017) do."""

from collections.abc import Mapping, Sequence

import numpy as np

from gravida.errors import InputError
from gravida.reading.columns.column import Column
from gravida.reading.notation import find_name
from gravida.reading.questions import Answer, Change, Question
from gravida.variables.variable import Variable
from gravida.wording import listed, quoted


def is_score(variable: Variable) -> bool:
    return variable.kind in ("binary", "number") and not variable.unit


def add_up(name: str, items: Sequence[Column]) -> Column:
    """Yes counts 1. A gap in an item leaves a gap, and the sum inherits its items' questions."""
    values = np.sum([item.values for item in items], axis=0)
    names = listed([quoted(item.variable.name) for item in items])
    return Column(
        Variable(name, "number"),
        None,
        values,
        (Change(name, f"Added up from {names}", int(np.isfinite(values).sum())),),
        tuple(question for item in items for question in item.questions),
        {at: f"in {quoted(item.variable.name)}, {why}" for item in items for at, why in item.faults.items()},
    )


def derive_sums(columns: Mapping[str, Column], sums: Mapping[str, Sequence[str]]) -> dict[str, Column]:
    """A sum that cannot be made blocks only its own use. A file with the total and no items keeps its own."""
    derived: dict[str, Column] = {}
    for name, items in sums.items():
        found = [find_name(item, columns) for item in items]
        if not name.strip() or len(items) < 2:
            raise InputError("A sum needs a name, and two or more items to add up.")
        if len({match or item for match, item in zip(found, items, strict=True)}) < len(items):
            raise InputError(f"The sum {quoted(name)} names an item twice. Name each once.")
        if find_name(name, [*columns, *derived]):
            if all(found):
                raise InputError(f"The file already has a column {quoted(name)}. Rename it, or the sum.")
        elif question := _obstacle(name, items, columns):
            gaps = np.full(len(next(iter(columns.values())).values), np.nan)
            derived[name] = Column(Variable(name, "number"), None, gaps, questions=(question,))
        else:
            derived[name] = add_up(name, [columns[item] for item in found if item])
    return derived


def _obstacle(name: str, items: Sequence[str], columns: Mapping[str, Column]) -> Question | None:
    start = f"{quoted(name)} cannot be added up"
    for item in items:
        if not (found := find_name(item, columns)):
            return Question("sum", name, f"{start}: the file has no column {quoted(item)}. Add that column.")
        if (variable := columns[found].variable).unit:
            return Question("sum", name, f"{start}: {quoted(item)} is a measurement. Leave it out.")
        if not is_score(variable):
            message = f"{start}: {quoted(item)} holds neither numbers nor yes and no."
            return Question(
                "sum", name, message, (), (Answer("Read it as numbers", "kind", "number", found),)
            )
    return None
