"""The command that gives an analysis again, to the same numbers."""

import shlex

from gravida.cohorts.columns import Columns
from gravida.models.recipe import Recipe, recipes_for
from gravida.models.splits import CentreSplit, CrossValidation, DateSplit, Split
from gravida.reading.choices import ReadingChoices
from gravida.reading.conditions import Condition
from gravida.spec.options import FITTING_OPTIONS, OPTIONS, SINGLE_COLUMNS, guarded
from gravida.spec.spec import Flagging, Spec
from gravida.validation.comparators import Comparators


def command_line(spec: Spec) -> str:
    """Empty for a spec that the options cannot state, which only a saved analysis can bring."""
    if not (spec.source and _can_be_stated(spec)):
        return ""
    recipes = spec.fitting.recipes
    words = [
        *("gravida", "validate", _as_path(spec.source.name)),
        *column_arguments(spec.columns),
        *reading_arguments(spec.source.choices),
        *("--model", *(recipe.kind for recipe in recipes), "--choose", spec.chosen or recipes[0].kind),
        *_fitting(recipes[-1]),
        *(["--build-on", _as_path(recipes[0].start.name)] if recipes[0].start else []),
        *_split(spec.fitting.split),
        *_flagging(spec.flagging),
        *_comparators(spec.comparators),
        *_second(spec),
        *(word for column in spec.subgroups for word in guarded("--subgroup", column)),
        *(guarded("--baseline", *spec.baseline) if spec.baseline else ()),
        *(["--bootstrap", str(spec.bootstrap)] if spec.bootstrap else []),
        *("--report", "report"),
    ]
    return " ".join(map(_quoted, words))


def column_arguments(columns: Columns) -> list[str]:
    given = {name: getattr(columns, name) for name in SINGLE_COLUMNS}
    words = [word for name, value in given.items() if value for word in guarded(f"--{name}", value)]
    words += guarded("--predictors", *columns.predictors) if columns.predictors else []
    for exclusion in columns.exclusions:
        words += guarded("--exclude", *_condition_words(exclusion))
    return words


def _condition_words(condition: Condition) -> list[str]:
    return [condition.column, *condition.comparison.split(), *filter(None, [condition.value])]


def reading_arguments(choices: ReadingChoices) -> list[str]:
    chosen = choices.to_json()
    return [
        *(guarded("--dictionary", choices.dictionary.name) if choices.dictionary else ()),
        *(
            word
            for column, settings in {"": chosen, **chosen["columns"]}.items()
            for option in OPTIONS
            if option.of_column == bool(column) and option.setting in settings
            for word in option.arguments(settings[option.setting], column)
        ),
        *(word for name, items in choices.sums.items() for word in guarded("--sum", name, *items)),
        *(
            word
            for name, definition in choices.definitions.items()
            for condition in definition.conditions
            for word in guarded(
                "--define-any" if definition.any_of else "--define", name, *_condition_words(condition)
            )
        ),
    ]


def _can_be_stated(spec: Spec) -> bool:
    recipes, split, columns = spec.fitting.recipes, spec.fitting.split, spec.columns
    options = {name: getattr(recipes[-1], name) for name in FITTING_OPTIONS} | {"seed": spec.fitting.seed}
    alone = [recipe.kind for recipe in recipes if not recipe.start]
    return (
        recipes == recipes_for(alone, recipes[0].start, **options)
        and not spec.flagging.saved_recalibration
        and bool({DateSplit: columns.date, CentreSplit: columns.centre}.get(type(split), True))
    )


def _as_path(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


def _second(spec: Spec) -> list[str]:
    if spec.second is None:
        return []
    words = reading_arguments(spec.second.choices)
    return [
        "--second-cohort",
        _as_path(spec.second_path),
        *(["--second-reading", shlex.join(words)] if words else []),
    ]


def _quoted(word: str) -> str:
    """In double quotes where that is safe, which every shell reads, and which leave an apostrophe legible."""
    return shlex.quote(word) if word == shlex.quote(word) or set(word) & set('"$`\\!') else f'"{word}"'


def _fitting(recipe: Recipe) -> list[str]:
    words, plain = [], Recipe(recipe.kind, start=recipe.start)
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


def _flagging(flagging: Flagging) -> list[str]:
    words = ["--prevalence", str(flagging.prevalence)] if flagging.prevalence else []
    if rule := flagging.rule:
        name = "threshold" if rule.name == "risk" else rule.name
        words += ["--youden"] if name == "youden" else [f"--{name}", str(rule.value)]
    return words + (["--recalibrate"] if flagging.recalibrate_to else [])


def _comparators(comparators: Comparators) -> list[str]:
    words = ["--published", *comparators.published] if comparators.published else []
    for column in comparators.own:
        is_risk = column.direction == "risk"
        words += (
            guarded("--risk", column.name) if is_risk else guarded("--marker", column.name, column.direction)
        )
    return words + (["--preterm"] if comparators.outcome_is_preterm else [])
