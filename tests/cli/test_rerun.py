"""The report, its predictions, its command and `gravida rerun` give the same numbers."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

import gravida as package
from gravida.reading.choices import ReadingChoices
from gravida.reading.questions import Answer
from gravida.reporting.report.predictions import predictions_csv
from gravida.spec.command_line import command_line
from gravida.storage.saved.files import save
from gravida.validation.comparators import Comparators, OwnColumn
from gravida_cli import destinations
from tests.cli.commands import gravida
from tests.dashboard.working import FILE, SECOND, THIRD, file_of, fitted_workspace, recalibrate, women


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Of a report, only the predictions are written, since its figures are slow."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        destinations,
        "report_files",
        lambda results, *_: {"predictions.csv": predictions_csv(results).encode()},
    )
    Path("second").mkdir()
    for name, content in {"ward.csv": FILE, "later.csv": SECOND, "second/ward.csv": THIRD}.items():
        Path(name).write_bytes(content)


def with_awkward_names(space):
    space.choose(subgroups=("-ward",), comparators=Comparators(own=(OwnColumn("-other", "lower"),)))
    space.flag(prevalence=0.04, rule=package.Rule("sensitivity", 0.75))


def with_a_namesake_in_its_place(space):
    space.add_second(THIRD, "ward.csv", ReadingChoices().answer(Answer("", "missing", ("58",), "mheight")))


def recalibrated_to_the_namesake(space):
    recalibrate(space, THIRD, "ward.csv")


@pytest.mark.parametrize(
    "then",
    [
        with_awkward_names,
        with_a_namesake_in_its_place,
        recalibrated_to_the_namesake,
        lambda space: space.choose(second=None),
    ],
)
def test_the_command_and_the_rerun_give_the_pages_predictions(then):
    space = fitted_workspace("graph", "logistic")
    recalibrate(space)
    then(space)
    results = space.work.run.results
    assert gravida(*shlex.split(command_line(results.spec))[1:]).code == 0
    save(results, "all.gravida")
    files = ["ward.csv", *([results.spec.second_path] if results.spec.second else [])]
    assert gravida("rerun", "all.gravida", *reversed(files), "--report", "again").code == 0
    for report in ("report", "again"):
        assert Path(report, "predictions.csv").read_bytes().decode() == predictions_csv(results)


@pytest.fixture
def first():
    options = "--outcome ill --predictors marker mheight --folds 2 --repeats 1 --marker mheight higher"
    second = "--second-cohort later.csv --recalibrate --choose logistic"
    return gravida("validate", "ward.csv", *f"{options} {second} --save all.gravida --json".split())


def test_a_rerun_prints_what_was_first_printed_whatever_the_files_are_called(first):
    Path("ward.csv").rename("renamed.csv")
    again = gravida("rerun", "all.gravida", "renamed.csv", "later.csv", "--json")
    assert json.loads(again.out) == json.loads(first.out)
    assert "the same" in again.err


@pytest.mark.parametrize(
    ("files", "named"),
    [
        (["edited.csv", "later.csv"], "edited.csv"),
        (["ward.csv", "second/ward.csv"], "later.csv"),
        (["ward.csv"], "later.csv"),
        (["ward.csv", "later.csv", "edited.csv"], "edited.csv"),
    ],
)
def test_a_rerun_refuses_other_content_and_names_the_file(first, files, named):
    Path("edited.csv").write_bytes(FILE.replace(b"east", b"west", 1))
    refused = gravida("rerun", "all.gravida", *files)
    assert (refused.code, refused.out, named in refused.err) == (2, "", True)


def test_a_model_saved_without_its_file_is_rerun_on_the_same_women_alone():
    cohort = package.make_cohort(package.read_table(women()), "ill", ["marker", "mheight"])
    fitted = package.validate(cohort, ["logistic"], package.CrossValidation(2, 1))["logistic"]
    package.save(fitted, "one.gravida")
    again = json.loads(gravida("rerun", "one.gravida", "ward.csv", "--json").out)
    assert again["models"]["logistic"]["auroc"] == fitted.held_out.auroc.value
    Path("edited.csv").write_bytes(file_of(women().assign(mheight=lambda frame: frame["mheight"] + 1)))
    assert gravida("rerun", "one.gravida", "edited.csv").code == 2


@pytest.mark.parametrize(("role", "column"), [("date", "seen"), ("mother", "site")])
def test_a_rerun_says_which_column_the_saved_analysis_does_not_name(role, column):
    cohort = package.make_cohort(package.read_table(women()), "ill", ["marker"], **{role: column})
    split = package.DateSplit() if role == "date" else package.CrossValidation(2, 1)
    # As in format 1.
    unnamed = replace(cohort, named=package.Columns())
    package.save(package.validate(unnamed, ["logistic"], split), "one.gravida")
    refused = gravida("rerun", "one.gravida", "ward.csv")
    assert (refused.code, f"with --{role}" in refused.err) == (2, True)


def test_any_model_of_a_saved_analysis_can_score(first):
    chosen, logistic, graph = (
        gravida("score", "all.gravida", "ward.csv", *option).out
        for option in ([], ["--model", "logistic"], ["--model", "graph"])
    )
    assert chosen == logistic != graph != ""
