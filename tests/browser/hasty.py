"""`gravida` on the mock network, where a closed tab has a second, and the log says what is freed."""

import sys
import weakref

from mock_network import mock_the_network
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from gravida_cli.main import main
from gravida_dashboard.serving import closed_tabs, server
from gravida_dashboard.state.workspace import Workspace


class Uploads(dict):
    """Unlike an upload or a plain dictionary, it can be watched."""


def note_when_freed(thing, name):
    weakref.finalize(thing, print, f"FREED {name}", flush=True)


def start_workspace(self, start=Workspace.__init__):
    start(self)
    note_when_freed(self, "Workspace")


def add_upload(self, session_id, file, add=MemoryUploadedFileManager.add_file):
    add(self, session_id, file)
    self.file_storage[session_id] = uploads = Uploads(self.file_storage[session_id])
    note_when_freed(uploads, "upload")


if __name__ == "__main__":
    mock_the_network()
    hasty = server.settings() | {"server.disconnectedSessionTTL": 1}
    server.settings = lambda: hasty
    closed_tabs.FETCH_SECONDS = 0.2
    Workspace.__init__ = start_workspace
    MemoryUploadedFileManager.add_file = add_upload
    sys.exit(main())
