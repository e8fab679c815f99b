"""Validating, evaluating, saving and opening."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike, fspath
from pathlib import Path

import numpy as np

from gravida.api.display import Displayed
from gravida.api.explaining import Explained
from gravida.api.tables import Data, File, as_list, content_of, make_cohort, read_table
from gravida.checks import checked, require_type
from gravida.cohorts.building import read_outcome
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.columns import Columns, Exclusion
from gravida.decisions.rules import DEFAULT_RULE, Rule
from gravida.errors import InputError
from gravida.models.catalogue import DEFAULT_KINDS
from gravida.models.recipe import Recipe, recipes_for
from gravida.models.splits import Split
from gravida.progress import Progress, no_progress
from gravida.reading.table import Table
from gravida.spec.describing import results_of
from gravida.spec.results import Results, require_report_columns
from gravida.storage.saved import files as saved
from gravida.storage.writing import write_files
from gravida.studies import runner
from gravida.validation import analysis, evaluation
from gravida.validation.analysis import DEFAULT_SPLIT, ValidatedModel
from gravida.validation.comparators import Comparators, Direction, OwnColumn
from gravida.validation.optimism import require_resamples, stages
from gravida.validation.screeners import Screener, model_screener


class UnknownModel(InputError, KeyError):
    """As a mapping's callers expect, it is a KeyError too."""

    __str__ = InputError.__str__


class Analysis(Explained, analysis.Analysis, Mapping[str, ValidatedModel]):
    """The validated models, by name."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __getitem__(self, name: str) -> ValidatedModel:
        if name not in self.models:
            why = self.failures.get(name, f"It has {', '.join(self.models)}.")
            raise UnknownModel(f"This analysis has no model '{name}'. {why}")
        return self.models[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.models)

    def __len__(self) -> int:
        return len(self.models)

    @property
    def evaluations(self) -> dict[Screener, evaluation.Evaluation]:
        points = {model_screener(model): model.operating_point for model in self.values()}
        return {screener: evaluation.evaluate(screener, point=point) for screener, point in points.items()}

    @checked
    def report(
        self,
        folder: str | PathLike,
        model: str | ValidatedModel | None = None,
        *,
        table: Data | None = None,
        baseline: Collection[str] = (),
        subgroups: Collection[str] = (),
    ) -> Path:
        """Writes the report and its files. `model` is the one to put forward, by default the best.

        `baseline` and `subgroups` name further columns of `table`, from which the cohort was made.
        """
        from gravida.reporting.report.document import FILE_NAMES, report_files

        chosen = model if isinstance(model, ValidatedModel) else self[model or self.ranking[0]]
        if chosen.model.candidates is not self.cohort:
            raise InputError("That model is not one of this analysis's.")
        if self.cohort.name in FILE_NAMES and Path(folder, self.cohort.name).exists():
            raise InputError(f"The report would replace '{self.cohort.name}'. Write it to another folder.")
        results = results_of(self, chosen)
        if table is not None:
            own = table if isinstance(table, Table) else read_table(table, choices=self.cohort.choices)
            results = _with_columns(results, own, tuple(as_list(baseline)), tuple(as_list(subgroups)))
        elif baseline or subgroups:
            raise InputError("`baseline` and `subgroups` need the `table` from which the cohort was made.")
        files = report_files(results, "")
        write_files({Path(folder, name): content for name, content in files.items()}, Path(folder))
        return Path(folder, "report.html")


def _with_columns(
    results: Results, table: Table, baseline: tuple[str, ...], groups: tuple[str, ...]
) -> Results:
    cohort = results.cohort
    outcome = read_outcome(
        table.take(table.values.index.isin(cohort.values.index)), cohort.outcome_name, cohort.event
    )
    if not np.array_equal(outcome.values, cohort.outcome, equal_nan=True):
        raise InputError("That is not the table from which this analysis's cohort was made.")
    spec = replace(results.spec, baseline=baseline, subgroups=groups)
    require_report_columns(spec, table)
    return replace(results, spec=spec, table=table)


@dataclass(frozen=True, eq=False, repr=False)
class Evaluated(Displayed):
    cohort: Cohort
    evaluations: dict[Screener, evaluation.Evaluation]


@checked
def validate(
    cohort: Cohort,
    models: str | Recipe | Iterable[str | Recipe] = DEFAULT_KINDS,
    split: Split = DEFAULT_SPLIT,
    seed: int = 0,
    progress: Progress = no_progress,
    *,
    build_on: str | PathLike | None = None,
    bootstrap: int = 0,
) -> Analysis:
    """Repeats each model's whole fit in every fold, and then fits it on everyone.

    `build_on` is a published model's name or a saved analysis's path. It adds the model "built-on".
    `bootstrap` is the number of resamples by which each model is also corrected for optimism.
    """
    listed = [models] if isinstance(models, str | Recipe) else list(models)
    require_type(listed, list[str | Recipe], "In validate, `models`")
    if build_on is not None:
        # It treats gaps as the model beside it does, so that the two can be compared.
        imputation = next((model.imputation for model in listed if isinstance(model, Recipe)), "mean")
        start = saved.start_named(fspath(build_on), cohort)
        listed[:0] = recipes_for((), start, seed=seed, imputation=imputation)
    require_resamples(bootstrap)
    fitting, resampling = stages(progress, bootstrap)
    done = analysis.validate(cohort, listed, split, seed, fitting)
    return Analysis(**vars(done.bootstrapped(bootstrap, resampling)))


@checked
def evaluate(
    table: Data,
    outcome: str,
    risks: Collection[str] = (),
    *,
    markers: Mapping[str, Direction] | None = None,
    published: Collection[str] = (),
    preterm: bool = False,
    rule: Rule = DEFAULT_RULE,
    prevalence: float | None = None,
    event: str | float | None = None,
    mother: str | None = None,
    exclusions: Sequence[Exclusion] = (),
) -> Evaluated:
    """Tests risks, markers (of which "higher" or "lower" is worse) and published models, fitting nothing."""
    table = read_table(table)
    cohort = make_cohort(table, outcome, None, event, mother=mother, exclusions=exclusions)
    own = (*map(OwnColumn, as_list(risks)), *(OwnColumn(*marker) for marker in (markers or {}).items()))
    compared = Comparators(tuple(as_list(published)), own, preterm)
    return Evaluated(cohort, evaluation.evaluate_given(table, cohort, compared, rule, prevalence))


@checked
def save(validated: analysis.Analysis | ValidatedModel | Results, path: str | PathLike) -> None:
    """In place of an earlier saved analysis, and of no other file."""
    saved.save(validated, Path(path))


@checked
def open_analysis(source: File, model: str | None = None) -> saved.SavedAnalysis:
    """`model` names the one to score with. Left out, it is the one that was taken forward."""
    return saved.open_analysis(content_of(source), model)


@checked
def run_study(
    name: str,
    table: Data | None = None,
    columns: Columns | None = None,
    *,
    repeats: int | None = None,
    full: bool = False,
    seed: int = 0,
    progress: Progress = no_progress,
) -> runner.StudyRun:
    """With no table, on the simulated cohort. With no columns, the table must have the paper's own."""
    own = None if table is None else read_table(table)
    return runner.run_study(name, own, columns, repeats=repeats, full=full, seed=seed, progress=progress)
