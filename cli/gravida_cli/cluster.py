"""The one way in which a command sends data off this machine."""

from argparse import ArgumentParser


def add_scheduler(parser: ArgumentParser) -> None:
    about = "fit on your own Dask cluster; the cohort's values are sent there"
    parser.add_argument("--scheduler", metavar="ADDRESS", help=about)
