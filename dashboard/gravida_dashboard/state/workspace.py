"""One visitor's state. Pages change it only by editing her spec, from which every result follows.

The modelling libraries are imported where they are used, so that Start paints without them.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from secrets import token_hex
from typing import TYPE_CHECKING, Any

import streamlit as st

from gravida.progress import Progress
from gravida.storage.autosave.kept import listing, size_of
from gravida_dashboard.context import context, require
from gravida_dashboard.state.form_state import FormState
from gravida_dashboard.state.jobs import Job, Pending
from gravida_dashboard.state.result_cache import ResultCache
from gravida_dashboard.state.work import Work

if TYPE_CHECKING:
    from streamlit.runtime.uploaded_file_manager import UploadedFile

    from gravida.reading.choices import ReadingChoices
    from gravida.reading.questions import Answer
    from gravida.reading.table import Table
    from gravida.spec.history import History
    from gravida.spec.spec import Fitting, Spec
    from gravida.storage.saved.files import SavedAnalysis
    from gravida.validation.analysis import Analysis
    from gravida_dashboard.state.new_work import Unread

FITTING, OPENING = "Fitting the models", "Opening your work"
AHEAD = "opened ahead"
MOST_BYTES_AHEAD = 20_000_000
# Beyond this, a change in who is in the cohort may take a second, and so has a bar.
MOST_ROWS_AT_ONCE = 200_000


@dataclass(eq=False)
class Workspace(ResultCache):
    work: Work = field(default_factory=Work)
    unread: Unread | None = None
    reading: Job[Work | Unread] | None = None
    reading_for: History | None = None
    """Where that is the file in hand, read again: the choices that it is being read for."""
    fitting: Job[Any] | None = None
    stopped_fit: bool = False
    """Whether the last fit was stopped by a change of cohort."""
    other_files: dict[str, UploadedFile | None] = field(default_factory=dict)
    """By their uploader's label. An uploader forgets its file when the page is left."""
    opening: str | None = None
    """The saved analysis that is to become the work in hand."""
    form: FormState = field(default_factory=lambda: FormState(st.session_state))
    saved_for_clinic: str = ""
    """The saved model that Assess was given. It stays, whatever is fitted meanwhile."""
    sent_to_clinic: Analysis | None = None
    """The one whose chosen model she asked to try on Assess, even if it is of simulated women."""
    woman_to_place: Table | None = None
    """The new woman on the Network page, as a list of one. She is kept in memory alone."""
    undirected: tuple[str, ...] = ()
    """Her own columns to compare whose direction she has yet to give."""
    edition: str = field(default_factory=lambda: token_hex(4))
    """Goes into widgets' keys, so that they start afresh when the spec is changed under them."""
    fit_edition: str = field(default_factory=lambda: token_hex(4))
    """Likewise, for the form that asks for a fit, which holds choices that are not yet in the spec."""
    model_edition: int = 0
    """Likewise, for those that show a model. Apart, since a fit may end unseen on any page."""

    def __del__(self) -> None:
        """Its visitor has gone. Only a fit goes on, since it will be kept for her return."""
        self.forget_all()
        for job in filter(None, (self.reading, None if self.work.autosave else self.fitting)):
            job.cancel()

    def edit(self, change: Callable[[Spec], Spec], redraw: bool = False) -> None:
        """`redraw` is for a change that the widgets on the page did not make themselves."""
        self._collect_fit()
        if history := self._latest:
            self._go_to(history.then(change(history.spec)), redraw)

    def choose(self, **choices: Any) -> None:
        self.edit(partial(replace, **choices))

    def select(self, **columns: Any) -> None:
        self.edit(lambda spec: spec.with_columns(**columns))

    def flag(self, **choices: Any) -> None:
        self.edit(lambda spec: spec.with_flagging(**choices))

    def step(self, steps: int) -> None:
        """Undo is -1, and Redo is 1."""
        self._collect_fit()
        if history := self._latest:
            self._go_to(history.moved(steps), redraw=True, needs_table=False)

    def return_to_fitted(self) -> None:
        """To the last cohort that was fitted. Every other choice stays as it now is."""
        if self.work.history and (last := self.work.history.fitted):
            spec = replace(self.work.spec, source=last.source, columns=last.columns, fitting=last.fitting)
            self._go_to(self.work.history.then(spec), redraw=True, needs_table=False)

    def read_again(self, choices: ReadingChoices) -> None:
        self.edit(
            lambda spec: replace(spec, source=spec.source and replace(spec.source, choices=choices.lenient()))
        )

    def answer(self, answer: Answer) -> None:
        """Reads the file again, with one of the reader's questions answered."""
        unread = self.unread if self.unread and answer in self.unread.answers else None
        source = unread.source if unread else self._latest.spec.source if self._latest else None
        assert source is not None
        if unread and unread.content is not None:
            self.read_upload(unread.content, source.name, source.choices.answer(answer))
        else:
            self.read_again(source.choices.answer(answer))

    def read_upload(self, content: bytes, name: str, choices: ReadingChoices | None = None) -> None:
        from gravida.reading.choices import ReadingChoices
        from gravida.spec.spec import Source
        from gravida_dashboard.state.new_work import from_file

        require(context().may_use_real_data, "Uploading")
        self._collect_fit()
        source = Source.of(name, content, (choices or ReadingChoices()).lenient())
        self._read("Reading the file", partial(from_file, source, content, self.work))

    def add_second(self, content: bytes, name: str, choices: ReadingChoices) -> None:
        from gravida.spec.spec import Source

        source = Source.of(name, content, choices.lenient())
        self.work.run.store.files[source.digest] = content
        self.choose(second=source)

    def carry_on(self, kept: str) -> None:
        from gravida_dashboard.state.new_work import from_autosave

        require(context().may_use_real_data, "Kept work")
        # Another tab may have changed it since it was opened ahead.
        ahead = self.job(AHEAD, next((work for work in listing() if work.name == kept), None))
        self.forget_ahead()
        opened, self.prepared = (ahead and ahead.result) or (None, {})
        self._read(OPENING, (lambda _: opened) if opened else partial(from_autosave, kept))

    def open_latest_ahead(self) -> None:
        """She is likely to carry on with it. A large one is not worth the memory until she does."""
        from gravida_dashboard.state.new_work import with_first_results

        for work in listing()[:1]:
            if work.summary and not self.job(AHEAD, work) and size_of(work) < MOST_BYTES_AHEAD:
                self.start(AHEAD, work, OPENING, partial(with_first_results, work.name))

    def forget_ahead(self) -> None:
        self.forget(AHEAD)
        self.prepared.clear()

    def load_example(self, name: str) -> None:
        """Opens an example and fits it."""
        from gravida_dashboard.state.new_work import from_example

        work = from_example(name)
        self._take(work if work.analysis else replace(work, asked=work.spec.fitting), redraw=True)

    def take_up(self, saved: SavedAnalysis) -> None:
        from gravida.storage.saved.files import to_bytes
        from gravida_dashboard.state.new_work import from_saved

        self._take(work := from_saved(saved), redraw=True)
        self.opening = None
        if work.autosave:
            work.autosave.keep_saved(partial(to_bytes, saved.results))

    def put_away(self) -> None:
        """Leaves her with nothing in hand."""
        self._take(Work(), redraw=True)
        self.forget_all()

    def fit(self, fitting: Fitting) -> None:
        require(context().may_start_heavy_work, "Fitting")
        self._collect_fit()
        self._take(replace(self.work, asked=fitting))

    def send_to_clinic(self) -> None:
        """The model in hand, in place of whichever Assess had."""
        self.saved_for_clinic, self.sent_to_clinic = "", self.work.analysis
        self.model_edition += 1

    def result(self, step: str, label: str) -> Any:
        """One of the run's slow steps. It raises its refusal, or `Pending` while it is being worked out."""
        run = self.work.run
        self.wait_for(step, run, label, lambda _: [run.refusal(step)])
        return getattr(run, step)

    def wait_for_reading(self) -> None:
        """For a page that shows the cohort, which a file being read is about to replace."""
        if self.reading and self.reading.awaited:
            raise Pending(self.reading)

    def collect(self) -> None:
        """Takes in what has been read or fitted. Only before a page is drawn, so that it shows one work."""
        if self.reading and (read := self.reading.result):
            if isinstance(read, Work):
                self._take(read, redraw=True)
            else:
                self.unread, self.reading = read, None
        self._collect_fit()
        work = self.work
        if work.history and work.analysis and any(v.model.has_moved for v in work.analysis.models.values()):
            self._take(work.at(work.history))

    @property
    def _latest(self) -> History | None:
        """A second click may come while the file is still being read for the first."""
        return (self.reading and self.reading.awaited and self.reading_for) or self.work.history

    def _collect_fit(self) -> None:
        work, job = self.work, self.fitting
        if not (job and work.history and work.asked) or (self.reading and self.reading.awaited):
            return
        if job.result:
            self._take(replace(work.at(work.history.then(work.asked_run.spec)), asked=None))
            self.model_edition += 1
        elif not job.awaited:
            self._take(replace(work, asked=None))
            # A cancelled fit is simply gone. One that failed stays, to say why.
            self.fitting = job if job.problem else None

    def _go_to(self, history: History, redraw: bool, needs_table: bool = True) -> None:
        from gravida_dashboard.state.new_work import read_afresh

        work = self.work.at(history)
        women, earlier = (replace(each.spec.columns, predictors=()) for each in (work, self.work))
        if history.spec.source != self.work.spec.source:
            self._read("Reading the file", partial(read_afresh, work, needs_table), history)
        elif women != earlier and len(self.work.table or ()) > MOST_ROWS_AT_ONCE:
            self._read("Making the cohort", partial(read_afresh, work, False), history)
        else:
            self._take(work, redraw)

    def _read(
        self, label: str, read: Callable[[Progress], Work | Unread], history: History | None = None
    ) -> None:
        if self.reading:
            self.reading.cancel()
        self.reading, self.reading_for = Job(label, read), history
        self.wait_briefly(self.reading)

    def _take(self, work: Work, redraw: bool = False) -> None:
        """The one place where the work in hand changes."""
        before = self.work
        self.forget(AHEAD)
        if self.reading:
            self.reading.cancel()
        if redraw:
            self.edition = token_hex(4)
            if not work.has_models_of(before):
                self.fit_edition = self.edition
        self.reading, self.unread = None, None
        is_same_fit = bool(self.fitting and work.asked and work.awaited_fits == before.awaited_fits)
        has_lost_its_cohort = bool(work.asked and work.asked is before.asked and not is_same_fit)
        if has_lost_its_cohort:
            work = replace(work, asked=None)
        self.stopped_fit = has_lost_its_cohort or (self.stopped_fit and not (work.asked or work.analysis))
        self.work = work.kept()
        if not is_same_fit:
            if self.fitting:
                self.fitting.cancel()
            self.fitting = Job(FITTING, self.work.fit) if work.asked else None


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = Workspace()
    space: Workspace = st.session_state["workspace"]
    return space


def widget_value(key: str) -> Any:
    """For a callback, which runs before its widget returns."""
    return st.session_state.get(key)
