import itertools
import json

import numpy as np
import pandas as pd
import pytest

import gravida
from gravida import Condition, InputError, ReadingChoices, make_cohort, read_table
from gravida.reading.questions import OpenQuestion
from gravida.reporting.clinic import form_layout, local_wording
from gravida.reporting.cohort_tables import level_titles, titles_by_name
from tests.cli.commands import gravida as command

PRETERM, FIRST = Condition("weeks", "below", 37), Condition("interval", "is", "first")
HEAVY = Condition("Weight (kg)", "above", 80)


def births(count=400, seed=0):
    rng = np.random.default_rng(seed)
    weight, interval = rng.normal(72, 12, count).round(1), rng.choice(["first", "short", "long"], count)
    weeks = rng.normal(39 - 2.0 * (weight > 80) - 1.0 * (interval == "first"), 2).round(1)
    return pd.DataFrame(
        {"Weight (kg)": weight, "interval": interval, "weeks": weeks, "x": rng.normal(size=count).round(3)}
    )


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    choices = ReadingChoices().define("Early", PRETERM).define("Heavy", HEAVY).define("Opening", FIRST)
    cohort = make_cohort(read_table(births(), choices=choices), "Early", ["Heavy", "Opening", "x"])
    path = tmp_path_factory.mktemp("saved") / "model.gravida"
    gravida.save(gravida.validate(cohort, "logistic", gravida.CrossValidation(2, 1)), path)
    return gravida.open_analysis(path).model()


@pytest.mark.parametrize("any_of", [False, True])
def test_a_gap_stays_unknown_unless_the_other_condition_settles_it(any_of):
    women = pd.DataFrame(itertools.product([30, 37, 40.5, None], ["Y", "N", None]), columns=["weeks", "ill"])
    choices = ReadingChoices().define("both", PRETERM, Condition("ill", "is", "yes"), any_of=any_of)
    found = read_table(women.assign(x=1.5), choices=choices).values["both"]
    # pandas' nullable booleans follow Kleene's logic.
    early, ill = (
        women["weeks"].astype("Float64") < 37,
        women["ill"].map({"Y": True, "N": False}).astype("boolean"),
    )
    expected = (early | ill if any_of else early & ill).to_numpy(float, na_value=np.nan)
    np.testing.assert_array_equal(found, expected)


def test_one_definition_may_use_another_in_any_order():
    either = (Condition("Early", "is", "yes"), FIRST)
    choices = ReadingChoices().define("Either", *either, any_of=True).define("Early", PRETERM)
    women, restored = births(), ReadingChoices.from_json(json.loads(json.dumps(choices.to_json())))
    expected = (women["weeks"] < 37) | (women["interval"] == "first")
    assert read_table(women, choices=restored).values["Either"].tolist() == expected.tolist()


def test_a_level_that_is_all_but_the_one_named_is_asked_about():
    women = pd.DataFrame({"interval": ["first", "first.", "long", "first"] * 5, "x": 1.5})
    table = read_table(women, choices=ReadingChoices().define("Opening", FIRST))
    with pytest.raises(OpenQuestion) as asked:
        table.settled("Opening")
    for answer, expected in zip(asked.value.question.answers, (15, 10), strict=True):
        settled = table.read_with(table.choices.answer(answer))
        assert settled.values[settled.settled("Opening").name].sum() == expected


@pytest.mark.parametrize("predictor", ["weeks", "Late"])
def test_what_defines_the_outcome_cannot_predict_it(predictor):
    choices = ReadingChoices().define("Early", PRETERM).define("Late", Condition("weeks", "above", 41))
    with pytest.raises(InputError, match="weeks"):
        make_cohort(read_table(births(), choices=choices), "Early", ["x", predictor])


def test_a_new_womans_value_is_worked_out_from_her_own_columns_in_any_unit(model):
    stated = gravida.assess(model, {"Heavy": "yes", "Opening": "no", "x": 0.2}).risk
    for weight in ({"Weight (kg)": 90}, {"Weight (kg)": "190 lb"}, {"Weight (lb)": 190}):
        assert gravida.assess(model, {**weight, "interval": "Long", "x": 0.2}).risk == stated
    assert gravida.assess(model, {"Weight (lb)": 150, "interval": "long", "x": 0.2}).risk < stated


