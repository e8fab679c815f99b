"""The command line's word for each choice. This imports nothing heavy, so that `--help` is instant."""

import re
from dataclasses import dataclass
from typing import Any

from gravida.errors import InputError
from gravida.reading.questions import Answer

SINGLE_COLUMNS = ("outcome", "event", "date", "mother", "centre")
FITTING_OPTIONS = ("seed", "weight", "imputation", "select", "smote", "discretise")
YES_NO = {"yes": True, "no": False}


@dataclass(frozen=True)
class Option:
    setting: str
    takes: str
    """Its arguments, as the help shows them."""
    help: str
    name: str = ""
    """The flag's own, where the setting's would be unclear or is taken."""

    @property
    def flag(self) -> str:
        return f"--{self.name or self.setting.replace('_', '-')}"

    @property
    def of_column(self) -> bool:
        return self.takes.startswith("COL ")

    def answer(self, words: list[str]) -> Answer:
        words = [unguarded(word) for word in words]
        column = words[0] if self.of_column else ""
        return Answer("", self.setting, self._value(words[bool(column) :]), column)

    def _value(self, words: list[str]) -> Any:
        last = self.takes.split()[-1]
        if ("|" in last and words[0] not in last.split("|")) or (last == "N" and not words[0].isdecimal()):
            raise InputError(f"{self.flag} takes {self.takes}, and not '{words[0]}'.")
        values = {
            "yes|no": YES_NO.get(words[0]),
            "CODE": (words[0],),
            "NEW": (tuple(words),),
            "LABEL": (tuple(words),),
        }
        return int(words[0]) if last == "N" else values.get(last, words[0])

    def arguments(self, value: Any, column: str = "") -> list[str]:
        """The words that give this setting this value."""
        values = tuple(value.items()) if isinstance(value, dict) else value
        start = (column,) if column else ()
        return [
            word
            for one in (values if isinstance(values, tuple | list) else (values,))
            for word in guarded(self.flag, *start, *_words(one))
        ]


def guarded(flag: str, *values: str) -> list[str]:
    """A space in front keeps a value such as -Yes from being taken for an option."""
    return [flag, *(f" {value}" if re.match(r"-(?!\d+$)", value) else value for value in values)]


def unguarded(word: str) -> str:
    return word[1:] if word.startswith(" -") else word


def _words(value: object) -> tuple[str, ...]:
    if isinstance(value, bool):
        return ("yes" if value else "no",)
    return value if isinstance(value, tuple) else (str(value),)


OPTIONS = (
    Option("sheet", "NAME", "the sheet of a workbook, or the file of a zip archive"),
    Option("header_row", "N", "the header's row; 0 if there is none"),
    Option("keep_foot", "yes|no", "whether rows that look like totals or notes are women"),
    Option("hidden_rows", "read|skip", "what to do with the rows that a sheet hides"),
    Option("encoding", "NAME", "the encoding of a text file that is not Unicode, such as cp1250"),
    Option("day_first", "yes|no", "whether 01/02 is the first of February"),
    Option("decimal", ".|,", "the decimal mark"),
    Option("visits", "rows|columns", "a REDCap export's visits: a row each, or side by side"),
    Option("kind", "COL number|binary|category|date|text", "what a column holds"),
    Option("missing", "COL CODE", "a value that means missing"),
    Option("genuine", "COL CODE", "a value that only looks like a mark for missing"),
    Option("replacements", "COL OLD NEW", "read one text as another", "replace"),
    Option("value_labels", "COL CODE LABEL", "read a code as its label", "value-label"),
    Option("unfilled", "COL missing|no", "what this REDCap checkbox means on a form that was not filled in"),
    Option("uncalculated", "COL missing", "read its formulas that were never calculated as missing"),
    Option("stray_text", "COL missing", "read all text among its numbers as missing"),
    Option("impossible", "COL missing|keep", "what to do with its impossible values"),
    Option("measure", "COL KEY[:UNIT]", "the known variable that it is, such as weight:lb"),
    Option("also", "COL KEY[:UNIT]", "in a clinic list, a further reading that can raise an alert"),
    Option("stands_for", "COL NAME", "in a file for a fitted model, the model's own name for it"),
    Option("unit", "COL UNIT", "the unit of its bare numbers"),
    Option("model_unit", "COL UNIT", "the unit of the model's own values, where its file stated none"),
    Option("on_scale", "COL yes|no", "whether its values are right, though far from those expected"),
    Option("weeks_and_days", "COL yes|no", "whether 12.3 is 12 weeks and 3 days"),
    Option("from_one", "COL yes|no", "whether its count of births includes this pregnancy"),
    Option("decimal", "COL .|,", "the decimal mark of this column alone", "decimal-of"),
    Option("event", "COL VALUE", "its value for an affected woman, where it is the outcome", "event-of"),
    Option("label", "COL TEXT", "its name in plain words, for the report and the clinic"),
    Option("level_labels", "COL LEVEL LABEL", "likewise, for one of its levels", "level-label"),
    Option("identifier", "COL yes|no", "whether it identifies a woman"),
)
