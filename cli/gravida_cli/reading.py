"""The options that say how a file is read and which columns are used, and the way back from each choice."""

from __future__ import annotations

import re
import shlex
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from gravida.cohorts.columns import Columns, Exclusion
from gravida.errors import InputError

if TYPE_CHECKING:
    from gravida.reading.choices import ReadingChoices
    from gravida.reading.questions import Answer, Question
    from gravida.reading.table import Table

SINGLE_COLUMNS = ("outcome", "event", "date", "mother", "centre")
MOST_ANSWERS = 15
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
        from gravida.reading.questions import Answer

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
    Option("label", "COL TEXT", "its name in plain words, where it is the outcome"),
    Option("identifier", "COL yes|no", "whether it identifies a woman"),
)


def add_file(parser: ArgumentParser, nargs: str | None = None) -> None:
    parser.add_argument("file", metavar="FILE", nargs=nargs, help="a table with a row for each woman")
    add_reading(parser)


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file", "Needed only where a message asks for one.")
    for option in OPTIONS:
        takes = tuple(option.takes.split())
        group.add_argument(
            option.flag,
            dest=option.flag,
            action="append",
            nargs=len(takes),
            metavar=takes,
            help=option.help,
        )
    group.add_argument("--dictionary", metavar="FILE", help="the data dictionary of a REDCap export")
    parser.add_argument(
        "--sum",
        dest="sums",
        action="append",
        nargs="+",
        metavar=("NAME", "COL"),
        help="make a column NAME by adding up questionnaire items",
    )


def add_outcome(parser: ArgumentParser, required: bool = True) -> None:
    parser.add_argument("--outcome", required=required, metavar="COL")
    parser.add_argument("--event", metavar="VALUE", help="the outcome's value for an affected woman")


def add_columns(parser: ArgumentParser, required: bool = True) -> None:
    """A command that takes --predictors, --date or --centre adds them itself."""
    add_outcome(parser, required)
    parser.add_argument("--mother", metavar="COL", help="her identifier, to keep her pregnancies together")
    parser.add_argument(
        "--exclude",
        action="append",
        nargs="+",
        metavar=("COL", "WORD"),
        help="leave women out: COL is VALUE, COL is not VALUE, COL above N, COL below N or COL is missing",
    )


def chosen_columns(options: Namespace) -> Columns:
    given = {name: unguarded(word) for name in SINGLE_COLUMNS if (word := getattr(options, name, None))}
    return Columns(
        **given,
        predictors=tuple(map(unguarded, getattr(options, "predictors", None) or ())),
        exclusions=tuple(_exclusion(*words) for words in options.exclude or ()),
    )


def _exclusion(column: str, *words: str) -> Exclusion:
    if not words or " ".join(words) == "is missing":
        return Exclusion(column.strip(), " ".join(words))
    return Exclusion(column.strip(), " ".join(words[:-1]), words[-1])


def column_arguments(columns: Columns) -> list[str]:
    """The inverse of `chosen_columns`."""
    given = {name: getattr(columns, name) for name in SINGLE_COLUMNS}
    words = [word for name, value in given.items() if value for word in guarded(f"--{name}", value)]
    words += guarded("--predictors", *columns.predictors) if columns.predictors else []
    for exclusion in columns.exclusions:
        value = [exclusion.value] if exclusion.value else []
        words += guarded("--exclude", exclusion.column, *exclusion.comparison.split(), *value)
    return words


def reading_arguments(choices: ReadingChoices) -> list[str]:
    """The inverse of `chosen_reading`."""
    chosen = choices.to_json()
    return [
        *(guarded("--dictionary", choices.dictionary.name) if choices.dictionary else ()),
        *(
            word
            for column, settings in {"": chosen, **chosen["columns"]}.items()
            for option in OPTIONS
            if option.of_column == bool(column) and option.setting in settings
            for word in option.arguments(settings[option.setting], column)
        ),
        *(word for name, items in choices.sums.items() for word in guarded("--sum", name, *items)),
    ]


def chosen_reading(options: Namespace, saved: ReadingChoices | None = None) -> ReadingChoices:
    from gravida.reading.choices import ReadingChoices
    from gravida.reading.redcap.dictionary import read_dictionary

    choices = saved or ReadingChoices()
    for option in OPTIONS:
        for words in getattr(options, option.flag) or ():
            choices = choices.answer(option.answer(words))
    for name, *items in options.sums or ():
        if not items:
            raise InputError("--sum takes a name, and then two or more columns to add up.")
        choices = choices.with_sum(name, items)
    if options.dictionary:
        dictionary = read_dictionary(unguarded(options.dictionary), encoding=choices.encoding)
        choices = replace(choices, dictionary=dictionary, optional=choices.optional - {dictionary.name})
    # Choices are checked when they are restored, and these came from outside as well.
    if choices != (saved or ReadingChoices()):
        ReadingChoices.from_json(choices.to_json())
    return choices


def read_file(options: Namespace, saved: ReadingChoices | None = None) -> Table:
    from gravida.reading.table import read_table

    return with_every_item(read_table(options.file, choices=chosen_reading(options, saved)), options)


def with_every_item(table: Table, options: Namespace) -> Table:
    for _, *items in options.sums or ():
        for item in items:
            table.variable(item)
    return table


def second_options(words: str) -> Namespace:
    add_reading(parser := ArgumentParser(prog="gravida validate --second-reading", add_help=False))
    try:
        return parser.parse_args(shlex.split(words))
    except ValueError as error:
        raise InputError(f"--second-reading could not be read: {error}.") from None


def settling_options(question: Question) -> str:
    """A line for each answer: the option that gives it, and what it means."""
    options = {(option.setting, option.of_column): option for option in OPTIONS}
    lines = []
    for answer in question.answers[:MOST_ANSWERS]:
        if answer.setting == "event":
            words = guarded("--event", answer.value)
        else:
            words = options[answer.setting, bool(answer.column)].arguments(answer.value, answer.column)
        lines.append(f"\n  {shlex.join(words)}    ({answer.label})")
    return "".join(lines)
