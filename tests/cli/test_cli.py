import io
import json
import shlex

import pandas as pd
import pytest

from tests.cli.commands import gravida
from tests.real_cohorts import OPT
from tests.shared_files import shared

MODEL_KEYS = {
    *("auroc", "auroc_low", "auroc_high", "brier", "observed_expected", "calibration_intercept"),
    *("calibration_slope", "threshold", "flagged_share"),
}


def small_file(tmp_path, outcome=lambda row: "yes" if row % 4 == 0 else "no", hb=lambda row: 11 + row % 3):
    path = tmp_path / "small.csv"
    path.write_text("hb,affected\n" + "".join(f"{hb(row)},{outcome(row)}\n" for row in range(60)))
    return path


def validate_small(path, *more):
    return gravida(
        "validate", path, "--outcome", "affected", "--predictors", "hb", "--model", "logistic", *more
    )


def test_inspect_counts_the_opt_trial():
    path = shared("data/opt_trial.csv")
    result = json.loads(gravida("inspect", path, "--outcome", "Pre.eclamp", "--json").out)
    assert (result["rows"], result["events"], result["unknown_outcomes"]) == (823, 52, 28)
    bmi = next(column for column in result["columns"] if column["name"] == "BMI")
    assert (bmi["missing"], bmi["mean"]) == (73, pytest.approx(pd.read_csv(path)["BMI"].mean()))


def test_validate_save_and_score_the_opt_trial(tmp_path):
    path, saved = shared("data/opt_trial.csv"), tmp_path / "opt.gravida"
    options = ("--outcome", "Pre.eclamp", "--predictors", *OPT[1], "--repeats", 1, "--save", saved, "--json")
    validation = gravida("validate", path, *options)
    assert "patient data" in validation.err
    models = json.loads(validation.out)["models"]
    assert list(models) == ["graph", "logistic"]
    assert all(figures.keys() >= MODEL_KEYS for figures in models.values())
    # The yardstick that is published with the cohort.
    assert models["logistic"]["auroc"] == pytest.approx(0.69, abs=0.04)

    scored = pd.read_csv(io.StringIO(gravida("score", saved, path).out))
    assert (len(scored), scored["risk"].mean()) == (823, pytest.approx(52 / 795, abs=0.01))
    assert ((scored["flagged"] == "yes") == (scored["risk"] >= models["graph"]["threshold"])).all()


def test_a_simulated_file_stays_marked_as_such(tmp_path):
    path = tmp_path / "women.csv"
    path.write_text(gravida("simulate", "hypertension", "--rows", 900, "--seed", 1).out, encoding="utf-8")
    options = ("--outcome", "Pregnancy hypertension", "--predictors", "Age (years)", "--model", "logistic")
    assert "simulated" in gravida("validate", path, *options, "--save", tmp_path / "a.gravida").out
    assert "simulated" in gravida("score", tmp_path / "a.gravida", path).out.splitlines()[1]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"outcome": lambda row: "no"}, "only one value"),
        ({"outcome": lambda row: int(row < 3)}, "Too few events for 5 folds"),
        ({"hb": lambda row: "clotted" if row == 3 else 11 + row / 10}, '"clotted" in row 5'),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(tmp_path, fault, cause):
    result = validate_small(small_file(tmp_path, **fault))
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


def test_an_empty_or_absent_file_is_named_as_such(tmp_path):
    (tmp_path / "nothing.csv").touch()
    assert "empty" in gravida("inspect", tmp_path / "nothing.csv").err
    assert gravida("inspect", tmp_path / "absent.csv").code == 2
    assert "not an analysis" in gravida("score", *[small_file(tmp_path)] * 2).err


@pytest.mark.parametrize(
    "doubt",
    [
        {"outcome": lambda row: 1 + (row % 4 == 0)},
        {"hb": lambda row: "<7" if row == 3 else 11 + row / 10},
        {"hb": lambda row: 999 if row % 9 == 0 else 11 + row / 10},
    ],
)
def test_each_option_that_a_question_names_settles_it(tmp_path, doubt):
    path = small_file(tmp_path, **doubt)

    def follow_every_way_out(given, questions_left):
        _, *ways_out = validate_small(path, *given).err.splitlines()
        assert ways_out
        for way in ways_out:
            options = [*given, *shlex.split(way.partition("    (")[0])]
            if validate_small(path, *options).code != 0:
                assert questions_left, options
                follow_every_way_out(options, questions_left - 1)

    follow_every_way_out([], questions_left=1)


def test_a_third_outcome_is_asked_about_and_can_be_unknown(tmp_path):
    path = small_file(tmp_path, outcome=lambda row: "lost" if row == 1 else "yes" if row % 4 == 0 else "no")
    way_out = validate_small(path).err.splitlines()[1].partition("    (")[0]
    assert json.loads(validate_small(path, *shlex.split(way_out), "--json").out)["unknown_outcomes"] == 1
