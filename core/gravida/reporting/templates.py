"""The packaged templates. In HTML, every value is escaped."""

import re
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

_TEMPLATES = Environment(
    loader=PackageLoader("gravida_assets", "."),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_FIGURES_IN_BRACKETS = re.compile(r"\((?:n = |[−\d][\d.,%]* to )[^()<>]{1,12}\)")


def cell_text(value: Any) -> str:
    if pd.isna(value):
        return ""
    # The terms of a spline nearly cancel, so its coefficients need more digits than a reader does.
    return f"{value:.8g}" if isinstance(value, float) else str(value)


def table_html(table: pd.DataFrame) -> str:
    """Its text is escaped, and no line ends inside an interval or a count."""
    # pandas strips a cell's leading space, which here indents a category's levels.
    table = table.replace("^\u2003", "\u2060\u2003", regex=True)
    markup = table.to_html(index=False, border=0, na_rep="", float_format=cell_text, justify="left")
    return _FIGURES_IN_BRACKETS.sub(r'<span class="unbroken">\g<0></span>', markup)


def render(name: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"templates/{name}").render(values, table_html=table_html)
