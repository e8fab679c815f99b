"""The options that say how a file is read: one for each of the reading choices."""

from __future__ import annotations

import shlex
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gravida.errors import InputError

if TYPE_CHECKING:
    from gravida.cohorts.choices import ReadingChoices
    from gravida.cohorts.questions import Answer, Question
    from gravida.cohorts.table import Table

YES_NO = {"yes": True, "no": False}


@dataclass(frozen=True)
class Option:
    setting: str
    takes: str
    """Its arguments, as the help shows them."""
    help: str

    @property
    def flag(self) -> str:
        return "--replace" if self.setting == "replacements" else f"--{self.setting.replace('_', '-')}"

    def answer(self, words: list[str]) -> Answer:
        from gravida.cohorts.questions import Answer

        column = words[0] if self.takes.startswith("COL ") else ""
        return Answer("", self.setting, self._value(words[bool(column) :]), column)

    def _value(self, words: list[str]) -> Any:
        last = self.takes.split()[-1]
        if ("|" in last and words[0] not in last.split("|")) or (last == "N" and not words[0].isdecimal()):
            raise InputError(f"{self.flag} takes {self.takes}, and not '{words[0]}'.")
        values = {"yes|no": YES_NO.get(words[0]), "CODE": (words[0],), "NEW": (tuple(words),)}
        return int(words[0]) if last == "N" else values.get(last, words[0])

    def spelled(self, answer: Answer) -> str:
        """The words that give this answer."""
        values = answer.value if isinstance(answer.value, tuple) else (answer.value,)
        start = [self.flag, answer.column] if answer.column else [self.flag]
        return " ".join(shlex.join([*start, *_words(value)]) for value in values)


def _words(value: object) -> tuple[str, ...]:
    if isinstance(value, bool):
        return ("yes" if value else "no",)
    return value if isinstance(value, tuple) else (str(value),)


OPTIONS = (
    Option("sheet", "NAME", "the sheet of a workbook, or the file of a zip archive"),
    Option("header_row", "N", "the header's row; 0 if there is none"),
    Option("keep_foot", "yes|no", "whether rows that look like totals or notes are women"),
    Option("day_first", "yes|no", "whether 01/02 is the first of February"),
    Option("decimal", ".|,", "the decimal mark"),
    Option("visits", "rows|columns", "a REDCap export's visits: a row each, or side by side"),
    Option("kind", "COL number|binary|category|date|text", "what a column holds"),
    Option("missing", "COL CODE", "a value that means missing"),
    Option("genuine", "COL CODE", "a value that only looks like a mark for missing"),
    Option("replacements", "COL OLD NEW", "read one text as another"),
    Option("stray_text", "COL missing", "read all text among its numbers as missing"),
    Option("impossible", "COL missing|keep", "what to do with its impossible values"),
    Option("measure", "COL KEY[:UNIT]", "the known variable that it is, such as weight:lb"),
    Option("unit", "COL UNIT", "the unit of its bare numbers"),
    Option("weeks_and_days", "COL yes|no", "whether 12.3 is 12 weeks and 3 days"),
    Option("identifier", "COL yes|no", "whether it identifies a woman"),
)


def add_file(parser: ArgumentParser, nargs: str | None = None) -> None:
    parser.add_argument("file", metavar="FILE", nargs=nargs, help="a table with a row for each woman")
    group = parser.add_argument_group("reading the file", "Needed only where a message asks for one.")
    for option in OPTIONS:
        takes = tuple(option.takes.split())
        group.add_argument(
            option.flag,
            dest=option.setting,
            action="append",
            nargs=len(takes),
            metavar=takes,
            help=option.help,
        )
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


def read_file(options: Namespace, saved: ReadingChoices | None = None) -> Table:
    from gravida.cohorts.choices import ReadingChoices
    from gravida.cohorts.table import read_table

    choices = saved or ReadingChoices()
    for option in OPTIONS:
        for words in getattr(options, option.setting) or ():
            choices = choices.answer(option.answer(words))
    for name, *items in options.sums or ():
        if not items:
            raise InputError("--sum takes a name, and then two or more columns to add up.")
        choices = choices.with_sum(name, items)
    # Choices are checked when they are restored, and these came from outside as well.
    table = read_table(options.file, choices=ReadingChoices.from_json(choices.to_json()))
    for name in choices.columns.keys() - (saved.columns if saved else ()):
        table.variable(name)
    for _, *items in options.sums or ():
        for item in items:
            table.variable(item)
    return table


def settling_options(question: Question) -> str:
    """A line for each answer: the option that gives it, and what it means."""
    options = {option.setting: option for option in OPTIONS}
    lines = []
    for answer in question.answers:
        if answer.setting == "event":
            spelled = shlex.join(["--event", answer.value])
        else:
            spelled = options[answer.setting].spelled(answer)
        lines.append(f"\n  {spelled}    ({answer.label})")
    return "".join(lines)
