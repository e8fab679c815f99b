"""A unit's server and a mock of its hospital's sign-in, both on loopback."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2
import psutil
from playwright.sync_api import expect

from tests.browser.driving import LAPTOP, PATIENCE_MS, settle

UNIT_FILE = """
address = "{address}"
leads = ["Lead@hospital.example"]
{more}
[staff]
domains = ["hospital.example"]

[sign_in]
issuer = "{issuer}"
client_id = "gravida"
"""
MANUAL = Path(__file__).parents[2] / "docs" / "unit-server.md"
SECRET = "a-secret-for-tests"


def sample(language, holding, changes):
    """The block of the page for IT that holds this text, with these changes."""
    blocks = re.findall(rf"```{language}\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    (block,) = [block for block in blocks if holding in block]
    assert all(old in block for old in changes)
    return re.sub("|".join(map(re.escape, changes)), lambda old: str(changes[old[0]]), block)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def client(**options):
    return httpx2.Client(trust_env=False, timeout=60, **options)


@contextmanager
def started(command, ready, log, env=None, **options):
    """Until the address `ready` answers."""
    with log.open("a") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | (env or {}))
    try:
        with client(**options) as http:
            for _ in range(1200):
                assert process.poll() is None, log.read_text()
                with suppress(httpx2.TransportError):
                    http.get(ready).raise_for_status()
                    break
                time.sleep(0.1)
        yield process
    finally:
        workers = psutil.Process(process.pid).children() if process.poll() is None else []
        for one in (process, *workers):
            with suppress(psutil.NoSuchProcess):
                one.kill()
        process.wait()


@contextmanager
def provider(folder):
    """Gives its issuer."""
    issuer = f"http://127.0.0.1:{(port := free_port())}"
    command = [
        Path(sys.executable).with_name("oidc-provider-mock"),
        "--port",
        str(port),
        "--require-nonce=true",
    ]
    with started(command, f"{issuer}/jwks", folder / "provider.log"):
        yield issuer


@dataclass(frozen=True)
class Desk:
    """Someone who has signed in without a browser. `student` takes it in place of a server."""

    port: int
    url: str
    cookie: dict

    def request(self, path, method="GET", **options):
        with client(headers=self.cookie) as http:
            return http.request(method, self.url + path, **options)


@dataclass(frozen=True)
class UnitServer:
    port: int
    issuer: str
    folder: Path
    pid: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def data(self):
        return self.folder / "data"

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    def audit(self, name=""):
        lines = map(json.loads, (self.data / "audit.log").read_text().splitlines())
        return [line for line in lines if line["who"].startswith(name)]

    def folder_of(self, name):
        return self.data / "people" / self.audit(f"{name}@")[-1]["id"]

    def enrol(self, name, **claims):
        with client() as http:
            usual = {"email": f"{name}@hospital.example", "email_verified": True}
            http.put(f"{self.issuer}/users/{name}", json=usual | claims).raise_for_status()

    def try_to_sign_in(self, name, **claims):
        """The server's answer to the provider's, and her cookies after it."""
        self.enrol(name, **claims)
        with client() as http:
            asking = http.get(f"{self.url}/sign-in").headers["location"]
            answer = http.get(http.post(asking, data={"sub": name}).headers["location"])
            return answer, dict(http.cookies)

    def desk(self, name=None):
        cookie = {"Cookie": f"gravida={self.try_to_sign_in(name)[1]['gravida']}"} if name else {}
        return Desk(self.port, self.url, cookie)


@contextmanager
def unit_server(folder, issuer, more="", script="mock_network.py"):
    address, file = f"http://127.0.0.1:{(port := free_port())}", folder / "unit.toml"
    file.write_text(UNIT_FILE.format(address=address, issuer=issuer, more=more))
    command = [sys.executable, Path(__file__).parent / script, "serve", "--unit", file]
    env = {"GRAVIDA_DATA": str(folder / "data"), "GRAVIDA_CLIENT_SECRET": SECRET}
    with started(command, f"{address}/health", folder / "server.log", env) as process:
        server = UnitServer(port, issuer, folder, process.pid)
        yield server
    assert 'File "' not in server.log, server.log
    assert SECRET not in server.log


def sign_in(page, server, name):
    """From the provider's page."""
    server.enrol(name)
    page.get_by_placeholder("sub").fill(name)
    page.get_by_role("button", name="Authorize").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    settle(page)


@contextmanager
def at_a_desk(browser, server, name, path="/", viewport=LAPTOP, **options):
    context, faults = browser.new_context(viewport=viewport, **options), []
    # The mock's own page asks another host for its styles.
    context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
    page = context.new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: faults.append(str(error)))
    try:
        page.goto(server.url + path)
        sign_in(page, server, name)
        yield page
    finally:
        context.close()
    assert faults == []
