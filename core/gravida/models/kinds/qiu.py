"""Qiu et al., Scientific Reports 2017;7:16417."""

from gravida.models.kind import Cost, ModelKind, grid

PAPER = "Qiu 2017: gestational diabetes"
KINDS = (
    ModelKind(
        "svm",
        "Support vector machine",
        "Draws a curved boundary between affected and unaffected women, with a radial kernel.",
        "gravida.estimators.linear.rbf_svm:RbfSvm",
        Cost(5.6, power=0.5),
        grid=grid(cost=(0.1, 1.0)),
        most_women=200_000,
    ),
    ModelKind(
        "chaid",
        "CHAID tree",
        "Splits women into groups, several at a time, wherever a chi-square test finds that they differ.",
        "gravida.estimators.trees.chaid:ChaidTree",
        Cost(0.6, power=1.2),
    ),
    ModelKind(
        "bayesian-network",
        "Bayesian network",
        "Learns which variables depend on which, and predicts from those tied to the outcome.",
        "gravida.estimators.bayesian_network:BayesianNetwork",
        Cost(0.8, power=2),
    ),
    ModelKind(
        "forward-logistic",
        "Forward logistic regression",
        "Adds one variable at a time, for as long as the next is significant (p under 0.05).",
        "gravida.estimators.linear.forward_logistic:ForwardLogistic",
        Cost(0.4, power=1.2),
    ),
    ModelKind(
        "boosted-perceptron",
        "Boosted neural network",
        "Ten small networks, each attending most to the women whom those before it got wrong.",
        "gravida.estimators.neural.boosted_perceptron:BoostedPerceptron",
        Cost(3.4),
        most_women=200_000,
    ),
    ModelKind(
        "hybrid",
        "Cost-sensitive hybrid",
        "Forward logistic regression, a support vector machine and a CHAID tree vote, each as strongly as "
        "it is confident. The training weight sets how much a missed case counts.",
        "gravida.estimators.hybrid:Hybrid",
        Cost(11),
        most_women=200_000,
    ),
)
