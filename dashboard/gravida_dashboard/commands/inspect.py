"""Show how a file is read: its women, its columns and its gaps."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from gravida_dashboard.commands.output import print_findings, print_json, print_table
from gravida_dashboard.commands.reading import add_file, add_outcome, read_file, settling_options


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_outcome(parser, required=False)
    parser.add_argument("--json", action="store_true")


def run(options: Namespace) -> None:
    import numpy as np

    from gravida.cohorts.building import make_cohort, read_outcome
    from gravida.cohorts.findings import Finding, table_findings
    from gravida.cohorts.questions import OpenQuestion
    from gravida.cohorts.summary import column_summary

    table = read_file(options)
    for question in table.questions:
        if not question.column:
            raise OpenQuestion(question)
    outcome = read_outcome(table, options.outcome, options.event) if options.outcome else None
    findings = [Finding(q.code, q.message, settling_options(q)) for q in table.questions]
    events = int((outcome.values == 1).sum()) if outcome else None
    unknown = int(np.isnan(outcome.values).sum()) if outcome else None
    findings += (
        table_findings(make_cohort(table, options.outcome, None, options.event), table) if events else []
    )
    columns = column_summary(table)
    if options.json:
        print_json(
            {
                "rows": len(table),
                "events": events,
                "unknown_outcomes": unknown,
                "columns": columns.to_dict("records"),
                "findings": [asdict(finding) for finding in findings],
                "changes": [asdict(change) for change in table.changes],
            }
        )
        return
    counts = f", {events:,} affected, {unknown:,} with no outcome" if outcome else ""
    print(f"{len(table):,} women{counts}\n")
    print_table(columns.round(3))
    for change in table.changes:
        print(f"- {change.column or 'File'}: {change.message} ({change.count:,})")
    print_findings(findings)
