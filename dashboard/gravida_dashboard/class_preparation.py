"""Doing once, before a class, what thirty students would otherwise each wait for."""

import gc

from gravida.assessment.network import patient_network
from gravida.assessment.uncertainty import jackknife
from gravida.cohorts.examples import EXAMPLES
from gravida.validation.analysis import validate
from gravida_dashboard.classroom import PREPARED
from gravida_dashboard.widgets.lesson import warm_up
from gravida_dashboard.work import example_work


def prepare_class() -> None:
    cohorts = {name: cohort for name in EXAMPLES if (cohort := example_work(name).cohort)}
    analyses = {name: validate(cohort) for name, cohort in cohorts.items()}
    models = [validated.model for analysis in analyses.values() for validated in analysis.models.values()]
    PREPARED["example"] = dict(analyses.items())
    PREPARED["network"] = {cohort: patient_network(cohort) for cohort in {model.cohort for model in models}}
    PREPARED["refits"] = {model: jackknife(model) for model in models}
    warm_up()
    # All this lives for good, and a collector that kept searching it would stall the whole class.
    gc.collect()
    gc.freeze()
