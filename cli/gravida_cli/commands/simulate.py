"""Print a simulated cohort as CSV."""

from argparse import ArgumentParser, Namespace

from gravida_cli.output import print_csv


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name", metavar="NAME", help="the study whose cohort to imitate, such as hypertension"
    )
    parser.add_argument("--rows", type=int, metavar="N", help="default: the paper's size")
    parser.add_argument("--seed", type=int, default=0, metavar="N")


def run(options: Namespace) -> None:
    from gravida.cohorts.simulated.registry import simulate

    print_csv(simulate(options.name, options.rows, options.seed).women)
