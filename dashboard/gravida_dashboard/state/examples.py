"""The examples, opened once for every visitor."""

from functools import cache

from gravida.progress import Progress, no_progress
from gravida.spec.run import Run
from gravida.storage.ready.examples import ready_example
from gravida.validation.analysis import Analysis


@cache
def example_run(name: str) -> Run:
    """An example holds nobody's upload, so its store serves every visitor."""
    run = ready_example(name)
    # This takes its shipped fits into that store.
    run.attempt("analysis")
    return run


def fit_example(name: str, progress: Progress = no_progress) -> Analysis:
    """Only a shipped fit that no longer holds is fitted."""
    analysis = example_run(name).fitted(progress).analysis
    assert analysis is not None
    return analysis
