"""Labels spreading: outcomes pass along the patient network, also by way of women whose outcome is hidden."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from gravida.arrays import Floats, Ints
from gravida.assessment.layout import lay_out
from gravida.estimators.graph.classifier import GraphClassifier
from gravida.lessons.lesson import Control, Frame, Lesson
from gravida.lessons.pictures import Bar, Bars, Marks, Plot
from gravida.lessons.women import Women, population
from gravida.metrics.discrimination import auroc
from gravida.reporting.wording import figure

AFFECTED, UNAFFECTED = 30, 90
HIDDEN_PERCENTAGES = (50, 70, 80, 90)
STEPS = (0, 1, 2, 3, 5, 10, 100)
NEIGHBOURS = 5
SMOOTHING = 10.0
SAMPLES = 12
WORTH_HAVING = 0.02


def sample(women: Women, rng: np.random.Generator) -> Women:
    """The affected, then the unaffected. More are affected than in clinic, so that there are some to see."""
    affected = rng.choice(np.flatnonzero(women.outcome == 1), AFFECTED, replace=False)
    unaffected = rng.choice(np.flatnonzero(women.outcome == 0), UNAFFECTED, replace=False)
    rows = np.append(affected, unaffected)
    return Women(women.X[rows], women.outcome[rows])


def hide(women: Women, percentage: int) -> Floats:
    """The outcomes, with this much of each class unknown."""
    place = np.concatenate([100 * np.arange(count) // count for count in (AFFECTED, UNAFFECTED)])
    return np.where(place < percentage, np.nan, women.outcome)


def fit_network(X: Floats, outcome: Floats) -> GraphClassifier:
    return GraphClassifier(NEIGHBOURS, smoothing=SMOOTHING).fit(X, outcome)


def steps_of(model: GraphClassifier) -> Iterator[Floats]:
    """Each node's share of cases and non-cases as she hears from her neighbours, again and again.

    This is Jacobi's iteration for `(I + mu L) f = y`, which the model itself solves at once.
    """
    weights = model.spreader_.graph.weights
    links = model.mu_ * (weights - np.eye(len(weights)))
    spread = model.labels_
    while True:
        yield spread
        spread = (model.labels_ + links @ spread) / (1 + links.sum(axis=1, keepdims=True))


def _comparison(samples: list[Women], tests: list[Women], hidden: int) -> Bars:
    """With everyone linked. A few neighbours would smooth the larger network less, and handicap it."""
    results = []
    for women, new in zip(samples, tests, strict=True):
        outcome = hide(women, hidden)
        known = ~np.isnan(outcome)
        models = (
            GraphClassifier().fit(women.X, outcome),
            GraphClassifier().fit(women.X[known], outcome[known]),
        )
        results.append([auroc(new.outcome, model.decision_function(new.X)) for model in models])
    everyone, known_only = np.mean(results, axis=0).round(2)
    bars = [
        Bar("With the hidden women", everyone, figure(everyone), "graph"),
        Bar("Without them", known_only, figure(known_only), "graph-labelled"),
        Bar("Tossing a coin", 0.5, figure(0.5), "guide"),
    ]
    return Bars("AUROC on new women, once settled", bars)


def _verdict(comparison: Bars) -> str:
    everyone, known_only, _ = comparison.bars
    gain = round(everyone.share - known_only.share, 2)
    worth = "help" if gain > WORTH_HAVING else "add little" if gain > 0 else "add nothing"
    return f"Here they {worth}: AUROC {everyone.figure} with them and {known_only.figure} without."


def _places(model: GraphClassifier, rng: np.random.Generator) -> Floats:
    """A row across and a row up, from 0 to 1."""
    nodes = model.spreader_.graph.nodes
    nearest: Ints = nodes.distances.argsort(axis=1)[:, 1 : NEIGHBOURS + 1]
    places = lay_out(nodes.points, nearest, rng)
    return np.array([(axis - axis.min()) / np.ptp(axis) for axis in (places.real, places.imag)])


def _frames_at(model: GraphClassifier, places: Floats, comparison: Bars) -> Iterator[Frame]:
    x, y = places
    edges = np.argwhere(np.triu(model.spreader_.graph.weights, 1))
    affected, unaffected = model.labels_.T > 0
    hidden = ~affected & ~unaffected
    spreads = list(islice(steps_of(model), STEPS[-1] + 1))
    for step in STEPS:
        cases, non_cases = spreads[step].T
        reached, higher = hidden & (cases + non_cases > 0), cases / AFFECTED > non_cases / UNAFFECTED
        groups = {
            ("affected", "affected square large"): affected,
            ("unaffected", "unaffected square large"): unaffected,
            ("higher risk", "affected large"): reached & higher,
            ("lower", "unaffected"): reached & ~higher,
            ("not reached", "guide small"): hidden & ~reached,
        }
        dots = (Marks(x[women], y[women], f"{style} dots", key) for (key, style), women in groups.items())
        links, rims = Marks(x[edges], y[edges], "guide thin"), Marks(x[~hidden], y[~hidden], "square rim")
        yield Frame(
            [Plot("Squares are known outcomes; dots are hidden", [links, rims, *dots]), comparison],
            f"{f'By step {step}' if step else 'So far'}, outcomes have reached {reached.sum()} of the "
            f"{hidden.sum()} hidden women, who can pass them on but bring none of their own. "
            f"{_verdict(comparison)}",
        )


def _frames(seed: int) -> list[Frame]:
    rng, women = np.random.default_rng(seed), population(seed)
    samples, tests = ([sample(part, rng) for _ in range(SAMPLES)] for part in (women.training, women.new))
    models = {hidden: fit_network(samples[0].X, hide(samples[0], hidden)) for hidden in HIDDEN_PERCENTAGES}
    places = _places(models[HIDDEN_PERCENTAGES[0]], rng)
    return [
        frame
        for hidden, model in models.items()
        for frame in _frames_at(model, places, _comparison(samples, tests, hidden))
    ]


LESSON = Lesson(
    "spreading",
    "Labels spreading",
    "What can a woman with no known outcome teach a model?",
    "Let the outcomes spread. Does the model do better with the hidden women in it?",
    f"{AFFECTED} affected and {UNAFFECTED} unaffected women, each linked to the {NEIGHBOURS} most like her. "
    f"AUROC is how often an affected woman outranks an unaffected one: here with everyone linked, over "
    f"{SAMPLES} such samples.",
    (
        Control("hidden", "Outcomes hidden: {}%", HIDDEN_PERCENTAGES, start=90),
        Control("step", "Spreading: step {}", STEPS, start=0),
    ),
    _frames,
)
