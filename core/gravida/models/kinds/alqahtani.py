"""Alqahtani 2025, doi:10.20945/2359-4292-2025-0168. The forest and logistic regression complete its ten.

The libraries' defaults suit large cohorts, and learn a few dozen events by heart. So the trees here are
shallow, and the alternative with one split a tree, which has no interactions, comes first. Where a
library allows, leaves are restrained by weight and not by rows, so a count of women can stand for their rows.
"""

from gravida.models.kind import Cost, ModelKind, grid

PAPER = "Alqahtani 2025: hypertension in diabetes"
KINDS = (
    ModelKind(
        "neural-network",
        "Neural network",
        "Three layers of 50, 25 and 15 units, with dropout against overfitting.",
        "gravida.estimators.neural.dropout_network:DropoutNetwork",
        Cost(5.4, power=0.5),
        most_women=100_000,
    ),
    ModelKind(
        "hist-gradient-boosting",
        "Histogram gradient boosting",
        "Small trees, each correcting the last, on values sorted into bins: quick on large cohorts.",
        "sklearn.ensemble:HistGradientBoostingClassifier",
        Cost(2.7),
        fixed={"max_iter": 50, "early_stopping": False, "l2_regularization": 5.0, "min_samples_leaf": 1},
        grid=grid(max_depth=(1, 3)),
    ),
    ModelKind(
        "lightgbm",
        "LightGBM",
        "Boosted trees that grow leaf by leaf, from the LightGBM library.",
        "gravida.estimators.trees.light_gbm:LightGbm",
        Cost(3.9),
        fixed={"reg_lambda": 5.0, "min_child_weight": 1.0, "min_child_samples": 0, "min_data_in_bin": 1}
        | {"n_jobs": 1, "verbose": -1, "deterministic": True, "force_row_wise": True},
        grid=grid(num_leaves=(2, 6)),
    ),
    ModelKind(
        "catboost",
        "CatBoost",
        "Boosted symmetric trees, from the CatBoost library.",
        "catboost:CatBoostClassifier",
        Cost(5.2),
        # It lists only the parameters that it was given, so the seed is named here to be found.
        fixed={"iterations": 100, "learning_rate": 0.08, "border_count": 32, "random_state": 0}
        | {"thread_count": 1, "verbose": False, "allow_writing_files": False},
        grid=grid(depth=(1, 3)),
        extra="catboost",
    ),
    ModelKind(
        "gradient-boosting",
        "Gradient boosting",
        "Friedman's original: small trees, each fitted to what the earlier ones got wrong.",
        "sklearn.ensemble:GradientBoostingClassifier",
        Cost(16),
        grid=grid(max_depth=(2,), n_estimators=(50,), min_samples_leaf=(20,)),
        most_women=100_000,
    ),
    ModelKind(
        "xgboost",
        "XGBoost",
        "Boosted trees with a penalty on each leaf, from the XGBoost library.",
        "xgboost:XGBClassifier",
        Cost(2.3),
        fixed={"n_estimators": 60, "learning_rate": 0.1, "reg_lambda": 5.0, "n_jobs": 1, "verbosity": 0},
        grid=grid(max_depth=(1, 3)),
    ),
    ModelKind(
        "adaboost",
        "AdaBoost",
        "Fifty one-question rules, each giving more weight to the women whom the earlier ones got wrong.",
        "sklearn.ensemble:AdaBoostClassifier",
        Cost(9.4),
        most_women=100_000,
    ),
    ModelKind(
        "naive-bayes",
        "Naive Bayes",
        "Adds up each variable's evidence, as if the variables were unrelated and normally distributed.",
        "sklearn.naive_bayes:GaussianNB",
        Cost(0.35),
        # Else a rare trait that no affected woman had would have no variance, and rule the outcome out.
        grid=grid(var_smoothing=(0.1, 1.0)),
    ),
)
