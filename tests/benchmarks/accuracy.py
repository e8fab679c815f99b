"""`python -m tests.benchmarks.accuracy`: the graph model against logistic regression on real cohorts."""

from gravida.models.splits import CrossValidation
from gravida.validation.analysis import validate
from tests.real_cohorts import BIRTHS_2022, CAMBRIDGE, OPT, real_cohort

TASKS = (
    (OPT, "Pre.eclamp"),
    (OPT, "Gest.diab"),
    (CAMBRIDGE, "Gestational diabetes?"),
    (BIRTHS_2022, "hbp_gest"),
    (BIRTHS_2022, "diabetes_gest"),
)

if __name__ == "__main__":
    print("| Cohort | Outcome | Women | Events | Graph | Logistic | Difference |\n" + "|---" * 7 + "|")
    for source, outcome in TASKS:
        cohort = real_cohort(source, outcome)
        analysis = validate(cohort, ["graph", "logistic"], CrossValidation(repeats=10))
        graph, logistic = (model.held_out.auroc.value for model in analysis.models.values())
        counts = f"{source[0]} | {outcome} | {len(cohort):,} | {cohort.events:,}"
        print(f"| {counts} | {graph:.3f} | {logistic:.3f} | {graph - logistic:+.3f} |", flush=True)
