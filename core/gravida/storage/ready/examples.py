"""Each example's analysis, and its fits as they ship."""

from contextlib import suppress
from functools import partial
from importlib.resources import files

from gravida.cohorts.cohort import Cohort
from gravida.cohorts.columns import Columns
from gravida.cohorts.examples import EXAMPLES
from gravida.errors import InputError
from gravida.models.catalogue import OPENING_KINDS
from gravida.models.recipe import Recipe
from gravida.spec.fits import Fit
from gravida.spec.run import Run
from gravida.spec.spec import Fitting, Source, Spec
from gravida.spec.store import Store
from gravida.storage.saved.archive import Archive, damage_explained, pack, unpack
from gravida.storage.saved.fit_layout import restore_fit, store_fit

ASSET = "ready/example-{}.zip"


def unfitted(name: str) -> Run:
    example = EXAMPLES[name]
    columns = Columns(
        example.outcome, predictors=example.predictors, date=example.date, exclusions=example.exclusions
    )
    spec = Spec(Source(example.title), columns, Fitting(tuple(map(Recipe, OPENING_KINDS))))
    return Run(spec, Store({"": example.source()}))


def pack_fits(fitted: Run) -> bytes:
    """Under their keys, which name the women, the recipe and the split."""
    assert fitted.analysis is not None
    fits = {key: store_fit(fitted.analysis[name]) for name, key in fitted.fit_keys.items()}
    return pack(Archive({}, {}).with_parts(fits))


def shipped(name: str) -> Archive:
    with suppress(InputError), damage_explained():
        return unpack(files("gravida_assets").joinpath(ASSET.format(name)).read_bytes())
    return Archive({}, {})


def ready_example(name: str) -> Run:
    """With those of its shipped fits that still hold. `Run.fitted` fits any other anew."""
    run, archive = unfitted(name), shipped(name)
    run.store.stand_ins |= {key: partial(_if_unmoved, archive, key) for key in run.fit_keys.values()}
    return run


def _if_unmoved(archive: Archive, key: str, cohort: Cohort) -> Fit | None:
    """Its estimator is trained again at once, and must give the risks that were stored."""
    with suppress(InputError), damage_explained():
        fit = restore_fit(archive.part(key), cohort)
        return fit if not isinstance(fit, str) and fit.model.trained else None
    return None
