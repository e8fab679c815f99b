import io
import json
import re
import shlex
import zipfile
from html import unescape
from xml.etree import ElementTree

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from docx.oxml.ns import qn
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score

from gravida import CrossValidation, make_cohort, score, validate
from gravida.models.fitting import fit
from gravida.models.preparation import IMPUTATIONS
from gravida.models.recipe import Recipe
from gravida.models.regression import start_from
from gravida.models.start import Start
from gravida.reporting.report.equation import COEFFICIENT, IF_MISSING, LARGER, TERM, equation_table
from gravida.reporting.report.findings import all_findings
from gravida.reporting.report.methods import methods
from gravida.reporting.templates import cell_text
from gravida.spec.describing import results_of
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
    options = (
        "--model",
        "spline-logistic",
        "logistic",
        "--choose",
        "spline-logistic",
        "--seed",
        3,
        "--weight",
        5,
    )
    options += ("--exclude", "c", "above", 2, "--sensitivity", 0.8, "--prevalence", 0.05, "--repeats", 2)
    options += ("--baseline", "c", "--bootstrap", 3, "--level-label", "clinic", "east", MARKUP)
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
    assert html.count("<svg") == 14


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
        drawn = {name: figures.read(name) for name in figures.namelist() if name.endswith(".svg")}
    without = [
        name for name, svg in drawn.items() if MARKUP not in "".join(ElementTree.fromstring(svg).itertext())
    ]
    # The text is a comparator's name, which these figures do not show.
    alone = ["Flow", "Calibration", "Calibration", "Instability", "Permutation"]
    assert [name.removesuffix(".svg").split()[2] for name in without] == alone


def test_the_word_file_has_the_same_tables_and_figures_at_print_resolution(folder, html):
    document = docx.Document(folder / "out" / "report.docx")
    captions = [p for p in document.element.iter(qn("w:p")) if p.style == "Caption"]
    assert ["".join(t.text for t in p.iter(qn("w:t"))) for p in captions] == [
        unescape(title) for title in re.findall(r"<figcaption><strong>(.*?)\.</strong>", html)
    ]
    cells = [cell.text for table in document.tables for row in table.rows[1:] for cell in row.cells]
    assert [cell.strip() for cell in cells] == [
        as_read(cell).strip("\u2060").strip() for cell in re.findall("<td>(.*?)</td>", html)
    ]
    assert len(document.inline_shapes) == html.count("<svg")
    for shape in document.inline_shapes:
        image = document.part.related_parts[shape._inline.graphic.graphicData.pic.blipFill.blip.embed].image
        assert image.px_width / shape.width.inches == pytest.approx(300, abs=1)


def test_the_final_model_is_the_chosen_one_and_the_baseline_has_what_she_picked(folder, printed):
    sheets = pd.read_excel(folder / "out" / "tables.xlsx", None, header=2, engine="openpyxl")
    final, other = (table for table in sheets.values() if COEFFICIENT in table)
    assert final[TERM].str.endswith("³").sum() == 8
    assert not other[TERM].str.endswith("³").any()
    women = pd.read_csv(folder / "women.csv").query("not c > 2").dropna(subset="affected")
    baseline = next(iter(sheets.values())).set_index("Variable")
    assert baseline.columns[0] == f"Overall (n = {len(women)})"
    assert baseline.iloc[-1, 0] == f"{women['c'].mean():.2f} ({women['c'].std():.2f})".replace("-", "−")


def by_hand(table, women):
    """As a reader would, from the terms' own words and the digits that are printed."""
    fill, total = table.get(IF_MISSING, pd.Series(np.nan, table.index)).set_axis(table[TERM]), 0
    for term, coefficient in zip(table[TERM], table[COEFFICIENT].map(cell_text).astype(float), strict=True):
        if cube := re.fullmatch(r"max\((\w+) ([−+]) (\S+), 0\)³", term):
            knot = float(cube[3]) * (1 if cube[2] == "−" else -1)
            value = np.maximum(women[cube[1]].fillna(fill[cube[1]]) - knot, 0) ** 3
        elif " is " in term:
            name, level = term.split(" is ")
            value = (1.0 * (women[name] == level)).mask(women[name].isna(), fill[term])
        else:
            value = 1 if term == "Intercept" else women[term].fillna(fill[term])
        total = total + coefficient * value
    return expit(total)


