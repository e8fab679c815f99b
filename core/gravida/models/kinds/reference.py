"""What a statistician would compare any model with."""

from gravida.models.kind import ModelKind, grid

PENALTIES = grid(penalty=(30.0, 300.0, 3.0, 0.3))
KINDS = (
    ModelKind(
        "logistic",
        "Logistic regression",
        "The standard clinical model, with a ridge penalty against overfitting.",
        "gravida.estimators.ridge_logistic:RidgeLogistic",
        grid=PENALTIES,
    ),
    ModelKind(
        "spline-logistic",
        "Logistic regression with splines",
        "Lets the risk bend with each measurement, by restricted cubic splines.",
        "gravida.estimators.spline_logistic:SplineLogistic",
        grid=PENALTIES,
    ),
)
