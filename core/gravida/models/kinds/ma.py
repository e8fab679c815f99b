"""Ma et al., BMC Medical Informatics and Decision Making 2021;21:127."""

from gravida.models.kind import Cost, ModelKind, grid

PAPER = "Ma 2021: fetal loss in lupus"
NETWORK = "gravida.estimators.neural.focused_network:FocusedNetwork"
# Not among the fixed settings, so that a saved model, which lacks it, scores as it did.
CENTRED = grid(centred=(True,))
KINDS = (
    ModelKind(
        "focused-network",
        "Focused neural network",
        "Learns from 13 women at a time, and takes a longer step the more of them are affected.",
        NETWORK,
        Cost(15, power=0.5),
        grid=CENTRED,
        takes_weight=False,
        most_women=20_000,
    ),
    ModelKind(
        "per-sample-network",
        "Per-sample neural network",
        "The older method: learns from one woman at a time, with a longer step if she is affected.",
        NETWORK,
        Cost(80, power=0.5),
        fixed={"hidden": 8, "batch": 1, "patience": 5},
        grid=CENTRED,
        takes_weight=False,
        most_women=3000,
    ),
    ModelKind(
        "tree",
        "Decision tree",
        "Splits the women in two, again and again, by one variable at a time.",
        "gravida.estimators.trees.smoothed_tree:SmoothedTree",
        Cost(1.9),
        fixed={"max_leaf_nodes": 101},
        grid=grid(min_samples_leaf=(0.05, 0.01)),
        settings_mean="That is the least share of the women that a leaf may hold.",
    ),
    ModelKind(
        "bagged-trees",
        "Bagged trees",
        "The mean of 30 decision trees, each grown on its own resample of the women.",
        "gravida.estimators.trees.forest:Forest",
        Cost(10),
        fixed={"n_estimators": 30, "max_features": None, "min_samples_leaf": 5},
        memorises=True,
        most_women=20_000,
    ),
    ModelKind(
        "discriminant",
        "Linear discriminant",
        "The straight line that best parts the affected from the unaffected, if both spread alike.",
        "sklearn.discriminant_analysis:LinearDiscriminantAnalysis",
        Cost(0.4, power=1.2),
        fixed={"solver": "lsqr", "shrinkage": 0.001},
        takes_weight=False,
    ),
)
