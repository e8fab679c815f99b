"""A whole analysis as an archive: its spec, and what stands in for the files and fits that the spec names."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from datetime import date
from functools import partial
from importlib.metadata import version
from typing import Any

from gravida.models.recipe import disambiguated
from gravida.spec import fits
from gravida.spec.keys import cohort_key, scores_key, second_key
from gravida.spec.results import Results
from gravida.spec.run import Run
from gravida.spec.serialising import as_json, from_json
from gravida.spec.spec import Spec
from gravida.spec.store import Store
from gravida.storage.saved import cohort_layout as layout
from gravida.storage.saved.archive import Archive
from gravida.storage.saved.fit_layout import restore_fit, store_fit

LIBRARIES = ("gravida", "numpy", "pandas", "scikit-learn", "scipy")


def store_results(results: Results) -> Archive:
    analysis, chosen, cohort = results.analysis, results.chosen, layout.store_cohort(results.cohort)
    manifest = {
        "saved_on": date.today().isoformat(),
        "libraries": {name: version(name) for name in LIBRARIES},
        "spec": as_json(results.spec),
        "models": len(analysis.models),
        "recipe": as_json(chosen.model.recipe),
        "adjustment": chosen.adjustment and asdict(chosen.adjustment),
        "threshold": chosen.operating_point.threshold,
    }
    each: dict[str, fits.Fit] = {**analysis.models, **analysis.failures}
    parts = {"fits": Archive({}, {}).with_parts({name: store_fit(fit) for name, fit in each.items()})}
    if results.scores:
        parts["scores"] = layout.store_scores(results.scores)
    if results.second:
        parts["second"] = layout.store_second(results.second)
    return Archive({**manifest, **cohort.manifest}, cohort.arrays).with_parts(parts)


def restore_run(archive: Archive, in_place: Mapping[str, fits.Fit] | None = None) -> Run:
    """`in_place` are fits, by name, that replace the stored ones."""
    spec, cohort = from_json(Spec, archive.manifest["spec"]), layout.restore_cohort(archive)
    stand_ins: dict[str, Callable[..., Any]] = {cohort_key(spec): lambda: cohort}
    names = [recipe.name for recipe in disambiguated(spec.fitting.recipes)]
    stored = {name: restore_fit(archive.part("fits").part(name), cohort) for name in names}
    stored |= in_place or {}
    tested = stored[spec.chosen or ""]
    assert not isinstance(tested, str)
    # The saved cohort has lost its dates, and her own file will bring them back.
    by_file = fits.saved_folds_digest(cohort, tested.held_out.rows, tested.held_out.folds)
    women = fits.women_digest(cohort)
    for folds in (fits.folds_digest(cohort, spec.fitting.split), by_file):
        for name, key in fits.fit_keys(women, folds, spec.fitting).items():
            stand_ins[key] = partial(_given, stored[name])
    if "scores" in archive.manifest:
        stand_ins[scores_key(spec)] = partial(_given, layout.restore_scores(archive.part("scores")))
    if "second" in archive.manifest:
        second = layout.restore_second(archive.part("second"))
        stand_ins[second_key(spec, second.cohort)] = partial(_given, second)
    return Run(spec, Store(stand_ins=stand_ins))


def _given(value: Any, *_: object) -> Any:
    return value
