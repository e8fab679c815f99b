"""What a comparison of models, or a test on a second cohort, shows in a sentence."""

from calendar import isleap
from collections.abc import Sequence
from datetime import date, timedelta

import numpy as np

from gravida.models.fitting import FittedModel
from gravida.models.splits import DateSplit
from gravida.reporting.wording import describe_split, figure, headed_lists, limits, percent, with_interval
from gravida.validation.adjustment import Adjustment
from gravida.validation.analysis import Analysis, ValidatedModel
from gravida.validation.comparison import Difference
from gravida.validation.external import ExternalValidation
from gravida.validation.own_point import own_point, sensitivity_beside
from gravida.validation.screeners import Screener
from gravida.validation.standing import Standing, standing_of
from gravida.wording import quoted


def headline_verdict(standing: Standing) -> str:
    """In one line. `comparison_verdict` gives the evidence too."""
    best, gaps = standing.leader, standing.graded
    auroc, level = with_interval(best.held_out.auroc), [best, *(g.second for g in gaps if g.better is None)]
    if standing.are_all_rules:
        own = own_point(best.held_out)
        found, alarmed = percent(own.sensitivity.value), percent(own.false_positive_rate)
        return f"{best.label} finds {found} of affected women, and flags {alarmed} of the others."
    if gap := standing.upset:
        return f"{gap.second.label} ranks the {gap.women:,} women who have it better than {best.label} does."
    if best.held_out.may_be_chance:
        return f"No model is shown to beat chance. {best.label} has an AUROC of {auroc}."
    if not gaps:
        return f"{best.label} has an AUROC of {auroc}."
    if len(level) == 1:
        return f"{best.label} ranks women best, with an AUROC of {auroc}."
    areas = sorted(screener.held_out.auroc.value for screener in level)
    span = " to ".join(dict.fromkeys(map(figure, (areas[0], areas[-1]))))
    have = "their AUROCs run from" if " to " in span else "each has an AUROC of"
    what = "models" if best.fitted and all(gap.second.fitted for gap in gaps) else "scores"
    if len(level) > len(gaps):
        return f"No clear difference between the {len(level)} {what}: {have} {span}."
    some = f"{len(level)} of the {len(gaps) + 1} {what}"
    who = f"{best.label} and {level[1].label}" if len(level) == 2 else some
    return f"{who} rank women best: {have} {span}."


def comparison_verdict(screeners: Sequence[Screener]) -> str:
    """Which ranks women best, and whether the difference is real."""
    standing = standing_of(screeners)
    if standing.are_all_rules:
        return describe_rules(standing)
    if standing.upset or standing.leader.held_out.may_be_chance:
        return headline_verdict(standing)
    return f"{_by_auroc(standing.leader, standing.graded)} {describe_rules(standing)}".strip()


def describe_rules(standing: Standing) -> str:
    """A rule that flags few women has a low AUROC however good it is, so it is met at its own point."""
    rules = [screener for screener in standing.ranked if screener.scale == "rule"]
    if standing.leader.scale == "rule":
        return " ".join(f"{_finds(rule)}." for rule in rules) if standing.are_all_rules else ""
    return _beside_rule(standing.leader, rules[0]) if rules else ""


def _by_auroc(best: Screener, gaps: Sequence[Difference]) -> str:
    auroc = with_interval(best.held_out.auroc)
    if not gaps:
        return f"{best.label} has an AUROC of {auroc}."
    if not (close := [gap.second for gap in gaps if gap.better is None]):
        nearest = min(gaps, key=lambda gap: gap.auroc.value)
        lead = f"Its lead over {nearest.second.label} is {with_interval(nearest.auroc, 3)}."
        return f"{best.label} ranks women best, with an AUROC of {auroc}. {lead}"
    rivals = _named([rival.label for rival in close], "or", len(gaps))
    if len(close) == 1:
        both = f"{auroc} and {with_interval(close[0].held_out.auroc)}"
        text = f"No clear difference between {best.label} and {rivals}: their AUROCs are {both}."
    else:
        text = f"{best.label} has an AUROC of {auroc}, not clearly different from that of {rivals}."
    if beaten := [gap.second.label for gap in gaps if gap.better]:
        text += f" {best.label} ranks women better than {_named(beaten, 'and', len(gaps))}."
    return text


def _beside_rule(best: Screener, rule: Screener) -> str:
    found, theirs = sensitivity_beside(best.held_out, rule.held_out), own_point(rule.held_out).sensitivity
    alike = "about as many, " if theirs.low <= found <= theirs.high else ""
    return f"{_finds(rule)}, and {best.label} {alike}{percent(found)}."


def _finds(rule: Screener) -> str:
    own = own_point(rule.held_out)
    theirs, (known, of) = own.sensitivity, rule.factors or (0, 0)
    opening = "At" if rule.held_out.centres is None else "Within centres, at"
    part = f", with only {known} of its {of} factors," if known < of else ""
    return (
        f"{opening} a false-positive rate of {percent(own.false_positive_rate)}, {rule.label}{part} finds "
        f"{percent(theirs.value)} of affected women ({limits(theirs)})"
    )


def _named(labels: Sequence[str], joint: str, among: int) -> str:
    if len(labels) < 3:
        return f" {joint} ".join(labels)
    return f"{len(labels)} of the others" if len(labels) < among else f"the other {among}"


