"""A small invented cohort, and ways to write it down."""

from gravida.reading.choices import ReadingChoices
from gravida.reading.table import read_table

HEADER = ["Clinic", "Age (years)", "BMI", "Income", "Booked", "Smoker", "Outcome"]
ROWS = [
    ["Zürich", "31", "22.5", "34500", "2021-03-14", "yes", "0"],
    ["Leeds", "28", "31.25", "2980", "2021-04-02", "no", "1"],
    ["Zürich", "40", "", "41000", "2021-11-25", "no", "0"],
    ["Leeds", "22", "19.8", "1250000", "2022-01-05", "yes", "0"],
    ["Leeds", "35", "27.1", "18900", "2022-06-30", "no", "1"],
]


def written(rows=ROWS, header=HEADER, delimiter=",", end="\n", above=(), below=()):
    lines = [*above, *(delimiter.join(row) for row in (header, *rows)), *below]
    return end.join(lines) + end


def with_column(name, cells):
    place = HEADER.index(name)
    return [[*row[:place], cell, *row[place + 1 :]] for row, cell in zip(ROWS, cells, strict=True)]


def table_of(columns, choices=None):
    """A table from columns of text. A first column keeps rows of gaps from being empty rows."""
    columns = {"Site": ["north"] * len(next(iter(columns.values()))), **columns}
    rows = zip(*columns.values(), strict=True)
    return read_table(written(rows, list(columns), "\t").encode(), choices=choices or ReadingChoices())


def answered(columns, code, answer=0):
    """The table once its only question, which must be of this code, has had this answer."""
    (question,) = table_of(columns).questions
    assert question.code == code
    table = table_of(columns, ReadingChoices().answer(question.answers[answer]))
    assert not table.questions
    return table
