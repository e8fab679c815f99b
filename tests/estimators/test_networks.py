import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

from gravida.estimators.neural.adam import Adam
from gravida.estimators.neural.dropout_network import DropoutNetwork
from gravida.estimators.neural.early_stopping import EarlyStopping, validation_split
from gravida.estimators.neural.focused_network import VALIDATION_SHARE, FocusedNetwork, gradient_step
from gravida.estimators.neural.network_stack import Stack, with_constant
from gravida.estimators.trees.smoothed_tree import SmoothedTree
from gravida.metrics.discrimination import auroc


def precise_stack(networks, sizes, activation):
    stack = Stack.random(networks, sizes, activation, np.random.default_rng(0))
    return Stack([layer.astype(float) for layer in stack.layers], activation)


def finite_differences(stack, loss, step=1e-6):
    gradients = [np.empty_like(layer) for layer in stack.layers]
    for layer, gradient in zip(stack.layers, gradients, strict=True):
        for place, weight in np.ndenumerate(layer):
            layer[place] = weight + step
            above = loss()
            layer[place] = weight - step
            gradient[place] = (above - loss()) / (2 * step)
            layer[place] = weight
    return gradients


def test_the_gradient_through_dropout_matches_finite_differences():
    rng = np.random.default_rng(1)
    stack, X = precise_stack(2, (4, 6, 5, 3, 1), "relu"), rng.normal(size=(9, 4))
    y, masks = rng.integers(2, size=(9, 1)), [1.25 * (rng.random((9, n + 1)) > 0.2) for n in (6, 5, 3)]

    def log_loss():
        z = X
        for layer, mask in zip(stack.layers, [*masks, None], strict=True):
            z = z @ layer[:, :-1] + layer[:, -1:]
            z = z if mask is None else np.maximum(z, 0) * mask[:, :-1]
        return (np.logaddexp(0, z) - y * z).sum()

    forward = stack.forward(with_constant(X), masks)
    ours = stack.gradients(forward, expit(forward.logits) - y)
    for gradient, expected in zip(ours, finite_differences(stack, log_loss), strict=True):
        assert gradient == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(
    ("batch", "cases", "step", "rates"),
    [(13, [0, 1, 4], 0.2, [1.0, 1.2, 1.8]), (1, [0, 1, 1], [0.6, 0.6, 1.0], [1.0, 1.6, 2.0])],
    ids=["equation 2", "equation 4"],
)
def test_a_step_is_the_papers_rate_times_the_gradient_by_finite_differences(batch, cases, step, rates):
    stack, X = precise_stack(3, (5, 4, 2), "sigmoid"), np.random.default_rng(1).random((3, batch, 5))
    y = 1.0 * (np.arange(batch) < np.array(cases)[:, None])
    first, second = stack.layers

    def squared_error():
        hidden = expit(X @ first[:, :-1] + first[:, -1:])
        outputs = softmax(hidden @ second[:, :-1] + second[:, -1:], axis=2)
        return ((outputs - np.stack([y, 1 - y], axis=2)) ** 2).sum() / 2 / batch

    gradients, before = finite_differences(stack, squared_error), [first.copy(), second.copy()]
    gradient_step(stack, np.stack([with_constant(women) for women in X]), y, np.array(step))
    for old, new, gradient in zip(before, stack.layers, gradients, strict=True):
        assert old - new == pytest.approx(np.array(rates)[:, None, None] * gradient, abs=1e-8)


def test_adam_moves_as_scikit_learns_does():
    ours, theirs = np.zeros((2, 10))
    adam, reference = Adam(10, 0.001, np.float32), AdamOptimizer([theirs], 0.001)
    for gradient in np.random.default_rng(0).normal(0.3, 1, (50, 10)) * np.logspace(-9, 0, 10):
        ours -= adam.step(gradient)
        reference.update_params([theirs], [gradient])
    assert ours == pytest.approx(theirs, abs=1e-6)


def test_adams_first_algorithm_halves_the_rate_for_a_steady_gradient_of_epsilon():
    """The corrected moments of a steady gradient g are g and its square, so a step is g / (|g| + epsilon)."""
    adam = Adam(2, 0.1, algorithm_1=True)
    for _ in range(5):
        assert adam.step(np.array([1e-8, -3.0])) == pytest.approx([0.05, -0.1])


def test_each_network_is_kept_at_its_own_best_epoch():
    stack = precise_stack(2, (1, 1), "sigmoid")
    stopping = EarlyStopping(stack, patience=2)
    for epoch, errors in enumerate([[5, 5], [3, 6], [4, 2], [4, 3]]):
        stack.layers[0][:] = epoch
        going = stopping.should_continue(np.arange(2), stack, np.array(errors, float))
    assert going.tolist() == [False, True]
    assert stopping.best.layers[0][:, 0, 0].tolist() == [1, 2]


def test_the_papers_338_women_divide_into_234_and_104_differently_for_each_network():
    y = 1.0 * (np.arange(338) < 38)
    split = validation_split(y, [np.arange(338)] * 5, VALIDATION_SHARE, np.random.default_rng(0))
    assert (split.training.shape, split.validation.shape) == ((5, 234), (5, 104))
    assert (np.sort(np.hstack([split.training, split.validation])) == np.arange(338)).all()
    assert (y[split.validation].sum(axis=1) == 12).all()
    assert len({frozenset(rows) for rows in split.validation}) == 5


def test_networks_with_nothing_to_learn_have_not_converged():
    y, everyone = 1.0 * (np.arange(130) < 30), [np.arange(130)] * 10
    noise = np.random.default_rng(0).normal(size=130)
    model = FocusedNetwork(epochs=30)
    assert not model.train(np.ones((130, 1)), y, everyone).converged.any()
    assert model.train((5 * y + noise)[:, None], y, everyone).converged.all()


def test_a_womans_own_outcome_never_reaches_her_out_of_fold_score():
    rng = np.random.default_rng(0)
    X, y, folds = rng.normal(size=(90, 3)), 1.0 * (rng.random(90) < 0.3), np.arange(90) % 3
    model = FocusedNetwork(networks=2, epochs=5)
    (before,), (after,) = (
        model.out_of_fold_scores(X, outcome, folds, [{}]) for outcome in (y, np.where(folds == 0, 1 - y, y))
    )
    assert (before == after).tolist() == (folds == 0).tolist()


def test_the_dropout_network_finds_an_interaction():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 2))
    risk = expit(3 * X[:, 0] * X[:, 1])
    y = 1.0 * (rng.random(4000) < risk)
    score = DropoutNetwork().fit(X[:2000], y[:2000]).decision_function(X[2000:])
    assert auroc(y[2000:], score) > auroc(y[2000:], risk[2000:]) - 0.02


def test_a_weight_multiplies_the_dropout_networks_odds():
    rng = np.random.default_rng(0)
    x = rng.integers(2, size=6000)
    y = 1.0 * (rng.random(6000) < np.where(x, 0.5, 0.2))
    model = DropoutNetwork().fit(x[:, None], y, sample_weight=np.where(y, 4.0, 1.0))
    assert model.predict_proba(np.array([[0.0], [1.0]]))[:, 1] == pytest.approx([0.5, 0.8], abs=0.05)


def test_a_large_leaf_with_no_case_scores_lower_than_a_small_one():
    X, y = np.repeat([0.0, 1, 2], [70, 20, 10])[:, None], np.repeat([0, 1, 0], [70, 20, 10])
    shares = expit(SmoothedTree().fit(X, y).decision_function(np.array([[0.0], [1], [2]])))
    assert shares == pytest.approx([2 / 80, 22 / 30, 2 / 20])