@pytest.mark.parametrize(
    "recipe",
    [
        *map(Recipe, ["logistic", "forward-logistic", "spline-logistic"]),
        Recipe("spline-logistic", imputation="multiple"),
    ],
)
def test_the_equation_worked_by_hand_gives_the_risks_that_score_does(recipe):
    def women(count, seed, gaps):
        cohort, _ = planted(count, seed, gaps=gaps)
        side = np.where(cohort.values["c"] > 0.5, "left", "right")
        return cohort.values.assign(a=150 + 30 * cohort.values["a"], side=side, ill=cohort.outcome)

    cohort = make_cohort(women(500, 0, 0.05), "ill", ["side", "a", "b", "clinic"])
    model = validate(cohort, recipe, CrossValidation(2, 1))[recipe.kind].at_prevalence(0.05)
    new = women(50, 1, 0.1 if recipe.imputation == "mean" else 0)
    risks = score(model, new)["risk"].dropna()
    assert len(risks) > 45
    assert by_hand(equation_table(model.model), new)[risks.index].to_numpy() == pytest.approx(risks, abs=1e-6)


def test_the_equation_of_a_model_built_on_a_regression_gives_its_risks():
    larger, small, new = planted(1500)[0], planted(300, 1, gaps=0.05)[0], planted(50, 2, gaps=0.1)[0].values
    start = start_from("theirs", [fit(larger.only(["a", "clinic"]), Recipe("spline-logistic"))], small)
    model = fit(small, Recipe("built-on", start=start))
    table = equation_table(model)
    theirs = table[TERM].str.startswith(LARGER)
    table[TERM] = table[TERM].str.removeprefix(LARGER)
    total = logit(by_hand(table[~theirs], new)) + logit(by_hand(table[theirs], new))
    assert expit(total).to_numpy() == pytest.approx(model.predict(new).risk, abs=1e-6)


def test_the_equation_of_a_model_built_on_a_published_one_takes_its_log_odds():
    rng, start = np.random.default_rng(0), Start("us-gestational-diabetes")
    women = pd.DataFrame({"Age": rng.normal(31, 4, 300), "BMI": rng.uniform(19, 40, 300)}).round(1)
    cohort = make_cohort(women.assign(ill=rng.random(300) < women["BMI"] / 150), "ill", ["Age", "BMI"])
    model = fit(cohort, Recipe("built-on", start=start))
    terms = np.c_[np.ones(300), women, start.log_odds(cohort.values, model.preparation.variables)]
    assert expit(terms @ equation_table(model)[COEFFICIENT]) == pytest.approx(model.risk(cohort.values))


def test_methods_and_findings_follow_the_women_and_the_tuning_that_were_used():
    cohort = planted(200, gaps=0.15)[0]
    recipes = [Recipe(kind, imputation="complete-cases") for kind in ("logistic", "graph")]
    results = results_of(validate(cohort, recipes, CrossValidation(2, 1)))
    [size] = (finding for finding in all_findings(results) if finding.code == "few_events")
    assert size.message.startswith(f"{len(cohort.values.dropna())} women")
    assert "within 1 of the best (3 for Patient network)" in methods(results)["Models"]


def test_methods_name_a_model_that_filled_its_gaps_in_another_way():
    recipes = [Recipe("logistic"), Recipe("discriminant", imputation="regression")]
    analysis = validate(planted(200, gaps=0.1)[0], recipes, CrossValidation(2, 1))
    assert IMPUTATIONS["regression"] in methods(results_of(analysis, analysis["logistic"]))["Models"]


def test_a_model_that_is_no_equation_is_given_none():
    assert equation_table(fit(planted(300)[0], Recipe("graph"))) is None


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
