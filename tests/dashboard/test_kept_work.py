"""What is on disk after each change, and what comes back from it."""

import os
import zipfile
from threading import Event

import numpy as np
import pytest

from gravida import Exclusion, Rule, open_analysis
from gravida.errors import InputError
from gravida.reading.questions import Answer
from gravida.spec import fits
from gravida.storage.autosave import kept
from gravida.storage.autosave.kept_table import restore_table
from gravida.storage.saved.archive import Archive, pack, unpack
from gravida.storage.saved.files import to_bytes
from gravida.validation.comparators import Comparators, OwnColumn
from gravida_dashboard.state import new_work
from gravida_dashboard.state.workspace import AHEAD, Workspace
from tests.dashboard.working import (
    COLUMNS,
    FILE,
    file_of,
    finish,
    fit,
    fitted_workspace,
    fitting,
    recalibrate,
    restarted,
    upload,
    women,
    written,
)


@pytest.fixture
def space():
    return fitted_workspace("logistic", "graph")


def forbid_fitting(monkeypatch):
    monkeypatch.setattr(fits, "validate_each", lambda *_: pytest.fail("fitted again"))


def everything_kept():
    """As text, with the tables' cells."""
    written()
    texts = []
    for path in filter(os.path.isfile, kept.folder().rglob("*")):
        texts.append(path.read_bytes().decode(errors="ignore"))
        if zipfile.is_zipfile(path):
            texts.append(str(unpack(path.read_bytes()).manifest))
        if path.suffix == ".table":
            cells = restore_table(unpack(path.read_bytes())).layout.cells
            texts += [" ".join(column.to_pylist()) for column in cells.values()]
    return " ".join(texts)


def test_after_a_restart_nothing_is_fitted_again_and_undo_still_works(space, monkeypatch):
    first = space.work.chosen
    space.select(predictors=("marker",))
    recalibrate(fit(space))
    before = space.work.chosen
    forbid_fitting(monkeypatch)
    later = restarted(space)
    after = later.work.chosen
    assert (after.operating_point, after.adjustment) == (before.operating_point, before.adjustment)
    values = before.model.cohort.values
    np.testing.assert_allclose(after.model.predict(values).risk, before.model.predict(values).risk, atol=1e-9)
    for _ in range(4):
        later.step(-1)
    assert later.work.chosen.held_out.auroc == first.held_out.auroc


def test_no_identifier_is_kept_and_repeated_women_are_still_known(monkeypatch):
    frame = women().assign(
        MRN=[f"H{700_000 + n // 2}" for n in range(240)],
        Remarks=[f"Lives with Whitfield{n} at the mill" for n in range(240)],
        ref=31_415_000 + 7 * np.arange(240),
        family=5150 + np.arange(240) // 2,
    )
    space = upload(Workspace(), file_of(frame))
    space.choose(columns=COLUMNS)
    found = fit(space).work.cohort
    space.select(mother="family")
    named = fit(space).work.cohort
    text = everything_kept()
    assert str(frame["marker"][0]) in text
    assert [word for word in ("Surname", "H700001", "Whitfield", "31415007", " 5151 ") if word in text] == []
    forbid_fitting(monkeypatch)
    later = restarted(space)
    assert later.work.analysis.cohort.mothers.tolist() == named.mothers.tolist()
    later.step(-1)
    assert later.work.analysis.cohort.mothers.tolist() == found.mothers.tolist()
    assert found.distinct_mothers < len(found)


def test_a_column_that_she_marks_as_an_identifier_leaves_the_disk():
    space = upload(Workspace(), file_of(women().assign(village=["Oakhurst", "Elmstead"] * 120)))
    space.answer(Answer("", "replacements", (("Oakhurst", "Oak"),), "village"))
    finish(space)
    assert "Elmstead" in everything_kept()
    space.answer(Answer("", "identifier", True, "village"))
    finish(space)
    assert [word for word in ("Elmstead", "Oakhurst") if word in everything_kept()] == []


def test_it_also_leaves_the_earlier_files_and_choices_that_undo_keeps():
    villages = {"village": ["Oakhurst", "Elmstead"] * 120}
    space = upload(Workspace(), file_of(women().assign(**villages)))
    space.choose(columns=COLUMNS)
    recalibrate(fit(space), file_of(women(seed=1).assign(**villages)))
    space.select(exclusions=(Exclusion("village", "is", "Elmstead"),))
    space.choose(columns=COLUMNS, second=None)
    upload(space, file_of(women(seed=2).assign(**villages)))
    space.answer(Answer("", "identifier", True, "village"))
    finish(space)
    assert [word for word in ("Elmstead", "Oakhurst") if word in everything_kept()] == []
    later = restarted(space)
    later.return_to_fitted()
    assert finish(later).work.analysis is not None