def describe_held_out(validated: ValidatedModel) -> str:
    held_out = validated.held_out
    who = "women whom" if held_out.mothers is None else "rows that"
    text = (
        f"From {len(held_out.outcome):,} {who} the models had not seen, "
        f"{held_out.outcome.sum():,.0f} of them affected, by {describe_split(validated.split)}."
    )
    text = f"{text} {describe_date_cut(validated)}".strip()
    if held_out.mothers is not None:
        text += " Each woman's rows were held out together, and the intervals allow for them."
    if unlike := held_out.unlike_women:
        text += f" In clinic, {unlike:,} would get no estimate, being unlike anyone else."
    return text


def describe_date_cut(validated: ValidatedModel) -> str:
    """Nothing for another split, or for a saved analysis, which keeps no dates."""
    cohort, split = validated.model.candidates, validated.split
    if not isinstance(split, DateSplit) or cohort.dates is None:
        return ""
    year, part = divmod(split.date(cohort), 1)
    first = date(int(year), 1, 1) + timedelta(round(part * (365 + isleap(int(year)))))
    by_day = (cohort.dates % 1 > 0).any()
    text = f"The test begins {f'on {first.day} {first:%B %Y}' if by_day else f'in {first.year}'}."
    undated = int((np.isnan(cohort.dates) & ~split.later(cohort)).sum())
    return text + (f" Women with no date ({undated:,}) were among the training women." if undated else "")


def describe_prevalence(prevalence: float | None) -> str:
    if prevalence is None:
        return ""
    return (
        f"The figures are for a prevalence of {percent(prevalence)}: the women are weighted to it, and a "
        "fitted model's risks are shifted to it. So such a model's intercept and observed / expected assume "
        "that prevalence, and do not test it. The AUROC does not depend on it."
    )


def external_verdict(external: ExternalValidation) -> str:
    held_out = external.screener.held_out
    return (
        f"In {external.cohort.name or 'the second cohort'}, the AUROC is {with_interval(held_out.auroc)}. "
        f"Of {len(held_out.rows):,} women, {external.cohort.events:,} were affected, "
        f"where the model expected {held_out.risk.sum():,.0f}."
    ) + (
        f" Its risks are for the stated prevalence of {percent(external.stated_prevalence)}, and these "
        "women are taken as an ordinary cohort: if they were sampled by outcome, judge the AUROC alone."
        if external.stated_prevalence
        else ""
    )


def describe_external(external: ExternalValidation) -> str:
    counts = external.counts
    return (
        "Before any recalibration, "
        f"the first cohort's threshold flags {percent(counts.flagged_share)} of these women: it finds "
        f"{percent(counts.sensitivity)} of the affected, and flags {percent(counts.false_positive_rate)} "
        f"of the unaffected. {describe_second_women(external)}"
    ).strip()


def describe_second_women(external: ExternalValidation) -> str:
    cohort, unlike, sentences = external.cohort, external.screener.held_out.unlike_women, []
    if gaps := cohort.take(cohort.labelled).women_with_gaps:
        sentences.append(f"Gaps, in {gaps:,} women, were filled as learned from the first cohort.")
    stay = {"with a value that cannot be used, taken as a gap": external.unreadable}
    stay["unlike anyone in the first cohort"] = unlike
    left = {f"where {step.quotable}": step.women for step in cohort.excluded}
    left["with no outcome"] = cohort.unknown_outcomes
    left["who lack a predictor"] = external.incomplete
    groups = {"Counted, though they would get no estimate in clinic": stay, "Left out": left}
    said = {heading: [f"{n:,} {why}" for why, n in women.items() if n] for heading, women in groups.items()}
    said["Read"] = [f"{quoted(theirs)} as {quoted(ours)}" for ours, theirs in external.renamed.items()]
    return " ".join(sentences + headed_lists(said))


def describe_unapplied(external: ExternalValidation) -> str:
    dated = [s for s in external.unapplied if not s.variable and s.exclusion.comparison != "is missing"]
    reasons = {
        "These figures include women whom the first cohort left out, since its exclusion matches no known "
        "column here, or would leave nobody": [step for step in external.unapplied if step not in dated],
        "The first cohort's dates do not limit this one, so this exclusion was not applied": dated,
    }
    stated = {reason: [str(step.quotable) for step in steps] for reason, steps in reasons.items()}
    return " ".join(headed_lists(stated))


def describe_recalibration(adjustment: Adjustment) -> str:
    return (
        f"Recalibrated to {adjustment.recalibrated_to}, a woman's log-odds are "
        f"{figure(adjustment.intercept)} + {figure(adjustment.slope)} times the model's."
    )


def describe_makeup(model: FittedModel, name: str = "this model") -> str:
    """What a model started from or, of a network, how much is regression and how much is neighbours."""
    if start := model.recipe.start:
        return f"In {name}, each risk starts from that of a larger one: {start.label}."
    if model.neighbours_share is None:
        return ""
    if model.recipe.grid[0].get("penalty") is None:
        return (
            f"In {name}, a woman's risk comes from her neighbours alone, because a regression did not help."
        )
    share = round(100 * model.neighbours_share)
    return (
        f"In {name}, {100 - share}% of the variation in risk comes from a regression, "
        f"and {share}% from each woman's neighbours."
    )


def describe_makeups(analysis: Analysis) -> str:
    models = (validated.model for validated in analysis.models.values())
    return " ".join(filter(None, (describe_makeup(m, f"the model “{m.recipe.label}”") for m in models)))
