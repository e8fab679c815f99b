"""The unit's published model, opened once for everyone. It never becomes anyone's work in hand."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from threading import Lock
from time import monotonic

from gravida.assessment.uncertainty import Jackknife, jackknife
from gravida.errors import InputError
from gravida.progress import Progress
from gravida.storage import publications
from gravida.storage.publications import Publication
from gravida.validation.analysis import ValidatedModel
from gravida_dashboard.state.jobs import Job

RETRY_SECONDS = 30


@dataclass(frozen=True, eq=False)
class UnitModel:
    publication: Publication
    validated: ValidatedModel
    refits: Job[Jackknife]
    """Those behind a woman's interval."""


_opened: dict[Publication, Job[UnitModel]] = {}
_ONE_AT_A_TIME = Lock()


def opening() -> Job[UnitModel] | None:
    """Of the model that is in use now. Any other is dropped from memory."""
    with _ONE_AT_A_TIME:
        publication = publications.register().in_use
        if publication not in _opened or _should_retry(_opened[publication]):
            _opened.clear()
        if publication and not _opened:
            _opened[publication] = Job("Opening the unit's model", partial(_open, publication), shared=True)
        return _opened[publication] if publication else None


def prepare() -> None:
    """So that the first midwife does not wait. If it fails, her page says why."""
    with suppress(InputError):
        opening()


def _should_retry(job: Job[UnitModel]) -> bool:
    """A file may have been restored since, or a worker may have been killed."""
    has_failed = job.problem or (job.result and job.result.refits.problem)
    return bool(has_failed) and monotonic() - job.started > RETRY_SECONDS


def _open(publication: Publication, progress: Progress) -> UnitModel:
    validated = publications.open_model(publication)
    refit = partial(jackknife, (validated.unadjusted or validated).model)
    return UnitModel(publication, validated, Job("Working out the interval", refit, shared=True))
