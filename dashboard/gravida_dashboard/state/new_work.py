"""The ways in which work begins: from a file, an example, a saved analysis, or where she left off."""

from dataclasses import dataclass, replace
from typing import Any

from gravida.cohorts.mothers.grouping import linking_columns
from gravida.errors import InputError
from gravida.progress import Progress, stage
from gravida.reading.questions import Answer, OpenQuestion
from gravida.spec.corrections import read_arrival
from gravida.spec.history import History
from gravida.spec.keys import file_key
from gravida.spec.run import Run
from gravida.spec.spec import Source, Spec
from gravida.spec.store import Store
from gravida.storage.autosave.writer import Autosave, reopen
from gravida.storage.saved.files import SavedAnalysis
from gravida_dashboard.context import context
from gravida_dashboard.state.examples import example_run
from gravida_dashboard.state.first_results import first_results
from gravida_dashboard.state.work import Work

NEEDS_THE_FILE = "Gravida keeps the table, and not the file itself. To read it in this way, upload it again."


@dataclass(frozen=True, eq=False)
class Unread:
    """A file that cannot be read leaves the work in hand as it is."""

    source: Source
    content: bytes | None
    """None for the file in hand."""
    problem: InputError

    @property
    def answers(self) -> tuple[Answer, ...]:
        return self.problem.question.answers if isinstance(self.problem, OpenQuestion) else ()


def from_file(source: Source, content: bytes, before: Work, progress: Progress) -> Work | Unread:
    history = None if before.example else before.history
    try:
        arrival = read_arrival(source, content, before.run if history else None, stage(progress, 0, 0.5))
    except InputError as error:
        return Unread(source, content, error)
    if history and before.autosave and arrival.is_correction:
        work = before.at(history.then(replace(history.spec, source=arrival.source)))
        # Under another name it may be another cohort, so the earlier work stays as it was.
        if history.spec.source and history.spec.source.name != source.name:
            work = replace(work, autosave=before.autosave.branch())
    else:
        work = _begun(Spec(arrival.source), Store())
    work.run.store.files[source.digest] = content
    work.run.store.put("table", file_key(arrival.source), arrival.table)
    return _settled(work)


def read_afresh(work: Work, needs_table: bool, progress: Progress) -> Work | Unread:
    source = work.spec.source
    assert source is not None
    try:
        if work.run.read(source, stage(progress, 0, 0.5)) is None and needs_table:
            raise InputError(NEEDS_THE_FILE)
    except InputError as error:
        return Unread(source, None, error) if needs_table else work
    return _settled(work)


def _settled(work: Work) -> Work:
    """With what any page needs of it, which for a large file would hold the page up with no bar."""
    if work.table is not None:
        linking_columns(work.table)
    work.run.attempt("chosen")
    return work


def from_example(name: str) -> Work:
    return _begun(example_run(name).spec, _with_example(Store(), name), name)


def from_saved(saved: SavedAnalysis) -> Work:
    return _begun(saved.run.spec, Store(stand_ins=dict(saved.run.store.stand_ins)))


def from_autosave(name: str, progress: Progress) -> Work | Unread:
    kept = reopen(name)
    store = _with_example(kept.store, kept.example) if kept.example else kept.store
    work = Work(kept.history, Run(kept.history.spec, store), kept.example, kept.autosave, kept.asked)
    return read_afresh(work, False, progress)


def with_first_results(name: str, progress: Progress) -> tuple[Work | Unread, dict[Any, Any]]:
    work = from_autosave(name, progress)
    return work, first_results(work.analysis, progress) if isinstance(work, Work) else {}


def _with_example(store: Store, name: str) -> Store:
    shared = example_run(name).store
    return replace(store, files={**shared.files}, shared=shared)


def _begun(spec: Spec, store: Store, example: str = "") -> Work:
    autosave = Autosave() if context().may_use_real_data else None
    return Work(History((spec,)), Run(spec, store), example, autosave)
