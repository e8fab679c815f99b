import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from gravida.estimators.bayesian_network import PSEUDO_COUNT, BayesianNetwork

with warnings.catch_warnings():
    # pgmpy warns of its own renamings as it is imported.
    warnings.simplefilter("ignore", FutureWarning)
    from pgmpy.estimators import BayesianEstimator
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork
    from pgmpy.structure_score import AIC


@pytest.fixture(scope="module")
def nodes():
    """Node 0 is the outcome, 1 and 2 its children, 3 the other parent of 2, and 4 a child of 1."""
    rng, women = np.random.default_rng(0), 4000
    y, spouse = rng.binomial(1, [[0.3], [0.5]], (2, women))
    child, shared = rng.binomial(2, 0.25 + 0.4 * y), rng.binomial(1, 0.1 + 0.5 * y + 0.3 * spouse)
    return pd.DataFrame(np.column_stack([y, child, shared, spouse, rng.binomial(1, 0.2 + 0.2 * child)]))


@pytest.fixture(scope="module")
def network(nodes):
    return BayesianNetwork().fit(nodes.to_numpy(float)[:, 1:], nodes[0].to_numpy())


def in_pgmpy(network):
    return DiscreteBayesianNetwork(
        [(str(parent), str(child)) for child, parents in enumerate(network.parents_) for parent in parents]
    )


def test_the_true_markov_blanket_is_found(network):
    assert set(in_pgmpy(network).get_markov_blanket("0")) == {"1", "2", "3"}


def test_each_arrow_improves_pgmpys_akaike_score(nodes, network):
    score = AIC(nodes.rename(columns=str).astype("category")).local_score
    for child, parents in enumerate(network.parents_):
        scores = [score(str(child), tuple(map(str, parents[:n]))) for n in range(len(parents) + 1)]
        assert (np.diff(scores) > 0).all()


@pytest.mark.filterwarnings("ignore:.*deprecated:FutureWarning")
def test_risks_are_those_of_pgmpys_exact_inference_in_the_whole_network(nodes, network):
    model, data = in_pgmpy(network), nodes.rename(columns=str)
    tables = BayesianEstimator(model, data).get_parameters(prior_type="dirichlet", pseudo_counts=PSEUDO_COUNT)
    model.add_cpds(*tables)
    women, inference = data.drop(columns="0").drop_duplicates(), VariableElimination(model)
    theirs = [
        inference.query(["0"], woman, show_progress=False).values[1] for woman in women.to_dict("records")
    ]
    assert expit(network.decision_function(women.to_numpy(float))) == pytest.approx(theirs)
