"""Saving a validated model, and opening it by fitting it again. A saved analysis is patient data."""

from dataclasses import asdict, dataclass
from datetime import date
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

import numpy as np

from gravida.arrays import Floats
from gravida.cohorts.choices import ReadingChoices
from gravida.decisions.rules import Rule
from gravida.errors import InputError
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from gravida.storage import layout
from gravida.storage.archive import Archive, pack, require_analysis_or_nothing, unpack
from gravida.storage.writing import write_files
from gravida.validation.adjustment import Adjustment
from gravida.validation.analysis import ValidatedModel

LIBRARIES = ("gravida", "numpy", "pandas", "scikit-learn", "scipy")
CHECKED_WOMEN = 200
SAME_RISK = 1e-6


@dataclass(frozen=True, eq=False)
class SavedAnalysis:
    refitted: ValidatedModel
    saved_on: str
    change: float
    """The most that a risk, or the threshold, has moved since it was saved."""

    @property
    def choices(self) -> ReadingChoices:
        """How its file was read, so that the next export reads the same way."""
        return self.refitted.model.cohort.choices

    @property
    def changed(self) -> bool:
        return not self.change <= SAME_RISK

    @property
    def change_message(self) -> str:
        return (
            f"Fitted again with today's software, this model's risks or threshold differ from those saved on "
            f"{self.saved_on} by up to {100 * self.change:.2g} percentage points."
        )

    def model(self, accept_change: bool = False) -> ValidatedModel:
        """The model to score with. One that has changed scores nobody until the change is accepted."""
        if self.changed and not accept_change:
            raise InputError(f"{self.change_message} Accept the change, or validate it afresh.")
        return self.refitted


def to_bytes(validated: ValidatedModel) -> bytes:
    cohort = layout.store_cohort(validated.model.candidates)
    validation = layout.store_validation(validated.split, validated.adjusted(None).held_out)
    manifest = {
        "saved_on": date.today().isoformat(),
        "libraries": {name: version(name) for name in LIBRARIES},
        "recipe": layout.store_recipe(validated.model.recipe),
        "rule": asdict(validated.rule),
        "adjustment": validated.adjustment and asdict(validated.adjustment),
        "threshold": validated.operating_point.threshold,
        **cohort.manifest,
        **validation.manifest,
    }
    return pack(Archive(manifest, {**cohort.arrays, **validation.arrays, "check": _check_values(validated)}))


def save(validated: ValidatedModel, path: str | Path) -> None:
    """In place of an earlier saved analysis, and of no other file."""
    require_analysis_or_nothing(Path(path))
    write_files({Path(path): to_bytes(validated)})


def open_analysis(source: str | Path | bytes) -> SavedAnalysis:
    try:
        packed = source if isinstance(source, bytes) else Path(source).read_bytes()
    except OSError as error:
        raise InputError(f"'{error.filename}' could not be opened: {error.strerror}.") from None
    try:
        return _restore(unpack(packed))
    except InputError:
        raise
    except Exception:
        # Damage can surface anywhere from the zip's checksum to the refit, under any exception's name.
        raise InputError("This file is damaged, or is not an analysis saved by Gravida.") from None


def _restore(archive: Archive) -> SavedAnalysis:
    manifest = archive.manifest
    validated = ValidatedModel(
        fit(layout.restore_cohort(archive), Recipe(**manifest["recipe"])),
        layout.restore_split(archive),
        layout.restore_held_out(archive),
        Rule(**manifest["rule"]),
    ).adjusted(manifest["adjustment"] and Adjustment(**manifest["adjustment"]))
    change = float(np.abs(_check_values(validated) - archive.arrays["check"]).max())
    return SavedAnalysis(validated, manifest["saved_on"], change)


def model_version(validated: ValidatedModel) -> str:
    """A short name for the record, which changes with the model's risks or its threshold."""
    risks = np.append(np.sort(validated.model.out_of_fold_risk), validated.operating_point.threshold)
    return sha256(risks.round(5).tobytes()).hexdigest()[:8]


def _check_values(validated: ValidatedModel) -> Floats:
    """The threshold, and the risks of women spread through the cohort."""
    values = validated.model.cohort.values
    women = values.iloc[:: max(len(values) // CHECKED_WOMEN, 1)]
    return np.append(validated.operating_point.threshold, validated.model.predict(women).risk)
