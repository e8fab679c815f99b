"""Ending a closed tab's session on time. Streamlit would wait for other visitors to set that off."""

import asyncio
import gc
from collections.abc import Sequence

from streamlit import runtime
from streamlit.runtime.session_manager import SessionInfo, SessionStorage

# For an open tab to fetch a download that it has just asked for.
FETCH_SECONDS = 3


class ClosedTabs(SessionStorage):
    """The sessions that have lost their connection, each with a timer that a reconnection stops."""

    def __init__(self, ttl_seconds: float) -> None:
        self._seconds = ttl_seconds
        self._waiting: dict[str, tuple[SessionInfo, asyncio.TimerHandle]] = {}

    def get(self, session_id: str) -> SessionInfo | None:
        return self._waiting[session_id][0] if session_id in self._waiting else None

    def save(self, session_info: SessionInfo) -> None:
        session_id = session_info.session.id
        self.delete(session_id)
        timer = asyncio.get_running_loop().call_later(self._seconds, end_tabs, [session_id])
        self._waiting[session_id] = (session_info, timer)

    def delete(self, session_id: str) -> None:
        if session_id in self._waiting:
            self._waiting.pop(session_id)[1].cancel()

    def list(self) -> list[SessionInfo]:
        return [session_info for session_info, _ in [*self._waiting.values()]]


def end_tabs(session_ids: Sequence[str]) -> None:
    # This drops their uploads, but only marks their downloads: those go at the next sweep.
    for session_id in session_ids:
        runtime.get_instance().close_session(session_id)
    asyncio.get_running_loop().call_later(FETCH_SECONDS, _sweep)


def _sweep() -> None:
    runtime.get_instance().media_file_mgr.remove_orphaned_files()
    # A session's state refers to itself, and an idle server never collects.
    gc.collect()
