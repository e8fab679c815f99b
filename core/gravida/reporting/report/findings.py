"""Every finding about an analysis, for the report and the command alike."""

from gravida.cohorts.findings import Finding, cohort_findings
from gravida.reporting.models.odds_ratio_table import separation_findings
from gravida.reporting.threshold.wording import describe_miss
from gravida.spec.results import Results
from gravida.validation.findings import analysis_findings, comparator_findings, external_findings


def all_findings(results: Results) -> list[Finding]:
    # A recalibration is the remedy for what the second cohort showed.
    external = None if results.is_recalibrated else results.external
    return [
        *cohort_findings(results.cohort, results.table, results.cohort.take(results.chosen.model.analysed)),
        *analysis_findings(results.analysis),
        *separation_findings(results.odds_ratios),
        *(external_findings(external) if external else ()),
        *comparator_findings(results.comparators),
        *(
            Finding("missed_target", f"{screener.label}: {miss}", "Compare it by its ROC curve instead.")
            for screener, result in results.evaluations.items()
            if (miss := describe_miss(result.point))
        ),
    ]
