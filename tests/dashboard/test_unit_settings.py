import pytest

from gravida_dashboard.serving.unit import server
from gravida_dashboard.serving.unit.settings import SECRET_VARIABLE, load_unit
from tests.cli.commands import gravida

TOP = 'address = "https://gravida.hospital.example"\nleads = ["Kim@hospital.example"]\n'
SIGN_IN = '[sign_in]\nissuer = "https://login.hospital.example"\nclient_id = "g"\nclient_secret = "hush"\n'
STAFF = (
    '[staff]\naddresses = ["locum@agency.example"]\ndomains = ["hospital.example"]\ngroups = ["maternity"]\n'
)


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.delenv(SECRET_VARIABLE, raising=False)
    monkeypatch.setattr(server, "require_free", lambda *_: pytest.fail("it went on to start"))

    def write(text):
        (tmp_path / "unit.toml").write_text(text)
        return tmp_path / "unit.toml"

    return write


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (TOP, "[sign_in]"),
        (TOP + SIGN_IN.replace('client_secret = "hush"', ""), SECRET_VARIABLE),
        (TOP + SIGN_IN.replace('"hush"', '["hush"]'), "client_secret"),
        (TOP + SIGN_IN.replace("https", "http"), "issuer must start with https"),
        (TOP.replace("https", "http") + SIGN_IN, "address must start with https"),
        (TOP.replace("https://gravida", "http://127.0.0.1") + SIGN_IN, "address must start with https"),
        (TOP.replace('example"\n', 'example/gravida"\n') + SIGN_IN, "no path"),
        (
            TOP.replace("https://gravida.hospital.example", "http://localhost")
            + 'listen = "192.0.2.7"\n'
            + SIGN_IN,
            "loopback",
        ),
        (TOP.replace('"Kim@hospital.example"', "") + SIGN_IN, "leads is empty"),
        (TOP + "idle_minutes = 60\n" + SIGN_IN, "idle_minutes"),
        (TOP + SIGN_IN + '[staff]\ndomain = ["hospital.example"]', "staff.domain is not a setting"),
        (TOP + SIGN_IN + '[staff]\ndomains = "hospital.example"', "must be a list"),
        (TOP + SIGN_IN + '[staff]\ndomains = [""]', "staff.domains"),
        (SIGN_IN + "hush", "TOML"),
    ],
)
def test_an_unsafe_or_unclear_file_stops_the_start_and_never_shows_the_secret(written, text, named):
    run = gravida("serve", "--unit", written(text))
    assert run.code == 2
    assert named in run.err
    assert "hush" not in run.err


def test_the_defaults_and_a_secret_from_the_environment(written, monkeypatch):
    monkeypatch.setenv(SECRET_VARIABLE, "from outside")
    unit = load_unit(written(TOP.replace('example"\n', 'EXAMPLE:443/"\n') + SIGN_IN))
    assert (unit.address, str(unit.listen), unit.port) == (
        "https://gravida.hospital.example",
        "127.0.0.1",
        8501,
    )
    assert (unit.idle_minutes, unit.sign_in.client_secret) == (15, "from outside")


@pytest.mark.parametrize(
    ("more", "claims", "role"),
    [
        ("", {"email": "KIM@hospital.example", "email_verified": True}, "lead"),
        ("", {"email": "midwife@hospital.example", "email_verified": True, "groups": ["maternity"]}, None),
        (STAFF, {"email": "midwife@hospital.example", "email_verified": "true"}, "staff"),
        (STAFF, {"email": "locum@agency.example", "email_verified": True}, "staff"),
        (STAFF, {"email": "other@agency.example", "email_verified": True, "groups": "non-maternity"}, None),
        (STAFF, {"email": "midwife@not-hospital.example", "email_verified": True}, None),
        (STAFF, {"email": "hospital.example", "email_verified": True}, None),
        (STAFF, {"email": "\N{KELVIN SIGN}im@hospital.example", "email_verified": True}, None),
        (STAFF, {"email": "kim@hospital.example", "email_verified": False}, None),
        (STAFF, {"email": "kim@hospital.example", "email_verified": "false"}, None),
        (STAFF, {"email": "kim@hospital.example"}, "lead"),
        (STAFF, {"email": "kim@hospital.example", "email_verified": False, "groups": ["maternity"]}, "staff"),
        ("addresses_are_verified = false", {"email": "kim@hospital.example"}, None),
        ("addresses_are_verified = false", {"email": "kim@hospital.example", "email_verified": True}, "lead"),
    ],
)
def test_who_may_enter(written, more, claims, role):
    unit, claims = load_unit(written(TOP + SIGN_IN + more)), claims | {"iss": "issuer", "sub": "1"}
    assert (unit.admits(claims), unit.person(claims, "").is_lead) == (role is not None, role == "lead")
