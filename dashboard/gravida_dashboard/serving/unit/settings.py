"""The unit's file: where the server is, who may enter, and how they sign in. Any doubt stops the start."""

import os
import tomllib
from collections.abc import Mapping
from ipaddress import IPv4Address, ip_address
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from gravida.errors import InputError
from gravida.storage.people import Person

SECRET_VARIABLE = "GRAVIDA_CLIENT_SECRET"
USUAL_PORT = 8501
IDLE_MINUTES = 15
PROBLEMS = {
    "missing": "is missing",
    "extra_forbidden": "is not a setting",
    "tuple_type": 'must be a list, such as ["one", "another"]',
    "model_type": "must be a section",
    "too_short": "is empty",
    "string_too_short": "is empty",
}


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def _encrypted(address: str) -> str:
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or "@" in parts.netloc:
        raise ValueError("must be a web address that starts with https://")
    if parts.scheme == "http" and not is_loopback(parts.hostname):
        raise ValueError("must start with https://, since others on the network can read plain HTTP")
    return address


def _origin(address: str) -> str:
    """As a browser writes it."""
    parts = urlsplit(_encrypted(address))
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise ValueError("must have no path: give Gravida a host name of its own")
    usual_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.lower().removesuffix(usual_port)}"


def _email(address: str) -> str:
    name, _, domain = address.strip().rpartition("@")
    if not (name and domain and address.isascii()) or "*" in address:
        raise ValueError("must hold whole e-mail addresses")
    return address.strip().lower()


def _domain(domain: str) -> str:
    name = domain.strip().lower().removeprefix("@")
    if not name or set(name) & set("@*/ "):
        raise ValueError("must hold whole domains, such as hospital.example")
    return name


Text = Annotated[str, Field(min_length=1)]
Emails = tuple[Annotated[str, AfterValidator(_email)], ...]


class Section(BaseModel):
    # A misspelt setting must not pass for a default.
    model_config = ConfigDict(extra="forbid", frozen=True)


class Staff(Section):
    addresses: Emails = ()
    domains: tuple[Annotated[str, AfterValidator(_domain)], ...] = ()
    groups: tuple[Text, ...] = ()


class Provider(Section):
    issuer: Annotated[str, AfterValidator(_encrypted)]
    client_id: Text
    client_secret: Text = Field(repr=False)
    extra_scopes: tuple[Text, ...] = ()
    groups_claim: Text = "groups"
    addresses_are_verified: bool = True
    """Where the provider sends no `email_verified`, as a directory whose addresses IT sets does not."""


class Unit(Section):
    address: Annotated[str, AfterValidator(_origin)]
    leads: Emails = Field(min_length=1)
    sign_in: Provider
    staff: Staff = Staff()
    listen: IPv4Address = IPv4Address("127.0.0.1")
    idle_minutes: float = Field(IDLE_MINUTES, gt=0, le=IDLE_MINUTES)

    @property
    def is_encrypted(self) -> bool:
        return self.address.startswith("https:")

    @property
    def port(self) -> int:
        """With plain HTTP there is no proxy, so browsers come straight to the address's own."""
        return USUAL_PORT if self.is_encrypted else urlsplit(self.address).port or 80

    def person(self, claims: Mapping[str, Any], session: str) -> Person:
        address = self.verified_address(claims)
        name = address or f"subject {claims['sub']}"
        return Person(claims["iss"], claims["sub"], name, address in self.leads, session)

    def admits(self, claims: Mapping[str, Any]) -> bool:
        address, groups = self.verified_address(claims), claims.get(self.sign_in.groups_claim)
        groups = groups if isinstance(groups, list) else [groups]
        return (
            address in (*self.leads, *self.staff.addresses)
            or address.rpartition("@")[2] in self.staff.domains
            or any(group in self.staff.groups for group in groups)
        )

    def why_refused(self, claims: Mapping[str, Any]) -> str:
        if self.verified_address(claims):
            return "not staff"
        return "unverified" if self.verified_address({**claims, "email_verified": True}) else "no address"

    def verified_address(self, claims: Mapping[str, Any]) -> str:
        """Empty unless the provider vouches for it. Some write their yes as text."""
        address = claims.get("email")
        verified = claims.get("email_verified", self.sign_in.addresses_are_verified) in (True, "true")
        # Lower case would turn some other alphabets' letters into a colleague's.
        is_address = isinstance(address, str) and address.isascii() and "@" in address
        return str(address).lower() if verified and is_address else ""


def load_unit(path: Path) -> Unit:
    try:
        written = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"'{path}' could not be opened: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"'{path}' is not a TOML file in UTF-8: {error}.") from None
    if isinstance(written.get("sign_in"), dict) and (secret := os.environ.get(SECRET_VARIABLE)):
        written["sign_in"]["client_secret"] = secret
    try:
        unit = Unit.model_validate(written)
    except ValidationError as error:
        raise InputError(f"'{path}' cannot be used. {' '.join(map(_describe, error.errors()))}") from None
    if not (unit.is_encrypted or unit.listen.is_loopback):
        raise InputError(
            f"'{path}' cannot be used. To listen beyond loopback, address must start with https://."
        )
    return unit


def _describe(problem: Mapping[str, Any]) -> str:
    """Without the value, which may be the secret."""
    setting = ".".join(part for part in problem["loc"] if isinstance(part, str))
    if (setting, problem["type"]) == ("sign_in", "missing"):
        return "It needs a [sign_in] section with issuer, client_id and client_secret."
    if (setting, problem["type"]) == ("sign_in.client_secret", "missing"):
        return f"{setting} is missing, and the variable {SECRET_VARIABLE} is not set."
    said = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{setting} {PROBLEMS.get(problem['type'], said)}."
