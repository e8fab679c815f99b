"""The package as a notebook user meets it."""

import io
import json
from collections.abc import Mapping
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

import gravida
from gravida import CrossValidation, InputError, Recipe, Rule
from tests.cli.commands import gravida as command
from tests.dashboard.working import FILE, women

PREDICTORS = ["marker", "mheight"]
SPLIT = CrossValidation(2, 1)


@pytest.fixture(scope="module")
def analysis():
    return gravida.validate(gravida.make_cohort(women(), "ill", PREDICTORS), ["graph", "logistic"], SPLIT)


@pytest.fixture(params=["frame", "path", "text path", "binary file", "text file", "bytes", "table"])
def data(request, tmp_path):
    """Makes the same women anew at each call, since a file can be read only once."""
    (path := tmp_path / "ward.csv").write_bytes(FILE)
    return {
        "frame": women,
        "path": lambda: path,
        "text path": lambda: str(path),
        "binary file": lambda: io.BytesIO(FILE),
        "text file": lambda: io.StringIO(FILE.decode()),
        "bytes": lambda: FILE,
        "table": lambda: gravida.read_table(path),
    }[request.param]


def test_every_call_takes_a_frame_a_path_or_an_open_file(analysis, data):
    model = analysis["logistic"]
    cohort = gravida.make_cohort(data(), "ill", pd.Index(PREDICTORS))
    assert gravida.validate(cohort, "logistic", SPLIT)["logistic"].held_out.auroc == model.held_out.auroc
    assert gravida.score(model, data())["risk"].tolist() == model.model.predict(cohort.values).risk.tolist()
    found = gravida.evaluate(data(), "ill", markers={"marker": "higher"}).summary()
    assert found.loc["marker", "auroc"] == pytest.approx(roc_auc_score(women()["ill"], women()["marker"]))


def test_a_list_a_study_and_a_saved_analysis_come_from_open_files(analysis, tmp_path):
    assert gravida.screen(io.StringIO("id,systolic,diastolic\nA1,170,115\n"))["alerts"].item() != ""
    simulated = gravida.simulate("lupus").women
    assert len(gravida.run_study("lupus", simulated, repeats=1).cohort) == len(
        gravida.run_study("lupus", repeats=1).cohort
    )
    gravida.save(analysis, tmp_path / "all.gravida")
    with (tmp_path / "all.gravida").open("rb") as file:
        assert gravida.open_analysis(file, "graph").model().held_out.auroc == analysis["graph"].held_out.auroc


def test_an_analysis_is_a_mapping(analysis):
    assert isinstance(analysis, Mapping)
    assert (list(analysis), "tree" in analysis, analysis.get("tree")) == (["graph", "logistic"], False, None)
    assert dict(analysis)["graph"] is analysis.models["graph"]


def test_what_displays_is_short_and_holds_no_womans_values(analysis, tmp_path):
    gravida.save(analysis, tmp_path / "all.gravida")
    model, table = analysis["graph"], gravida.read_table(FILE)
    things = [analysis, model, model.model, model.held_out, analysis.cohort, table, dict(analysis)]
    shown = [
        *map(repr, things),
        repr(gravida.open_analysis(tmp_path / "all.gravida")),
        analysis._repr_html_(),
    ]
    assert max(map(len, shown)) < 1200
    assert [text for text in shown if "Surname" in text or str(women()["marker"][0]) in text] == []


def test_the_summary_has_the_commands_numbers(analysis, tmp_path):
    (tmp_path / "ward.csv").write_bytes(FILE)
    options = ["--outcome", "ill", "--predictors", *PREDICTORS, "--folds", 2, "--repeats", 1, "--json"]
    printed = json.loads(command("validate", tmp_path / "ward.csv", *options).out)["models"]
    for name, row in analysis.summary().iterrows():
        assert row.to_dict() == pytest.approx({key: printed[name][key] for key in row.index})


def test_a_column_of_risks_is_evaluated_at_a_cost_ratio():
    frame = women().assign(risk=lambda frame: 1 / (1 + np.exp(0.7 - 1.8 * frame["marker"])))
    row = gravida.evaluate(frame, "ill", "risk", rule=Rule("cost_ratio", 3)).summary().loc["risk"]
    flagged, ill = frame["risk"] >= 0.25, frame["ill"] == 1
    assert (row["threshold"], row["tp"], row["fp"]) == (0.25, (flagged & ill).sum(), (flagged & ~ill).sum())
    assert row["brier"] == pytest.approx(brier_score_loss(ill, frame["risk"]))


@pytest.mark.parametrize("name", ["roc", "precision_recall", "calibration", "risks", "decision", "cost"])
def test_each_figure_draws_every_model(analysis, name):
    drawn = {label for trace in analysis.plot(name).data for label in (trace.name, trace.meta)}
    assert {model.model.recipe.label for model in analysis.values()} <= drawn


def test_the_roc_figures_area_is_the_auroc(analysis):
    curve = next(trace for trace in analysis.plot("roc").data if trace.name == "Logistic regression")
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(
        analysis["logistic"].held_out.auroc.value, abs=0.003
    )


