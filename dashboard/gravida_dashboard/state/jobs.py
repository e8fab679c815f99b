"""Long work, off the page's thread, so that it survives a touched widget and a page switch."""

from collections.abc import Callable
from contextvars import Context, copy_context
from threading import Event, Thread
from time import monotonic
from typing import Any, Generic, TypeVar

from gravida.errors import InputError
from gravida.progress import Progress
from gravida_dashboard.faults import log_fault

Result = TypeVar("Result")


class Cancelled(BaseException):
    """Raised in the work at its next report of progress. Not an error, so no handler of errors stops it."""


class Pending(Exception):
    """A page needs the result of this job, which is still running or was cancelled."""

    def __init__(self, job: "Job[Any]") -> None:
        self.job = job


class Job(Generic[Result]):
    """Starts at once. When it is done, it has a result or a problem, unless it was cancelled."""

    def __init__(self, label: str, work: Callable[[Progress], Result], shared: bool = False) -> None:
        """It acts as whoever starts it, unless it is `shared` by every visitor. Then nobody can cancel it."""
        self.label, self._work, self.shared = label, work, shared
        self.result: Result | None = None
        self.problem: InputError | None = None
        self.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive() and not self.cancelled

    @property
    def awaited(self) -> bool:
        """It has its result, or is on its way to one."""
        return not (self.cancelled or self.problem)

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def start(self) -> None:
        self.share, self.started, self._cancelled = 0.0, monotonic(), Event()
        context = Context() if self.shared else copy_context()
        self._thread = Thread(target=context.run, args=(self._run, self._cancelled), daemon=True)
        self._thread.start()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def outcome(self) -> Result:
        """Raises its problem, or `Pending` while it has neither that nor a result."""
        if self.problem:
            raise self.problem.with_traceback(None)
        if self.result is None:
            raise Pending(self)
        return self.result

    def cancel(self) -> None:
        if not self.shared:
            self._cancelled.set()

    def _run(self, cancelled: Event) -> None:
        def report(share: float) -> None:
            if cancelled.is_set():
                raise Cancelled
            self.share = share

        try:
            result = self._work(report)
            report(1.0)
            self.result = result
        except Cancelled:
            pass
        except InputError as error:
            self.problem = error
        except Exception as error:
            log_fault(error)
            self.problem = InputError(f"{self.label} failed ({type(error).__name__}). Your work is kept.")
