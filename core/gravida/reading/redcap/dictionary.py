"""A REDCap data dictionary, read as choices about the columns of its project's raw export."""

import re
from pathlib import Path

import pandas as pd

from gravida.errors import InputError
from gravida.reading.choices import ColumnChoices, DataDictionary
from gravida.reading.formats.sources import read_grid
from gravida.reading.notation import YES_NO, amount_of, folded, name_key
from gravida.variables.variable import Kind
from gravida.wording import quoted

# Each header as the Data Dictionary page writes it, and as the API does.
_HEADERS = (
    ("Variable / Field Name", "field_name"),
    ("Field Type", "field_type"),
    ("Choices, Calculations, OR Slider Labels", "select_choices_or_calculations"),
    ("Text Validation Type OR Show Slider Number", "text_validation_type_or_show_slider_number"),
    ("Identifier?", "identifier"),
)
_KINDS: dict[str, Kind] = {
    "yesno": "binary",
    "truefalse": "binary",
    "slider": "number",
    "notes": "text",
    "file": "text",
    "sql": "category",
}
_CONTACT = re.compile(r"email|phone|zipcode|postalcode|ssn|mrn")


def read_dictionary(
    source: str | Path | bytes | pd.DataFrame, name: str = "", encoding: str | None = None
) -> DataDictionary:
    name = name or (Path(source).name if isinstance(source, str | Path) else "dictionary.csv")
    columns = {name_key(cells[0].as_py()): cells[1:] for cells in read_grid(source, None, encoding).columns}
    wanted = []
    for shown, short in _HEADERS:
        if (cells := columns.get(name_key(shown), columns.get(name_key(short)))) is None:
            raise InputError(
                f"{name} is not a REDCap data dictionary: it has no column {quoted(shown)}. "
                "Download one from the project's Data Dictionary page."
            )
        wanted.append([cell.strip() for cell in cells.to_pylist()])
    fields: dict[str, ColumnChoices] = {}
    rows = (row for row in zip(*wanted, strict=True) if row[0])
    for place, (field, control, options, validation, flag) in enumerate(rows):
        labels = _labels(options) if control in ("radio", "dropdown", "checkbox") else {}
        boxes = [f"{field}___{re.sub(r'[^a-z0-9]', '_', code.lower())}" for code in labels]
        # The first field of a project is its record's number.
        if place == 0 or YES_NO.get(folded(flag)) or _CONTACT.match(validation):
            chosen = ColumnChoices(identifier=True)
        else:
            chosen = _choices(control, labels, validation)
        fields |= dict.fromkeys(boxes if control == "checkbox" else [field], chosen)
    return DataDictionary(name, fields)


def _labels(options: str) -> dict[str, str]:
    """From "0, No | 1, Yes". A label may hold commas, and HTML."""
    pairs = (option.partition(",") for option in re.split(r"\||\n", options) if "," in option)
    return {
        code.strip(): " ".join(re.sub(r"</?[a-z][^<>]*>", "", label).split()) or code.strip()
        for code, _, label in pairs
    }


def _choices(control: str, labels: dict[str, str], validation: str) -> ColumnChoices:
    if control == "checkbox":
        return ColumnChoices(kind="binary", identifier=False)
    if labels:
        return ColumnChoices(kind=_kind_of_labels(labels), identifier=False, value_labels=labels)
    if validation.startswith("date"):
        return ColumnChoices(kind="date")
    if validation.startswith(("integer", "number")):
        return ColumnChoices(kind="number")
    return ColumnChoices(kind=_KINDS.get(control))


def _kind_of_labels(labels: dict[str, str]) -> Kind:
    words = [folded(label) for label in labels.values()]
    if all(word in YES_NO for word in words):
        return "binary"
    return "number" if all(map(amount_of, words)) else "category"
