from http.client import HTTPConnection

import pytest

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def get(server, path="/", **headers):
    connection = HTTPConnection("127.0.0.1", server.port)
    try:
        connection.request("GET", path, headers=headers)
        return connection.getresponse()
    finally:
        connection.close()


def test_pages_may_fetch_nothing_from_elsewhere(server):
    assert get(server).getheader("Content-Security-Policy").startswith("default-src 'self' data: blob:;")


def test_a_foreign_host_is_refused(server):
    assert get(server, Host="clinic.invalid").status == 400


@pytest.mark.parametrize("origin", ["http://localhost:1", "http://127.0.0.1:1"])
def test_another_local_sites_page_is_refused(server, origin):
    assert get(server, Origin=origin).status == 403
    assert get(server, "/_stcore/stream", Origin=origin, **UPGRADE).status == 403
    assert get(server, "/_stcore/stream", Origin=server.url, **UPGRADE).status == 101
