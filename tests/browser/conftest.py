import pytest

from tests.browser.driving import chromium, dashboard, visit


@pytest.fixture(scope="session")
def server():
    with dashboard() as started:
        yield started


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser, server):
    with visit(browser, server) as opened:
        yield opened
