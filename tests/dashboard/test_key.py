import os
import stat
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Queue
from threading import Barrier
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from gravida.storage import drafts
from gravida_dashboard.serving import key
from gravida_dashboard.serving.browser import browser_opened
from gravida_dashboard.serving.key import key_path, load_key

posix = pytest.mark.skipif(os.name != "posix", reason="needs permission bits")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAVIDA_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def opened(monkeypatch):
    monkeypatch.setattr(webbrowser, "open", (addresses := Queue()).put)
    return addresses


def modes(file):
    return [stat.S_IMODE(path.stat().st_mode) for path in (file, file.parent)]


def test_it_lasts_until_its_file_is_deleted():
    first = load_key()
    assert first.kept
    assert first.secret not in repr(first)
    assert load_key() == first
    key_path().unlink()
    assert load_key() != first


@pytest.mark.parametrize("unnamed_files", [True, False])
def test_servers_that_start_at_once_agree(monkeypatch, unnamed_files):
    if not unnamed_files:
        monkeypatch.setattr(drafts, "_open_unnamed", lambda folder: None)
    together = Barrier(8)

    def start(_):
        together.wait()
        return load_key()

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(start, range(8))) == {load_key()}


@pytest.mark.parametrize("damage", [b"", b"abc", b"\xff" * 48])
def test_a_damaged_one_is_replaced(monkeypatch, damage):
    monkeypatch.setattr(key, "WRITING_SECONDS", 0)
    load_key()
    key_path().write_bytes(damage)
    assert len(load_key().secret) == 48
    assert load_key() == load_key()


@posix
def test_she_alone_can_read_it_and_one_that_others_could_read_is_replaced():
    first = load_key()
    assert modes(key_path()) == [0o600, 0o700]
    key_path().chmod(0o644)
    assert load_key() != first
    assert modes(key_path()) == [0o600, 0o700]


def test_a_disk_without_permissions_never_holds_the_key_in_use(monkeypatch):
    monkeypatch.setattr(key, "_is_private", lambda file: False)
    passing = load_key()
    assert not passing.kept
    assert passing.secret not in key_path().read_text()


def test_a_folder_that_cannot_be_written_gives_a_key_for_one_start(folder):
    folder.write_text("a file is in the way")
    assert not load_key().kept
    assert load_key() != load_key()


@posix
def test_the_browser_is_given_a_private_file_that_goes_with_the_server(opened):
    address = "http://127.0.0.1:8501/?key=secret"
    with browser_opened(address, secret=True):
        page = Path(url2pathname(urlsplit(opened.get(timeout=10)).path))
        assert address in page.read_text()
        assert modes(page) == [0o600, 0o700]
    assert not page.parent.exists()


def test_an_address_without_a_key_needs_no_file(opened):
    with browser_opened("http://127.0.0.1:8501", secret=False):
        assert opened.get(timeout=10) == "http://127.0.0.1:8501"
