"""`python -m tests.benchmarks [NAME...]` prints a Markdown table, and exits 1 if a target is missed.

A benchmark is a module of this folder with `run() -> list[Comparison]`.
"""

import argparse
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import in_a_new_process

HEADINGS = (
    "Work",
    "Baseline",
    "Gravida",
    "Baseline's time",
    "Times faster",
    "Target",
    "Peak memory",
    "Agreement",
)


def duration(seconds):
    return f"{seconds:,.2f} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help="the benchmarks to run; by default, all")
    names = parser.parse_args().names
    present = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    modules = {name: import_module(f"tests.benchmarks.{name}") for name in present if name != "__main__"}
    benchmarks = {name: module.run for name, module in modules.items() if hasattr(module, "run")}
    if unknown := set(names) - set(benchmarks):
        parser.error(f"no benchmark {', '.join(sorted(unknown))}: choose from {', '.join(benchmarks)}")

    print_row(*HEADINGS)
    print_row(*["---"] * len(HEADINGS))
    missed = False
    for name in names or benchmarks:
        results, peak = in_a_new_process(benchmarks[name])
        for result in results:
            times = duration(result.ours_seconds), duration(result.baseline_seconds)
            target = f"{result.target:.3g}, {'met' if result.met else 'missed'}"
            ratio, memory = f"{result.ratio:,.{1 if result.ratio > 2 else 2}f}", f"{peak / 2**30:.1f} GB"
            print_row(result.work, result.baseline, *times, ratio, target, memory, result.agreement)
            missed |= not result.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
