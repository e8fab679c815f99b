"""Doing once, before a class, what thirty students would otherwise each wait for."""

import gc

from gravida.assessment.network import patient_network
from gravida.assessment.uncertainty import jackknife
from gravida.cohorts.examples import EXAMPLES
from gravida_dashboard.context import context
from gravida_dashboard.state.examples import fit_example
from gravida_dashboard.widgets.lesson import warm_up


def prepare_class() -> None:
    models = [validated.model for name in EXAMPLES for validated in fit_example(name).models.values()]
    context().prepared.update(
        {("network", c): patient_network(c) for c in {model.cohort for model in models}}
    )
    context().prepared.update({("refits", model): jackknife(model) for model in models})
    warm_up()
    # All this lives for good, and a collector that kept searching it would stall the whole class.
    gc.collect()
    gc.freeze()
