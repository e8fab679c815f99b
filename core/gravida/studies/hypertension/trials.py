"""The models of Lee et al. (2022), tuned and tested as there: the graph holds every woman from the start."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats, Ints
from gravida.cohorts.cohort import Cohort
from gravida.decisions.rules import Rule
from gravida.estimators.graph.classifier import GraphClassifier
from gravida.metrics.confusion import count_flags
from gravida.metrics.discrimination import auroc, roc_curve
from gravida.models.catalogue import model_kind
from gravida.models.kind import Setting, grid
from gravida.models.recipe import Recipe
from gravida.models.selection import Selection, elimination_counts, pooled_ranks
from gravida.models.splits import NEVER_HELD_OUT, assign_folds
from gravida.models.training import learns_from, out_of_fold_scores, prepare, train_scorer
from gravida.parallel import run_all
from gravida.progress import Progress, stage
from gravida.studies.measures import count_measures

FOLDS = 5
COUNTED = ("sensitivity", "specificity", "ppv", "npv")
# Repeats that share a factorisation hold no more scores than this for a setting.
SCORES_AT_ONCE = 500_000
REPEATS_A_TASK = 4
YOUDEN = Rule("youden")


@dataclass(frozen=True)
class Model:
    kind: str
    label: str
    grid: tuple[Setting, ...]
    transductive: bool = False


def _network(kind: str, readout: str, label: str = "") -> Model:
    settings = grid(neighbours=(20,), width=(1.0, 0.3), smoothing=(1.0, 10.0, 100.0), readout=(readout,))
    return Model(kind, label or model_kind(kind).label, settings, transductive=True)


PROPOSED = _network("graph", "difference")
SHARE = _network("graph", "share", "Patient network, share readout (not in the paper)")


def papers_models() -> list[Model]:
    others = (model_kind(name) for name in ("logistic", "svm", "forest"))
    return [
        PROPOSED,
        _network("graph-labelled", "difference"),
        *(Model(k.name, k.label, k.grid) for k in others),
    ]


@dataclass(frozen=True, eq=False)
class Design:
    test: Flags
    folds: Ints
    """A row a repeat. Test women have a fold too, and their outcomes are hidden in every one."""
    seed: int


def design_for(cohort: Cohort, test: Flags, repeats: int, seed: int) -> Design:
    rng, shown = np.random.default_rng(seed), np.where(test, np.nan, cohort.outcome)
    folds = np.array([assign_folds(shown, cohort.mothers, FOLDS, rng) for _ in range(repeats)])
    return Design(test, folds, seed)


@dataclass(frozen=True, eq=False)
class Entry:
    """A model on one set of variables."""

    model: Model
    variables: str
    """The name of the set."""
    cohort: Cohort


@dataclass(frozen=True, eq=False)
class Tuned(Entry):
    setting: Setting
    aurocs: Floats
    """Of the training women's held-out scores, one a repeat."""
    cut: float
    """The median of the repeats' Youden cuts."""
    rates: Mapping[str, float]
    """Each of `COUNTED` at a repeat's own cut, as a mean over the repeats."""


def tune(entries: Sequence[Entry], design: Design, progress: Progress) -> list[Tuned]:
    """Each entry at the setting with the highest mean AUROC."""
    # The two readouts of a network share their solves, so their settings are tried in turns.
    alike: dict[tuple[str, Cohort], list[Entry]] = {}
    for entry in entries:
        alike.setdefault((entry.model.kind, entry.cohort), []).append(entry)
    tasks = [_trials(_together(group), design) for group in alike.values()]
    results = iter(run_all([task for own in tasks for task in own], progress))
    tuned: dict[Entry, Tuned] = {}
    for group, own in zip(alike.values(), tasks, strict=True):
        figures = np.concatenate(list(islice(results, len(own))), axis=1)
        tuned |= {entry: _best(entry, figures[turn :: len(group)]) for turn, entry in enumerate(group)}
    return [tuned[entry] for entry in entries]


def _together(group: Sequence[Entry]) -> Entry:
    settings = chain.from_iterable(zip(*(entry.model.grid for entry in group), strict=True))
    return replace(group[0], model=replace(group[0].model, grid=tuple(settings)))


