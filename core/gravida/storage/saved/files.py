"""Saving an analysis, and opening it with a check on its risks. A saved analysis is patient data."""

from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path

import numpy as np

from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.models.fitting import fit
from gravida.models.regression import start_from
from gravida.models.start import PUBLISHED_STARTS, Start
from gravida.reading.choices import ReadingChoices
from gravida.spec.describing import results_of
from gravida.spec.results import Results
from gravida.spec.run import Run
from gravida.storage.saved.analysis_layout import restore_run, store_results
from gravida.storage.saved.archive import Archive, damage_explained, pack, require_analysis_or_nothing, unpack
from gravida.storage.saved.fit_layout import SAME_RISK, Moved, change_in, checked_risks
from gravida.storage.saved.format1 import migrate
from gravida.storage.writing import write_files
from gravida.validation.analysis import Analysis, ValidatedModel


@dataclass(frozen=True, eq=False)
class SavedAnalysis:
    run: Run = field(repr=False)
    saved_on: str
    change: float
    """The most that a risk, or the threshold, has moved since it was saved."""

    @property
    def choices(self) -> ReadingChoices:
        """How its file was read, so that the next export reads the same way."""
        return self.results.cohort.choices

    @property
    def results(self) -> Results:
        """Every model, comparator and second cohort that it holds."""
        assert self.run.results is not None
        return self.run.results

    @property
    def changed(self) -> bool:
        return not self.change <= SAME_RISK

    @property
    def change_message(self) -> str:
        return (
            f"Fitted again with today's software, this model's risks or threshold differ from those saved on "
            f"{self.saved_on} by up to {100 * self.change:.2g} percentage points."
        )

    def as_start(self, name: str, cohort: Cohort) -> Start:
        """For that cohort to build on: the regression that was taken forward, or else the best one."""
        analysis = self.results.analysis
        models = (self.results.chosen, *(analysis[kind] for kind in analysis.ranking))
        return start_from(name, (validated.model for validated in models), cohort)

    def model(self, accept_change: bool = False) -> ValidatedModel:
        """The model to score with. One that has changed scores nobody until the change is accepted."""
        if self.changed and not accept_change:
            raise InputError(f"{self.change_message} Accept the change, or validate it afresh.")
        return self.results.chosen


def to_bytes(saving: Results | Analysis | ValidatedModel) -> bytes:
    return pack(store_results(saving if isinstance(saving, Results) else results_of(saving)))


def save(validated: Results | Analysis | ValidatedModel, path: str | Path) -> None:
    """In place of an earlier saved analysis, and of no other file."""
    require_analysis_or_nothing(Path(path))
    write_files({Path(path): to_bytes(validated)})


def open_analysis(source: str | Path | bytes, model: str | None = None) -> SavedAnalysis:
    """`model` names the one to score with. Left out, it is the one that was taken forward."""
    try:
        packed = source if isinstance(source, bytes) else Path(source).read_bytes()
    except OSError as error:
        raise InputError(f"'{error.filename}' could not be opened: {error.strerror}.") from None
    with damage_explained():
        archive = unpack(packed)
        saved_on = archive.manifest["saved_on"]
        if archive.manifest["version"] == 1:
            results, moved = migrate(archive)
            run = _choosing(restore_run(store_results(results), results.analysis.models), model)
        else:
            run, moved = _checked(archive, model)
        return SavedAnalysis(run, saved_on, moved)


def start_named(name: str | Path, cohort: Cohort) -> Start:
    """By a published model's name or a saved analysis's path. One that does not suit her is refused."""
    if name not in PUBLISHED_STARTS and Path(name).is_file():
        return open_analysis(name).as_start(Path(name).name, cohort)
    start = Start(str(name))
    start.require_fitting(cohort)
    return start


def _choosing(run: Run, name: str | None) -> Run:
    assert run.analysis is not None
    if name and name not in run.analysis.models:
        raise InputError(f"This analysis has no model '{name}'. It has {', '.join(run.analysis.models)}.")
    return Run(replace(run.spec, chosen=name or run.spec.chosen), run.store)


def _checked(archive: Archive, name: str | None) -> tuple[Run, float]:
    """Where training no longer gives the stored risks, the model is calibrated anew as well."""
    run = _choosing(restore_run(archive), name)
    assert run.analysis is not None
    validated = run.analysis[name := run.spec.chosen or ""]
    try:
        risks = checked_risks(validated.model)
    except Moved:
        refitted = replace(validated, model=fit(validated.model.candidates, validated.model.recipe))
        run, risks = _choosing(restore_run(archive, {name: refitted}), name), checked_risks(refitted.model)
    moved = change_in(risks, archive.part("fits").part(name).arrays["check"])
    if name == archive.manifest["spec"]["chosen"] and run.chosen:
        moved = max(moved, change_in(run.chosen.operating_point.threshold, archive.manifest["threshold"]))
    return run, moved


def model_version(validated: ValidatedModel) -> str:
    """A short name for the record, which changes with the model's risks or its threshold."""
    risks = np.append(np.sort(validated.model.out_of_fold_risk), validated.operating_point.threshold)
    return sha256(risks.round(5).tobytes()).hexdigest()[:8]
