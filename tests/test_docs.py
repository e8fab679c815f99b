"""The manual's samples run as written, its figures are the product's, and its links lead somewhere.

Installing is covered by browser/test_wheel.py, and the unit's recipe by browser/test_unit_recipe.py.
"""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest

import gravida
from gravida_cli.main import COMMANDS, main

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
FENCED = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def blocks(page, language, start=""):
    found = FENCED.findall(page.read_text("utf-8"))
    return [code for kind, code in found if kind == language and re.match(start, code)]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def bold_figures(page):
    return re.findall(r"\*\*(\d[^*]*)\*\*", prose(page))


@each([page for page in PAGES if blocks(page, "python")])
def test_python_samples_run_in_order_and_print_what_is_shown(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in FENCED.findall(page.read_text("utf-8")):
        if language == "python":
            capsys.readouterr()
            exec(code, names)
        elif language == "text":
            assert capsys.readouterr().out.split() == code.split()


@pytest.mark.skipif(os.name != "posix", reason="the samples are for a POSIX shell")
@each([page for page in PAGES if blocks(page, "sh", "gravida (?!serve)")])
def test_command_samples_run_and_their_report_has_the_guides_figures(page, tmp_path):
    (tmp_path / "assets").symlink_to(ROOT / "assets")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    code = "".join(blocks(page, "sh", "gravida (?!serve)"))
    run = subprocess.run(
        ["sh", "-ec", code], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
    )
    assert run.returncode == 0, run.stderr.decode()
    reports = "".join(report.read_text("utf-8") for report in tmp_path.glob("*/report.html"))
    text = re.sub(r"<[^>]+>", "", reports)
    assert [figure for figure in bold_figures(page) if figure not in text] == []


def test_the_clinic_guides_list_gives_its_alerts_and_her_risks():
    """W2 is the guide's woman."""
    screened = gravida.screen(DOCS / "samples" / "clinic-list.csv").set_index("id")
    risks = screened.filter(regex="_risk$").loc["W2"]
    assert [f"1 in {1 / risk:.0f}" for risk in risks] == bold_figures(DOCS / "clinic.md")
    assert list(screened["alerts"]) == ["", "", "severe_hypertension", "anaemia", ""]


def test_the_servers_commands_are_accepted(monkeypatch):
    served = []
    monkeypatch.setattr("gravida_cli.commands.serve.run", served.append)
    commands = [code for page in PAGES for code in blocks(page, "sh", "gravida serve")]
    assert {main(shlex.split(code)[1:]) for code in commands} == {0}
    assert len(served) == len(commands)


def test_every_option_that_is_named_exists(capsys):
    for arguments in ([], *([command] for command in COMMANDS)):
        with suppress(SystemExit):
            main([*arguments, "--help"])
    option = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
    offered = set(option.findall(capsys.readouterr().out))
    quoted = [code for page in PAGES for code in re.findall(r"`((?:gravida |--)[^`]+)`", prose(page))]
    assert set(option.findall(" ".join(quoted))) - offered == set()


def test_the_readme_gives_both_shells_the_same_commands():
    (install, tests), (windows,) = (blocks(PAGES[0], language) for language in ("sh", "powershell"))
    assert windows == install.replace("python3", "py").replace(".venv/bin/", ".\\.venv\\Scripts\\")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert Path(install.split()[-1]).name in project["scripts"]
    assert re.search(r"\[(\w+)\]", tests)[1] in project["optional-dependencies"]


def links(page):
    found = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each(PAGES)
def test_links_lead_somewhere(page):
    assert [path for path, _ in links(page) if not path.exists()] == []
    assert [(path, anchor) for path, anchor in links(page) if anchor and anchor not in anchors(path)] == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert {page.resolve() for page in PAGES[1:]} <= {path for path, _ in links(PAGES[0])}
    assert set((DOCS / "images").resolve().iterdir()) <= {path for page in PAGES for path, _ in links(page)}
