"""Outputs never replace an input, are all or nothing, are checked before the fit, and are UTF-8."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

import gravida as package
from gravida.errors import InputError
from gravida.storage import drafts, library
from gravida.storage.writing import write_files
from gravida.validation import analysis
from tests.cli.commands import gravida
from tests.faults import FAULTS

GRAVIDA = (sys.executable, "-c", "import sys; from gravida_cli.main import main; sys.exit(main())")
OPTIONS = ("--outcome", "PE", "--predictors", "Age (years)", "--model", "logistic", "--repeats", "1")
REPORT = {"report.html", "report.docx", "figures.zip", "tables.xlsx", "predictions.csv"}
posix = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX's signals, links or pipes")
linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full or files with no name")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAVIDA_DATA", str(tmp_path / "data"))
    shutil.copy(FAULTS / "small.csv", "x.csv")


@pytest.fixture(params=["unnamed", "named"])
def either_draft(request, monkeypatch):
    if request.param == "named":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)


def contents(folder="."):
    return {path.as_posix(): path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@pytest.fixture
def refused(monkeypatch):
    """Exit 2, with the model not fitted and the folder as it was."""
    validate = analysis.validate

    def unless_asked_for(cohort, models, *rest):
        assert not any(isinstance(model, package.Recipe) for model in models)
        return validate(cohort, models, *rest)

    def run(*options, file="x.csv"):
        before, result = contents(), gravida("validate", file, *OPTIONS, *options)
        return (result.code, result.out, contents()) == (2, "", before)

    monkeypatch.setattr(analysis, "validate", unless_asked_for)
    return run


@pytest.mark.parametrize(
    "options",
    [
        ("--save", "x.csv"),
        ("--save", "out/../x.csv", "--report", "out"),
        ("--save", "predictions.csv"),
        ("--save", "out/report.html", "--report", "out"),
        ("--save", "out/../out/Tables.xlsx", "--report", "out"),
        ("--save", "out", "--report", "out/inner"),
        ("--save", "absent/m.gravida"),
        ("--save", "."),
        ("--save", ""),
        ("--save", "m" * 300),
        ("--report", "x.csv"),
        ("--report", "x.csv/out"),
        ("--report", ".", "--second-cohort", "predictions.csv"),
        ("--report", "out", "--subgroup", "Smokr"),
        ("--prevalence", "3"),
        ("--sensitivity", "80"),
        ("--risk", "Absent"),
        ("--risk", "Age (years)"),
        ("--published", "nobody"),
        ("--second-cohort", "absent.csv"),
        ("--second-cohort", "predictions.csv", "--second-reading=--missing PE yes"),
        ("--second-cohort", FAULTS / "chinese.csv"),
    ],
)
def test_what_cannot_work_is_refused_before_the_fit(refused, options):
    Path("predictions.csv").write_text(
        "Age (years),PE\n" + "".join(f"{20.5 + n / 4},{'no' if n % 3 else 'yes'}\n" for n in range(60))
    )
    assert refused(*options)


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_known_under_another_name(refused, link):
    link("x.csv", "predictions.csv")
    assert refused("--save", "predictions.csv")
    assert refused("--save", "x.csv", file="predictions.csv")
    assert refused("--report", ".")
    assert refused("--report", "new/..", file="predictions.csv")


@posix
def test_a_pipe_is_not_replaced(refused):
    os.mkfifo("pipe")
    assert refused("--save", "pipe")


def test_python_saves_over_an_analysis_or_an_empty_file_and_no_other():
    cohort = package.make_cohort(package.read_table("x.csv"), "PE", ["Age (years)"])
    model = package.validate(cohort, ["logistic"], package.CrossValidation(repeats=1))["logistic"]
    shutil.copy(FAULTS / "hidden-rows.xlsx", "book.gravida")
    before = contents()
    for path in before:
        with pytest.raises(InputError):
            package.save(model, path)
    assert contents() == before
    Path("m.gravida").touch()
    for rule in (package.Rule("risk", 0.2), package.Rule("risk", 0.3)):
        package.save(model.with_rule(rule), "m.gravida")
        assert package.open_analysis("m.gravida").model().rule == rule


def test_a_save_may_go_into_the_reports_new_folder():
    assert gravida("validate", "x.csv", *OPTIONS, "--save", "a/b/m.gravida", "--report", "a/b").code == 0
    assert {path.name for path in Path("a/b").iterdir()} == {"m.gravida", *REPORT}
    assert Path("a/b/report.html").read_bytes().lower().startswith(b"<!doctype html>")
    assert len(package.open_analysis("a/b/m.gravida").model().model.cohort) == 60


def started(*arguments, env=None, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen([*GRAVIDA, *map(str, arguments)], env=os.environ | (env or {}), **streams)


def test_results_and_messages_are_utf8_whatever_the_system_prefers():
    western = {"PYTHONIOENCODING": "cp1252"}
    out, _ = started("inspect", FAULTS / "chinese.csv", env=western).communicate()
    _, err = started("inspect", "年龄.csv", env=western).communicate()
    assert "年龄" in out.decode("utf-8")
    assert "年龄" in err.decode("utf-8")


def is_incomplete(process):
    err = process.communicate()[1].decode()
    return process.returncode == 1 and err.splitlines()[-1].startswith("gravida: ") and "Error" not in err


@posix
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_half_the_rows_is_no_success(unbuffered):
    process = started("simulate", "hypertension", "--rows", 5000, env={"PYTHONUNBUFFERED": unbuffered})
    process.stdout.read(100)
    process.stdout.close()
    assert is_incomplete(process)


@linux
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk_is_told_and_does_not_hide_bad_input(unbuffered):
    env = {"PYTHONUNBUFFERED": unbuffered}
    with Path("/dev/full").open("wb") as full:
        assert is_incomplete(started("--version", env=env, stdout=full))
        assert started("absent", env=env, stdout=full, stderr=full).wait() == 2


@linux
def test_the_save_comes_before_the_printing():
    with Path("/dev/full").open("wb") as full:
        options = (*OPTIONS, "--save", "m.gravida")
        assert is_incomplete(
            started("validate", "x.csv", *options, env={"PYTHONUNBUFFERED": "1"}, stdout=full)
        )
    assert len(package.open_analysis("m.gravida").model().model.cohort) == 60


NAMES = ("first", "second", "last")
OLD, NEW = ({f"out/{name}": age for name in NAMES} | {"out/hers": b"hers"} for age in (b"old", b"new"))


def write_old():
    shutil.rmtree("out", ignore_errors=True)
    Path("out").mkdir()
    for name, content in OLD.items():
        Path(name).write_bytes(content)


@pytest.mark.parametrize("call", ["fsync", "link", "replace"])
@pytest.mark.parametrize("earlier", [True, False])
def test_a_disk_that_fills_at_any_step_changes_nothing(either_draft, monkeypatch, call, earlier):
    real = getattr(os, call)
    if earlier:
        write_old()
    before = contents()
    for failing in count():
        calls = count()

        def full(*arguments, calls=calls, failing=failing, **options):
            if next(calls) == failing:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments, **options)

        monkeypatch.setattr(os, call, full)
        with suppress(InputError):
            write_files({Path("out", name): b"new" for name in NAMES}, Path("out"))
            break
        assert contents() == before
    assert contents("out").items() >= {f"out/{name}": b"new" for name in NAMES}.items()


KILLED_WHILE_WRITING = """
import os, sys
from pathlib import Path
from gravida.storage.writing import write_files

