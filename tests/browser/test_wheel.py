"""An installed wheel, started in a folder whose settings, like the environment's, say the opposite."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driving import visit, watched
from tests.browser.student import student
from tests.browser.test_server import UPGRADE

ROOT = Path(__file__).parents[2]
PACKAGES = {
    "gravida": "core/gravida",
    "gravida_cli": "cli/gravida_cli",
    "gravida_dashboard": "dashboard/gravida_dashboard",
    "gravida_assets": "assets",
    "gravida_settings": ".streamlit",
}
CONTRARY_FILE = """
server = { address = "0.0.0.0", enableAgentApi = true, enableStaticServing = true, baseUrlPath = "moved" }
browser = { gatherUsageStats = true }
client = { toolbarMode = "developer", showErrorDetails = "full", showErrorLinks = true }
logger = { level = "debug", enableRich = true, hideWelcomeMessage = false }
theme = { font = "Foreign:https://fonts.invalid/foreign.css" }
"""
CONTRARY_VARIABLES = {
    "STREAMLIT_SERVER_ADDRESS": "0.0.0.0",
    "STREAMLIT_SERVER_HEADLESS": "false",
    "STREAMLIT_SERVER_ENABLE_AGENT_API": "true",
    "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "true",
    "STREAMLIT_CLIENT_SHOW_ERROR_DETAILS": "full",
    "STREAMLIT_LOGGER_LEVEL": "debug",
    "STREAMLIT_THEME_BASE": "https://themes.invalid/theme.toml",
}


def python(*arguments, **where):
    run = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **where)
    assert run.returncode == 0, run.stderr
    return run.stdout


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in paths}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for folder in PACKAGES.values():
        shutil.copytree(
            ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__", "secrets.*")
        )
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    (copy / ".streamlit/secrets.toml").write_text('password = "not for the wheel"')
    return copy


@pytest.fixture(scope="module")
def installed(source, tmp_path_factory):
    target = tmp_path_factory.mktemp("installed")
    python("-c", "from setuptools.build_meta import build_wheel; build_wheel('dist')", cwd=source)
    (wheel,) = (source / "dist").glob("*.whl")
    offline = ("--no-deps", "--no-index", "--no-compile", "--disable-pip-version-check")
    python("-m", "pip", "install", *offline, "--target", target, wheel)
    return target


@pytest.fixture(scope="module")
def server(installed, tmp_path_factory):
    """As on a first run, with a browser to open and no home folder of Streamlit's."""
    folder, home = tmp_path_factory.mktemp("elsewhere"), tmp_path_factory.mktemp("home")
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit/config.toml").write_text(CONTRARY_FILE)
    env = CONTRARY_VARIABLES | {"PYTHONPATH": str(installed), "HOME": str(home), "BROWSER": "echo OPENED %s"}
    env["TMPDIR"] = str(home)
    origins = f"from importlib.util import find_spec; [print(find_spec(p).origin) for p in {list(PACKAGES)}]"
    assert python("-c", origins, cwd=folder, env=os.environ | env).count(str(installed)) == len(PACKAGES)
    with watched("serve", script="faulty.py", folder=folder, env=env) as started:
        yield started


@pytest.mark.parametrize("package", PACKAGES)
def test_every_file_ships_but_the_secrets(source, installed, package):
    assert files_in(installed / package) == files_in(source / PACKAGES[package]) - {Path("secrets.toml")}


def test_it_asks_no_question_opens_the_browser_and_stays_on_loopback(server, browser):
    with visit(browser, server):
        (opened,) = re.findall("OPENED (.+)", server.log)
    assert opened.startswith("file:")
    assert server.key not in opened
    with browser.new_page() as page:
        page.goto(opened, wait_until="commit")
        expect(page.get_by_role("heading", name="Faults")).to_be_visible()
        assert page.url == f"{server.url}/"
    assert "mail" not in server.log
    assert server.request(Host="clinic.invalid").status == 400
    assert server.request("/_stcore/stream", Origin="http://clinic.invalid", **UPGRADE).status == 403
    assert server.asked == {"bind 127.0.0.1"}


def test_no_agent_can_drive_it(server):
    assert server.request("/_stcore/agent/interact", "POST").status == 403


def test_the_packaged_settings_hold(server):
    with student(server) as her:
        her.open("")
        config = her.session.config
        assert not config.gather_usage_stats
        assert config.toolbar_mode == config.MINIMAL
        assert config.show_error_links == config.SHOW_ERROR_LINKS_FALSE
        assert her.session.custom_theme.light.primary_color == "#0b6a8f"
        assert "invalid" not in str(her.session)

        her.type("One cell", "Patient-0815")
        her.click("In a callback")
        assert "Your work is kept" in her.text
        assert "Patient" not in str(her.elements)
    assert "ValueError" in server.log
    assert "Patient" not in server.log
