"""What a statistician would compare any model with."""

from gravida.models.kind import Cost, ModelKind, grid

PENALTIES = grid(penalty=(30.0, 300.0, 3.0, 0.3))
KINDS = (
    ModelKind(
        "logistic",
        "Logistic regression",
        "The standard clinical model, with a ridge penalty against overfitting.",
        "gravida.estimators.linear.ridge_logistic:RidgeLogistic",
        Cost(0.5, power=1.5),
        grid=PENALTIES,
    ),
    ModelKind(
        "spline-logistic",
        "Logistic regression with splines",
        "Lets the risk bend with each measurement, by restricted cubic splines.",
        "gravida.estimators.linear.spline_logistic:SplineLogistic",
        Cost(2.2, power=1.5),
        grid=PENALTIES,
    ),
)
