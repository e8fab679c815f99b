"""The ways in which work begins: from a file, an example, a saved analysis, or where she left off."""

from dataclasses import dataclass, replace
from functools import cache

from gravida.cohorts.columns import Columns
from gravida.cohorts.examples import EXAMPLES
from gravida.errors import InputError
from gravida.models.catalogue import DEFAULT_KINDS
from gravida.models.recipe import Recipe
from gravida.progress import Progress, no_progress
from gravida.reading.questions import Answer, OpenQuestion
from gravida.spec.corrections import read_arrival
from gravida.spec.history import History
from gravida.spec.run import Run, file_key
from gravida.spec.spec import Fitting, Source, Spec
from gravida.spec.store import Store
from gravida.storage.autosave.writer import Keeping, reopen
from gravida.storage.saved.files import SavedAnalysis
from gravida.validation.analysis import Analysis
from gravida_dashboard.context import is_classroom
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
        arrival = read_arrival(source, content, before.run if history else None, progress)
    except InputError as error:
        return Unread(source, content, error)
    if history and before.keeping and arrival.is_correction:
        work = before.at(history.then(replace(history.spec, source=arrival.source)))
        # Under another name it may be another cohort, so the earlier work stays as it was.
        if history.spec.source and history.spec.source.name != source.name:
            work = replace(work, keeping=before.keeping.branch())
    else:
        work = _begun(Spec(arrival.source), Store())
    work.run.store.files[source.digest] = content
    work.run.store.put("table", file_key(arrival.source), arrival.table)
    return work


def read_afresh(work: Work, needs_table: bool, progress: Progress) -> Work | Unread:
    source = work.spec.source
    assert source is not None
    try:
        if work.run.read(source, progress) is None and needs_table:
            raise InputError(NEEDS_THE_FILE)
    except InputError as error:
        return Unread(source, None, error) if needs_table else work
    return work


def from_example(name: str) -> Work:
    return _begun(example_run(name).spec, _with_example(Store(), name), name)


def from_saved(saved: SavedAnalysis) -> Work:
    return _begun(saved.run.spec, Store(stand_ins=dict(saved.run.store.stand_ins)))


def from_kept(name: str, progress: Progress) -> Work | Unread:
    kept = reopen(name)
    store = _with_example(kept.store, kept.example) if kept.example else kept.store
    work = Work(kept.history, Run(kept.history.spec, store), kept.example, kept.keeping, kept.asked)
    return read_afresh(work, False, progress)


@cache
def example_run(name: str) -> Run:
    """An example holds nobody's upload, so its store serves every visitor."""
    example = EXAMPLES[name]
    columns = Columns(example.outcome, predictors=example.predictors, date=example.date)
    spec = Spec(Source(example.title), columns, Fitting(tuple(map(Recipe, DEFAULT_KINDS))))
    run = Run(spec, Store({"": example.source()}))
    assert run.cohort is not None
    return run


def fit_example(name: str, progress: Progress = no_progress) -> Analysis:
    analysis = example_run(name).fitted(progress).analysis
    assert analysis is not None
    return analysis


def _with_example(store: Store, name: str) -> Store:
    shared = example_run(name).store
    return replace(store, files={**shared.files}, shared=shared)


def _begun(spec: Spec, store: Store, example: str = "") -> Work:
    return Work(History((spec,)), Run(spec, store), example, None if is_classroom() else Keeping())
