import numpy as np
import pytest
from scipy.stats import gmean

from gravida.models.recipe import Recipe
from gravida.models.selection import POOLED, elimination_counts, pooled_ranks, select_variables
from gravida.models.splits import CrossValidation, inner_folds
from gravida.validation.analysis import validate
from tests.invented import cohort_of, planted


def test_selecting_inside_the_fold_finds_nothing_in_noise():
    noise = cohort_of(np.random.default_rng(0).normal(size=(100, 1000)), np.arange(100) < 20)
    split = CrossValidation(folds=2, repeats=1)
    honest = validate(noise, [Recipe("logistic", select=True)], split)["logistic"]
    chosen_by_everyone = noise.only(honest.model.selection.ranks.index[:10])
    leaked = validate(chosen_by_everyone, ["logistic"], split)["logistic"]
    # With 20 events in 100, chance has a standard error of 0.07.
    assert honest.held_out.auroc.value == pytest.approx(0.5, abs=0.15)
    assert leaked.held_out.auroc.value > 0.8


def test_a_planted_signal_is_kept_and_most_noise_dropped():
    cohort, _ = planted(500, effect=2.0, unknown=0.05)
    noise = {f"noise {n}": column for n, column in enumerate(np.random.default_rng(1).normal(size=(10, 500)))}
    cohort = cohort_of(cohort.values.assign(**noise), cohort.outcome)
    selection = select_variables(cohort, inner_folds(cohort, 0), 0)
    assert selection.kept[:2] == ["a", "b"]
    assert len(selection.kept) <= 7
    assert selection.curve.index.tolist() == list(range(1, 15))


def test_ranks_are_pooled_by_their_geometric_mean():
    ranks = pooled_ranks(planted(200)[0], 0)
    assert ranks[POOLED].to_numpy() == pytest.approx(gmean(ranks.drop(columns=POOLED), axis=1))
    assert ranks[POOLED].is_monotonic_increasing


@pytest.mark.parametrize("variables", [1, 5, 32, 33, 1000])
def test_elimination_tries_every_small_count_and_all_the_variables(variables):
    counts = elimination_counts(variables)
    assert counts[:32] == list(range(1, min(variables, 32) + 1))
    assert counts[-1] == variables
    assert len(counts) < 45
