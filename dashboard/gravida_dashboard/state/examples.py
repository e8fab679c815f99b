"""The examples, read and fitted once for every visitor."""

from functools import cache

from gravida.cohorts.columns import Columns
from gravida.cohorts.examples import EXAMPLES
from gravida.models.catalogue import DEFAULT_KINDS
from gravida.models.recipe import Recipe
from gravida.progress import Progress, no_progress
from gravida.spec.run import Run
from gravida.spec.spec import Fitting, Source, Spec
from gravida.spec.store import Store
from gravida.validation.analysis import Analysis


@cache
def example_run(name: str) -> Run:
    """An example holds nobody's upload, so its store serves every visitor."""
    example = EXAMPLES[name]
    columns = Columns(
        example.outcome, predictors=example.predictors, date=example.date, exclusions=example.exclusions
    )
    spec = Spec(Source(example.title), columns, Fitting(tuple(map(Recipe, DEFAULT_KINDS))))
    run = Run(spec, Store({"": example.source()}))
    assert run.cohort is not None
    return run


def fit_example(name: str, progress: Progress = no_progress) -> Analysis:
    analysis = example_run(name).fitted(progress).analysis
    assert analysis is not None
    return analysis
