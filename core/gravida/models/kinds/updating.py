"""A small cohort's model that starts from a larger one."""

from gravida.models.kind import Cost, ModelKind, grid

BUILT_ON = ModelKind(
    "built-on",
    "Built on a larger model",
    "Starts from a larger model's risks, and learns only their level, their slope and shrunken corrections.",
    "gravida.estimators.linear.offset_logistic:OffsetLogistic",
    Cost(0.8, power=1.5),
    grid=(*grid(penalty=(100.0, 10.0), slope=(1.0,)), *grid(penalty=(30.0, 3.0), slope=(0.0,))),
    settings_mean="The ridge penalty draws the larger model's coefficient to the slope, and the others to 0.",
    takes_weight=False,
    needs_start=True,
)
KINDS = (BUILT_ON,)
