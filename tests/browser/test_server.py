"""The server's guards, on a mock network, and with a Start page that fails on request."""

import pytest
from playwright.sync_api import expect

from gravida_dashboard import server as serving
from tests.browser.clinic import enter
from tests.browser.driving import visit, watched
from tests.browser.test_clinic import download
from tests.dashboard.commands import gravida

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
        page.goto(server.url)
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
