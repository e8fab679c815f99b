"""The manual's own file, service and proxy, with TLS on loopback. Only names, paths and ports are changed."""

import re
import shlex
import shutil
import ssl
import subprocess
from configparser import ConfigParser
from contextlib import ExitStack
from urllib.parse import parse_qs, urlsplit

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.driving import GRAVIDA
from tests.browser.student import Student
from tests.browser.unit import SECRET, client, free_port, provider, sample, started
from tests.shared_files import lacking

NGINX = """daemon off; pid {folder}/nginx.pid; error_log stderr; events {{}}
http {{ access_log off; {temporary} {server} }}"""
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"


def service(folder, issuer, address, port):
    """Its command and its environment."""
    here = {"/opt/gravida/bin/gravida": GRAVIDA, "/etc/gravida": folder, "/var/lib/gravida": folder / "data"}
    (folder / "unit.toml").write_text(
        sample(
            "toml",
            "",
            {"https://gravida.hospital.example": address, "https://login.hospital.example": issuer},
        )
    )
    unit = ConfigParser(strict=False)
    unit.read_string(text := sample("ini", "", here | {"/var/cache/gravida": folder / "cache"}))
    variables = dict(
        pair.split("=") for line in re.findall("^Environment=(.*)", text, re.M) for pair in line.split()
    )
    command = [*shlex.split(unit["Service"]["ExecStart"]), "--port", str(port)]
    return command, variables | {"GRAVIDA_CLIENT_SECRET": SECRET}


def proxy(folder, address, port):
    if not (nginx := shutil.which("nginx")):
        lacking("needs nginx on PATH")
    files = ["-keyout", folder / "key.pem", "-out", folder / "certificate.pem"]
    subprocess.run([*CERTIFY.split(), *files], check=True, capture_output=True)
    here = {"listen 443": f"listen {urlsplit(address).netloc}", "/etc/gravida": folder, "8501": port}
    temporary = " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in TEMPORARY)
    text = NGINX.format(folder=folder, temporary=temporary, server=sample("nginx", "", here))
    (folder / "nginx.conf").write_text(text)
    return [nginx, "-e", "stderr", "-c", folder / "nginx.conf"]


def test_the_recipe_serves_staff_behind_nginx_and_outlasts_the_provider(tmp_path):
    port, address = free_port(), f"https://127.0.0.1:{free_port()}"
    nginx = proxy(tmp_path, address, port)
    tls = ssl.create_default_context(cafile=tmp_path / "certificate.pem")
    stream = f"wss://{urlsplit(address).netloc}/_stcore/stream"
    with ExitStack() as running, ExitStack() as providing:
        issuer = providing.enter_context(provider(tmp_path))
        command, variables = service(tmp_path, issuer, address, port)
        running.enter_context(
            started(command, f"http://127.0.0.1:{port}/health", tmp_path / "log", variables)
        )
        running.enter_context(started(nginx, f"{address}/health", tmp_path / "log", verify=tls))
        http = running.enter_context(client(verify=tls))

        http.put(f"{issuer}/users/7", json={"groups": ["maternity"]})
        asking = http.get(f"{address}/assess", follow_redirects=True).url
        asked = parse_qs(asking.query.decode())
        assert (asked["redirect_uri"], asked["prompt"]) == ([f"{address}/oauth2callback"], ["login"])
        entered = http.post(asking, data={"sub": "7"}, follow_redirects=True)
        assert (entered.status_code, entered.url) == (200, f"{address}/assess")
        (cookie,) = [cookie for cookie in http.cookies.jar if cookie.name == "__Host-gravida"]
        assert (cookie.secure, cookie.expires, cookie.has_nonstandard_attr("HttpOnly")) == (True, None, True)

        providing.close()
        with client(verify=tls) as newcomer:
            down = newcomer.get(address, follow_redirects=True)
        assert (down.status_code, "not answering" in down.text) == (503, True)

        hers = {"ssl": tls, "proxy": None, "additional_headers": {"Cookie": f"{cookie.name}={cookie.value}"}}
        with connect(stream, origin=address, max_size=None, **hers) as connection:
            (midwife := Student(connection)).open("assess")
            assert "Assess" in midwife.text
        with pytest.raises(InvalidStatus):
            connect(stream, origin=address.replace("https", "http"), **hers)

        (log := tmp_path / "data" / "audit.log").unlink()
        log.mkdir()
        assert http.get(f"{address}/health").status_code == 503
