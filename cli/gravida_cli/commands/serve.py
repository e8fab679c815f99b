"""Start the dashboard."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    audience = parser.add_mutually_exclusive_group()
    audience.add_argument(
        "--unit", type=Path, metavar="FILE.toml", help="serve a maternity unit, behind the hospital's sign-in"
    )
    audience.add_argument(
        "--classroom",
        action="store_true",
        help="serve the lessons and examples to the local network, with uploads and saved analyses off",
    )


def run(options: Namespace) -> None:
    if options.unit:
        from gravida_dashboard.serving.unit.server import serve_unit

        serve_unit(options.unit, options.port)
    else:
        from gravida_dashboard.serving.server import serve

        serve(options.port, open_browser=not options.no_browser, classroom=options.classroom)
