import io
import json
import re
import shlex
import zipfile
from html import unescape
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from gravida.reporting.report.equation import COEFFICIENT, IF_MISSING, TERM, equation
from tests.cli.commands import gravida
from tests.invented import planted

FORMULA, MARKUP = "=1+Mother's age", "<img src=x> $a$"


def as_read(markup):
    return unescape(re.sub("<[^>]*>", "", markup))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, (cohort, risk) = tmp_path_factory.mktemp("report"), planted(500, gaps=0.03, unknown=0.05)
    women = cohort.values.rename(columns={"a": FORMULA}).assign(**{MARKUP: risk}, affected=cohort.outcome)
    women.assign(patient_id=[f"QX{7000 + row}" for row in range(500)]).to_csv(
        folder / "women.csv", index=False
    )
    return folder


@pytest.fixture(scope="module")
def printed(folder):
    options = ("--model", "spline-logistic", "logistic", "--choose", "logistic", "--seed", 3, "--weight", 5)
    options += ("--exclude", "c", "above", 2, "--sensitivity", 0.8, "--prevalence", 0.05, "--repeats", 2)
    options += ("--risk", MARKUP, "--subgroup", "clinic", "--report", folder / "out", "--json")
    run = gravida(
        "validate",
        folder / "women.csv",
        "--outcome",
        "affected",
        "--predictors",
        FORMULA,
        "b",
        "clinic",
        *options,
    )
    return json.loads(run.out)


@pytest.fixture(scope="module")
def html(folder, printed):
    return (folder / "out" / "report.html").read_text("utf-8")


def test_it_asks_nothing_of_the_network_and_names_nobody(html):
    assert not re.search(r"<(script|link|img|iframe)|src=\"|href=\"[^#]|url\([^#]|@import", html)
    assert "QX7" not in html
    assert html.count("<svg") == 6


def test_report_command_and_predictions_give_the_same_numbers(folder, printed, html):
    figures, text = printed["models"]["logistic"], as_read(html)
    assert f"{figures['auroc']:.2f} ({figures['auroc_low']:.2f} to {figures['auroc_high']:.2f})" in text
    assert f"{figures['ppv']:.1%} ({figures['ppv_low']:.1%} to" in text
    repeats = pd.read_csv(folder / "out" / "predictions.csv").groupby("repeat")
    aurocs = [roc_auc_score(women["outcome"], women["logistic"]) for _, women in repeats]
    assert np.mean(aurocs) == pytest.approx(figures["auroc"])


def test_its_command_reruns_it_to_the_same_report(folder, html, monkeypatch):
    monkeypatch.chdir(folder)
    _, *arguments = shlex.split(as_read(re.search("<pre>(.*)</pre>", html)[1]))
    assert gravida(*arguments).code == 0
    assert (folder / "report" / "report.html").read_text("utf-8") == html


def test_users_text_stays_text_in_the_tables_and_figures(folder, printed):
    book = openpyxl.load_workbook(io.BytesIO((folder / "out" / "tables.xlsx").read_bytes()))
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert FORMULA in [cell.value for cell in cells]
    assert "f" not in {cell.data_type for cell in cells}
    with zipfile.ZipFile(folder / "out" / "figures.zip") as figures:
        texts = [list(ElementTree.fromstring(figures.read(name)).itertext()) for name in figures.namelist()]
    assert all(MARKUP in figure for figure in texts)


@pytest.mark.parametrize("kind", ["logistic", "forward-logistic"])
def test_the_equation_worked_by_hand_gives_the_models_risks(kind):
    model, (new, _) = fit(planted(500, gaps=0.05)[0], Recipe(kind)), planted(50, seed=1, gaps=0.2)
    terms, clinic = equation(model).set_index(TERM), new.values["clinic"]
    levels = {
        f"clinic is {level}": (1.0 * (clinic == level)).mask(clinic.isna()) for level in clinic.cat.categories
    }
    values = (
        new.values.drop(columns="clinic").assign(Intercept=1.0, **levels).fillna(terms[IF_MISSING].dropna())
    )
    assert expit(values @ terms[COEFFICIENT]).to_numpy() == pytest.approx(
        model.predict(new.values).risk, abs=1e-8
    )


def test_a_model_that_is_no_equation_is_given_none():
    assert equation(fit(planted(300)[0], Recipe("graph"))) is None


