"""The options that name comparators and a threshold."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from gravida.errors import InputError
from gravida.spec.options import unguarded

if TYPE_CHECKING:
    from gravida.decisions.rules import Rule
    from gravida.validation.comparators import Comparators

PUBLISHED = (
    "competing_risks, us-gestational-diabetes, us-gestational-hypertension, or a guideline such as acog"
)


def add_comparators(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("what to compare")
    group.add_argument(
        "--risk", nargs="+", action="extend", default=[], metavar="COL", help="risks from 0 to 1"
    )
    group.add_argument(
        "--marker",
        nargs=2,
        action="append",
        default=[],
        metavar=("COL", "higher|lower"),
        help="which way is worse",
    )
    group.add_argument("--published", nargs="+", action="extend", default=[], metavar="NAME", help=PUBLISHED)
    group.add_argument("--preterm", action="store_true", help="the outcome is preterm pre-eclampsia")


def comparators(options: Namespace) -> Comparators:
    from gravida.validation.comparators import Comparators, OwnColumn

    for _, direction in options.marker:
        if direction not in ("higher", "lower"):
            raise InputError(f"--marker takes a column and then higher or lower, and not '{direction}'.")
    given: list[Any] = [*((name, "risk") for name in options.risk), *options.marker]
    own = tuple(OwnColumn(unguarded(name), direction) for name, direction in given)
    return Comparators(tuple(options.published), own, options.preterm)


def add_rule(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("who is flagged")
    rule = group.add_mutually_exclusive_group()
    rule.add_argument("--false-positive-rate", type=float, metavar="P", help="default: 0.1")
    rule.add_argument("--sensitivity", type=float, metavar="P")
    rule.add_argument("--flagged-share", type=float, metavar="P", help="flag this share of all women")
    rule.add_argument("--youden", action="store_true")
    rule.add_argument(
        "--threshold", type=float, metavar="T", help="a risk from 0 to 1; to evaluate a marker, its own value"
    )
    group.add_argument(
        "--prevalence", type=float, metavar="P", help="in the population, for a case-control sample"
    )


def chosen_rule(options: Namespace) -> Rule | None:
    from gravida.decisions.rules import Rule

    if options.threshold is not None:
        return Rule("risk", options.threshold)
    for name in ("false-positive-rate", "sensitivity", "flagged-share"):
        if (value := getattr(options, name.replace("-", "_"))) is not None:
            return Rule(name, value)
    return Rule("youden") if options.youden else None