def test_a_slip_in_a_source_column_stops_that_woman_alone(model):
    new = pd.DataFrame(
        {
            "Weight (kg)": ["90", "heavy", "70", "", "66"],
            "interval": ["long", "long", "frist", "first", "first"],
            "x": 0.2,
        }
    )
    assert gravida.score(model, new)["risk"].isna().tolist() == [False, True, True, False, False]
    with pytest.raises(InputError, match="interval"):
        gravida.score(model, new.drop(columns="interval"))


def test_plain_names_are_given_to_columns_and_levels_and_stay_apart():
    choices = ReadingChoices().with_column(
        "interval", label="Gap", level_labels={"FIRST": "No earlier birth"}
    )
    table = read_table(births(), choices=choices.with_column("x", label="Gap").define("Early", PRETERM))
    cohort = make_cohort(table, "Early", ["interval", "x"])
    assert list(titles_by_name(cohort).values()) == ["Gap [interval]", "Gap [x]"]
    assert level_titles(cohort)[cohort.variables[0]]["first"] == "No earlier birth"


def test_definitions_reach_a_guideline_a_second_cohort_and_a_rerun(tmp_path):
    first, second = births().assign(age=np.tile([25, 38], 200)), births(300, seed=1)
    first.rename(columns={"age": "Age (years)"}).to_csv(one := tmp_path / "1.csv", index=False)
    second.rename(columns={"weeks": "ga"}).to_csv(two := tmp_path / "2.csv", index=False)
    options = ["--define-any", "Bad", "weeks", "below", 37, "--define-any", "Bad", "weeks", "above", 42]
    options += ["--define", "P0", "interval", "is", "first", "--measure", "P0", "nulliparous"]
    options += ["--outcome", "Bad", "--predictors", "P0", "x", "--model", "logistic", "--repeats", 1]
    options += ["--published", "acog", "--second-cohort", two, "--second-reading", "--stands-for ga weeks"]
    found = json.loads(command("validate", one, *options, "--json", "--save", tmp_path / "a.gravida").out)
    acog, external = found["comparators"]["acog"], found["second_cohort"]
    assert acog["tp"] + acog["fp"] == ((first["interval"] == "first") & (first["age"] == 38)).sum()
    assert found["events"] == (~first["weeks"].between(37, 42)).sum()
    assert external["tp"] + external["fn"] == (~second["weeks"].between(37, 42)).sum()
    assert json.loads(command("rerun", tmp_path / "a.gravida", one, two, "--json").out) == found


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["New", "wekes", "below", 37], "weeks"),
        (["New", "weeks", "below", "soon"], "soon"),
        (["New", "interval", "above", 3], "above"),
        (["New", "interval", "is", "frist"], "first"),
        (["x", "weeks", "below", 37], '"x"'),
        (["New", "New", "is", "yes"], "New"),
        (["New", "weeks"], "--define"),
        (["New", "weeks", "below", 37, "--measure", "New", "age"], "age"),
    ],
)
def test_a_definition_that_cannot_be_made_is_refused_with_its_cause(tmp_path, words, named):
    births(60).to_csv(tmp_path / "1.csv", index=False)
    run = command("inspect", tmp_path / "1.csv", "--define", *words)
    assert (run.code, named in run.err) == (2, True)


def test_the_form_has_her_plain_names_and_a_complete_case_model_takes_no_gap():
    choices = ReadingChoices().with_column("interval", label="Gap", level_labels={"first": "None before"})
    cohort = make_cohort(
        read_table(births(), choices=choices.define("Early", PRETERM)), "Early", ["interval", "x"]
    )
    recipe = gravida.Recipe("logistic", imputation="complete-cases")
    model = gravida.validate(cohort, recipe, gravida.CrossValidation(2, 1))["logistic"]
    assert gravida.assess(model, {"interval": "long", "x": 0.1}).risk
    assert gravida.assess(model, {"interval": "long"}).risk is None
    assert "Gap, x" in local_wording.describe_predictors(cohort)
    field = form_layout._own(cohort.variables[0], cohort)
    assert (field.label, dict(field.options)["first"]) == ("Gap", "None before")
