"""Show how a file is read: its women, its columns and its gaps."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from gravida_cli.output import print_findings, print_json, print_table
from gravida_cli.reading import (
    add_columns,
    add_file,
    chosen_columns,
    read_file,
    settling_options,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_columns(parser, required=False)
    parser.add_argument("--json", action="store_true")


def run(options: Namespace) -> None:
    from gravida.cohorts.building import cohort_of
    from gravida.cohorts.exclusions import exclude
    from gravida.cohorts.findings import Finding, table_findings
    from gravida.reading.questions import OpenQuestion
    from gravida.reading.summary import column_summary

    table = read_file(options)
    for question in table.questions:
        if not question.column:
            raise OpenQuestion(question)
    chosen = chosen_columns(options)
    eligible = exclude(table, chosen.exclusions)
    table = eligible.table
    cohort = cohort_of(table, replace(chosen, exclusions=())) if chosen.outcome else None
    events, unknown = (cohort.events, cohort.unknown_outcomes) if cohort else (None, None)
    findings = [Finding(q.code, q.message, settling_options(q)) for q in table.questions]
    findings += table_findings(cohort, table) if cohort else []
    offered = (*table.suggestions, *table.possible_codes)
    suggestions = [Finding(q.code, q.message, settling_options(q)) for q in offered]
    columns = column_summary(table)
    if options.json:
        print_json(
            {
                "rows": len(table),
                "events": events,
                "unknown_outcomes": unknown,
                "columns": columns.to_dict("records"),
                "findings": findings,
                "suggestions": suggestions,
                "excluded": eligible.excluded,
                "changes": table.changes,
            }
        )
        return
    counts = f", {events:,} affected, {unknown:,} with no outcome" if cohort else ""
    print(f"{len(table):,} women{counts}\n")
    print_table(columns.round(3))
    for change in table.changes:
        count = f" ({change.count:,})" if change.count else ""
        print(f"- {change.column or 'File'}: {change.message}{count}")
    for step in eligible.excluded:
        print(f"- Excluded: {step.exclusion} ({step.women:,}; {step.unknown:,} with no value stayed)")
    print_findings([*findings, *suggestions])
