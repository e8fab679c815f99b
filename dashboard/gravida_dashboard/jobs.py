"""Long work, off the page's thread, so that it survives a touched widget and a page switch."""

from collections.abc import Callable
from threading import Event, Thread
from typing import Generic, TypeVar

from gravida.errors import InputError
from gravida_dashboard.faults import log_fault

Result = TypeVar("Result")


class Cancelled(BaseException):
    """Raised in the work at its next report of progress. Not an error, so no handler of errors stops it."""


class Job(Generic[Result]):
    """Starts at once. When it is done, it has a result or a problem."""

    def __init__(self, label: str, work: Callable[[Callable[[float], None]], Result]) -> None:
        self.label = label
        self.share = 0.0
        self.result: Result | None = None
        self.problem: InputError | None = None
        self._cancelled = Event()
        self._thread = Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive() and not self._cancelled.is_set()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def cancel(self) -> None:
        self._cancelled.set()

    def _report(self, share: float) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        self.share = share

    def _run(self, work: Callable[[Callable[[float], None]], Result]) -> None:
        try:
            result = work(self._report)
            self._report(1.0)
            self.result = result
        except Cancelled:
            pass
        except InputError as error:
            self.problem = error
        except Exception as error:
            log_fault(error)
            self.problem = InputError(f"{self.label} failed ({type(error).__name__}). Your work is kept.")
