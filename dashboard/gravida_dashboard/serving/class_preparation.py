"""Doing once, before a class, what thirty students would otherwise each wait for."""

import gc

from gravida.assessment.network import network_inputs, patient_network
from gravida.assessment.uncertainty import jackknife
from gravida.cohorts.examples import EXAMPLES
from gravida_dashboard.context import context
from gravida_dashboard.state.examples import fit_example
from gravida_dashboard.state.first_results import prepare_examples
from gravida_dashboard.widgets.lesson import warm_up


def prepare_class() -> None:
    analyses = [fit_example(name) for name in EXAMPLES]
    models = [validated.model for analysis in analyses for validated in analysis.models.values()]
    for inputs in map(network_inputs, analyses):
        context().prepared["network", inputs] = patient_network(*inputs)
    context().prepared.update({("refits", model): jackknife(model) for model in models})
    prepare_examples()
    warm_up()
    # All this lives for good, and a collector that kept searching it would stall the whole class.
    gc.collect()
    gc.freeze()
