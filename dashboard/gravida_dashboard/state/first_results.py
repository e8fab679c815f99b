"""What the Models page first shows, worked out before she opens it."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from gravida.cohorts.examples import EXAMPLES
from gravida.parallel import apart
from gravida.progress import Progress, no_progress
from gravida.reporting.interval_plot import auroc_plot
from gravida.reporting.models.model_figures import roc_figure
from gravida.reporting.models.model_tables import interval_table
from gravida.validation.analysis import Analysis
from gravida.validation.screeners import all_screeners
from gravida.validation.standing import standing_of
from gravida_dashboard.context import context
from gravida_dashboard.state.examples import example_run


def first_results(analysis: Analysis | None, progress: Progress) -> dict[tuple[str, Hashable], Any]:
    """Under the names and inputs by which that page waits for them."""
    if analysis is None:
        return {}
    standing = standing_of(screeners := all_screeners(analysis, (), None))
    auroc_plot(screeners)  # This compiles its template.
    results: dict[tuple[str, Hashable], Any] = {
        ("standing", (analysis, None)): standing,
        ("ROC", screeners): roc_figure(screeners, analysis.cohort.simulated),
    }
    if context().may_start_heavy_work:
        results["intervals", standing] = apart(partial(interval_table, screeners))(progress)
    return results


def prepare_examples(progress: Progress = no_progress) -> None:
    """Once, for every visitor."""
    for name in EXAMPLES:
        progress(0)
        context().prepared.update(first_results(example_run(name).analysis, progress))
