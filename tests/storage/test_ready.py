"""What ships is what today's software gives. If not, run `python scripts/build_examples.py`."""

from dataclasses import replace

import pandas as pd
import pytest

from gravida import Recipe, read_table
from gravida.cohorts.examples import EXAMPLES
from gravida.cohorts.simulated.registry import simulate
from gravida.models.catalogue import OPENING_KINDS
from gravida.models.encoding import content_order
from gravida.models.fitting import fit
from gravida.reporting.exhibits import beside_published, describe_run, exhibit_figure, published_plot
from gravida.storage.ready import examples, studies
from gravida.storage.saved.fit_layout import SAME_RISK
from gravida.studies.lupus.protocol import NETWORKS_A_TRAINING_SET, QUICK_WOMEN
from gravida.studies.lupus.trials import try_comparator
from gravida.studies.lupus.women import set_apart
from gravida.studies.runner import STUDIES


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_opens_fitted_and_a_fresh_fit_of_one_fold_gives_its_risks(name):
    run = examples.ready_example(name)
    assert tuple(run.analysis.models) == OPENING_KINDS
    cohort, fitting = run.cohort, run.spec.fitting
    test = fitting.split.assign(cohort, fitting.seed)[0] == 0
    for recipe in fitting.recipes:
        held_out = run.analysis[recipe.name].held_out
        fresh = fit(cohort.take(~test), recipe).predict(cohort.values[test & cohort.labelled])
        assert held_out.risk[0, held_out.folds[0] == 0] == pytest.approx(fresh.risk, abs=SAME_RISK)


def test_a_fit_that_has_moved_is_fitted_again_and_the_others_are_not(monkeypatch):
    stored, good = examples.shipped("opt-trial"), examples.ready_example("opt-trial")
    check, risks = f"{good.fit_keys['logistic']}/check", good.analysis["logistic"].held_out.risk
    moved = replace(stored, arrays={**stored.arrays, check: stored.arrays[check] + 0.001})
    monkeypatch.setattr(examples, "shipped", lambda _: moved)
    run = examples.ready_example("opt-trial")
    assert run.analysis is None
    kept, again = run.store.get("fit", run.fit_keys["graph"]), run.fitted().analysis
    assert again["graph"].held_out is kept.held_out
    assert again["logistic"].held_out.risk == pytest.approx(risks, abs=SAME_RISK)


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_opens_on_a_result_that_is_marked_simulated(name):
    run = studies.ready_study(name)
    assert run.cohort.simulated
    assert published_plot(run).count('class="diamond" style') == sum(
        measure in published for published in run.study.published.values() for measure in run.study.compared
    )
    assert len(beside_published(run)) == sum(map(len, run.study.published.values()))
    assert describe_run(run) != describe_run(replace(run, repeats=run.study.full_repeats, full=True))
    for exhibit in filter(lambda exhibit: exhibit.chart, run.results.exhibits):
        assert [note.text for note in exhibit_figure(exhibit, True).layout.annotations] == ["Simulated data"]


def test_a_part_of_a_stored_study_equals_a_fresh_run():
    stored = studies.ready_study("lupus")
    cohort = stored.study.cohort(read_table(simulate("lupus").women), None)
    women = set_apart(cohort.take(content_order(cohort)), QUICK_WOMEN, 0)
    assert (len(stored.cohort), stored.cohort.events) == (len(cohort), cohort.events)
    for kind in ("logistic", "tree"):
        seeds = range(stored.repeats // NETWORKS_A_TRAINING_SET)
        fresh = pd.DataFrame([try_comparator(women, Recipe(kind, seed)) for seed in seeds]).mean()
        assert stored.results.models[kind] == pytest.approx(fresh.to_dict(), abs=1e-6, nan_ok=True)


def test_a_study_that_other_code_ran_is_not_shown(monkeypatch):
    monkeypatch.setattr(studies, "SOURCES", studies.SOURCES[:-1])
    assert studies.ready_study.__wrapped__("lupus") is None
