"""Two members of staff and a lead, who sign in through a mock of their hospital's provider."""

import json
import subprocess
import time
from hashlib import sha256
from html import unescape
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from gravida.clinical.invented import INVENTED_WOMEN
from gravida.storage.ready.examples import ready_example
from gravida.storage.saved.files import to_bytes
from tests.browser.clinic import enter
from tests.browser.driving import GRAVIDA, open_page, upload
from tests.browser.student import student
from tests.browser.unit import Desk, at_a_desk, provider, sample, sign_in, unit_server

GUARDED = [
    ("GET", "/favicon.png"),
    ("GET", "/index.html"),
    ("GET", "/static/js/index.js"),
    ("GET", "/media/list.csv"),
    ("GET", "/component/a/index.html"),
    ("GET", "/_stcore/bidi-components/a/b.js"),
    ("GET", "/_stcore/health"),
    ("GET", "/auth/login"),
    ("GET", "/session"),
    ("POST", "/session/active"),
    ("PUT", "/_stcore/upload_file/session/file"),
]
IDLE_SECONDS = 9
WOMAN = next(iter(INVENTED_WOMEN.values()))
HER_COHORT = "weight,affected\n" + "".join(f"{50 + n},{n % 4 == 0:d}\n" for n in range(40))


@pytest.fixture(scope="module")
def issuer(tmp_path_factory):
    with provider(tmp_path_factory.mktemp("provider")) as started:
        yield started


@pytest.fixture(scope="module")
def server(tmp_path_factory, issuer):
    with unit_server(tmp_path_factory.mktemp("unit"), issuer, script="freeing.py") as started:
        yield started


@pytest.fixture(scope="module")
def analysis():
    return to_bytes(ready_example("opt-trial").fitted().chosen)


def desk_of(page, server):
    (cookie,) = [cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "gravida"]
    return Desk(server.port, server.url, {"Cookie": f"gravida={cookie}"})


def assert_reaches_nothing(desk, *more):
    assert {desk.request(path, method).status_code for method, path in [*GUARDED, *more]} == {401}
    assert desk.request("/assess").headers["location"] == f"{desk.url}/sign-in?to=/assess"
    with pytest.raises(InvalidStatus, match="401"), student(desk):
        pass


