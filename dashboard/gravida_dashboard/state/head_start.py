"""What the server does while Start is being read, so that neither it nor her first click waits for it."""

from contextlib import suppress
from importlib import import_module
from threading import Event, Thread

from gravida_dashboard.navigation import served_pages
from gravida_dashboard.state.jobs import Cancelled

FIRST_VISIT_SECONDS = 3
START_IS_DRAWN, LIBRARIES_ARE_LOADED, _IS_AWAITED = Event(), Event(), Event()


def _prepare() -> None:
    START_IS_DRAWN.wait(FIRST_VISIT_SECONDS)
    for page in served_pages():
        import_module(f"gravida_dashboard.views.{page.name}")
    LIBRARIES_ARE_LOADED.set()
    with suppress(Cancelled):
        import_module("gravida_dashboard.state.first_results").prepare_examples(_unless_awaited)


def _unless_awaited(_: float) -> None:
    if _IS_AWAITED.is_set():
        raise Cancelled


HEAD_START = Thread(target=_prepare, daemon=True)


def wait_for_libraries() -> None:
    _IS_AWAITED.set()
    START_IS_DRAWN.set()
    if HEAD_START.is_alive():
        HEAD_START.join()
