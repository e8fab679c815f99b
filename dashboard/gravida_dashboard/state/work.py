"""What a visitor is working on: a spec with its history, and what follows from it.

The modelling libraries are imported where they are used, so that Start paints without them.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from gravida.cohorts.columns import Columns
from gravida.errors import InputError
from gravida.progress import Progress

if TYPE_CHECKING:
    from gravida.cohorts.cohort import Cohort
    from gravida.decisions.rules import Rule
    from gravida.reading.table import Table
    from gravida.spec.history import History
    from gravida.spec.run import Run
    from gravida.spec.spec import Fitting, Spec
    from gravida.spec.waiting import Waiting
    from gravida.storage.autosave.writer import Autosave
    from gravida.validation.analysis import Analysis, ValidatedModel


@dataclass(frozen=True, eq=False)
class Work:
    history: History | None = None
    _run: Run | None = None
    example: str = ""
    autosave: Autosave | None = None
    """None in the classroom, where nothing is written."""
    asked: Fitting | None = None
    """The fit that is under way. It joins the spec when it ends. Till then, the results in hand stay."""

    def at(self, history: History) -> Work:
        from gravida.spec.run import Run

        return replace(self, history=history, _run=Run(history.spec, self.run.store))

    def kept(self) -> Work:
        """On disk, and noted as the place to return to if its models are fitted."""
        if (history := self.history) is None:
            return self
        if self.analysis:
            history = replace(history, fitted=history.spec)
        if self.autosave:
            self.autosave.keep(history, self.run, self.example, self.asked)
        return replace(self, history=history)

    def has_models_of(self, other: Work) -> bool:
        """Whether it is the same work, and asks for the same fit."""
        mine, theirs = self._run, other._run
        return bool(
            mine and theirs and mine.store is theirs.store and mine.spec.fitting == theirs.spec.fitting
        )

    @property
    def asked_run(self) -> Run:
        from gravida.spec.run import Run

        return Run(replace(self.spec, fitting=self.asked or self.spec.fitting), self.run.store)

    @property
    def awaited_fits(self) -> object:
        """What tells one fit under way from another."""
        return self.asked and (self.run.store, self.asked_run.attempt("fit_keys"))

    def fit(self, progress: Progress) -> Run:
        """The result is kept even if her tab has closed meanwhile."""
        from gravida_dashboard.state.examples import example_run, fit_example

        if self.example and self.asked_run.fit_keys == example_run(self.example).fit_keys:
            fit_example(self.example, progress)
        fitted = self.asked_run.fitted(progress)
        # Here, since ranking the models of a large cohort would hold a page up.
        fitted.attempt("chosen")
        if self.autosave:
            self.autosave.keep_fits(fitted)
        return fitted

    @property
    def run(self) -> Run:
        assert self._run is not None
        return self._run

    @property
    def spec(self) -> Spec:
        return self.run.spec

    def _step(self, name: str) -> Any:
        return self._run and self._run.attempt(name)

    @property
    def table(self) -> Table | None:
        return self._step("table")

    @property
    def is_own(self) -> bool:
        """Whether the table is of her own file, which can be read in another way."""
        return self.table is not None and not self.example

    @property
    def columns(self) -> Columns:
        """Those that the file has."""
        return applied.columns if (applied := self._step("applied")) else Columns()

    @property
    def waiting(self) -> tuple[Waiting, ...]:
        return self._step("waiting") or ()

    @property
    def cohort(self) -> Cohort | None:
        return self._step("cohort")

    @property
    def problem(self) -> InputError | None:
        """Why the choices give no cohort."""
        return self._run.refusal("cohort") if self._run else None

    @property
    def analysis(self) -> Analysis | None:
        return self._step("analysis")

    @property
    def chosen(self) -> ValidatedModel | None:
        """The model, with its rule, that Threshold, Network and Assess show."""
        return self._step("chosen")

    @property
    def rule(self) -> Rule | None:
        return self._step("rule")

    @property
    def stated_prevalence(self) -> float | None:
        if self.chosen:
            return self.chosen.stated_prevalence
        return flagging.prevalence if (flagging := self._step("flagging")) else None