def wait_until(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def poll(tab, desk, seconds):
    """As a page does by itself, with nobody there."""
    for _ in range(2 * seconds):
        tab.open("")
        desk.request("/session")
        time.sleep(0.5)


def assessed(midwife):
    """What Assess sends to her browser about one woman."""
    midwife.fill(**WOMAN)
    (form,) = [part for part in midwife.shown("bidi_component") if part.component_name == "visit"]
    return json.loads(form.json)


def wait_for_model(midwife, desk):
    def is_open():
        desk.request("/session/active", "POST")
        midwife.open("assess")
        return "version 1" in midwife.text

    wait_until(is_open)


def import_analysis(page, name, content):
    upload(page, f"{name}.gravida", content)
    page.get_by_role("button", name="Import it").click()
    expect(page.get_by_role("button", name="Export")).to_be_visible()


def test_only_staff_with_a_verified_address_get_in(server):
    assert_reaches_nothing(server.desk())
    assert server.desk().request("/health").text == "ok"
    assert server.desk().request("/oauth2callback?code=1&state=2").status_code == 400
    for claims in (
        {"email": "visitor@elsewhere.example"},
        {"email": "lead@hospital.example", "email_verified": False},
        {"email": "alice"},
    ):
        answer, cookies = server.try_to_sign_in("visitor", **claims)
        assert (answer.status_code, "gravida" in cookies) == (403, False)
    assert [line["why"] for line in server.audit() if line["event"] == "refused"] == [
        "not staff",
        "unverified",
        "no address",
    ]


def test_the_next_person_at_the_desk_reaches_nothing_of_the_last_ones(browser, server, analysis):
    with at_a_desk(browser, server, "first", "/cohort") as page:
        with page.expect_request(lambda request: request.method == "PUT") as uploading:
            upload(page, "Patient-4711.csv", HER_COHORT.encode())
        wait_until(lambda: [*server.folder_of("first").glob("work/*/*.table")])
        open_page(page, "Library")
        import_analysis(page, "Patient-4711", analysis)
        expect(page.get_by_role("button", name="Publish")).to_have_count(0)
        with page.expect_download() as download:
            page.get_by_role("button", name="Export").click()
        assert download.value.path().read_bytes() == analysis
        file, place = urlsplit(download.value.url).path, urlsplit(uploading.value.url).path

        first, second = desk_of(page, server), server.desk("second")
        assert (second.request(file).status_code, first.request(file, "HEAD").status_code) == (404, 200)
        assert second.request(place, "DELETE").status_code == 404
        with student(second) as colleague:
            for name in ("", "library"):
                colleague.open(name)
                assert "4711" not in colleague.text

        open_page(page, "Assess")
        enter(page, {"Weight": "87.3"})
        other_tab = page.context.new_page()
        other_tab.goto(f"{server.url}/library")
        expect(other_tab.get_by_role("button", name="Export")).to_be_visible()
        freed = server.log.count("FREED Workspace")
        page.get_by_role("button", name="Sign out").click()
        for tab in (page, other_tab):
            expect(tab.get_by_role("heading", name="You are signed out")).to_be_visible()
        assert_reaches_nothing(first, ("GET", file))
        wait_until(lambda: server.log.count("FREED Workspace") >= freed + 2 and "FREED upload" in server.log)

        page.get_by_role("link", name="Sign in").click()
        sign_in(page, server, "second")
        expect(page.get_by_role("button", name="Carry on")).to_have_count(0)
        open_page(page, "Assess")
        expect(page.get_by_role("textbox", name="Weight").first).to_have_value("")
    assert [*server.folder_of("second").iterdir()] == []
    entered, exported, left = server.audit("first")
    assert (entered["event"], left["event"]) == ("signed in", "signed out")
    assert exported["sha256"] == sha256(analysis).hexdigest()
    assert "4711" not in (server.data / "audit.log").read_text()


def test_a_leads_policy_and_model_reach_staff_and_survive_a_restore(browser, server, analysis, tmp_path):
    desk = server.desk("second")
    with at_a_desk(browser, server, "lead", "/library") as lead, student(desk) as midwife:
        import_analysis(lead, "Ours", analysis)
        lead.get_by_role("button", name="Publish").click()
        lead.get_by_role("button", name="Publish it").click()
        expect(lead.get_by_text("Version 1")).to_be_visible()
        open_page(lead, "Assess")
        lead.get_by_role("button", name="Follow NICE").click()
        expect(lead.get_by_role("button", name="Policy and units: NICE")).to_be_visible()
        *_, published, policy = server.audit("lead@")
        versions = f"policy {policy['version']}, the unit's model version 1 ({published['fingerprint']})"

        wait_for_model(midwife, desk)
        assert not any("Policy" in label for label in midwife.labels("button"))
        shown = assessed(midwife)
        assert all(versions in unescape(shown[page]) for page in ("note", "record", "handout"))
        (similar,) = [part for part in shown["result"].split("<figure>") if "women of OPT" in part]
        assert " of 20</b>" in similar
        assert "<circle" not in similar.partition("</figure>")[0]
        risks = next(line for line in shown["note"].splitlines() if line.startswith("Risks"))

        enter(lead, {"Weight": "70"})
        for button in ("Copy the note", "Print for her"):
            with lead.expect_response("**/session/exported/*"):
                lead.get_by_role("button", name=button).click()
        assert [line["what"] for line in server.audit("lead@")[-2:]] == ["copy", "printout"]

        open_page(lead, "Clinic list")
        upload(lead, "list.csv", b"Age (years),BP (mmHg)\n30,170/112\n")
        expect(lead.get_by_text("The unit's model is left out")).to_be_visible()
        expect(lead.locator(".clinic-list")).to_contain_text("URGENT")

        open_page(lead, "Library")
        lead.get_by_role("button", name="Withdraw").click()
        lead.get_by_role("button", name="Withdraw it").click()
        lead.get_by_text("Other versions").click()
        assert "version 1" not in assessed(midwife)["note"]
        lead.get_by_role("button", name="Go back to version 1").click()
        expect(lead.get_by_text("In use", exact=True)).to_be_visible()
        for page in ("cohort", "models", "network", "report", "library"):
            midwife.open(page)
            assert ("OPT" in midwife.text, midwife.shown("download_button")) == (False, [])

    here = {"/var/backups": tmp_path}
    back_up = sample("sh", "--create", here | {"/var/lib gravida": f"{server.folder} data"})
    here |= {"/var/lib/gravida": tmp_path / "data", "/var/lib": tmp_path, "systemctl": ":"}
    (tmp_path / "data").mkdir()
    subprocess.run(["sh", "-ec", back_up + sample("sh", "--extract", here)], check=True)
    with unit_server(tmp_path, server.issuer, f"idle_minutes = {IDLE_SECONDS / 60}") as restored:
        with student(desk := restored.desk("second")) as midwife:
            wait_for_model(midwife, desk)
            assert all(line in assessed(midwife)["note"] for line in (versions, risks))
        assert_an_idle_desk_is_cleared(browser, restored)


def assert_an_idle_desk_is_cleared(browser, server):
    with at_a_desk(browser, server, "first", "/assess") as page:
        desk = desk_of(page, server)
        with page.expect_response("**/session/active") as heard:
            page.get_by_role("textbox", name="Weight").first.fill("87.3")
        assert heard.value.json()["seconds_left"] == pytest.approx(IDLE_SECONDS, abs=0.5)
        with student(desk) as tab, pytest.raises(ConnectionClosed):
            poll(tab, desk, 3 * IDLE_SECONDS)
        expect(page.get_by_role("heading", name="You are signed out")).to_be_visible()
        assert_reaches_nothing(desk)
        assert server.audit("first")[-1]["event"] == "timed out"


def test_the_forest_is_compiled_before_anyone_asks_for_one(tmp_path, issuer, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(cache := tmp_path / "cache"))
    with unit_server(tmp_path, issuer):
        wait_until(lambda: any(cache.rglob("*add_leaves*.nbc")))
    compiled = set(cache.rglob("*.nbc"))
    (tmp_path / "cohort.csv").write_text(HER_COHORT)
    fit = "validate cohort.csv --outcome affected --predictors weight --model forest --repeats 1"
    subprocess.run([GRAVIDA, *fit.split()], cwd=tmp_path, check=True)
    assert set(cache.rglob("*.nbc")) == compiled