def test_the_report_puts_forward_her_model_and_threshold(analysis, tmp_path):
    page = analysis.report(tmp_path / "paper", analysis["graph"].with_rule(Rule("risk", 0.437)))
    assert "43.7%" in page.read_text("utf-8")
    predictions = pd.read_csv(page.with_name("predictions.csv"))
    assert roc_auc_score(predictions["outcome"], predictions["graph"]) == pytest.approx(
        analysis["graph"].held_out.auroc.value
    )


def test_flagged_is_true_false_or_missing_for_a_list_as_for_one_woman(analysis):
    new = pd.DataFrame({"marker": [2.5, -2.5, None], "mheight": [60, 60, None]}, ["a", "b", "c"])
    flagged = gravida.score(analysis["logistic"], new)["flagged"]
    alone = [gravida.assess(analysis["logistic"], woman).flagged for _, woman in new.iterrows()]
    assert alone == [None if pd.isna(flag) else flag for flag in flagged] == [True, False, None]
    assert new[flagged].index.tolist() == ["a"]


MISUSES = [
    lambda a: gravida.validate(women()),
    lambda a: gravida.validate(a.cohort, 5),
    lambda a: gravida.validate(a.cohort, [None]),
    lambda a: gravida.validate(a.cohort, "logistic", 5),
    lambda a: gravida.validate(a.cohort, "logistic", CrossValidation),
    lambda a: gravida.validate(a.cohort, "logit"),
    lambda a: gravida.make_cohort(women().to_numpy(), "ill", PREDICTORS),
    lambda a: gravida.make_cohort(women(), women()["ill"], PREDICTORS),
    lambda a: gravida.make_cohort(women(), "ill", PREDICTORS, exclusions=["site above 5"]),
    lambda a: gravida.read_table(None),
    lambda a: gravida.read_table(women()["ill"]),
    lambda a: gravida.read_table(FILE, choices={"sheet": "a"}),
    lambda a: gravida.score(a, women()),
    lambda a: gravida.score(women(), a["graph"]),
    lambda a: gravida.score(a["graph"], {"marker": 1}),
    lambda a: gravida.assess(a["graph"], women()),
    lambda a: gravida.screen(a.cohort),
    lambda a: gravida.save(a.cohort, "nowhere.gravida"),
    lambda a: gravida.open_analysis(None),
    lambda a: gravida.evaluate(women(), "ill"),
    lambda a: gravida.evaluate(women(), "ill", markers={"marker": "up"}),
    lambda a: gravida.evaluate(women(), "ill", markers={"marker": "higher"}).plot("calibration"),
    lambda a: gravida.simulate("lupus", "200"),
    lambda a: gravida.run_study("lupus", women(), ["ill"]),
    lambda a: a["tree"],
    lambda a: a.plot("pie"),
    lambda a: a.report(None),
    lambda a: a["graph"].with_rule(0.1),
    lambda a: a["graph"].at_prevalence("3%"),
    lambda a: Rule(0.1),
    lambda a: Rule("sensitivity", "0.8"),
    lambda a: Rule("cost_ratio", 0),
    lambda a: Recipe("logistic", weight="5"),
    lambda a: CrossValidation("5"),
    lambda a: gravida.make_cohort(women(), "ill"),
]


@pytest.mark.parametrize("misuse", MISUSES)
def test_misuse_is_an_input_error_that_quotes_no_woman(analysis, misuse):
    with pytest.raises(InputError) as refusal:
        misuse(analysis)
    assert len(str(refusal.value)) < 600
    assert "Surname" not in str(refusal.value)


def test_a_misspelt_argument_or_an_uncalled_class_is_named(analysis):
    with pytest.raises(InputError, match=r"'data'\. Its arguments are table, outcome"):
        gravida.make_cohort(data=women(), outcome="ill", predictors=PREDICTORS)
    with pytest.raises(InputError, match=r"as in CrossValidation\(\)"):
        gravida.validate(analysis.cohort, split=CrossValidation)


def test_arguments_have_the_names_that_the_manual_gives_them(analysis):
    cohort = gravida.make_cohort(table=gravida.read_table(source=FILE), outcome="ill", predictors=PREDICTORS)
    assert len(gravida.score(validated=analysis["logistic"], women=women())) == len(cohort)


@pytest.mark.parametrize("kind", ["tree", "hybrid", "logistic"])
def test_a_number_too_large_to_compute_with_is_unreadable(analysis, kind):
    model = gravida.validate(analysis.cohort, kind, SPLIT)[kind]
    usual = analysis.cohort.values.median().to_dict()
    for huge in (1e200, -1e39, 1.7e308):
        her = gravida.assess(model, usual | {"marker": huge})
        assert her.risk is None
        assert "too large to be a measurement" in her.note
        rows = gravida.score(model, pd.DataFrame([usual | {"marker": huge}, usual]))
        assert rows["note"][0].endswith(her.note)
        assert np.isnan(rows["risk"][0])
        assert rows["risk"][1] == gravida.assess(model, usual).risk


def test_numpys_numbers_will_do_and_the_version_is_the_installed_one():
    assert Recipe("logistic", np.int64(3), weight=np.float32(2)).seed == 3
    assert gravida.__version__ == version("gravida")
