"""The command that gives an analysis again, to the same numbers."""

import shlex
from collections.abc import Sequence

from gravida.cohorts.choices import ReadingChoices
from gravida.cohorts.columns import Columns
from gravida.models.recipe import Recipe
from gravida.models.splits import CrossValidation, DateSplit, Split
from gravida.validation.analysis import Analysis, ValidatedModel
from gravida.validation.comparators import Comparators
from gravida.validation.external import ExternalValidation
from gravida_dashboard.commands.reading import column_arguments, reading_arguments, second_arguments
from gravida_dashboard.commands.validate import FITTING_OPTIONS


def rerun_command(
    file: str,
    choices: ReadingChoices,
    columns: Columns,
    analysis: Analysis,
    chosen: ValidatedModel,
    comparators: Comparators,
    subgroups: Sequence[str],
    external: ExternalValidation | None,
) -> str:
    recipe = chosen.model.recipe
    words = [
        *("gravida", "validate", file),
        *column_arguments(columns),
        *reading_arguments(choices),
        *("--model", *analysis.models, "--choose", recipe.kind),
        *_fitting(recipe),
        *_split(chosen.split),
        *_flagging(chosen),
        *_comparators(comparators),
        *(("--second-cohort", external.cohort.name) if external else ()),
        *(second_arguments(choices, external.choices) if external else ()),
        *(word for column in subgroups for word in ("--subgroup", column)),
        *("--report", "report"),
    ]
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    """In double quotes where that is safe, which every shell reads, and which leave an apostrophe legible."""
    return shlex.quote(word) if word == shlex.quote(word) or set(word) & set('"$`\\!') else f'"{word}"'


def _fitting(recipe: Recipe) -> list[str]:
    words, plain = [], Recipe(recipe.kind)
    for name in FITTING_OPTIONS:
        value = getattr(recipe, name)
        if value != getattr(plain, name) or name == "seed":
            words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return words


def _split(split: Split) -> list[str]:
    if isinstance(split, CrossValidation):
        return ["--split", "folds", "--folds", str(split.folds), "--repeats", str(split.repeats)]
    if isinstance(split, DateSplit):
        return ["--split", "date", "--later-share", str(split.later_share)]
    return ["--split", "centre"]


def _flagging(chosen: ValidatedModel) -> list[str]:
    words = []
    if rule := chosen.chosen_rule:
        name = "threshold" if rule.name == "risk" else rule.name
        words += ["--youden"] if name == "youden" else [f"--{name}", str(rule.value)]
    if (adjustment := chosen.adjustment) and adjustment.recalibrated_to:
        words += ["--recalibrate"]
    elif adjustment:
        words += ["--prevalence", str(adjustment.prevalence)]
    return words


def _comparators(comparators: Comparators) -> list[str]:
    words = ["--published", *comparators.published] if comparators.published else []
    for column in comparators.own:
        words += (
            ["--risk", column.name]
            if column.direction == "risk"
            else ["--marker", column.name, column.direction]
        )
    return words + ["--preterm"] * comparators.outcome_is_preterm
