import os

import pytest

from gravida.errors import InputError
from gravida.models.splits import CrossValidation
from gravida.storage import library
from gravida.storage.saved.files import model_version, open_analysis, to_bytes
from gravida.validation.analysis import validate
from tests.invented import planted

COHORT, _ = planted(300)
MODEL = validate(COHORT, ["logistic"], CrossValidation(repeats=1))["logistic"]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAVIDA_DATA", str(tmp_path / "data"))


def test_save_list_open_and_delete():
    assert library.entries() == []
    library.add("Präeklampsie, 2026 (v1.2)", to_bytes(MODEL))
    [entry] = library.entries()
    assert (entry.name, entry.contents.events) == ("Präeklampsie, 2026 (v1.2)", COHORT.events)
    assert model_version(open_analysis(library.path_of(entry.name)).model()) == model_version(MODEL)
    library.delete(entry.name)
    assert list(library.folder().iterdir()) == []


@pytest.mark.skipif(os.name != "posix", reason="permission bits are POSIX's")
def test_the_folder_is_hers_alone():
    library.add("mine", to_bytes(MODEL))
    assert library.folder().stat().st_mode & 0o077 == 0


def test_one_analysis_never_replaces_another():
    library.add("mine", b"first")
    with pytest.raises(InputError, match="already"):
        library.add("MINE", b"second")
    assert library.path_of("mine").read_bytes() == b"first"


@pytest.mark.parametrize("name", ["", "../outside", "a/b", "a\\b", ".hidden", "con", "x" * 81])
def test_a_name_that_is_no_plain_file_name_is_refused(name):
    with pytest.raises(InputError, match="cannot be a file" if name else "Give it a name"):
        library.add(name, b"")


def test_a_damaged_file_is_listed_as_such_beside_the_others():
    library.add("broken", to_bytes(MODEL)[:500])
    library.add("whole", to_bytes(MODEL))
    assert [entry.contents is None for entry in library.entries()] == [True, False]
