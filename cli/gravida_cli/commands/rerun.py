"""Repeat a saved analysis on its own files, and check that the numbers are the same."""

from argparse import ArgumentParser, Namespace

from gravida.progress import tell
from gravida_cli.cluster import add_scheduler
from gravida_cli.status import show_progress


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("saved", metavar="SAVED", help="a .gravida file")
    parser.add_argument("files", metavar="FILE", nargs="+", help="its cohort's file, and any second cohort's")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--report", metavar="FOLDER", help="write the report, as `validate` does")
    add_scheduler(parser)


def run(options: Namespace) -> None:
    from gravida.parallel import on_cluster
    from gravida.reading.formats.sources import read_bytes
    from gravida.reading.table import file_name
    from gravida.spec.repeating import largest_change, on_its_files
    from gravida.spec.run import complete
    from gravida.storage.saved.files import open_analysis
    from gravida.storage.saved.fit_layout import SAME_RISK
    from gravida_cli.destinations import Destinations

    destinations = Destinations(None, options.report, (options.saved, *options.files))
    destinations.check()
    saved = open_analysis(options.saved)
    started = on_its_files(saved.run, [(file_name(file), read_bytes(file)) for file in options.files])
    with on_cluster(options.scheduler):
        results = complete(started, show_progress)
    destinations.deliver(results, started.spec.chosen or "", options.json)
    change = largest_change(saved.results, results)
    if change <= SAME_RISK:
        tell(f"The risks are the same as those saved on {saved.saved_on}.")
    else:
        tell(f"The risks differ from the saved ones, by up to {100 * change:.2g} percentage points.")
