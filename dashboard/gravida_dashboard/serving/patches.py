"""What no option of Streamlit's changes. These reach inside it, which is why its version is pinned."""

import hmac
import os
import secrets
import socket
from collections.abc import Callable

from starlette.formparsers import MultiPartParser
from streamlit import config, runtime
from streamlit.runtime import memory_media_file_storage, memory_session_storage
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.fragment import MemoryFragmentStorage
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileStorageError
from streamlit.runtime.scriptrunner import ScriptRunner
from streamlit.runtime.state.session_state import SessionState
from streamlit.web.server.starlette import starlette_server

from gravida.storage.people import Person, acting_as, current_person
from gravida_dashboard.serving.closed_tabs import ClosedTabs

SESSION_HEADER = "x-gravida-session"
_DOWNLOAD_KEY = secrets.token_bytes()
_bind_socket = starlette_server._bind_socket
_remove_stale_widgets = SessionState._remove_stale_widgets
_shut_down = AppSession.shutdown


def patch_streamlit() -> None:
    # Settings meant for another app could log every typed value, or fetch a theme from elsewhere.
    config.get_config_files = lambda file_name: []
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        del os.environ[name]
    # Starlette would write any upload over 1 MB to a temporary file. Zero means never.
    MultiPartParser.spool_max_size = 0
    memory_media_file_storage._calculate_file_id = _download_id
    memory_session_storage.MemorySessionStorage = ClosedTabs  # type: ignore[assignment, misc]
    AppSession.shutdown = _shut_down_and_empty  # type: ignore[method-assign]
    starlette_server._bind_socket = _bind_without_delay
    SessionState._remove_stale_widgets = _forget_stale_widgets  # type: ignore[method-assign]


def patch_for_people(find: Callable[[str], Person | None]) -> None:
    """A page's thread acts as whoever's session opened its tab, and makes no download of another's."""
    run_script, make_download = ScriptRunner._run_script_thread, MediaFileManager.execute_deferred

    def run_as_her(self: ScriptRunner) -> None:
        with acting_as(find(str(self._user_info.get("session")))):
            run_script(self)

    def make_if_hers(self: MediaFileManager, file_id: str) -> str:
        offer, person = self._deferred_callables.get(file_id), current_person()
        if not (offer and person and offer["session_id"] in tabs_of(person)):
            raise MediaFileStorageError("No such download")
        return make_download(self, file_id)

    ScriptRunner._run_script_thread = run_as_her  # type: ignore[method-assign]
    MediaFileManager.execute_deferred = make_if_hers  # type: ignore[method-assign]


def tabs_of(person: Person) -> list[str]:
    """Streamlit's own sessions under this sign-in of hers, those of closed tabs included."""
    tabs = [info.session for info in runtime.get_instance()._session_mgr.list_sessions()]
    return [tab.id for tab in tabs if tab.matches_user_info({"session": person.session})]


def _download_id(data: bytes, mimetype: str, filename: str | None = None) -> str:
    """Of the whole content, and not to be guessed. Streamlit's own samples a large file, and mixes two up."""
    digest = hmac.new(_DOWNLOAD_KEY, repr((mimetype, filename)).encode(), "sha256")
    digest.update(data)
    # A unit's server gives it only to the session that it names.
    return (person.session if (person := current_person()) else "") + digest.hexdigest()


def _shut_down_and_empty(self: AppSession) -> None:
    """Streamlit's main loop holds the last session that it served, until another visitor comes."""
    _shut_down(self)
    self._session_state, self._fragment_storage = SessionState(), MemoryFragmentStorage()
    self._client_state.Clear()
    self.flush_browser_queue()


def _bind_without_delay(address: str, port: int, backlog: int) -> socket.socket:
    """A page is many small messages, which Nagle's algorithm would hold back for 40 ms."""
    listener = _bind_socket(address, port, backlog)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _forget_stale_widgets(self: SessionState, active_widget_ids: frozenset[str]) -> None:
    """Streamlit keeps a record of every widget that it ever drew, and with it all that its callbacks hold."""
    _remove_stale_widgets(self, active_widget_ids)
    records, keys = self._new_widget_state.widget_metadata, self._key_id_mapper
    holding_a_value = {*self._old_state, *self._new_widget_state, *self._new_session_state}
    for widget in records.keys() - active_widget_ids - holding_a_value:
        if (key := keys.id_key_mapping.get(widget)) not in holding_a_value:
            del records[widget]
            keys.id_key_mapping.pop(widget, None)
            if key and keys.get_id_from_key(key) == widget:
                del keys._key_id_mapping[key]
