"""A real server on loopback, and a headless Chromium that uses it as a person would."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from http.client import HTTPConnection
from pathlib import Path

import psutil
from playwright.sync_api import expect, sync_playwright

from tests.shared_files import lacking

GRAVIDA = shutil.which("gravida", path=Path(sys.executable).parent)
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
PATIENCE_MS = 60_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
expect.set_options(timeout=PATIENCE_MS)


@dataclass(frozen=True)
class Server:
    port: int
    folder: Path
    pid: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def key(self):
        """As it was printed. A classroom has none, nor has a bare Streamlit app."""
        printed = re.search(r"/\?key=(\S+)", self.log)
        return printed and printed[1]

    @property
    def entrance(self):
        return f"{self.url}/?key={self.key}" if self.key else self.url

    @cached_property
    def cookie(self):
        """The header of a browser that has come in with the key."""
        if not self.key:
            return {}
        return {"Cookie": self.knock(f"/?key={self.key}").getheader("Set-Cookie").partition(";")[0]}

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    @property
    def asked(self):
        """What a watched server has asked of the mock network."""
        return set(re.findall(r"ASKED (.+)", self.log))

    def request(self, path="/", method="GET", **headers):
        return self.knock(path, method, **self.cookie | headers)

    def knock(self, path="/", method="GET", **headers):
        """A request from someone who has not been given the cookie."""
        connection = HTTPConnection("127.0.0.1", self.port)
        try:
            connection.request(method, path, headers=headers)
            return connection.getresponse()
        finally:
            connection.close()


@contextmanager
def running(*command, folder=None, env=None, port=0):
    """Starts `command`, in which "{port}" stands for a free port, from an empty folder."""
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(folder or scratch)
        with (folder / "server.log").open("w") as log:
            process = subprocess.Popen(
                [str(part).replace("{port}", str(port)) for part in command],
                cwd=folder,
                stdout=log,
                stderr=log,
                env=os.environ | {"GRAVIDA_DATA": str(folder / "data")} | (env or {}),
            )
        try:
            server = Server(port, folder, process.pid)
            _wait_until_healthy(server, process)
            yield server
        finally:
            workers = psutil.Process(process.pid).children() if process.poll() is None else []
            for started in (process, *workers):
                with suppress(psutil.NoSuchProcess):
                    started.kill()
            process.wait()


def dashboard(*options, **where):
    return running(GRAVIDA, "serve", "--no-browser", "--port", "{port}", *options, **where)


def watched(*arguments, script="mock_network.py", **where):
    """On a mock network, where even a classroom listens only on loopback."""
    return running(sys.executable, Path(__file__).with_name(script), *arguments, "--port", "{port}", **where)


def _wait_until_healthy(server, process):
    for _ in range(600):
        assert process.poll() is None, server.log
        connection = HTTPConnection("127.0.0.1", server.port)
        try:
            connection.request("GET", "/_stcore/health")
            if connection.getresponse().status == (403 if server.key else 200):
                return
        except OSError:
            pass
        finally:
            connection.close()
        time.sleep(0.1)
    raise TimeoutError(server.log)


@contextmanager
def chromium():
    # The shell is Chromium without its windows and menus, which take a sixth of the tests' time.
    preferred = os.environ.get("CHROMIUM", "chromium-headless-shell")
    names = (preferred, "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        lacking("needs Chromium on PATH, or named by the variable CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, "--font-render-hinting=none"])


@contextmanager
def visit(browser, server, viewport=LAPTOP, **context):
    """A new visitor's page. The visit fails if it asks any other host for anything, or meets a fault."""
    page = browser.new_context(viewport=viewport, **context).new_page()
    page.set_default_timeout(PATIENCE_MS)
    addresses, faults, logged = [], [], len(server.log)
    page.on("request", lambda request: addresses.append(request.url))
    page.on("websocket", lambda websocket: addresses.append(websocket.url))
    page.on("pageerror", lambda error: faults.append(str(error)))
    try:
        page.goto(server.entrance)
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        yield page
    finally:
        page.context.close()
    own = re.compile(rf"data:|(blob:)?(http|ws)://127\.0\.0\.1:{server.port}/")
    assert [address for address in addresses if not own.match(address)] == []
    assert faults == []
    assert 'File "' not in server.log[logged:], server.log[logged:]


def settle(page):
    """Waits until Streamlit has drawn what the last action caused."""
    page.wait_for_timeout(250)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def open_page(page, title):
    if page.viewport_size == PHONE:
        # The script that closes the menu arrives after the page's heading.
        page.wait_for_function("() => window.controlMends")
        page.get_by_test_id("stExpandSidebarButton").click()
        page.get_by_test_id("stSidebarNav").get_by_role("link", name=title, exact=True).click()
        expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    else:
        page.get_by_test_id("stHeader").get_by_role("link", name=title, exact=True).click()
    expect(
        page.get_by_role("heading", level=1, name="Gravida" if title == "Start" else title)
    ).to_be_visible()
    settle(page)


def choose(page, label, *options):
    """Picks options in a select box or a multiselect."""
    for option in options:
        box = page.get_by_role("combobox", name=label)
        # A list of options closes when a fold that is still opening moves its box.
        expect(page.locator("details[style*=height]")).to_have_count(0)
        box.click()
        box.fill(option)
        page.get_by_role("option", name=option, exact=True).click()
        settle(page)
    if page.get_by_role("listbox").is_visible():
        page.keyboard.press("Escape")


def words(text):
    """A pattern for text on the page, where escaped marks have word joiners around them."""
    return re.compile("\u2060*".join(map(re.escape, text)).replace("/", r"\/"))


def fit_example(page, label="Real: pre-eclampsia in the OPT trial"):
    page.get_by_role("button", name=label).click()
    wait_for_models(page)


def wait_for_models(page):
    """Until the table has its resampled intervals, which come last. A classroom has none."""
    expect(page.get_by_text("AUROC (95% interval)")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    settle(page)


def open_fit_form(page):
    page.get_by_text("Fit other models").click()
    expect(page.get_by_role("button", name="Fit again")).to_be_visible()
    wait_for_fold(page)


def wait_for_fold(page):
    """Until one that was just opened has stopped moving. A list of options closes when its box moves."""
    settle(page)
    page.wait_for_timeout(600)


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    with page.expect_response(re.compile("upload_file")):
        page.locator("input[type=file]").first.set_input_files(file)
    settle(page)


def kept_work(page, file):
    """The latest of Start's rows for that file."""
    return (
        page.get_by_test_id("stHorizontalBlock")
        .filter(has_text=words(file))
        .filter(has_text="Last used on")
        .first
    )


def carry_on(page, file):
    open_page(page, "Start")
    kept_work(page, file).get_by_role("button", name="Carry on").click()
    expect(page.get_by_role("heading", level=1, name="Gravida")).to_have_count(0)
    settle(page)
