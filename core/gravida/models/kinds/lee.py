"""Lee et al., Scientific Reports 2022;12:15793."""

from dataclasses import replace

from gravida.models.kind import Cost, ModelKind, grid

GRAPH = ModelKind(
    "graph",
    "Patient network",
    "Graph-based semi-supervised learning: outcomes spread between similar women, also by way of those "
    "lost to follow-up.",
    "gravida.estimators.graph.classifier:GraphClassifier",
    Cost(1.7, power=0.6, without_shortcut=20),
    grid=grid(
        neighbours=(None, 200, 20), width=(1.0, 0.3), smoothing=(0.3, 10.0), readout=("share", "difference")
    ),
    settings_mean="Width sets how fast a link weakens with distance (the σ² of Lee et al., Scientific "
    "Reports 2022;12:15793, over the mean distance between women). Smoothing sets how far outcomes spread "
    "(their μ, times a woman's mean total of link weights). "
    "With p and q the labels spread from affected and unaffected women, the readout is "
    "their share, p / (p + q), or their difference.",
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
)
