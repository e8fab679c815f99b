"""On a unit's server: each person's own folder, the published models and the audit log."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from gravida import Exclusion
from gravida.clinical.policy import Policy
from gravida.cohorts.cohort import Excluded
from gravida.errors import InputError
from gravida.models.splits import CrossValidation
from gravida.storage import audit, library, people, publications
from gravida.storage.autosave import kept
from gravida.storage.people import Person, acting_as, data_folder, root_folder
from gravida.storage.policy import load_policy, save_policy
from gravida.validation.analysis import validate
from gravida.variables.variable import Variable
from gravida_dashboard.state.jobs import Job
from tests.invented import planted

ISSUER = "https://login.hospital.example"
LEAD, MIDWIFE = Person(ISSUER, "1", "lead@hospital.example", True), Person(ISSUER, "2", "mw@hospital.example")
COHORT, _ = planted(300)
FIRST, SECOND = validate(COHORT, ["logistic", "discriminant"], CrossValidation(repeats=1)).models.values()


@pytest.fixture(autouse=True)
def on_a_units_server(monkeypatch):
    monkeypatch.setattr(people, "_is_required", True)


def events():
    return [json.loads(line) for line in audit.path().read_text().splitlines()]


def test_a_folder_follows_the_issuer_and_subject_and_not_the_address():
    def folder(**changes):
        with acting_as(replace(MIDWIFE, **changes)):
            return data_folder()

    assert folder() == folder(name="married@hospital.example", session="later")
    others = [folder(subject="3"), folder(issuer=f"{ISSUER}/b"), folder(subject="../../published")]
    assert len({folder(), *others}) == 4
    assert {other.parent for other in others} == {root_folder() / "people"}


def test_nothing_is_found_or_kept_for_someone_unknown():
    with acting_as(MIDWIFE), ThreadPoolExecutor(1) as other_thread:
        for attempt in (library.entries, kept.listing, lambda: library.add("hers", b"")):
            assert isinstance(other_thread.submit(attempt).exception(), InputError)
    assert list(root_folder().iterdir()) == []


def test_a_job_acts_as_whoever_started_it_unless_it_is_shared():
    with acting_as(MIDWIFE):
        hers, shared = (Job("Looking", lambda _: data_folder(), shared) for shared in (False, True))
    for job in (hers, shared):
        job.wait(10)
    assert (hers.result.name, shared.result) == (MIDWIFE.id, None)


def test_versions_are_published_withdrawn_and_gone_back_to_and_never_numbered_twice():
    def risks_in_use():
        return publications.open_model(publications.register().in_use).model.predict(COHORT.values).risk

    with acting_as(LEAD):
        publications.publish("First", FIRST)
        publications.publish("Second", SECOND)
        publications.withdraw(1)
        np.testing.assert_allclose(risks_in_use(), SECOND.model.predict(COHORT.values).risk)
        with pytest.raises(InputError):
            publications.delete(2)
        publications.withdraw(2)
        assert publications.register().in_use is None
        publications.go_back_to(1)
        np.testing.assert_allclose(risks_in_use(), FIRST.model.predict(COHORT.values).risk)
        publications.delete(2)
        assert publications.publish("Third", SECOND).version == 3
    assert sorted(path.name for path in publications.folder().glob("*.gravida")) == ["1.gravida", "3.gravida"]
    assert [(line["event"], line["version"]) for line in events()] == [
        ("published", 1),
        ("published", 2),
        ("withdrew", 2),
        ("went back", 1),
        ("deleted", 2),
        ("published", 3),
    ]


def test_only_a_lead_changes_the_units_model():
    with acting_as(LEAD):
        publications.publish("First", FIRST)
        publications.publish("Second", SECOND)
    before = publications.register()
    attempts = [(publications.publish, "Mine", FIRST), (publications.withdraw, 2)]
    for change, *arguments in [*attempts, (publications.go_back_to, 1), (publications.delete, 1)]:
        with acting_as(MIDWIFE), pytest.raises(InputError, match="lead"):
            change(*arguments)
    assert publications.register() == before


def test_the_policy_is_everyones_and_only_a_lead_sets_it():
    with acting_as(LEAD):
        save_policy(Policy("acog"))
    with acting_as(MIDWIFE):
        with pytest.raises(InputError, match="lead"):
            save_policy(Policy())
        assert load_policy() == Policy("acog")
    (line,) = events()
    assert Policy.from_json(json.dumps(line["policy"])).version == line["version"] == Policy("acog").version


@pytest.mark.parametrize("column", [None, Variable("MRN", "category", ("H700123", "H700124"))])
def test_a_model_whose_exclusion_names_a_woman_is_not_published(column):
    cohort = replace(COHORT, excluded=(Excluded(Exclusion("MRN", "is", "H700123"), 1, 0, column),))
    with acting_as(LEAD), pytest.raises(InputError, match="name a woman"):
        publications.publish("First", replace(FIRST, model=replace(FIRST.model, candidates=cohort)))
    assert publications.register().in_use is None


def test_a_model_that_is_not_the_one_published_scores_nobody():
    with acting_as(LEAD):
        first, second = publications.publish("First", FIRST), publications.publish("Second", SECOND)
    second.path.replace(first.path)
    assert zipfile.is_zipfile(first.path)
    for publication in (first, second):
        with pytest.raises(InputError):
            publications.open_model(publication)


def test_a_deletion_is_recorded_without_its_name_or_else_is_not_done():
    with acting_as(MIDWIFE):
        library.add("Patient-4711", b"values")
        audit.path().mkdir()
        with pytest.raises(InputError, match="audit log"):
            library.delete("Patient-4711")
        audit.path().rmdir()
        library.delete("Patient-4711")
        kept.delete("some-work")
    assert [(line["who"], line["event"]) for line in events()] == [(MIDWIFE.name, "deleted")] * 2
    assert "4711" not in audit.path().read_text()
