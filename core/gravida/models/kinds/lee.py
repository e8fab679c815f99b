"""Lee et al., Scientific Reports 2022;12:15793."""

from dataclasses import replace

from gravida.models.kind import Cost, ModelKind, grid

PAPER = "Lee 2022: hypertension"
WIDTH = "Width sets how fast a link weakens with distance (σ² over the mean distance between women)."
GRAPH = ModelKind(
    "graph",
    "Patient network",
    "Starts from a regression, learns what makes two women alike, and corrects each woman's risk by what "
    "happened to women like her. Outcomes also spread by way of those lost to follow-up.",
    "gravida.estimators.graph.learned:patient_network",
    Cost(1.7, power=1.2, without_shortcut=2),
    grid=grid(penalty=(30.0, 3.0, 0.3, None), width=(0.5, 0.25)),
    # With few events, the best of eight settings often leads by 1 or 2 through chance alone.
    margin=3.0,
    settings_mean="The penalty is that of the ridge regression; with none, there is no regression. "
    f"{WIDTH} Each predictor counted in the distance by its effect in a spline regression. Near-identical "
    "women were gathered into at most 200 nodes. The correction was the ratio of observed to expected odds "
    "among a woman's neighbours, after graph-based spreading (Lee et al., Scientific Reports 2022;12:15793).",
    uses_unlabelled=True,
    takes_weight=False,
)
KINDS = (
    GRAPH,
    replace(
        GRAPH,
        name="graph-labelled",
        label="Patient network, followed women only",
        summary="The same, without the women lost to follow-up: it shows what they add.",
        uses_unlabelled=False,
    ),
    ModelKind(
        "graph-published",
        "Patient network, as published",
        "Graph-based semi-supervised learning with no regression, in which every variable counts alike.",
        "gravida.estimators.graph.classifier:GraphClassifier",
        Cost(1.7, power=0.6, without_shortcut=20),
        grid=grid(
            neighbours=(None, 200, 20),
            width=(1.0, 0.3),
            smoothing=(0.3, 10.0),
            readout=("share", "difference"),
        ),
        settings_mean=f"{WIDTH} Smoothing sets how far outcomes spread (the μ of Lee et al., Scientific "
        "Reports 2022;12:15793, times a woman's mean total of link weights). With p and q the labels spread "
        "from affected and unaffected women, the readout is their share, p / (p + q), or their difference. "
        "Above 1,500 distinct women, near-identical ones were gathered into 600 nodes, without regard to "
        "their outcomes.",
        uses_unlabelled=True,
        takes_weight=False,
    ),
)
