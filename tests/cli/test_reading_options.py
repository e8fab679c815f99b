import json
import shlex
from argparse import ArgumentParser
from dataclasses import fields, replace

from gravida import Columns, Condition, Exclusion, ReadingChoices
from gravida.reading.choices import ColumnChoices
from gravida.reading.redcap.dictionary import read_dictionary
from gravida.spec.command_line import column_arguments, reading_arguments
from gravida_cli import reading
from tests.cli.commands import gravida
from tests.reading.redcap import DICTIONARY
from tests.shared_files import shared


def parsed(words):
    parser = ArgumentParser()
    reading.add_file(parser)
    reading.add_columns(parser)
    parser.add_argument("--predictors", nargs="+")
    parser.add_argument("--date")
    parser.add_argument("--centre")
    return parser.parse_args(["file.csv", *shlex.split(shlex.join(words))])


def test_every_choice_comes_back_from_its_arguments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dictionary.csv").write_text(DICTIONARY)
    column = ColumnChoices(
        *("number", False, "weight", "hba1c", "wt", "lb", "kg", True, ",", ("-9", "-", "not done")),
        *({"-Yes": "yes", "<7": ""}, ("NA",)),
        *("missing", "keep", False, True, "2", "Her weight"),
        *({"-1": "Not asked", "1": "Black, African"}, "no", "missing", {"-1": "Unasked"}),
    )
    choices = ReadingChoices(
        *("Sheet 2", 0, True, False, ",", "rows"),
        {
            # A column is a known variable or a further reading, and never both.
            "Mother's weight": replace(column, also=None),
            "Repeat": replace(column, measure=None),
            "Age": ColumnChoices(measure=""),
        },
        {"Illness": ("Cold", "Rash")},
        *("cp1250", "skip", read_dictionary("dictionary.csv")),
    )
    conditions = Condition("GDM?", "is not", "-Yes"), Condition("Age", "is missing")
    choices = choices.define("Both", *conditions).define("One of them", *conditions, any_of=True)
    for value in (column, choices):
        settings = [field.name for field in fields(value) if field.name != "optional"]
        assert all(getattr(value, name) != getattr(type(value)(), name) for name in settings)
    comparisons = [("is", "-Yes"), ("is not", "not known"), ("above", "-1.5"), ("is missing",)]
    exclusions = tuple(Exclusion("Twins?", *comparison) for comparison in comparisons)
    columns = Columns("GDM?", "-Yes", ("Age", "Body mass"), "Year", "ID", "Clinic", exclusions)
    options = parsed([*reading_arguments(choices), *column_arguments(columns)])
    assert reading.chosen_reading(options) == choices
    assert reading.chosen_columns(options) == columns


def test_a_columns_decimal_mark_is_settled_by_the_option_that_is_named(tmp_path):
    (file := tmp_path / "doses.tsv").write_text("Dose\tIll\n1,234\tyes\n2,345\tno\n")
    [finding] = json.loads(gravida("inspect", file, "--json").out)["findings"]
    option = shlex.split(finding["remedy"].splitlines()[1].partition("    (")[0])
    assert json.loads(gravida("inspect", file, "--json", *option).out)["columns"][0]["mean"] == 1789.5


def test_an_exclusion_answers_its_finding():
    command = ("inspect", shared("data/us_births_2022.csv.gz"), "--outcome", "hbp_gest", "--json")
    before, after = (
        json.loads(gravida(*command, *more).out) for more in ((), ("--exclude", "hbp_pre", "is", "Y"))
    )
    assert "rules_out" in [finding["code"] for finding in before["findings"]]
    assert "rules_out" not in [finding["code"] for finding in after["findings"]]
    assert (after["rows"], after["events"]) == (20_000 - after["excluded"][0]["women"], 1728)
    assert gravida(*command, "--exclude", "hbp_pre").code == 2
