"""Thirty students against one. For longer: `python -m tests.benchmarks.classroom --minutes 10`."""

import argparse
import random
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import psutil

from gravida.clinical.invented import INVENTED_WOMEN
from gravida.lessons.course import LESSONS
from tests.benchmarks.harness import Comparison
from tests.browser.driving import watched
from tests.browser.student import student

STUDENTS, PAUSE_SECONDS, MOST_TIMES_SLOWER = 30, 4, 3


def round_of(her, rng):
    """Three lessons and one invented woman. A lesson's slider is left out: it never calls the server."""
    first, second, third = rng.sample(LESSONS, 3)
    return [
        lambda: her.open("lessons", f"lesson={first.name}"),
        lambda: her.click(second.title),
        lambda: her.click(third.title),
        lambda: her.open("assess"),
        lambda: her.click(rng.choice(list(INVENTED_WOMEN))),
        lambda: her.fill(weight=str(rng.randint(55, 95))),
        lambda: her.fill(age=str(rng.randint(20, 42))),
    ]


def attend(server, seed, start, end):
    """Her waits between the two moments. She first goes some way ahead, so that the class is out of step."""
    rng, waits = random.Random(seed), []
    with student(server) as her:
        actions = (action for _ in count() for action in round_of(her, rng))
        for _ in range(rng.randrange(9)):
            next(actions)()
        due = max(start, time.monotonic()) + rng.uniform(0, PAUSE_SECONDS)
        while due < end:
            time.sleep(max(0, due - time.monotonic()))
            waits.append(next(actions)())
            due += rng.uniform(0.5, 1.5) * PAUSE_SECONDS
    return waits


def alone(server, rounds):
    """One student with the server to herself. Her pauses are short, since nothing runs in them."""
    rng, waits = random.Random(0), []
    with student(server) as her:
        for action in (action for _ in range(rounds) for action in round_of(her, rng)):
            time.sleep(0.1)
            waits.append(action())
    return waits


def run(minutes=1):
    with watched("serve", "--classroom", "--no-browser") as server, ThreadPoolExecutor(STUDENTS) as pool:
        alone(server, rounds=2)
        single = alone(server, rounds=4)
        start, process, megabytes = time.monotonic() + 10, psutil.Process(server.pid), []
        end = start + 60 * minutes
        attending = [pool.submit(attend, server, seed, start, end) for seed in range(STUDENTS)]
        for moment in np.linspace(start, end, 6)[1:]:
            time.sleep(max(0, moment - time.monotonic()))
            megabytes.append(f"{process.memory_info().rss / 2**20:.0f}")
        together = [wait for future in attending for wait in future.result()]
        single += alone(server, rounds=4)
        assert 'File "' not in server.log, server.log
    return [
        Comparison(
            f"90th-percentile response to {STUDENTS} students",
            "one student",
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