def test_a_report_says_who_was_tested_at_what_prevalence_and_where_a_marker_cuts(tmp_path):
    cohort, _ = planted(1000)
    women = cohort.values.assign(affected=cohort.outcome, year=np.repeat([2020, 2021], [700, 300]))
    women.assign(**{"PlGF (pg/mL)": (50 - 8 * women["a"]).round(1)}).to_csv(tmp_path / "w.csv", index=False)
    options = ("--predictors", "a", "b", "--model", "logistic", "--date", "year", "--prevalence", 0.02)
    options += ("--marker", "PlGF (pg/mL)", "lower", "--report", tmp_path)
    gravida("validate", tmp_path / "w.csv", "--outcome", "affected", *options)
    html = unescape((tmp_path / "report.html").read_text())
    summary, later = re.search('class="summary">(.*)</p>', html)[1], women[700:]
    assert f"a test on 300 women with a known outcome, {later['affected'].sum():.0f} of them" in summary
    assert "a prevalence of 2.0%" in summary
    assert "The test begins in 2021." in html
    cut = float(re.search(r"([\d.]+) pg/mL or less", html)[1])
    assert cut == pytest.approx((50 - 8 * later["a"][later["affected"] == 0]).quantile(0.1), abs=0.5)


def test_the_command_carries_the_answers_about_a_second_cohort(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, (file, header, factor) in enumerate([("1.csv", "Weight (kg)", 1), ("2.csv", "her mass", 2.2)]):
        cohort, _ = planted(500, seed)
        weights = factor * (70 + 5 * cohort.values["a"])
        pd.DataFrame({header: weights, "affected": cohort.outcome}).to_csv(file, index=False)
    options = [
        "validate",
        "1.csv",
        "--outcome",
        "affected",
        "--predictors",
        "Weight (kg)",
        "--model",
        "logistic",
    ]
    options += ["--second-cohort", "2.csv", "--report", "first"]
    assert "--stands-for 'her mass' 'Weight (kg)'" in gravida(*options).err
    matched = "--stands-for 'her mass' 'Weight (kg)'"
    assert "weight:lb" in gravida(*options, "--second-reading", matched).err
    assert gravida(*options, "--second-reading", f"{matched} --measure 'her mass' weight:lb").code == 0
    html = (tmp_path / "first" / "report.html").read_text("utf-8")
    assert gravida(*shlex.split(as_read(re.search("<pre>(.*)</pre>", html)[1]))[1:]).code == 0
    assert (tmp_path / "report" / "report.html").read_text("utf-8") == html


def test_after_a_recalibration_every_model_is_shown_at_the_second_cohorts_prevalence(tmp_path):
    first, second = (c.values.assign(affected=c.outcome) for c, _ in (planted(600), planted(3000, seed=1)))
    second = second[(second["affected"] == 0) | (second.index % 3 == 0)]
    first.to_csv(tmp_path / "1.csv", index=False)
    second.to_csv(tmp_path / "2.csv", index=False)
    options = ["--outcome", "affected", "--predictors", "a", "b", "--model", "logistic", "spline-logistic"]
    options += ["--second-cohort", tmp_path / "2.csv", "--recalibrate", "--json"]
    share = second["affected"].mean()
    for figures in json.loads(gravida("validate", tmp_path / "1.csv", *options).out)["models"].values():
        found, alarmed = share * figures["sensitivity"], (1 - share) * (1 - figures["specificity"])
        assert figures["ppv"] == pytest.approx(found / (found + alarmed))


def test_it_says_what_a_guideline_was_given_and_what_was_recounted(tmp_path):
    cohort, _ = planted(400)
    more = {"kids": 1 + np.arange(400) % 3, "mage": 20 + np.arange(400) % 25, "affected": cohort.outcome}
    more["smoker"] = np.arange(400) % 2
    cohort.values.assign(**more).to_csv(tmp_path / "1.csv", index=False)
    options = ["--outcome", "affected", "--predictors", "a", "mage", "clinic", "--model", "logistic"]
    options += ["--measure", "kids", "parity", "--from-one", "kids", "yes", "--measure", "mage", "age:years"]
    gravida("validate", tmp_path / "1.csv", *options, "--published", "acog", "--report", tmp_path)
    text = as_read((tmp_path / "report.html").read_text("utf-8"))
    for said in (
        '"kids" as previous births',
        "Subtracted this pregnancy",
        'Age (years), in the column "mage"',
    ):
        assert said in text
    assert '"smoker" as' not in text
    assert f"\u2003{cohort.values['clinic'].cat.categories[0]}" in text
