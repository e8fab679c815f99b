"""Odds ratios in a table, and in words."""

import math

import pandas as pd

from gravida.cohorts.cohort import Cohort
from gravida.cohorts.findings import Finding
from gravida.metrics.estimate import Estimate
from gravida.models.odds_ratios import MOST_TERMS, OddsRatio, OddsRatios
from gravida.reporting.cohort_tables import level_titles, titles
from gravida.reporting.wording import with_interval, with_limits
from gravida.wording import listed, quoted

OBSTACLES = {
    "separation": "not estimable (separation)",
    "collinear": "not estimable (constant, or follows from other predictors)",
    "too_few": "not estimable",
}


def step_of(term: OddsRatio, cohort: Cohort) -> float:
    """A round number of units, near the standard deviation. One gram of weight moves no odds."""
    spread = cohort.values[term.variable.name].std() if term.variable.kind == "number" else 1
    if not spread > 0 or 0.4 < spread < 2.5:
        return 1
    power = 10 ** math.floor(math.log10(spread))
    return min(
        (power * multiple for multiple in (1, 2, 5, 10)), key=lambda step: abs(math.log(step / spread))
    )


def comparisons(found: OddsRatios, cohort: Cohort) -> list[tuple[str, str]]:
    """For each term: its predictor, and what is compared."""
    named, levels = titles(cohort), level_titles(cohort)

    def compared(term: OddsRatio) -> str:
        if term.variable.kind == "number":
            step = step_of(term, cohort)
            return f"per {step:,.10g} {term.variable.unit if step > 1 and term.variable.unit else 'more'}"
        own = levels[term.variable]
        return f"{own[term.level]} vs {own[term.reference]}" if term.level else "yes vs no"

    return [(named[term.variable], compared(term)) for term in found.terms]


def odds_ratio_table(found: OddsRatios, cohort: Cohort) -> pd.DataFrame:
    if len(found.terms) > MOST_TERMS:
        return pd.DataFrame()
    rows = []
    for place, (term, (title, compared)) in enumerate(
        zip(found.terms, comparisons(found, cohort), strict=True)
    ):
        step, repeated = step_of(term, cohort), place and found.terms[place - 1].variable == term.variable
        ratio = OBSTACLES.get(term.obstacle) or ratio_text(term.per(step))
        rows.append(
            (
                "" if repeated else title,
                compared,
                ratio,
                "" if term.obstacle or step == 1 else ratio_text(term.per(1)),
            )
        )
    table = pd.DataFrame(
        rows, columns=["Predictor", "Comparison", "Odds ratio (95% interval)", "For one unit"]
    )
    return table if table["For one unit"].any() else table.drop(columns="For one unit")


def ratio_text(ratio: Estimate) -> str:
    """With enough decimals to tell its limits apart."""
    if not 1e-4 < ratio.low <= ratio.high < 1e5:
        return with_limits(ratio, "{:.3g}".format)
    finest = min(max(ratio.high - ratio.low, 1e-7) / 5, ratio.low)
    decimals = max(2, -math.floor(math.log10(finest)))
    return with_interval(ratio, decimals)


def describe_odds_ratios(found: OddsRatios) -> str:
    if len(found.terms) > MOST_TERMS:
        return f"They are not given for more than {MOST_TERMS} terms."
    sentences = [
        "From one unpenalised logistic regression on all the predictors, each as a straight line, "
        f"in {found.women:,} women, {found.events:,} of them affected. "
        "It is not the model that gives the risks."
    ]
    if found.imputations:
        sentences.append(f"They are pooled over {found.imputations} imputations by Rubin's rules.")
    if found.left_out:
        sentences.append(
            f"These are complete cases: {found.left_out:,} women who lack a predictor are left out."
        )
    if found.by_mother:
        sentences.append("The intervals are clustered by mother.")
    if any(term.obstacle == "separation" for term in found.terms):
        sentences.append("Separation means that some values occur with only one of the two outcomes.")
    if any(term.obstacle == "too_few" for term in found.terms):
        sentences.append("That is too few women to estimate them.")
    return " ".join(sentences)


def separation_findings(found: OddsRatios) -> list[Finding]:
    if not (terms := [quoted(term.term) for term in found.terms if term.obstacle == "separation"]):
        return []
    message = (
        f"No odds ratio can be estimated for {listed(terms)}, because of separation: "
        "some values occur only in affected women, or only in unaffected ones."
    )
    return [
        Finding("separation", message, "Merge rare levels, or give the counts in place of an odds ratio.")
    ]
