"""Luo et al., PLOS ONE 2017."""

from gravida.decisions.rules import Rule
from gravida.models.kind import Cost, ModelKind, grid

PAPER = "Luo 2017: heart defects"
KINDS = (
    ModelKind(
        "forest",
        "Random forest",
        "The average of 100 trees, each grown on a resample of the women.",
        "gravida.estimators.trees.forest:Forest",
        Cost(12, power=0.5),
        memorises=True,
    ),
    ModelKind(
        "weighted-svm",
        "Weighted support vector machine",
        "A straight boundary, with the few affected women counting as much as all the others. For rare "
        "outcomes.",
        "gravida.estimators.linear.weighted_svm:WeightedSvm",
        Cost(1.6, power=1.4),
        grid=grid(cost=(0.01, 0.0001, 1.0)),
        takes_weight=False,
    ),
    ModelKind(
        "weighted-forest",
        "Weighted random forest",
        "500 trees, with the few affected women counting twice as much as all the others. For rare outcomes.",
        "gravida.estimators.trees.weighted_forest:WeightedForest",
        Cost(29, power=0.5),
        grid=grid(node_size=(65, 650, 6500)),
        memorises=True,
        takes_weight=False,
    ),
    ModelKind(
        "youden-logistic",
        "Logistic regression with Youden's cut",
        "Ordinary logistic regression, flagging from the risk at which sensitivity plus specificity peaks.",
        "gravida.estimators.linear.ridge_logistic:RidgeLogistic",
        Cost(0.2, power=1.5),
        # Just enough to keep the coefficients finite when a variable separates the classes.
        fixed={"penalty": 0.01},
        rule=Rule("youden"),
    ),
)