number, left, named, *names = sys.argv[1:]
steps = iter(range(int(left), -99, -1))
def stopping(call):
    def step(*arguments, **options):
        if next(steps) == 0:
            os.kill(os.getpid(), int(number))
        return call(*arguments, **options)
    return step
for name in ("fsync", "link", "unlink", "replace"):
    setattr(os, name, stopping(getattr(os, name)))
if named:
    vars(os).pop("O_TMPFILE", None)
write_files({Path("out", name): b"new" for name in names})
"""


def killed_at(step, number, named=False):
    write_old()
    arguments = (str(int(number)), str(step), "named" if named else "", *NAMES)
    return subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, *arguments]).returncode == -number


@linux
def test_a_kill_at_any_step_never_mixes_new_with_old():
    for step in count():
        if not killed_at(step, signal.SIGKILL):
            break
        found = contents("out")
        named = {name: content for name, content in found.items() if name in OLD}
        assert named.items() <= OLD.items() or named.items() <= NEW.items()
        assert named.keys() >= {"out/first", "out/hers"}
        assert "out/last" not in found or named in (OLD, NEW)
        assert not any(Path(name).name.startswith(".") for name in found)
        assert step >= len(NAMES) or found == OLD
    assert step > 2 * len(NAMES)
    assert contents("out") == NEW


@posix
@pytest.mark.usefixtures("signals_are_heard")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("step", [1, 4])
def test_a_signal_waits_for_the_write_to_end(name, step):
    assert killed_at(step, getattr(signal, name), named=True)
    assert contents("out") == NEW


@posix
def test_a_draft_that_needed_a_name_is_private_and_goes_at_the_next_write():
    assert killed_at(1, signal.SIGKILL, named=True)
    left = [Path(name) for name in contents("out").keys() - OLD.keys()]
    assert [(path.suffix, path.stat().st_mode & 0o077) for path in left] == [(".unfinished", 0)] * 2
    write_files({Path("out", name): b"new" for name in NAMES})
    assert contents("out") == NEW


def test_of_two_who_save_one_name_to_the_library_one_is_told(either_draft, monkeypatch):
    create = drafts.Draft.create

    def just_after_another(draft):
        monkeypatch.setattr(drafts.Draft, "create", create)
        library.add("ours", b"hers")
        create(draft)

    monkeypatch.setattr(drafts.Draft, "create", just_after_another)
    with pytest.raises(InputError):
        library.add("ours", b"mine")
    assert list(contents(library.folder()).values()) == [b"hers"]