def _best(entry: Entry, figures: Floats) -> Tuned:
    aurocs, cuts, *counted = figures.transpose(2, 0, 1)
    best = int(aurocs.mean(axis=1).argmax())
    setting, cut = entry.model.grid[best], float(np.median(cuts[best]))
    rates = {name: float(rate[best].mean()) for name, rate in zip(COUNTED, counted, strict=True)}
    return Tuned(entry.model, entry.variables, entry.cohort, setting, aurocs[best], cut, rates)


def eliminate(cohort: Cohort, design: Design, progress: Progress) -> Selection:
    """Rank the variables, then drop the last in turn, with the network's setting for all of them."""
    ranks = pooled_ranks(cohort.take(~design.test), design.seed)
    (start,) = tune([Entry(PROPOSED, "", cohort)], design, stage(progress, 0, 0.2))
    fixed, counts = replace(PROPOSED, grid=(start.setting,)), elimination_counts(len(ranks))
    entries = [Entry(fixed, "", cohort.only(ranks.index[:count])) for count in counts]
    steps = tune(entries, design, stage(progress, 0.2, 1))
    return Selection(ranks, pd.Series([step.aurocs.mean() for step in steps], index=counts))


def hidden_scores(tuned: Tuned, hidden: Flags, seed: int) -> Floats:
    """Scores for the hidden women whose outcome is known, from the others' outcomes. NaN for the rest."""
    model, cohort = tuned.model, tuned.cohort
    recipe, scores = Recipe(model.kind, seed), np.full(len(cohort), np.nan)
    wanted = hidden & cohort.labelled
    if model.transductive:
        folds = np.where(hidden, 0, NEVER_HELD_OUT)[None]
        scores = masked_scores(recipe, cohort, hidden, folds, [tuned.setting])[0, 0]
    else:
        shown = cohort.take(~hidden)
        prepared = prepare(shown, recipe)
        scorer = train_scorer(recipe, tuned.setting, prepared(shown.values), shown.outcome)
        scores[wanted] = scorer(prepared(cohort.values[wanted]))
    return np.where(wanted, scores, np.nan)


def masked_scores(
    recipe: Recipe, cohort: Cohort, hidden: Flags, folds: Ints, settings: Sequence[Mapping[str, object]]
) -> Floats:
    """By setting, repeat and woman: her score on one graph, with her fold's and the hidden labels masked."""
    nodes = learns_from(recipe, cohort.outcome)
    X, y = prepare(cohort, recipe)(cohort.values[nodes]), np.where(hidden, np.nan, cohort.outcome)[nodes]
    spread = GraphClassifier().out_of_fold_scores(X, y, folds[:, nodes], settings)
    if (unreached := np.isnan(spread)).any():
        spread = np.where(unreached, np.nanmedian(spread, axis=2, keepdims=True), spread)
    scores = np.full((len(settings), *folds.shape), np.nan)
    scores[:, :, nodes] = spread
    return scores


def _trials(entry: Entry, design: Design) -> list[Callable[[], Floats]]:
    step = max(SCORES_AT_ONCE // len(entry.cohort), 1) if entry.model.transductive else REPEATS_A_TASK
    starts = range(0, len(design.folds), step)
    return [partial(_trial, entry, replace(design, folds=design.folds[at : at + step])) for at in starts]


def _trial(entry: Entry, design: Design) -> Floats:
    """By setting and repeat, the AUROC, Youden's cut, and each of `COUNTED` at that cut."""
    model, cohort = entry.model, entry.cohort
    recipe, training = Recipe(model.kind, design.seed), cohort.labelled & ~design.test
    women = cohort.take(training)
    if model.transductive:
        scores = masked_scores(recipe, cohort, design.test, design.folds, model.grid)[..., training]
    else:
        X = prepare(women, recipe)(women.values)
        repeats = [out_of_fold_scores(recipe, X, women.outcome, folds) for folds in design.folds[:, training]]
        scores = np.stack(repeats, axis=1)

    def summarise(score: Floats) -> Floats:
        cut = YOUDEN.threshold(roc_curve(women.outcome, score))
        rates = count_measures(count_flags(women.outcome, score >= cut), *COUNTED)
        return np.array([auroc(women.outcome, score), cut, *rates.values()])

    return np.apply_along_axis(summarise, 2, scores)
