import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gravida import (
    EXAMPLES,
    CrossValidation,
    InputError,
    make_cohort,
    open_analysis,
    save,
    score,
    screen,
    validate,
)
from gravida.metrics.discrimination import auroc
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from gravida.models.regression import equation_of, start_from
from gravida.models.start import Start, as_known, published_starts
from gravida_cli.main import main
from tests.invented import cohort_of, planted, u_shaped
from tests.real_cohorts import BIRTHS_2024, FIRST_BIRTHS, real_cohort

QUICK = CrossValidation(folds=3, repeats=1)
US_DIABETES = Start("us-gestational-diabetes")


def hospital(women, seed, weight="Weight (kg)", per_kg=1.0):
    rng = np.random.default_rng(seed)
    age, kg = rng.normal(31, 5, women).round(1), rng.normal(72, 11, women).round(2)
    ill = rng.random(women) < 1 / (1 + np.exp(2.2 - 0.12 * (age - 31) - 0.06 * (kg - 72)))
    return pd.DataFrame(
        {"Age": age, weight: kg * per_kg, "Height (cm)": rng.normal(165, 6, women), "ill": ill}
    )


def cohort(frame):
    return make_cohort(frame, "ill", list(frame.columns.drop("ill")))


@pytest.mark.parametrize("kind", ["logistic", "spline-logistic", "discriminant"])
def test_an_equation_gives_its_models_risks(kind):
    model, new = fit(planted(gaps=0.1)[0], Recipe(kind)), planted(200, seed=1, gaps=0.1)[0].values
    risk = 1 / (1 + np.exp(-equation_of(model).log_odds(new)))
    assert risk == pytest.approx(model.predict(new).risk, abs=1e-8)


def test_300_women_who_build_on_the_us_births_do_as_well_as_3000_alone():
    births = real_cohort(FIRST_BIRTHS, "gestational_diabetes", without=["preexisting_diabetes"])
    gaps = []
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(np.flatnonzero(births.labelled))
        new = births.take(order[3000:])
        small = fit(births.take(order[:300]), Recipe("built-on", start=US_DIABETES))
        large = fit(births.take(order[:3000]), Recipe("logistic"))
        gaps.append(np.subtract(*(auroc(new.outcome, m.predict(new.values).risk) for m in (large, small))))
    assert np.mean(gaps) < 0.01


def test_a_bend_in_the_larger_model_reaches_a_cohort_too_small_to_find_it():
    larger, small, (new, truth) = u_shaped(6000)[0], u_shaped(150, 1)[0], u_shaped(5000, 2)
    start = start_from("theirs", [fit(larger, Recipe(kind)) for kind in ("tree", "spline-logistic")], small)
    risk = fit(small, Recipe("built-on", start=start)).predict(new.values).risk
    assert auroc(new.outcome, risk) > auroc(new.outcome, truth) - 0.02


def test_a_predictor_that_the_larger_model_lacks_is_learned():
    larger, small, (new, truth) = planted(3000)[0].only(["b"]), planted(600, 1)[0], planted(5000, 2)
    start = start_from("theirs", [fit(larger, Recipe("logistic"))], small)
    risk = fit(small, Recipe("built-on", start=start)).predict(new.values).risk
    assert auroc(new.outcome, risk) > auroc(new.outcome, truth) - 0.02


def test_another_unit_and_header_give_the_same_start():
    theirs = fit(cohort(hospital(2000, 0)), Recipe("logistic"))
    in_kg, in_lb = cohort(hospital(300, 1)), cohort(hospital(300, 1, "wt (lb)", 1 / 0.45359237))
    same = [start_from("theirs", [theirs], c).log_odds(c.values, c.variables) for c in (in_kg, in_lb)]
    assert same[0] == pytest.approx(same[1])


def test_a_column_of_the_same_name_on_another_scale_or_a_missing_one_is_refused():
    theirs, hers = fit(planted(2000)[0], Recipe("logistic")), planted(300, 1)[0]
    for unsuited in (replace(hers, values=hers.values.assign(a=hers.values["a"] + 5)), hers.only(["b", "c"])):
        with pytest.raises(InputError, match=r"\Wa\W"):
            start_from("theirs", [theirs], unsuited)


