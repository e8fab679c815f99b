"""The server's guards, on a mock network, and with a Start page that fails on request."""

from http.cookies import SimpleCookie

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from gravida_dashboard.serving import server as serving
from gravida_dashboard.serving.guards import NO_KEY
from tests.browser.clinic import enter
from tests.browser.driving import visit, watched
from tests.browser.test_clinic import download
from tests.cli.commands import gravida

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
PLACES = ("the page", "a job", "a thread", "a warning", "a download", "a fragment", "a callback")


@pytest.fixture(scope="module")
def server():
    with watched("serve", "--no-browser", script="faulty.py") as started:
        yield started


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/"),
        ("HEAD", "/"),
        ("GET", "/library"),
        ("GET", "/favicon.png"),
        ("GET", "/static/js/index.js"),
        ("GET", "/media/list.csv"),
        ("GET", "/_stcore/health"),
        ("GET", "/_stcore/metrics"),
        ("OPTIONS", "/_stcore/host-config"),
        ("PUT", "/_stcore/upload_file/session/file"),
    ],
)
def test_without_the_key_every_path_is_refused(server, method, path):
    refusal = server.knock(path, method)
    assert (refusal.status, refusal.getheader("Set-Cookie")) == (403, None)
    assert refusal.getheader("Content-Length") == str(len(NO_KEY))


def test_without_the_cookie_the_websocket_is_refused_and_nothing_is_logged(server):
    before = server.log
    for query in ("", f"?key={server.key}"):
        with pytest.raises(InvalidStatus) as refused:
            connect(f"ws://127.0.0.1:{server.port}/_stcore/stream{query}", origin=server.url, proxy=None)
        assert (refused.value.response.status_code, refused.value.response.body) == (403, NO_KEY.encode())
    assert server.request("/_stcore/health").status == 200
    assert server.log == before


def test_a_wrong_key_is_refused(server):
    name = server.cookie["Cookie"].partition("=")[0]
    for wrong in ("", server.key[:-1], f"{server.key}0", "0" * len(server.key), "%C3%A9%FF"):
        assert server.knock(f"/?key={wrong}").status == 403
        assert server.knock(Cookie=f"{name}={wrong}").status == 403
    assert server.knock(Cookie=f"{name}=\xe9").status == 403


@pytest.mark.parametrize(
    ("asked", "left"),
    [
        ("/?key={}", "/"),
        ("/lessons?lesson=a%26b&key={}&step=&step=2", "/lessons?lesson=a%26b&step=&step=2"),
        ("/a%3Fb?key={}", "/a%3Fb"),
        ("//clinic.invalid/?key={}", "//clinic.invalid/"),
    ],
)
def test_the_key_becomes_a_lasting_cookie_and_leaves_the_address(server, asked, left):
    answer = server.knock(asked.format(server.key))
    assert (answer.status, answer.getheader("Location")) == (303, server.url + left)
    (cookie,) = SimpleCookie(answer.getheader("Set-Cookie")).values()
    assert (cookie["httponly"], cookie["samesite"], cookie["max-age"]) == (True, "lax", str(400 * 86_400))
    assert server.log.count(server.key) == 1


def test_an_old_key_does_not_shut_out_a_browser_that_has_the_new_one(server):
    assert server.request("/assess?key=old").getheader("Location") == f"{server.url}/assess"


def test_pages_may_fetch_nothing_from_elsewhere(server):
    assert server.request().getheader("Content-Security-Policy").startswith("default-src 'self' data: blob:;")


@pytest.mark.parametrize("host", ["clinic.invalid", "localhost.clinic.invalid", "192.0.2.7", "lectern"])
def test_only_loopback_names_are_answered(server, host):
    assert server.request(Host=host).status == 400
    assert server.request("/_stcore/stream", Host=host, Origin=f"http://{host}", **UPGRADE).status in (
        400,
        403,
    )


@pytest.mark.parametrize(
    "origin", ["http://clinic.invalid", "null", "http://localhost:1", "http://127.0.0.1:1"]
)
def test_another_sites_page_is_refused_without_a_look_up(server, origin):
    assert server.request(Origin=origin).status == 403
    assert server.request("/_stcore/stream", Origin=origin, **UPGRADE).status == 403
    assert server.request("/_stcore/stream", Origin=server.url, **UPGRADE).status == 101
    assert server.asked == {"bind 127.0.0.1"}


def test_only_a_classroom_may_listen_beyond_loopback(monkeypatch):
    monkeypatch.setattr(serving, "settings", lambda: {"server.address": "0.0.0.0"})
    monkeypatch.setattr(serving, "keep_values_out_of_logs", lambda: pytest.fail("it went on to start"))
    run = gravida("serve", "--no-browser")
    assert run.code == 2
    assert "--classroom" in run.err


def test_a_fault_is_logged_without_the_patient_wherever_it_happens(browser, server):
    with browser.new_page() as page:
        page.goto(server.entrance)
        for place in PLACES:
            before = len(server.log)
            page.get_by_role("button", name=f"In {place}").click()
            for _ in range(300):
                if "ValueError" in server.log[before:] or "UserWarning" in server.log[before:]:
                    break
                page.wait_for_timeout(50)
            else:
                pytest.fail(f"nothing was logged of a fault in {place}")
            if place in ("the page", "a fragment", "a callback"):
                expect(page.get_by_text("Your work is kept.").last).to_be_visible()
            assert "Patient-4711" not in page.content()
        page.get_by_role("button", name="Back to the page").last.click()
        expect(page.get_by_text("Your work is kept.")).to_have_count(0)
        expect(page.get_by_role("heading", name="Faults")).to_be_visible()
    assert "Patient-4711" not in server.log
    assert server.log.count(", in fail\n") == len(PLACES) - 1


def test_large_downloads_that_differ_in_one_cell_are_not_mixed_up(browser, server):
    with visit(browser, server) as hers, visit(browser, server) as another:
        enter(another, {"One cell": "2"})
        assert [download(page, "A large file").strip(b"0") for page in (hers, another)] == [b"1", b"2"]
    assert server.request("/media/none.csv").getheader("Cache-Control") == "no-store"
