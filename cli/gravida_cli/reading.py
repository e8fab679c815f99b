"""The options that say how a file is read and which columns are used."""

from __future__ import annotations

import shlex
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from gravida.cohorts.columns import Columns, Exclusion
from gravida.errors import InputError
from gravida.reading.conditions import Condition
from gravida.spec.options import OPTIONS, SINGLE_COLUMNS, guarded, unguarded
from gravida_cli.status import show_progress

if TYPE_CHECKING:
    from gravida.reading.choices import ReadingChoices
    from gravida.reading.questions import Question
    from gravida.reading.table import Table

MOST_ANSWERS = 15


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
    for flag, explanation in (
        ("--define", "make a yes/no column: NAME COL CONDITION [VALUE]; repeat NAME, and all must hold"),
        ("--define-any", "the same, where one of NAME's conditions is enough"),
    ):
        parser.add_argument(flag, action="append", nargs="*", default=[], metavar="WORD", help=explanation)


def add_columns(parser: ArgumentParser, required: bool = True) -> None:
    """A command that takes --predictors, --date or --centre adds them itself."""
    parser.add_argument("--outcome", required=required, metavar="COL")
    parser.add_argument("--event", metavar="VALUE", help="the outcome's value for an affected woman")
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
        exclusions=tuple(Exclusion(*_condition(*words)) for words in options.exclude or ()),
    )


def _condition(column: str, *words: str) -> tuple[str, str, str]:
    if not words or " ".join(words) == "is missing":
        return column.strip(), " ".join(words), ""
    return column.strip(), " ".join(words[:-1]), words[-1]


def _with_definitions(choices: ReadingChoices, options: Namespace) -> ReadingChoices:
    """Given no condition, --define-any applies to the name that follows it, or to every --define."""
    stated: dict[str, list[Condition]] = {}
    of_any = [words for words in options.define_any if len(words) > 1]
    for words in (*options.define, *of_any):
        if len(words) < 3:
            raise InputError(
                "--define takes a name, a column and a condition: --define Preterm weeks below 37"
            )
        stated.setdefault(words[0].strip(), []).append(Condition(*_condition(*words[1:])))
    if both := {words[0].strip() for words in options.define} & {words[0].strip() for words in of_any}:
        raise InputError(
            f"'{min(both)}' is under both --define and --define-any. To mix 'and' with 'or', "
            "define one part under a name of its own, and use that name as a column in the other."
        )
    marked = {words[0].strip() for words in options.define_any if words}
    if undefined := marked - {*stated}:
        raise InputError(f"--define-any '{min(undefined)}' needs a column and a condition.")
    for name, conditions in stated.items():
        choices = choices.define(name, *conditions, any_of=name in marked or [] in options.define_any)
    return choices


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
    choices = _with_definitions(choices, options)
    if options.dictionary:
        dictionary = read_dictionary(unguarded(options.dictionary), encoding=choices.encoding)
        choices = replace(choices, dictionary=dictionary, optional=choices.optional - {dictionary.name})
    # Choices are checked when they are restored, and these came from outside as well.
    if choices != (saved or ReadingChoices()):
        ReadingChoices.from_json(choices.to_json())
    return choices


def read_file(options: Namespace, saved: ReadingChoices | None = None) -> Table:
    from gravida.reading.table import read_table

    table = read_table(options.file, choices=chosen_reading(options, saved), progress=show_progress)
    show_progress(1)
    return with_every_item(table, options)


def with_every_item(table: Table, options: Namespace) -> Table:
    for _, *items in options.sums or ():
        for item in items:
            table.variable(item)
    for name, *condition in filter(None, (*options.define, *options.define_any)):
        for column in condition[:1]:
            table.variable(column.strip())
        for question in table.columns[table.variable(name.strip()).name].questions:
            if question.code == "definition":
                raise InputError(question.message)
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
