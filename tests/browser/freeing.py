"""`gravida` on the mock network, where the log says what is freed. A closed tab has its usual two minutes."""

import sys

from hasty import add_upload, start_workspace
from mock_network import mock_the_network
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from gravida_cli.main import main
from gravida_dashboard.serving import closed_tabs
from gravida_dashboard.state.workspace import Workspace

if __name__ == "__main__":
    mock_the_network()
    closed_tabs.FETCH_SECONDS = 0.2
    Workspace.__init__ = start_workspace
    MemoryUploadedFileManager.add_file = add_upload
    sys.exit(main())
