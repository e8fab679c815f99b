from functools import partial

import numpy as np
import pytest

from gravida import EXAMPLES, read_table
from gravida.assessment.network import patient_network
from gravida.metrics.bootstrap import bootstrap
from gravida.progress import stage
from gravida_dashboard.state.jobs import Cancelled

OUTCOME, RISKS = np.arange(600) % 5 // 4.0, np.random.default_rng(0).uniform(size=(3, 600))
WORK = {
    "reading": partial(read_table, EXAMPLES["opt-trial"].source()),
    "resampling": partial(bootstrap, OUTCOME, RISKS),
    "placing": lambda progress: patient_network(EXAMPLES["opt-trial"].cohort(), progress=progress),
}


@pytest.mark.parametrize("name", WORK)
def test_long_work_tells_of_its_progress_and_stops_when_told(name):
    heard = []
    WORK[name](progress=heard.append)
    assert heard == sorted(heard)
    assert 0 <= heard[0] < 0.5 < 0.9 < heard[-1] <= 1

    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        WORK[name](progress=cancel)


def test_a_stage_fills_its_part_of_the_bar():
    heard = []
    for share in (0, 0.5, 1):
        stage(heard.append, 0.2, 0.6)(share)
    assert heard == pytest.approx([0.2, 0.4, 0.6])
