"""What every published model must satisfy."""

from dataclasses import replace

import numpy as np
import pytest

from gravida import make_cohort, read_table, screen
from gravida.assessment.visit import assess_visit
from gravida.clinical.checklist import checklist, present
from gravida.clinical.form import read_visit
from gravida.clinical.note_wording import LISTS, SENTENCES
from gravida.clinical.published.factors import TWINS, answer, threshold
from gravida.clinical.published.kinds import Guideline
from gravida.clinical.published.registry import FACTORS, GUIDELINES, MODELS, RISK_MODELS
from gravida.clinical.visits import Visits, with_derived
from gravida.matching.match import field
from gravida.reporting.clinic.visit_wording import visit_words
from gravida.validation.comparators import Comparators, score_comparators
from gravida.variables.known import BOXES, MEASURES
from tests.clinical.lists import screened_list
from tests.clinical.test_screening import CASES, woman

WOMEN = 2000


def each(models):
    return pytest.mark.parametrize("model", models, ids=lambda model: model.name)


def invented(key, rng):
    """Mostly usual, so that one value can change a result."""
    measure = MEASURES[key]
    if measure.kind == "category":
        values = rng.choice(field(key).levels, WOMEN)
        values = np.where(rng.random(WOMEN) < 0.8, "none", values) if key == "diabetes" else values
    elif measure.kind == "binary":
        values = 1.0 * (rng.random(WOMEN) < 0.05)
    else:
        values = np.clip(measure.usual * rng.lognormal(0, 0.15, WOMEN), measure.low, measure.high)
        values = rng.integers(measure.low, 3, WOMEN) if measure.counted else values
    return np.where(rng.random(WOMEN) < (0.03 if key in BOXES else 0.7), measure.gap, values)


def results(model, values):
    women = Visits(with_derived(values, WOMEN), {})
    return model.verdicts(women) if isinstance(model, Guideline) else model.risks(women).risk


def test_each_is_named_as_its_file_and_has_columns_of_its_own():
    assert [model.name for model in MODELS.values()] == list(MODELS)
    assert len({model.label for model in MODELS.values()}) == len(MODELS)
    table = read_table(CASES)
    assert len(screen(table).columns.drop(["id", "alerts", "note", "gestation_days", "due_date"])) == len(
        MODELS
    )
    columns = screened_list(table).everyone.columns.drop(
        ["id", "Alerts", "Note", "Gestation", "Due", "Dated", "Aspirin", "Glucose"]
    )
    assert len(columns) == len(GUIDELINES) + sum(2 if model.cutoff else 1 for model in RISK_MODELS)


def test_factors_of_one_label_are_one_fact():
    facts = {(part.label, part.needs, str(part.limit)) for f in FACTORS for part in f.parts or [f]}
    assert len(facts) == len({label for label, *_ in facts})


@each(MODELS.values())
def test_nothing_but_its_inputs_changes_its_result(model):
    rng = np.random.default_rng(0)
    values = {key: invented(key, rng) for key in MEASURES}
    others = {key: invented(key, rng) for key in MEASURES if key not in model.inputs}
    assert len(np.unique(results(model, values))) > 1
    np.testing.assert_array_equal(results(model, values), results(model, values | others))


@each(MODELS.values())
def test_it_has_a_card_and_is_a_comparator(model):
    words = visit_words(assess_visit(woman()))
    assert (model.topic, model.source) in [(c.outcome, c.source) for c in (*words.checklists, *words.risks)]
    rng = np.random.default_rng(0)
    table = read_table(CASES.sample(200, replace=True, random_state=0).assign(ill=rng.random(200) < 0.3))
    [scores] = score_comparators(table, make_cohort(table, "ill", None), Comparators((model.name,)))
    assert (scores.name, len(scores.values), scores.scale == "risk") == (model.name, 200, False)


@each(GUIDELINES)
def test_a_blank_form_is_undetermined_and_the_form_asks_all_that_would_settle_it(model):
    blank = checklist(model, read_visit({"age": ""}))
    assert blank.verdict == "undetermined"
    assert set(blank.questions) <= {MEASURES[key].label for key in BOXES}
    assert set(model.may_consider) <= set(model.moderate)


@each(RISK_MODELS)
def test_a_risk_is_a_probability_or_is_withheld_with_a_worded_reason(model):
    rng = np.random.default_rng(0)
    women = Visits(with_derived({key: invented(key, rng) for key in MEASURES}, WOMEN), {})
    risks, refused = model.risks(women), model.not_for(women).noted
    assert np.isnan(risks.risk).tolist() == refused.tolist()
    assert ((risks.risk > 0) & (risks.risk < 1))[~refused].all()
    assert {note.code for note, _ in risks.notes.marks} <= {*SENTENCES, *LISTS}
    assert model.wording.items() <= SENTENCES.items()
    assert np.isnan(model.risks(read_visit({"age": ""})).risk[0])


def test_a_guideline_says_in_its_own_words_why_it_does_not_apply():
    own = replace(MODELS["nice_gdm"], not_for={TWINS: "first reason", answer("ivf"): "second reason"})
    hers = woman(ivf="yes")
    result = assess_visit(hers)
    *_, card = visit_words(replace(result, checklists=(*result.checklists, checklist(own, hers)))).checklists
    assert (card.tone, card.lines) == ("not_applicable", ("second reason",))


def test_of_two_limits_on_one_value_the_higher_is_named_whatever_their_order():
    limits = [threshold("40", "age", ">=", 40), threshold("25", "age", ">=", 25)]
    for factors in (limits, limits[::-1]):
        assert [label for label, has in present(factors, woman(age=41)).items() if has[0]] == ["40"]
