import numpy as np
import pytest

from gravida.models.recipe import Recipe
from gravida.models.training import held_out_scores, prepare, train_scorer
from tests.invented import planted


@pytest.mark.parametrize("smote", [False, True])
@pytest.mark.parametrize("kind", ["graph", "graph-labelled", "graph-published"])
def test_sharing_work_between_settings_gives_each_settings_own_scores(kind, smote):
    cohort, recipe = planted(120, base=-1, gaps=0.05, unknown=0.1)[0], Recipe(kind, smote=smote)
    X, y, held = prepare(cohort, recipe)(cohort.values), cohort.outcome, np.arange(120) % 5 == 0
    apart = [train_scorer(recipe, setting, X[~held], y[~held])(X[held]) for setting in recipe.grid]
    assert held_out_scores(recipe, X, y, held) == pytest.approx(np.array(apart), abs=1e-8)
