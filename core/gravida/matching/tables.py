"""New women as a table: from a data frame, or from one woman's answers as a list of one."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from gravida.reading.choices import ReadingChoices
from gravida.reading.formats.grid import TEXT, Grid
from gravida.reading.formats.layout import Layout
from gravida.reading.formats.sources import cell_text
from gravida.reading.table import Table, Untyped, read_columns, read_table


def as_table(women: Table | pd.DataFrame) -> Table:
    return women if isinstance(women, Table) else read_table(women)


def list_of_one(answers: Mapping[str, object], choices: ReadingChoices) -> Table:
    """Text may carry a unit, as "150 lb" does. A blank or None is a gap."""
    for name, value in answers.items():
        if isinstance(value, float) and choices.column(name).weeks_and_days is None:
            choices = choices.with_column(name, weeks_and_days=False)
    cells = {name: pa.array([cell_text(value)], TEXT) for name, value in answers.items()}
    return read_columns(Untyped("", Layout(cells, np.array([1]), {}, ()), Grid([])), choices.lenient())
