"""The models that a unit's leads have published. One is in use, and the others can be gone back to."""

from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from threading import Lock

from pydantic import TypeAdapter, ValidationError

from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.storage import audit
from gravida.storage.autosave.deidentifying import BY_VALUE
from gravida.storage.library import SUFFIX
from gravida.storage.people import require_lead, root_folder
from gravida.storage.saved.files import model_version, open_analysis, to_bytes
from gravida.storage.writing import write_files
from gravida.validation.analysis import ValidatedModel
from gravida.wording import quoted

_ONE_LEAD_AT_A_TIME = Lock()


@dataclass(frozen=True)
class Publication:
    version: int
    name: str
    by: str
    on: date
    fingerprint: str
    """Its `model_version`."""
    outcome: str
    simulated: bool

    @property
    def path(self) -> Path:
        return folder() / f"{self.version}{SUFFIX}"


@dataclass(frozen=True)
class Register:
    publications: tuple[Publication, ...] = ()
    version_in_use: int | None = None
    last_version: int = 0
    """No number is given twice, since women's records quote them."""

    @property
    def in_use(self) -> Publication | None:
        return next((one for one in self.publications if one.version == self.version_in_use), None)

    def find(self, version: int) -> Publication:
        for publication in self.publications:
            if publication.version == version:
                return publication
        raise InputError(f"Version {version} of the unit's model has been deleted.")


_JSON = TypeAdapter(Register)


def folder() -> Path:
    return root_folder() / "published"


def register() -> Register:
    try:
        return _JSON.validate_json(_register_path().read_bytes())
    except FileNotFoundError:
        return Register()
    except (OSError, ValidationError):
        raise InputError("The list of the unit's models cannot be read. Ask IT to restore it.") from None


def publish(name: str, validated: ValidatedModel) -> Publication:
    """A copy of this one model, with its threshold, goes into use in place of any other."""
    lead, cohort = require_lead("publish a model"), validated.model.cohort
    _require_naming_nobody(cohort)
    packed, fingerprint = to_bytes(validated), model_version(validated)
    with _ONE_LEAD_AT_A_TIME:
        before = register()
        version = before.last_version + 1
        new = Publication(
            version, name, lead.name, date.today(), fingerprint, cohort.outcome_title, cohort.simulated
        )
        audit.record("published", version=version, fingerprint=fingerprint)
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        # The model first, so that the register never names one that is not there.
        write_files({new.path: packed})
        _save(Register((*before.publications, new), version, version))
    return new


def withdraw(version: int) -> None:
    """By its version, since another lead may have published a newer one meanwhile."""
    require_lead("withdraw a model")
    with _ONE_LEAD_AT_A_TIME:
        if (before := register()).version_in_use == version:
            audit.record("withdrew", version=version)
            _save(replace(before, version_in_use=None))


def go_back_to(version: int) -> None:
    require_lead("go back to a model")
    with _ONE_LEAD_AT_A_TIME:
        before = register()
        audit.record("went back", version=version, fingerprint=before.find(version).fingerprint)
        _save(replace(before, version_in_use=version))


def delete(version: int) -> None:
    require_lead("delete a published model")
    with _ONE_LEAD_AT_A_TIME:
        before = register()
        if (unwanted := before.find(version)) == before.in_use:
            raise InputError("This model is in use. Withdraw it first.")
        audit.record("deleted", what="published model", version=version)
        _save(replace(before, publications=tuple(one for one in before.publications if one != unwanted)))
        unwanted.path.unlink(missing_ok=True)


def open_model(publication: Publication) -> ValidatedModel:
    """Only if it still gives the risks that the lead published."""
    name = f"Version {publication.version} of the unit's model"
    try:
        saved = open_analysis(publication.path)
    except InputError:
        raise InputError(f"{name} is damaged or missing. Ask a lead to publish it again.") from None
    if saved.changed or model_version(saved.model()) != publication.fingerprint:
        raise InputError(
            f"{name} no longer gives the risks that were published. Ask a lead to publish it again."
        )
    return saved.model()


def _require_naming_nobody(cohort: Cohort) -> None:
    """The form would ask every woman for that column, and list its values."""
    for step in cohort.excluded:
        if step.may_name_a_woman or (step.exclusion.comparison in BY_VALUE and not step.variable):
            raise InputError(
                f"All staff would see the exclusion {quoted(str(step.exclusion))}, which may name a woman. "
                "Exclude her by a yes-or-no column, and save the analysis again."
            )


def _register_path() -> Path:
    return folder() / "register.json"


def _save(new: Register) -> None:
    write_files({_register_path(): _JSON.dump_json(new, indent=1)})
