"""Running any study, on its simulated cohort or on the user's own."""

from dataclasses import dataclass, field

from gravida.cohorts.cohort import Cohort
from gravida.cohorts.columns import Columns
from gravida.cohorts.simulated.registry import simulate
from gravida.errors import InputError
from gravida.models.encoding import content_order
from gravida.models.splits import require_events
from gravida.parallel import same_workers
from gravida.progress import Progress, no_progress
from gravida.reading.table import Table, read_table
from gravida.studies.study import LEAST_EVENTS, Results, Run, Study
from gravida.study_names import modules_by_study

STUDIES: dict[str, Study] = {
    name: file.STUDY for name, file in modules_by_study("gravida.studies.{}.protocol").items()
}
MOST_REPEATS = 10_000


@dataclass(frozen=True, eq=False)
class StudyRun:
    study: Study = field(repr=False)
    cohort: Cohort
    repeats: int
    results: Results = field(repr=False)
    full: bool = False


def run_study(
    name: str,
    table: Table | None = None,
    columns: Columns | None = None,
    *,
    repeats: int | None = None,
    full: bool = False,
    seed: int = 0,
    progress: Progress = no_progress,
) -> StudyRun:
    if name not in STUDIES:
        raise InputError(f"There is no study '{name}'. Choose from {', '.join(STUDIES)}.")
    study = STUDIES[name]
    if repeats is None:
        repeats = study.full_repeats if full else study.quick_repeats
    if not 1 <= repeats <= MOST_REPEATS or not 0 <= seed < 2**30:
        raise InputError(f"A study takes 1 to {MOST_REPEATS:,} repeats, and a seed from 0 to {2**30 - 1:,}.")
    if table is None:
        table = read_table(simulate(name, seed=seed).women, "Simulated cohort")
    cohort = study.cohort(table, columns)
    require_events(cohort, LEAST_EVENTS, "for a study", "Choose a commoner outcome or a larger cohort.")
    cohort = cohort.take(content_order(cohort))
    with same_workers():
        results = study.protocol(Run(cohort, table, repeats, full, seed, progress))
    return StudyRun(study, cohort, repeats, results, full)
