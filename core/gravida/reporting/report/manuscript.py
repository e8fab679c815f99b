"""The report in order: its summary, main results and methods, and then its supplement."""

from datetime import date
from importlib.metadata import version

from gravida.progress import Progress, no_progress
from gravida.reporting.models.model_wording import comparison_verdict, describe_unapplied, external_verdict
from gravida.reporting.report.blocks import Item, Manuscript, Paragraph, Section, numbered
from gravida.reporting.report.checklist import ABOUT_CHECKLIST, tripod_checklist
from gravida.reporting.report.contents import main_results, supplement
from gravida.reporting.report.findings import all_findings
from gravida.reporting.report.methods import methods, tested_women
from gravida.reporting.wording import describe_rule, figure, percent, share_with_interval
from gravida.spec.results import Results
from gravida.storage.saved.analysis_layout import LIBRARIES
from gravida.storage.saved.files import model_version

SIMULATED = "SIMULATED DATA. No woman here is real, and no result is evidence."


def compose(results: Results, command: str = "", progress: Progress = no_progress) -> Manuscript:
    findings = [Paragraph(f"{f.message} {f.remedy}".strip(), style="point") for f in all_findings(results)]
    main = _filled(
        Section("", _opening(results)),
        Section("Summary", [Paragraph(_summary(results), style="summary")]),
        Section("Findings to weigh", [*findings]),
        Section("Main results", [*main_results(results, progress)]),
        Section("Methods", [Paragraph(text, heading) for heading, text in methods(results).items()]),
    )
    if any(step.may_name_a_woman for step in results.cohort.excluded):
        command = ""  # It would quote her number.
    rest = _filled(*supplement(results, progress), Section("Running it again", _rerunning(results, command)))
    places = {item.title: number for item, number in numbered(main, rest).items()}
    checklist = Item(
        "TRIPOD+AI checklist", tripod_checklist(results, places, bool(findings)), ABOUT_CHECKLIST
    )
    rest.append(Section("Reporting", [checklist]))
    return Manuscript(
        f"A prediction model for “{results.cohort.outcome_title}”", main, rest, numbered(main, rest)
    )


def _filled(*sections: Section) -> list[Section]:
    """A table with no rows is left out, and so is a section with nothing in it."""
    kept = (
        Section(
            s.heading, [b for b in s.blocks if not (isinstance(b, Item) and b.is_table and b.content.empty)]
        )
        for s in sections
    )
    return [section for section in kept if section.blocks]


def _opening(results: Results) -> list[Item | Paragraph]:
    external = f", and external validation in {results.external.cohort.name}" if results.external else ""
    today = f"{date.today():%d %B %Y}".lstrip("0")
    about = f"Development and internal validation in {results.cohort.name}{external}. {today}."
    caution = [Paragraph(SIMULATED, style="simulated")] if results.cohort.simulated else []
    return [Paragraph(about, style="quiet"), *caution]


def _summary(results: Results) -> str:
    cohort, chosen = results.cohort, results.chosen
    point, recipe = chosen.operating_point, chosen.model.recipe
    [result] = (result for s, result in results.evaluations.items() if s.fitted and s.name == recipe.name)
    optimism = results.analysis.optimism.get(recipe.name)
    sentences = (
        f"Of {int(cohort.labelled.sum()):,} women with a known outcome, {cohort.events:,} "
        f"({percent(cohort.prevalence)}) were affected.",
        ""
        if results.tested_on_all
        else f"The figures that follow are from a test on {tested_women(results)}.",
        comparison_verdict(results.screeners),
        f"Risks are adjusted to a prevalence of {percent(chosen.adjustment.prevalence)}."
        if chosen.adjustment
        else "",
        f"The final model is {recipe.label}.",
        "" if results.is_recalibrated else f"Its calibration slope is {figure(result.calibration.slope)}.",
        f"Corrected for optimism (.632+ bootstrap), its AUROC is {figure(optimism.corrected_auroc)}."
        if optimism
        else "",
        f"It flags from a risk of {percent(point.threshold)}.",
        f"With the threshold set for {describe_rule(point.rule)} in each training set, it"
        if point.cross_fitted
        else "In the women on whom that threshold was chosen, which may flatter it, it",
        f"finds {share_with_interval(result.rates.sensitivity)} of affected women, "
        f"with a false-positive rate of {percent(point.counts.false_positive_rate)}.",
        external_verdict(results.external) if results.external else "",
        describe_unapplied(results.external) if results.external else "",
    )
    return " ".join(filter(None, sentences))


def _rerunning(results: Results, command: str) -> list[Item | Paragraph]:
    second = f" It expects the second cohort at {results.spec.second_path}." if results.spec.second else ""
    starts = (recipe.start for recipe in results.spec.fitting.recipes)
    larger = "".join(f" It needs {start.name} there too." for start in starts if start and start.equation)
    pins = " It leaves out the pinned thresholds." if results.spec.flagging.pinned else ""
    how = [
        Paragraph(command, style="command"),
        Paragraph(f"Run it in the folder of {results.cohort.name}.{larger}{second}{pins}"),
    ]
    otherwise = (
        "No single command gives this analysis. To repeat it, save it, and give it to gravida rerun "
        "with its file."
    )
    versions = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    record = (
        f"Seed {results.chosen.model.recipe.seed}; model version {model_version(results.chosen)}, "
        f"which names the fit and its threshold; {versions}. "
        "This report holds no patient's row. Gravida is not a certified medical device."
    )
    return [*(how if command else [Paragraph(otherwise)]), Paragraph(record)]
