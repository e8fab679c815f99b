"""`gravida` on the mock network, where a job does not begin while a file is named after it."""

import sys
import time
from pathlib import Path

from mock_network import mock_the_network

from gravida_cli.main import main
from gravida_dashboard.state.jobs import Job


def start_held_up(self, label, work, start=Job.__init__):
    def held_up(progress):
        while Path(label).exists():
            progress(0.0)
            time.sleep(0.05)
        return work(progress)

    start(self, label, held_up)


if __name__ == "__main__":
    mock_the_network()
    Job.__init__ = start_held_up
    sys.exit(main())
