"""One visitor's state. Nothing else touches the session, and no result outlives its inputs.

The modelling libraries are imported where they are used, so that Start paints without them.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from gravida.cohorts.columns import Columns
from gravida.cohorts.questions import Answer
from gravida.errors import InputError
from gravida_dashboard.classroom import prepared, refuse_in_classroom
from gravida_dashboard.form_state import FormState
from gravida_dashboard.jobs import Job, Pending
from gravida_dashboard.keeper import QUICK_SECONDS, Keeper
from gravida_dashboard.work import Unread, Upload, Work, example_work, fit_example

if TYPE_CHECKING:
    from streamlit.runtime.uploaded_file_manager import UploadedFile

    from gravida.cohorts.choices import ReadingChoices
    from gravida.cohorts.table import Table
    from gravida.decisions.rules import Rule
    from gravida.models.recipe import Recipe
    from gravida.models.splits import Split
    from gravida.validation.adjustment import Adjustment
    from gravida.validation.analysis import Analysis, ValidatedModel
    from gravida.validation.comparators import Comparators
    from gravida.validation.contenders import Contender
    from gravida.validation.external import ExternalValidation


@dataclass
class Workspace(Keeper):
    work: Work = field(default_factory=Work)
    last_fitted: Work | None = None
    """Kept, so that a wrong turn on the Cohort page costs nothing."""
    set_aside: Work | None = None
    """The unfitted file that was left for the last fitted work, and can be returned to in turn."""
    unread: Unread | None = None
    reading: Job[Work | Unread] | None = None
    fitting: Job[Analysis] | None = None
    other_files: dict[str, UploadedFile | None] = field(default_factory=dict)
    """By their uploader's label. An uploader forgets its file when the page is left."""
    opening: str | None = None
    """The saved analysis that is to become the work in hand."""
    opened: tuple[Recipe, Split] | None = None
    """How the last one was fitted and tested, from which a new fit starts."""
    form: FormState = field(default_factory=lambda: FormState(st.session_state))
    saved_for_clinic: str = ""
    """The saved model that Assess was given. It stays, whatever is fitted meanwhile."""
    sent_to_clinic: Analysis | None = None
    """The one whose chosen model she asked to try on Assess, even if it is of simulated women."""
    undirected: tuple[str, ...] = ()
    """Her own columns to compare whose direction she has yet to give."""
    stopped_fit: bool = False
    """Whether the last fit was stopped by a change of cohort."""
    edition: int = 0
    """Goes into widgets' keys, so that they start afresh when the work is replaced under them."""
    model_edition: int = 0
    """Likewise, for those that show a model. Apart, since a fit may end unseen on any page."""

    def __del__(self) -> None:
        """Its visitor has gone, so nobody waits for its jobs."""
        for job in filter(None, (self.reading, self.fitting, *(job for _, job in self._jobs.values()))):
            job.cancel()

    def choose_second(self, table: Table | None) -> None:
        self.work = replace(self.work, second=table)

    def external(self) -> ExternalValidation | None:
        """The test on the second cohort, made again for another model or threshold. It may raise."""
        from gravida.validation.external import validate_externally

        chosen, table = self.work.chosen, self.work.second
        if chosen is None or table is None:
            return None
        return self.wait_for(
            "external",
            (table, self.work.model_under_test),
            "Testing the model",
            lambda _: validate_externally(chosen, table),
        )

    def read_upload(self, content: bytes, name: str) -> None:
        from gravida.cohorts.choices import ReadingChoices

        self._read(Upload(content, name, self.work.choices if self.work.lacks(name) else ReadingChoices()))

    def answer(self, answer: Answer) -> None:
        """Reads the file again, with one of the reader's questions answered."""
        asking = self.unread and answer in self.unread.answers
        upload = self.unread.upload if self.unread and asking else self.work.upload
        assert upload is not None
        self._read(replace(upload, choices=upload.choices.answer(answer)))

    def read_again(self, choices: ReadingChoices) -> None:
        assert self.work.upload is not None
        self._read(replace(self.work.upload, choices=choices))

    def wait_for_reading(self) -> None:
        """For a page that shows the cohort, which a file being read is about to replace."""
        if self.reading and self.reading.awaited:
            raise Pending(self.reading)

    def _read(self, upload: Upload) -> None:
        refuse_in_classroom("Uploading")
        if self.reading:
            self.reading.cancel()
        self.reading = Job("Reading the file", upload.read)
        self.reading.wait(QUICK_SECONDS)

    def _adopt_file(self, read: Work | Unread) -> None:
        """A file that cannot be read leaves the work in hand as it is."""
        before, self.reading = self.work, None
        if isinstance(read, Unread):
            self.unread = read
            return
        self._replace_work(read)
        assert read.upload is not None
        if not (
            before.lacks(read.upload.name) or (before.upload and before.upload.content is read.upload.content)
        ):
            return
        self.select(before.cohort.columns if before.cohort and not before.upload else before.columns)
        self._continue(before)

    def load_example(self, name: str) -> None:
        """Opens an example and fits it."""
        self._replace_work(example_work(name))
        self.stopped_fit = False
        if analysis := prepared("example", name):
            self._adopt(analysis)
        else:
            self.fitting = Job("Fitting the models", partial(fit_example, name))

    def select(self, columns: Columns) -> None:
        table = self.work.table
        if table is None or columns == self.work.columns:
            return
        self._stop_fit_of_old_cohort()
        before = self.work
        self.work = Work(before.upload, table, columns, comparators=before.comparators)
        if columns.outcome:
            try:
                self.work = replace(self.work, cohort=columns.cohort(table))
            except InputError as error:
                self.work = replace(self.work, problem=error)
        if self.work.predicts_as(before):
            self._continue(before)
        # A choice that is undone brings its models back.
        if (last := self.last_fitted) and not self.work.analysis and self.work.has_cohort_of(last):
            self._continue(replace(last, comparators=before.comparators))

    def name_mother(self, mother: str | None) -> None:
        """From outside the box that shows her identifier, which must therefore start afresh."""
        self.select(replace(self.work.columns, mother=mother))
        self.edition += 1

    def fit(self, recipes: Sequence[Recipe], split: Split, seed: int) -> None:
        """The results in hand stay until the new ones are ready."""
        from gravida.validation.analysis import validate

        refuse_in_classroom("Fitting")
        cohort = self.work.cohort
        assert cohort is not None
        self.cancel_fitting()
        self.stopped_fit = False
        self.fitting = Job(
            "Fitting the models", lambda progress: validate(cohort, recipes, split, seed, progress)
        )

    def cancel_fitting(self) -> None:
        if self.fitting:
            self.fitting.cancel()
        self.fitting = None

    def _stop_fit_of_old_cohort(self) -> None:
        """One that has ended is kept, to be returned to."""
        self._collect_fit()
        self.stopped_fit |= bool(self.fitting and self.fitting.running)
        self.cancel_fitting()

    def choose_model(self, kind: str) -> None:
        assert self.work.analysis is not None
        assert self.work.chosen is not None
        if kind != self.work.chosen.model.recipe.kind:
            self._choose(self.work.analysis[kind].like(self.work.chosen))

    def send_to_clinic(self) -> None:
        """The model in hand, in place of whichever Assess had."""
        self.saved_for_clinic, self.sent_to_clinic = "", self.work.analysis
        self.model_edition += 1

    def choose_rule(self, rule: Rule, matched: str | None = None) -> None:
        self.work = replace(self.work, matched=matched)
        if self.work.chosen is None:
            self.work = replace(self.work, own_rule=rule)
        elif rule != self.work.chosen.rule:
            self._choose(self.work.chosen.with_rule(rule))

    def _follow_guideline(self) -> None:
        """A new column or exclusion changes how many women the matched guideline flags."""
        from gravida.reporting.threshold.lookup import matching_rules
        from gravida.validation.contenders import model_contender

        work, others = self.work, self.comparators()
        own = (other.weighted_to(work.own_prevalence) for other in others if other.scale == "risk")
        first = model_contender(work.chosen) if work.chosen else next(own, None)
        for label, rule in matching_rules(first, others).items() if first else ():
            # A saved analysis keeps only the share, by which its guideline is known again.
            if label == work.matched or (not work.matched and rule == work.chosen_rule):
                self.choose_rule(rule, label)

    def state_prevalence(self, prevalence: float | None) -> None:
        """In place of any recalibration."""
        if self.work.chosen is None:
            self.work = replace(self.work, own_prevalence=prevalence)
        else:
            self._choose(self.work.chosen.at_prevalence(prevalence))

    def adjust(self, adjustment: Adjustment | None) -> None:
        assert self.work.chosen is not None
        if adjustment != self.work.chosen.adjustment:
            self._choose(self.work.chosen.adjusted(adjustment))

    def choose_comparators(self, comparators: Comparators) -> None:
        self.work = replace(self.work, comparators=comparators)

    def comparators(self) -> list[Contender]:
        """Raises if one cannot be had from this cohort."""
        from gravida.validation.comparators import compare

        table, cohort, chosen, analysis = inputs = (
            self.work.table,
            self.work.cohort,
            self.work.comparators,
            self.work.analysis,
        )
        if table is None or cohort is None or chosen is None:
            return []
        return self.wait_for(
            "comparators",
            inputs,
            "Scoring the comparators",
            lambda _: compare(table, cohort, chosen, analysis),
        )

    def return_to(self, work: Work) -> None:
        self._collect_fit()
        left = self.work
        self._replace_work(work)
        self.set_aside = left if left.upload and not left.analysis else None

    def take_up(self, saved: ValidatedModel, choices: ReadingChoices) -> None:
        """Makes a saved model the work in hand."""
        from gravida.validation.analysis import Analysis

        cohort = saved.model.candidates
        analysis = Analysis(cohort, {saved.model.recipe.kind: saved}, {})
        self._replace_work(Work(saved_choices=choices, cohort=cohort, analysis=analysis))
        self._choose(saved)
        self.opening, self.opened = None, (saved.model.recipe, saved.split)

    def _continue(self, before: Work) -> None:
        self.work = self.work.continuing(before)
        if self.work.chosen:
            self._choose(self.work.chosen)

    def _choose(self, chosen: ValidatedModel) -> None:
        self.work = replace(self.work, chosen=chosen)
        # An example or a saved analysis can be had again, and must not push out the user's own work.
        if self.work.upload or self.last_fitted is None or self.last_fitted.upload is None:
            self.last_fitted = self.work

    def _replace_work(self, work: Work) -> None:
        self._stop_fit_of_old_cohort()
        if self.reading:
            self.reading.cancel()
        self.work, self.unread, self.reading, self.set_aside = work, None, None, None
        self.edition += 1

    def collect(self) -> None:
        """Takes in what has been read or fitted. Only before a page is drawn, so that it shows one work."""
        self._collect_fit()
        if self.reading and (read := self.reading.result):
            self._adopt_file(read)
        self.stopped_fit &= self.work.analysis is None
        if self.work.comparators and (rule := self.work.chosen_rule) and rule.name == "flagged-share":
            # The pages that compare say why the guideline cannot be scored.
            with suppress(InputError):
                self._follow_guideline()

    def _collect_fit(self) -> None:
        if self.fitting and (analysis := self.fitting.result):
            self._adopt(analysis)

    def _adopt(self, analysis: Analysis) -> None:
        best = analysis[analysis.ranking[0]]
        self.work, self.fitting = replace(self.work, analysis=analysis), None
        self._choose(best.with_rule(self.work.chosen_rule).at_prevalence(self.work.stated_prevalence))
        self.model_edition += 1
        if self.set_aside and self.set_aside.has_cohort_of(self.work):
            self.set_aside = None


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = Workspace()
    space: Workspace = st.session_state["workspace"]
    return space


def start_widget_at(key: str, value: object) -> None:
    """Gives a widget its first value, without making that the value it clears to."""
    st.session_state.setdefault(key, value)


def widget_value(key: str) -> Any:
    """For a callback, which runs before its widget returns."""
    return st.session_state.get(key)
