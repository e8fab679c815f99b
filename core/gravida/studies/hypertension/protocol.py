"""Lee et al., Scientific Reports 2022;12:15793: pregnancy-associated hypertension from a patient network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from gravida.arrays import Flags, Floats
from gravida.cohorts.building import make_cohort
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.simulated import hypertension as simulated
from gravida.models.splits import LEAST_EVENTS_A_SIDE, DateSplit, random_test, smaller_class
from gravida.parallel import run_all
from gravida.progress import stage
from gravida.reading.table import Table
from gravida.studies.hypertension import exhibits as draw
from gravida.studies.hypertension.comparators import find_guideline, find_plgf
from gravida.studies.hypertension.exhibits import ACOG, PLGF, Scores
from gravida.studies.hypertension.trials import (
    PROPOSED,
    SHARE,
    Entry,
    Tuned,
    design_for,
    eliminate,
    hidden_scores,
    papers_models,
    tune,
)
from gravida.studies.study import Exhibit, Results, Run, Study, why_left_out

TEST_SHARE = 376 / 1347
FEW_SHARE = 92 / 1347
FEW_EVENTS = 2
SHARE_READOUT = (
    "The share readout scores a woman by the share of cases among the outcomes that reach her, "
    "where the paper takes cases minus non-cases."
)
GUIDELINE, SELECTED, ALL = "Guideline", "Selected", "All"


@dataclass(frozen=True, eq=False)
class Hidden:
    """The women whose outcomes no model sees, and a sentence on who they are."""

    women: Flags
    note: str


def papers_cohort(table: Table) -> Cohort:
    """Every column that can predict, but PlGF, which is the comparator."""
    apart = {table.variable(name).name for name in (simulated.OUTCOME, simulated.YEAR)} | {"Simulated"}
    usable = (v for v in table.variables if v.is_usable and "plgf" not in v.measure)
    predictors = [variable.name for variable in usable if variable.name not in apart]
    return make_cohort(table, simulated.OUTCOME, predictors, date=simulated.YEAR)


def protocol(run: Run) -> Results:
    cohort, outcome = run.cohort, run.cohort.outcome
    guideline, plgf, test = find_guideline(cohort, run.table), find_plgf(cohort, run.table), _test_women(run)
    design = design_for(cohort, test.women, run.repeats, run.seed)
    selection = eliminate(cohort, design, stage(run.progress, 0, 0.2))

    sets = {SELECTED: cohort.only(selection.kept), ALL: cohort}
    models = [*papers_models(), SHARE]
    obstacles = {model.label: why_left_out(model.kind, cohort) for model in models}
    models = [model for model in models if not obstacles[model.label]]
    left_out = [f"{label} is left out. {why}" for label, why in obstacles.items() if why]
    if guideline:
        sets = {GUIDELINE: guideline.cohort, **sets}
        if guideline.absent:
            left_out.append(f"The guideline's variables lack {', '.join(guideline.absent)}.")
    else:
        left_out.append(
            "The guideline's variables and rule are left out: too few columns are known to hold its factors. "
            "Use headers such as Age (years), BMI (kg/m²) and Chronic hypertension."
        )
    entries = [Entry(model, name, women) for model in models for name, women in sets.items()]
    tuned = tune(entries, design, stage(run.progress, 0.2, 0.9))
    tasks = [partial(_scores, one, test.women, run.seed) for one in tuned]
    scored = dict(zip(tuned, run_all(tasks, stage(run.progress, 0.9, 0.97)), strict=True))
    tested = {one: scored[one].at_cut(outcome, one.cut) for one in tuned}

    selected = [one for one in tuned if one.variables == SELECTED]
    shown = [one for one in selected if one.model in (PROPOSED, SHARE) or one.model.kind == "logistic"]
    curves = [scored[one] for one in shown]
    if guideline:
        curves.append(Scores(ACOG, np.where(test.women, guideline.flagged, np.nan)))
    with_plgf = _enough(cohort, test.women & ~np.isnan(plgf))
    if not with_plgf:
        why = (
            "no column is known to hold it" if np.isnan(plgf).all() else "too few affected test women have it"
        )
        left_out.append(f"PlGF is left out of the test: {why}.")

    rows = {(one.model.label, one.variables): tested[one] for one in tuned}
    exhibits = [
        draw.held_out_test(rows, " ".join([test.note, SHARE_READOUT, *left_out])),
        draw.roc(
            "ROC curves in the test", "With the selected variables. The paper's Figure 1.", outcome, curves
        ),
        draw.cross_validation(tuned),
        draw.ranking(selection),
        draw.elimination(selection),
    ]
    if guideline:
        exhibits.append(draw.acog_rule(cohort, guideline.flagged, test.women, guideline.absent))
    if with_plgf:
        note, compared = "With the selected variables.", [scored[one] for one in selected]
        exhibits.append(draw.against_plgf("Against PlGF in the test", note, outcome, compared, plgf))
    exhibits += _few_labels(run, shown, plgf)
    run.progress(1.0)

    measures = {
        one.model.kind: {**tested[one], "training_auroc": float(one.aurocs.mean())}
        for one in selected
        if one.model != SHARE
    }
    graph = measures["graph"]
    headline = (
        f"With {len(selection.kept)} of {len(cohort.variables)} variables, the patient network's AUROC is "
        f"{graph['training_auroc']:.2f} in training and {graph['auroc']:.2f} in the test (95% interval "
        f"{graph['auroc_low']:.2f} to {graph['auroc_high']:.2f}, from {cohort.take(test.women).events:,} "
        f"affected women), where logistic regression's is {measures['logistic']['auroc']:.2f}."
    )
    return Results(headline, measures, tuple(exhibits))


def _scores(tuned: Tuned, hidden: Flags, seed: int) -> Scores:
    return Scores(tuned.model.label, hidden_scores(tuned, hidden, seed), tuned.cohort.mothers)


def _enough(cohort: Cohort, women: Flags, least: int = LEAST_EVENTS_A_SIDE) -> bool:
    return smaller_class(cohort.take(women)) >= least


def _test_women(run: Run) -> Hidden:
    cohort, why = run.cohort, "the cohort names no dates"
    if cohort.dates is not None and not np.isnan(cohort.dates).all():
        later = DateSplit(TEST_SHARE).later(cohort)
        if _enough(cohort, later) and _enough(cohort, ~later):
            return Hidden(later, f"The test holds the latest {_in_words(cohort, later)}.")
        why = f"a split by date leaves under {LEAST_EVENTS_A_SIDE} affected women on one side"
    test = random_test(cohort, TEST_SHARE, np.random.default_rng([run.seed, 1]))
    return Hidden(test, f"The test holds {_in_words(cohort, test)}, drawn at random because {why}.")


def _in_words(cohort: Cohort, women: Flags) -> str:
    known = cohort.take(women & cohort.labelled)
    return f"{len(known):,} women with a known outcome, {known.events:,} of them affected"


def _all_but_a_few(run: Run, plgf: Floats) -> Hidden:
    """The paper labels the women with no PlGF. Where they will not do, as small a share is drawn."""
    cohort, few, who = run.cohort, np.isnan(plgf), "those with no PlGF, as in the paper"
    if cohort.mothers is not None:
        few = np.isin(cohort.mothers, cohort.mothers[few])
    if not (few.mean() < TEST_SHARE and _enough(cohort, few, FEW_EVENTS) and _enough(cohort, ~few)):
        share = max(FEW_SHARE, (FEW_EVENTS + 0.5) / smaller_class(cohort))
        few, who = random_test(cohort, share, np.random.default_rng([run.seed, 2])), "drawn at random"
    return Hidden(~few, f"The models learn from only {_in_words(cohort, few)} ({who}), and score the rest.")


def _few_labels(run: Run, tuned: Sequence[Tuned], plgf: Floats) -> list[Exhibit]:
    hidden, outcome, title = _all_but_a_few(run, plgf), run.cohort.outcome, "Learning from few outcomes"
    scored = [_scores(one, hidden.women, run.seed) for one in tuned]
    note = (
        f"{hidden.note} This flatters them, as in the paper: their variables and settings were chosen with "
        "the outcomes of most of the women whom they score. With so few labels, the paper's readout "
        "largely measures distance from the unaffected. The paper reports 0.80, against 0.71 for PlGF."
    )
    measured = hidden.women & ~np.isnan(plgf)
    if not _enough(run.cohort, measured):
        return [draw.aurocs(title, f"{note} PlGF is left out: too few women have it.", outcome, scored)]
    curves = [
        Scores(one.label, np.where(measured, one.scores, np.nan)) for one in (*scored, Scores(PLGF, plgf))
    ]
    return [
        draw.against_plgf(title, note, outcome, scored, plgf),
        draw.roc(
            "ROC curves with few outcomes", "Among women with PlGF. The paper's Figure 2.", outcome, curves
        ),
    ]


STUDY = Study(
    name="hypertension",
    title="Pregnancy-associated hypertension (Lee 2022)",
    citation="Lee et al., Scientific Reports 2022;12:15793",
    question="Can routine first-trimester values predict hypertension better than the guideline or PlGF?",
    method=(
        "Rank the variables in four ways, and keep the most useful.",
        "Link each woman to those most like her, and let known outcomes spread along the links, also by way "
        "of women who were lost to follow-up.",
        "Train on the earlier years and test on the later ones.",
    ),
    repeats_of="five-fold cross-validations",
    quick_repeats=5,
    full_repeats=100,
    published={
        "graph": {"auroc": 0.811, "sensitivity": 0.727, "specificity": 0.800, "training_auroc": 0.885},
        "logistic": {"auroc": 0.762},
    },
    differences=(
        "As in the paper, variables are selected before cross-validation, which flatters the training "
        "figures; the test is untouched by it. The Models page selects inside each fold.",
        "As in the paper, test women sit in the network with their outcomes masked. The Models page scores "
        "each as a new woman.",
        "The paper gives no grids. The network has 20 neighbours and is tuned over two widths and three "
        "strengths of smoothing; the other models use the grids of the Models page. The highest AUROC wins.",
        "The labels that a fold leaves are scaled up to each class's full count, so that the Youden cut, the "
        "median over repeats, carries over to the test.",
        "Gaps are filled with the mean, where the paper leaves those women out.",
        "The share readout is ours. It divides the spread cases by all spread labels, where the paper "
        "subtracts the non-cases, and so depends less on how near a woman lies to labelled women.",
        "The paper's text names 11 of its 32 variables, and the guideline's factors. The simulated cohort's "
        "other laboratory values and histories are ours.",
    ),
    papers_cohort=papers_cohort,
    protocol=protocol,
    compared=("auroc", "sensitivity", "specificity"),
)
