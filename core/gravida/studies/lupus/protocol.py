"""Ma et al. 2021: fetal loss in lupus, by a network that attends to batches with cases."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from gravida.models.recipe import Recipe
from gravida.parallel import run_all
from gravida.studies.lupus import exhibits
from gravida.studies.lupus.exhibits import PAPERS_SHIFT
from gravida.studies.lupus.trials import Finalist, Trial, measures_at, try_comparator, try_networks, winner
from gravida.studies.lupus.women import Women, papers_cohort, set_apart
from gravida.studies.measures import flags_in_words
from gravida.studies.study import Results, Run, Study

FOCUSED, PER_SAMPLE = "focused-network", "per-sample-network"
COMPARATORS = ("xgboost", "adaboost", "tree", "bagged-trees", "discriminant", "logistic")
STEPS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
SIZES = (4, 6, 8, 10, 12, 14, 16, 18, 20)
FIRST_SIZE, PAPERS_SIZE, PAPERS_STEP = 8, 14, 0.2
# For each network of a sweep's setting.
ENTRANTS_EACH = 25
MOST_ENTRANTS = 5000
NETWORKS_A_TRAINING_SET = 6
QUICK_WOMEN, FULL_WOMEN = 1000, 5000
# Networks x women in one stack: about a second's work.
STACK_SIZE = 100_000


def protocol(run: Run) -> Results:
    women = set_apart(run.cohort, FULL_WOMEN if run.full else QUICK_WOMEN, run.seed)
    trials = list(_trials(run.repeats, STACK_SIZE // len(women.y), run.seed))
    recipes = [
        Recipe(kind, seed=run.seed + training_set, smote=smote)
        for training_set in range(max(run.repeats // NETWORKS_A_TRAINING_SET, 1))
        for kind in COMPARATORS
        for smote in (False, True)
    ]
    tasks: dict[Trial | Recipe, Callable[[], Any]] = {
        **{trial: partial(try_networks, women, trial) for trial in trials},
        **{recipe: partial(try_comparator, women, recipe) for recipe in recipes},
    }
    done = dict(zip(tasks, run_all(list(tasks.values()), run.progress), strict=True))
    networks = pd.concat([done[trial].networks for trial in trials], ignore_index=True)
    rates, sizes, entrants = (networks[networks["purpose"] == part] for part in ("rate", "size", "contest"))
    fits = pd.DataFrame([{"kind": recipe.kind, "smote": recipe.smote, **done[recipe]} for recipe in recipes])
    best = winner([done[trial] for trial in trials if trial.purpose == "contest"])
    best_per_sample = winner([done[trial] for trial in trials if trial.kind == PER_SAMPLE])
    models = {
        FOCUSED: measures_at(best.untouched, PAPERS_SHIFT),
        PER_SAMPLE: measures_at(best_per_sample.untouched, PAPERS_SHIFT),
        **fits[~fits["smote"]].drop(columns="smote").groupby("kind", sort=False).mean().to_dict("index"),
    }
    shown = (
        exhibits.best_network(best, entrants, women),
        exhibits.shift_table(best),
        exhibits.rate_sweep(rates),
        exhibits.size_sweep(sizes),
        exhibits.comparators(fits, models[FOCUSED]["auroc"]),
    )
    return Results(_headline(best, len(entrants), women), models, shown, best.untouched)


def _trials(repeats: int, most_networks: int, seed: int) -> Iterator[Trial]:
    groups = [
        ("contest", FOCUSED, PAPERS_SIZE, (PAPERS_STEP,) * min(ENTRANTS_EACH * repeats, MOST_ENTRANTS)),
        *(("rate", kind, FIRST_SIZE, STEPS * repeats) for kind in (FOCUSED, PER_SAMPLE)),
        *(("size", FOCUSED, size, (PAPERS_STEP,) * repeats) for size in SIZES),
    ]
    rng = np.random.default_rng(seed)
    for purpose, kind, hidden, steps in groups:
        for start in range(0, len(steps), most_networks):
            yield Trial(purpose, kind, hidden, steps[start : start + most_networks], int(rng.integers(2**31)))


def _headline(best: Finalist, entrants: int, women: Women) -> str:
    raw, who = best.untouched, "later" if women.dated else "untouched"
    found = measures_at(raw, PAPERS_SHIFT)
    return (
        f"In {len(raw.outcome):,} {who} women, the best of {entrants:,} networks finds "
        f"{flags_in_words(found)}: AUROC {found['auroc']:.2f} ({found['auroc_low']:.2f} to "
        f"{found['auroc_high']:.2f})."
    )


STUDY = Study(
    name="lupus",
    title="Fetal loss in lupus (Ma 2021)",
    citation="Ma et al., BMC Medical Informatics and Decision Making 2021;21:127.",
    question="Can a small neural network learn to foresee fetal loss in lupus from a few dozen cases?",
    method=(
        "Train on 13 women at a time, and take a longer step the more of them are affected.",
        "Train many such networks, keep the best, and lower its threshold so that it misses fewer.",
        "Test it on later women, beside the usual models.",
    ),
    repeats_of="networks for each setting",
    quick_repeats=40,
    full_repeats=120,
    published={FOCUSED: {"auroc": 0.886, "sensitivity": 0.818}},
    differences=(
        "The paper's inputs include treatments and findings from later in pregnancy, so this is not a "
        "first-trimester model. Its list of 29 is not in its text: ours completes the ones that it names.",
        "The latest 28% of women are left untouched, or a random 28% where there are no dates. Each network "
        "trains on its own stratified 69% of the others, and the rest stop its training.",
        "Urine protein in g/24h or g/day enters as its excess over 0.5, with a blank as none, as in the "
        "paper. Other gaps take the mean.",
        "We chose sigmoid units and squared error. Training ends after 15 epochs with no gain (5 for the "
        "per-sample network), or at 200, and the best epoch is kept.",
        "A network has not converged if it does no better than giving every woman the same output. The paper "
        "discards such networks; we also count them.",
        f"The contest has {ENTRANTS_EACH} times as many networks as a setting, all with the paper's "
        "14 units and step of 0.2. The winner has the highest 0.7 × sensitivity + 0.3 × specificity with no "
        "shift. The per-sample network shown is the best of its sweep. Both are reported at a shift of 25%.",
        "The shift table is that of the one winner; the paper's is a mean over several.",
        "The other models keep one setting each, and their own thresholds. Boosting has 50 or 60 rounds, not "
        "500. SMOTE has five neighbours and evens the classes, in the training women only.",
        f"In a large cohort, a random {QUICK_WOMEN:,} women are used for training ({FULL_WOMEN:,} at full "
        "size), keeping rare cases up to the paper's 10.4%. Every untouched woman is used.",
    ),
    papers_cohort=papers_cohort,
    protocol=protocol,
    compared=("auroc", "sensitivity"),
    also_at_full_size=f"up to {FULL_WOMEN:,} training women instead of {QUICK_WOMEN:,}",
)
