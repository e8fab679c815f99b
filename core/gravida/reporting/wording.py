"""Numbers in a clinician's words."""

import math
from collections.abc import Callable, Mapping, Sequence

from gravida.decisions.rules import Rule
from gravida.metrics.estimate import Estimate
from gravida.models.recipe import Recipe
from gravida.models.splits import CentreSplit, CrossValidation, Split

UNDEFINED = "–"


def percent(share: float) -> str:
    """A decimal place or two where they matter. What is not quite 0 or 100% never shows as such."""
    if math.isnan(share):
        return UNDEFINED
    if 0 < share < 0.0001:
        return "under 0.01%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.2%}" if 0 < share < 0.00995 else f"{share:.1%}"


def whole_percent(share: float) -> str:
    if share in (0, 1) or 0.0095 <= share <= 0.99:
        return f"{share:.0%}"
    return f"{share:.1%}" if 0.001 <= share < 0.0095 else percent(share)


def one_in(risk: float) -> str:
    """In whole women. From "1 in 4" up, that takes tenths."""
    women = 1 / max(risk, 1e-12)
    if women > 10_000:
        return "under 1 in 10,000"
    if women >= 9.95 or (women >= 1.5 and abs(women - round(women)) < 0.05):
        return f"1 in {women:,.0f}"
    if risk < 0.28:
        return f"about 1 in {women:.0f}"
    return f"about {10 * risk:.0f} in 10" if risk < 0.95 else "over 9 in 10"


def figure(value: float, decimals: int = 2) -> str:
    return (
        UNDEFINED if math.isnan(value) else f"{round(value, decimals) + 0.0:,.{decimals}f}".replace("-", "−")
    )


def four_figures(value: float) -> str:
    """A measurement, without the digits that arithmetic has added to it."""
    return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def limits(estimate: Estimate, written: Callable[[float], str] = percent) -> str:
    return f"{written(estimate.low)} to {written(estimate.high)}"


def with_limits(estimate: Estimate, written: Callable[[float], str]) -> str:
    return f"{written(estimate.value)} ({limits(estimate, written)})"


def with_interval(estimate: Estimate, decimals: int = 2) -> str:
    return with_limits(estimate, lambda value: figure(value, decimals))


def share_with_interval(estimate: Estimate) -> str:
    return UNDEFINED if math.isnan(estimate.value) else with_limits(estimate, percent)


def headed_lists(parts: Mapping[str, Sequence[str]], separator: str = "; ") -> list[str]:
    """A sentence for each heading that has any items."""
    return [f"{heading}: {separator.join(items)}." for heading, items in parts.items() if items]


def describe_rule(rule: Rule) -> str:
    return {
        "false-positive-rate": f"a {100 * rule.value:.3g}% false-positive rate",
        "sensitivity": f"{100 * rule.value:.3g}% sensitivity",
        "flagged-share": f"{100 * rule.value:.3g}% of women flagged",
        "youden": "Youden's cut",
        "risk": "a threshold placed by hand",
        "marker": "a threshold placed by hand",
    }[rule.name]


def describe_tuned(recipe: Recipe) -> str:
    unlimited = {"neighbours": "all", "max_features": "all", "max_depth": "any"}
    settings = (
        f"{name} = {unlimited.get(name, 'none') if value is None else value}"
        for name, value in (recipe.tuned or {}).items()
    )
    return ", ".join(settings).replace("_", " ")


def describe_split(split: Split) -> str:
    if isinstance(split, CrossValidation):
        repeated = f", repeated {split.repeats} times" if split.repeats > 1 else ""
        return f"stratified {split.folds}-fold cross-validation{repeated}"
    if isinstance(split, CentreSplit):
        return "holding out each centre in turn, with the AUROC taken within centres"
    return "training on earlier women and testing on later ones"
