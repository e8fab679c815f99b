import io
import json
import os
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from gravida.decisions.rules import Rule
from gravida.errors import InputError
from gravida.models.recipe import Recipe
from gravida.models.splits import CrossValidation, DateSplit
from gravida.storage.saved.archive import Archive, pack, unpack
from gravida.storage.saved.files import open_analysis, save, to_bytes
from gravida.validation.analysis import validate
from tests.invented import planted


@pytest.fixture(scope="module")
def validated():
    cohort, _ = planted(400, gaps=0.05, unknown=0.05)
    cohort = replace(cohort, dates=2000 + np.arange(400) / 365, mothers=np.arange(400) // 2)
    return validate(cohort, ["logistic"], DateSplit())["logistic"].with_rule(Rule("sensitivity", 0.8))


def test_everything_opens_as_it_was_saved(validated, tmp_path):
    save(validated, tmp_path / "a.gravida")
    reopened = open_analysis(tmp_path / "a.gravida").model()
    assert reopened.model.cohort.variables == validated.model.cohort.variables
    assert reopened.model.cohort.values.equals(validated.model.cohort.values.set_axis(range(1, 401)))
    assert reopened.split == validated.split
    assert reopened.held_out.auroc == validated.held_out.auroc
    assert reopened.operating_point == validated.operating_point


def test_it_holds_numbers_and_json_and_no_dates(validated):
    arrays = unpack(to_bytes(validated)).arrays.values()
    assert all(array.dtype.kind in "bif" for array in arrays)
    assert not any(np.isin(validated.model.cohort.dates[1:], array).any() for array in arrays)


@pytest.mark.skipif(os.name != "posix", reason="permission bits are POSIX's")
def test_only_its_owner_can_read_it(validated, tmp_path):
    save(validated, tmp_path / "a.gravida")
    assert (tmp_path / "a.gravida").stat().st_mode & 0o077 == 0


def test_a_write_cut_short_leaves_the_earlier_file_whole(validated, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.gravida"
    path.write_bytes(earlier := to_bytes(validated.with_rule(None)))
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        save(validated, path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [earlier]


def test_a_model_that_has_moved_opens_but_scores_nobody_until_accepted(validated):
    archive = unpack(to_bytes(validated))
    moved = {"fits/logistic/check": archive.arrays["fits/logistic/check"] + 0.02}
    saved = open_analysis(pack(Archive(archive.manifest, {**archive.arrays, **moved})))
    with pytest.raises(InputError, match="up to 2 percentage points"):
        saved.model()
    assert saved.model(accept_change=True).held_out.auroc == validated.held_out.auroc


@pytest.mark.parametrize("member", ["manifest.json", "fits/logistic/score.npy"])
def test_an_edited_member_is_refused_though_the_zip_is_sound(validated, member):
    edited = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(to_bytes(validated))) as saved, zipfile.ZipFile(edited, "w") as members:
        for name in saved.namelist():
            content = saved.read(name)
            if name == member:
                content = (
                    content.replace(b"0.8", b"0.9") if name.endswith("json") else content[:-8] + bytes(8)
                )
            members.writestr(name, content)
    with pytest.raises(InputError, match="changed since"):
        open_analysis(edited.getvalue())


def test_a_whole_comparison_opens_with_each_model_and_its_selection():
    cohort, _ = planted(300)
    recipes = [Recipe("logistic"), Recipe("logistic", select=True), Recipe("graph")]
    analysis = validate(cohort, recipes, CrossValidation(2, 1))
    packed = to_bytes(analysis)
    assert open_analysis(packed).model().model.recipe.name == analysis.ranking[0]
    for name, fitted in analysis.models.items():
        saved = open_analysis(packed, name)
        opened = saved.model()
        assert (opened.operating_point, saved.change) == (fitted.operating_point, 0)
        assert opened.model.cohort.variables == fitted.model.cohort.variables
        assert (opened.model.predict(cohort.values).risk == fitted.model.predict(cohort.values).risk).all()
    assert opened.model.recipe.label == fitted.model.recipe.label
    with pytest.raises(InputError, match="no model 'tree'"):
        open_analysis(packed, "tree")


def test_a_newer_format_is_named():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as members:
        members.writestr("manifest.json", json.dumps({"format": "gravida-analysis", "version": 99}))
    with pytest.raises(InputError, match="newer Gravida"):
        open_analysis(packed.getvalue())


def test_damage_anywhere_gives_a_message_or_the_same_model(validated):
    packed, rng = to_bytes(validated), np.random.default_rng(0)
    for place in rng.integers(len(packed), size=100):
        with pytest.raises(InputError, match="damaged"):
            open_analysis(packed[:place])
        try:
            opened = open_analysis(
                packed[:place] + bytes([packed[place] ^ 0xFF]) + packed[place + 1 :]
            ).model()
        except InputError:
            continue
        assert opened.operating_point == validated.operating_point
