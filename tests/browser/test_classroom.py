"""The classroom, on a mock network where every address that it binds is loopback."""

import psutil
import pytest
from playwright.sync_api import expect

from gravida.clinical.invented import INVENTED_WOMEN
from gravida.errors import InputError
from gravida.spec.spec import Fitting
from gravida_dashboard import context
from gravida_dashboard.serving import server as serving
from gravida_dashboard.state.workspace import Workspace
from tests.browser.driving import PHONE, fit_example, open_page, visit, watched
from tests.browser.student import student
from tests.browser.test_server import UPGRADE
from tests.cli.commands import gravida


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lectern")
    cohort, saved = folder / "cohort.csv", folder / "data/analyses/Private.gravida"
    saved.parent.mkdir(parents=True)
    cohort.write_text("x,ill\n" + "".join(f"{i % 17},{int(i % 3 == 0)}\n" for i in range(90)))
    options = ("--outcome", "ill", "--predictors", "x", "--model", "logistic", "--repeats", 1)
    assert gravida("validate", cohort, *options, "--save", saved).code == 0
    with watched("serve", "--classroom", "--no-browser", folder=folder) as started:
        yield started


@pytest.fixture
def closed(monkeypatch):
    """So that a classroom opened in this process ends with the test."""
    monkeypatch.setattr(context, "_current", context.Context())


def test_it_prints_the_address_to_share_without_asking_the_network(server):
    assert f"Share with the class: http://192.0.2.7:{server.port}\n" in server.log
    assert server.asked == {"bind 0.0.0.0"}


def test_it_needs_no_key_and_writes_none(server):
    assert server.key is None
    assert server.knock().status == 200
    assert [path.name for path in (server.folder / "data").iterdir()] == ["analyses"]


@pytest.mark.parametrize("name", ["192.0.2.7", "lectern", "lectern.local", "localhost"])
def test_this_computers_names_are_answered(server, name):
    host = f"{name}:{server.port}"
    assert server.request("/_stcore/stream", Host=host, Origin=f"http://{host}", **UPGRADE).status == 101
    assert server.request("/_stcore/stream", Host=host, Origin="http://192.0.2.8", **UPGRADE).status == 403
    assert server.asked == {"bind 0.0.0.0"}


@pytest.mark.parametrize("name", ["192.0.2.8", "198.51.100.7", "lectern.invalid"])
def test_other_names_are_refused(server, name):
    assert server.request(Host=name).status == 400


def test_the_upload_route_is_shut_even_with_a_valid_token(server):
    cookie = server.request("/_stcore/health").getheader("Set-Cookie").partition(";")[0]
    headers = {"Cookie": cookie, "X-Xsrftoken": cookie.partition("=")[2]}
    assert server.request("/_stcore/upload_file/session/file", "PUT", **headers).status == 403


def test_no_address_leads_to_uploads_the_library_or_heavy_work(server):
    with student(server) as her:
        for page in ("cohort", "clinic_list", "library", "report", "studies"):
            her.open(page)
            assert her.shown("heading")[0].body == "Gravida"
        assert set(her.pages) == {"Start", "Assess", "Models", "Threshold", "Network", "Lessons"}
        assert "this computer" not in her.text
        her.open("assess")
        assert her.shown("selectbox")[0].options == ["No local model"]
        her.open("")
        her.click("OPT trial")
        assert her.labels("button") == []
        assert "Second cohort" not in str(her.elements)


@pytest.mark.parametrize("example", ["OPT trial", "Simulated"])
def test_the_examples_are_ready_at_once(server, example):
    with student(server) as her:
        her.open("network")
        assert her.labels("page_link") == ["Pick an example"]
        her.open("")
        her.click(example)
        assert "AUROC (95% interval)" in her.text
        for page in ("threshold", "network"):
            her.open(page)
            assert her.shown("bidi_component")


def test_each_students_state_is_her_own(server):
    with student(server) as her, student(server) as another:
        for each in (her, another):
            each.open("")
        her.click("OPT trial")
        another.open("models")
        assert "AUROC" not in another.text
        for each in (her, another):
            each.open("assess")
        her.fill(age="47")
        another.click(list(INVENTED_WOMEN)[-1])
        assert ["47 years" in each.text for each in (her, another)] == [True, False]
        assert ["most similar women" in each.text for each in (her, another)] == [True, False]
        assert "off in the classroom" not in her.text


def test_a_phone_goes_from_start_to_the_lessons_and_an_example(browser, server):
    with visit(browser, server, PHONE) as page:
        page.get_by_role("button", name="Open the lessons").click()
        page.get_by_role("button", name="Link", exact=True).click()
        link = page.get_by_role("textbox", name="Link to this lesson")
        expect(link).to_have_value(f"http://192.0.2.7:{server.port}/lessons?lesson=accuracy&prevalence=2.4")
        open_page(page, "Assess")
        for name, rule in (("Twins", "ACOG"), ("hypertension last", "NICE")):
            page.get_by_role("button", name=name).click()
            expect(page.locator(".aspirin [data-code=offer] .rule").first).to_have_text(rule)
        open_page(page, "Start")
        fit_example(page)


def test_the_workspace_refuses_what_no_page_offers(closed):
    context.open_classroom(["192.0.2.7"])
    space = Workspace()
    for attempt in (
        lambda: space.read_upload(b"a,b\n1,2\n", "ward.csv"),
        lambda: space.fit(Fitting()),
        lambda: space.carry_on("0123"),
        lambda: space.start("importance", None, "Shuffling", print),
    ):
        with pytest.raises(InputError, match="is off in the classroom"):
            attempt()


def test_without_a_network_it_says_so(closed, monkeypatch):
    monkeypatch.setattr(psutil, "net_if_addrs", dict)
    monkeypatch.setattr(serving, "keep_values_out_of_logs", lambda: pytest.fail("it went on to start"))
    run = gravida("serve", "--classroom", "--no-browser")
    assert run.code == 2
    assert "on no network" in run.err