@pytest.mark.parametrize(("column", "value"), [("ref", "31415007"), ("family", "5151"), ("ward", "Ashby")])
def test_a_woman_excluded_by_her_number_is_not_named_and_does_not_come_back_unseen(column, value):
    numbers = {"ref": 31_415_000 + 7 * np.arange(240), "family": 5150 + np.arange(240) // 2}
    file = file_of(women().assign(**numbers, ward=["Ashby", "Birch", "Cole"] * 80))
    space = upload(Workspace(), file)
    space.choose(columns=COLUMNS)
    space.select(mother=column if column != "ref" else None, exclusions=(Exclusion(column, "is", value),))
    assert len(space.work.cohort) < 240
    assert f" {value} " not in everything_kept().replace('"', " ")
    later = restarted(space)
    assert later.work.problem
    assert upload(later, file).work.problem


def test_a_note_among_numbers_is_not_kept_and_is_still_asked_about(monkeypatch):
    frame = women().astype({"marker": object})
    frame.loc[3, "marker"] = "ask Mrs Okonkwo"
    space = upload(Workspace(), file_of(frame))
    space.choose(columns=COLUMNS)
    assert "Okonkwo" not in everything_kept()
    assert restarted(space).work.problem.question.rows == (5,)
    space.answer(Answer("", "stray_text", "missing", "marker"))
    fit(finish(space))
    assert "Okonkwo" not in everything_kept()
    forbid_fitting(monkeypatch)
    assert restarted(space).work.chosen.held_out.auroc == space.work.chosen.held_out.auroc


def test_long_numbers_that_she_measures_with_come_back(monkeypatch):
    copies, cells = np.random.default_rng(0).integers(10**6, 10**7, (2, 240))
    space = upload(Workspace(), file_of(women().assign(copies=copies, cells=cells)))
    space.select(mother="mheight")
    space.choose(columns=COLUMNS, comparators=Comparators(own=(OwnColumn("cells", "higher"),)))
    space.select(predictors=("mheight", "copies"), exclusions=())
    fit(space)
    forbid_fitting(monkeypatch)
    later = restarted(space).work
    assert later.analysis.cohort.values["copies"].tolist() == copies.tolist()
    assert later.run.scores[0].values.tolist() == cells.tolist()


def test_a_copy_goes_on_when_its_original_is_deleted(space):
    later = restarted(space)
    later.select(predictors=("marker",))
    later = restarted(later)
    upload(later, file_of(women(250)), "next year.csv")
    written()
    kept.delete(space.work.autosave.name)
    later.return_to_fitted()
    assert finish(later).work.chosen.held_out.auroc == space.work.chosen.held_out.auroc


@pytest.mark.skipif(os.name != "posix", reason="permission bits are POSIX's")
def test_only_she_can_read_it(space):
    written()
    paths = [kept.folder(), *kept.folder().rglob("*")]
    assert {path.suffix for path in paths} == {"", ".json", ".table", ".fit"}
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_two_tabs_do_not_overwrite_each_other(space, monkeypatch):
    other = restarted(space)
    forbid_fitting(monkeypatch)
    space.flag(rule=Rule("youden"))
    other.flag(rule=Rule("sensitivity", 0.9))
    space.flag(prevalence=0.05)
    assert len(kept.listing()) == 2
    assert [
        (tab.work.chosen.rule.name, tab.work.stated_prevalence) for tab in map(restarted, (space, other))
    ] == [
        ("youden", 0.05),
        ("sensitivity", None),
    ]


def test_work_that_another_tab_deleted_is_kept_anew_at_her_next_change(space):
    written()
    kept.delete(space.work.autosave.name)
    space.flag(rule=Rule("youden"))
    assert restarted(space).work.chosen.rule == Rule("youden")


def test_a_fit_goes_on_after_its_tab_has_closed(space, monkeypatch):
    released, validate_each = Event(), fits.validate_each
    monkeypatch.setattr(fits, "validate_each", lambda *given: released.wait(60) and validate_each(*given))
    space.fit(fitting("tree"))
    job = space.fitting
    space.__del__()
    released.set()
    job.wait(60)
    forbid_fitting(monkeypatch)
    assert [*restarted(space).work.analysis.models] == ["tree"]


def test_a_file_under_another_name_leaves_the_earlier_work_and_an_example_is_listed_once(space):
    upload(space, file_of(women(250)), "ward.csv")
    upload(space, file_of(women(260)), "next year.csv")
    for _ in range(2):
        space.load_example("opt-trial")
        finish(space)
    assert sorted(work.summary.file for work in kept.listing()) == ["OPT trial", "next year.csv", "ward.csv"]
    assert restarted(space).work.chosen.held_out is space.work.chosen.held_out


def test_work_that_began_as_a_saved_analysis_comes_back_whole(space, monkeypatch):
    recalibrate(space)
    opened = Workspace()
    opened.take_up(open_analysis(to_bytes(space.work.run.results)))
    opened.flag(rule=Rule("youden"))
    forbid_fitting(monkeypatch)
    later = restarted(opened).work
    assert (later.chosen.rule, later.chosen.adjustment) == (Rule("youden"), space.work.chosen.adjustment)
    assert len(later.run.external.cohort) == len(space.work.run.external.cohort)


def test_another_layout_needs_the_file_again(space):
    later = restarted(space)
    later.answer(Answer("", "keep_foot", True))
    assert finish(later).unread is not None
    assert later.work.analysis is not None
    upload(later, FILE).answer(Answer("", "keep_foot", True))
    assert finish(later).work.table.choices.keep_foot


@pytest.mark.parametrize("suffix", [".table", ".fit"])
def test_damage_costs_only_what_was_damaged(space, suffix):
    written()
    for path in space.work.autosave.folder.glob(f"*{suffix}"):
        path.write_bytes(path.read_bytes()[:200])
    later = restarted(space)
    assert (later.work.analysis, later.work.spec) == (None, space.work.spec)
    mended = upload(later, FILE) if suffix == ".table" else fit(later, "logistic", "graph")
    assert restarted(mended).work.chosen.held_out.auroc == space.work.chosen.held_out.auroc


def test_a_kept_model_whose_risks_have_moved_scores_nobody_and_is_fitted_afresh(space):
    written()
    for path in space.work.autosave.folder.glob("*.fit"):
        archive = unpack(path.read_bytes())
        path.write_bytes(
            pack(Archive(archive.manifest, {**archive.arrays, "check": archive.arrays["check"] + 0.01}))
        )
    later = restarted(space)
    moved = later.work.chosen.model.recipe.name
    with pytest.raises(InputError, match="Fit it again"):
        later.work.chosen.model.predict(later.work.cohort.values)
    assert finish(later).work.analysis is None
    model = restarted(fit(later, "logistic", "graph")).work.analysis[moved].model
    assert len(model.predict(model.cohort.values).risk) == len(model.cohort)


def test_a_folder_that_cannot_be_written_is_said_and_stops_nothing(tmp_path, monkeypatch):
    (tmp_path / "taken").touch()
    monkeypatch.setenv("GRAVIDA_DATA", str(tmp_path / "taken"))
    work = fitted_workspace().work
    assert work.autosave.problem
    assert work.chosen is not None


def test_work_that_is_opened_again_is_listed_first(space):
    first = space.work.autosave.name
    upload(Workspace(), file_of(women(250)), "later.csv")
    written()
    os.utime(kept.folder() / first, (0, 0))
    assert kept.listing()[-1].name == first
    restarted(space).work.autosave.keep_page("models")
    written()
    assert kept.listing()[0].name == first


def opened_ahead():
    written()
    later = Workspace()
    later.open_latest_ahead()
    later.job(AHEAD, kept.listing()[0]).wait(60)
    return later


def test_work_that_was_opened_ahead_is_not_read_again_and_has_its_first_results(space, monkeypatch):
    later = opened_ahead()
    monkeypatch.delattr(new_work, "reopen")
    later.carry_on(space.work.autosave.name)
    finish(later)
    standing = later.wait_for("standing", (later.work.analysis, None), "", pytest.fail)
    assert standing.leader.held_out.auroc == space.work.chosen.held_out.auroc


def test_work_that_changed_after_it_was_opened_ahead_comes_back_with_the_change(space):
    later = opened_ahead()
    space.flag(rule=Rule("risk", 0.2))
    written()
    later.carry_on(space.work.autosave.name)
    finish(later)
    assert later.work.rule == Rule("risk", 0.2)