def test_the_same_women_are_refused_even_a_few_hundred_by_age_and_bmi_alone():
    births = EXAMPLES["us-births"].cohort()
    coarse = births.only(["Age (years)", "BMI before pregnancy (kg/m²)"])
    assert not any(map(US_DIABETES.fits, [births, births.take(np.arange(300)), coarse.take(np.arange(300))]))
    assert not Start("us-gestational-hypertension").fits(births)
    theirs = planted(2000)[0]
    with pytest.raises(InputError, match="same women"):
        start_from("theirs", [fit(theirs, Recipe("logistic"))], theirs.take(np.arange(300)))


@pytest.mark.parametrize("source", [FIRST_BIRTHS, BIRTHS_2024], ids=lambda source: source[0])
def test_other_us_births_are_not_taken_for_the_same_women(source):
    for outcome in ("gestational_diabetes", "gestational_hypertension"):
        births, start = real_cohort(source, outcome), Start(f"us-{outcome.replace('_', '-')}")
        samples = [births.take(np.arange(at, at + 300)) for at in range(0, 3000, 300)]
        assert all(map(start.fits, [births, *samples]))


def test_the_competing_risks_start_is_the_published_models_own_risk():
    women = hospital(300, 0).assign(
        gestation=12, fetuses=1, parity=0, ethnicity="White", chronic_hypertension=np.arange(300) < 20
    )
    answers = dict.fromkeys(["diabetes", "sle_or_aps", "ivf", "mother_had_preeclampsia"], "no")
    published = screen(women.assign(**answers))["preterm_preeclampsia_risk"].to_numpy()
    hers = make_cohort(women, "ill", ["Age", "Weight (kg)", "Height (cm)", "chronic_hypertension"])
    start = Start("competing_risks").log_odds(hers.values, as_known(hers))
    assert 1 / (1 + np.exp(-start)) == pytest.approx(published, abs=1e-7)


def test_a_cohort_without_its_columns_is_not_offered_a_published_start():
    assert not US_DIABETES.fits(cohort_of({"a": np.arange(50.0)}, np.arange(50) % 2))


def test_the_saved_result_scores_alone_and_holds_none_of_the_other_hospitals_rows(tmp_path, capsys):
    theirs, ours, file = (tmp_path / name for name in ("theirs.gravida", "ours.gravida", "ours.csv"))
    larger = hospital(2000, 0)
    save(validate(cohort(larger), ["graph", "spline-logistic"], QUICK), theirs)
    (hers := hospital(300, 1)).to_csv(file, index=False)
    options = ["--outcome", "ill", "--predictors", *hers.columns[:3], "--model", "logistic", "--repeats", "1"]
    main(["validate", str(file), *options, "--build-on", str(theirs), "--save", str(ours), "--json"])
    assert list(json.loads(capsys.readouterr().out)["models"]) == ["built-on", "logistic"]
    expected = score(validate(cohort(hers), [], QUICK, build_on=theirs)["built-on"], hers)["risk"]
    theirs.unlink()
    assert score(open_analysis(ours).model(), hers)["risk"].to_numpy() == pytest.approx(expected, nan_ok=True)
    with zipfile.ZipFile(ours) as saved:
        arrays = [np.load(io.BytesIO(saved.read(name))) for name in saved.namelist() if name.endswith(".npy")]
        assert len(saved.read("manifest.json")) < 30_000
    assert not any(np.isin(larger["Height (cm)"], array).any() for array in arrays)
    assert not main(["rerun", str(ours), str(file), "--report", str(tmp_path / "report")])


@pytest.mark.parametrize("outcome", ["Gestational diabetes?", "Gestational hypertension"])
def test_the_model_of_her_own_outcome_is_offered_first(outcome):
    frame = hospital(300, 0).rename(columns={"ill": outcome, "Age": "Age (years)"})
    first, *others = published_starts(make_cohort(frame, outcome, list(frame.columns.drop(outcome))))
    assert first.outcome == outcome.lower().rstrip("?")
    assert len(others) == 2


def test_it_treats_gaps_as_the_model_beside_it_does():
    hers, alone = hospital(200, 1), Recipe("logistic", imputation="complete-cases")
    hers.loc[:19, "Age"] = np.nan
    analysis = validate(cohort(hers), [alone], QUICK, build_on=US_DIABETES.name)
    assert [len(model.held_out.rows) for model in analysis.values()] == [180, 180]
