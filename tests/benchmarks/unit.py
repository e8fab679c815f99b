"""Thirty staff assess with the unit's model while a researcher fits, against one of them alone.

For longer: `python -m tests.benchmarks.unit --minutes 10`.
"""

import argparse
import os
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path
from unittest import mock

import numpy as np
import psutil

from gravida import Columns, CrossValidation, Recipe
from gravida.clinical.invented import INVENTED_WOMEN
from gravida.clinical.policy import Policy
from gravida.spec.spec import Fitting
from gravida.storage import publications
from gravida.storage.people import Person, acting_as
from gravida.storage.policy import save_policy
from gravida.storage.ready.examples import ready_example
from gravida_dashboard.state.workspace import Workspace
from tests.benchmarks.harness import Comparison
from tests.browser.student import student
from tests.browser.unit import provider, unit_server
from tests.dashboard.working import file_of, upload, written
from tests.invented import planted

STAFF, PAUSE_SECONDS, MOST_TIMES_SLOWER = 30, 4, 3
RESEARCH_WOMEN = 20_000
LONG_FIT = Fitting(
    tuple(
        map(Recipe, ("logistic", "graph", "chaid", "hybrid", "forest", "neural-network", "weighted-forest"))
    ),
    CrossValidation(10, 10),
)


def prepare(folder, issuer):
    """A policy, a published model, and a researcher's work whose fit begins when she carries on."""
    with mock.patch.dict(os.environ, GRAVIDA_DATA=str(folder / "data")):
        (folder / "data").mkdir()
        with acting_as(Person(issuer, "lead", "lead@hospital.example", is_lead=True)):
            save_policy(Policy("nice_preeclampsia", glucose="nice"))
            publications.publish("Gestational diabetes", ready_example("us-births").fitted().chosen)
        with acting_as(Person(issuer, "researcher", "researcher@hospital.example")):
            cohort, _ = planted(RESEARCH_WOMEN, gaps=0.05)
            space = upload(Workspace(), file_of(cohort.values.assign(affected=cohort.outcome)))
            space.choose(columns=Columns("affected", None, tuple(cohort.values)))
            replace(space.work, asked=LONG_FIT).kept()
            written()


def keystrokes(her, rng):
    """Each changes one box of a whole form, so that every risk is worked out again."""
    her.open("assess")
    while True:
        woman = rng.choice([*INVENTED_WOMEN.values()])
        yield her.fill(**woman)
        assert "model version 1" in her.text
        for _ in range(5):
            yield her.fill(weight=str(rng.randint(55, 95)))


def alone(desk, actions):
    with student(desk) as her:
        found = []
        for wait in islice(keystrokes(her, random.Random(0)), actions):
            found.append(wait)
            time.sleep(0.1)
        return found


def assess(desk, seed, start, end):
    rng, found = random.Random(seed), []
    with student(desk) as her:
        next(waits := keystrokes(her, rng))
        due = max(start, time.monotonic()) + rng.uniform(0, PAUSE_SECONDS)
        while due < end:
            time.sleep(max(0, due - time.monotonic()))
            found.append(next(waits))
            if len(found) % 50 == 0:
                desk.request("/session/active", "POST")
            due += rng.uniform(0.5, 1.5) * PAUSE_SECONDS
    return found


def fit(desk, end):
    with student(desk) as her:
        her.open("")
        her.click("Carry on")
        while time.monotonic() < end:
            her.open("models")
            desk.request("/session/active", "POST")
            time.sleep(2)
        assert any("Fitting" in bar.text for bar in her.shown("progress")), "the fit did not last"


def run(minutes=1):
    with tempfile.TemporaryDirectory() as scratch, provider(folder := Path(scratch)) as issuer:
        prepare(folder, issuer)
        with unit_server(folder, issuer) as server, ThreadPoolExecutor(STAFF + 1) as pool:
            desks = [server.desk(f"midwife{number}") for number in range(STAFF)]
            with student(desks[0]) as her:
                while "95% interval" not in her.text:
                    next(keystrokes(her, random.Random()))
                    time.sleep(1)
            alone(desks[0], 20)
            single = alone(desks[0], 80)
            start, process, megabytes = time.monotonic() + 15, psutil.Process(server.pid), []
            end = start + 60 * minutes
            fitting = pool.submit(fit, server.desk("researcher"), end)
            assessing = [pool.submit(assess, desk, seed, start, end) for seed, desk in enumerate(desks)]
            for moment in np.linspace(start, end, 6)[1:]:
                time.sleep(max(0, moment - time.monotonic()))
                megabytes.append(f"{process.memory_info().rss / 2**20:.0f}")
            together = [wait for future in assessing for wait in future.result()]
            fitting.result()
    return [
        Comparison(
            f"90th-percentile response to {STAFF} staff during a fit",
            "one of them alone",
            np.percentile(together, 90),
            np.percentile(single, 90),
            1 / MOST_TIMES_SLOWER,
            f"{len(together):,} actions; memory at each fifth of {minutes:g} min: {', '.join(megabytes)} MB",
        )
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=1)
    (result,) = run(parser.parse_args().minutes)
    print(f"{result.work}: {result.ours_seconds:.3f} s; to one: {result.baseline_seconds:.3f} s")
    print(f"{1 / result.ratio:.1f} times as long (at most {MOST_TIMES_SLOWER}); {result.agreement}")
    raise SystemExit(not result.met)
