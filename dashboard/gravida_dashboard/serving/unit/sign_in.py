"""The addresses that need no session. Authlib speaks OpenID Connect, and checks every token."""

import logging
import secrets
import ssl
from collections.abc import Mapping
from typing import Any

from authlib.integrations.starlette_client import OAuth, OAuthError, StarletteOAuth2App
from httpx2 import HTTPError
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route, Router

from gravida.errors import InputError
from gravida.reporting.templates import render
from gravida.storage import audit
from gravida.storage.people import acting_as, data_folder
from gravida_dashboard.navigation import PAGES
from gravida_dashboard.serving.unit.sessions import Session, Sessions
from gravida_dashboard.serving.unit.settings import Unit

START, CALLBACK, SIGNED_OUT = "/sign-in", "/oauth2callback", "/signed-out"
PAGE_PATHS = ("/", *(f"/{page.name}" for page in PAGES))
PROVIDER_SECONDS = 5
SIGNING_IN_SECONDS = 10 * 60
NOTICES = {
    "signed out": (
        200,
        "You are signed out",
        "The woman on screen has been cleared. Your research work is kept.",
    ),
    "provider down": (
        503,
        "The hospital's sign-in is not answering",
        "Gravida lets nobody in without it. Try again in a few minutes, and tell IT if it goes on.",
    ),
    "failed": (
        400,
        "Signing in did not finish",
        "It was cancelled, or took too long. If it happens again, tell IT.",
    ),
    "not staff": (403, "You do not have access", "Ask one of the unit's leads to have you added."),
    "unverified": (
        403,
        "You do not have access",
        "The hospital's sign-in did not confirm that your e-mail address is verified. Please tell IT.",
    ),
    "no address": (
        403,
        "You do not have access",
        "The hospital's sign-in did not give Gravida your e-mail address. Please tell IT.",
    ),
    "no log": (503, "Gravida cannot write to its disk", "It lets nobody in until it can. Please tell IT."),
}


class SignIn:
    def __init__(self, unit: Unit, sessions: Sessions) -> None:
        self.unit, self.sessions = unit, sessions
        # With this prefix, browsers let no other host of the hospital's set the cookie.
        self._cookie = "__Host-gravida" if unit.is_encrypted else "gravida"
        # The system's own authorities, among which a hospital puts its own.
        self._tls = ssl.create_default_context()
        routes = [
            Route(START, self._start),
            Route(CALLBACK, self._finish),
            Route(SIGNED_OUT, self._signed_out),
        ]
        self.app = SessionMiddleware(
            Router(routes),
            secrets.token_hex(32),
            session_cookie=f"{self._cookie}-signing-in",
            max_age=SIGNING_IN_SECONDS,
            https_only=unit.is_encrypted,
        )

    def session_of(self, request: HTTPConnection) -> Session | None:
        return self.sessions.find(request.cookies.get(self._cookie))

    def _client(self) -> StarletteOAuth2App:
        """A new one asks the provider afresh, and so finds out that it is down before she is sent there."""
        provider = self.unit.sign_in
        return OAuth().register(
            "hospital",
            client_id=provider.client_id,
            client_secret=provider.client_secret,
            server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={
                "scope": " ".join(("openid", "email", *provider.extra_scopes)),
                "code_challenge_method": "S256",
                "timeout": PROVIDER_SECONDS,
                "verify": self._tls,
            },
        )

    async def _start(self, request: Request) -> Response:
        page = request.query_params.get("to")
        request.session["to"] = page if page in PAGE_PATHS else "/"
        try:
            # At a shared desk, the provider may still remember the last person.
            return await self._client().authorize_redirect(
                request, self.unit.address + CALLBACK, prompt="login"
            )
        except Exception as error:
            return _failure("provider down", error)

    async def _finish(self, request: Request) -> Response:
        try:
            claims = await self._claims(request)
        except HTTPError as error:
            return _failure("provider down", error)
        except Exception as error:
            return _failure("failed", error)
        if earlier := self.session_of(request):
            self.sessions.end(earlier, "signed out")
        try:
            return self._admit(claims, request.session.pop("to", "/"))
        except (InputError, OSError) as error:
            return _failure("no log", error)

    async def _claims(self, request: Request) -> Mapping[str, Any]:
        client, issuer = self._client(), self.unit.sign_in.issuer.rstrip("/")
        expected = {
            "iss": {"essential": True, "values": [issuer, f"{issuer}/"]},
            "aud": {"essential": True, "value": self.unit.sign_in.client_id},
        }
        token = await client.authorize_access_token(request, claims_options=expected)
        claims = token["userinfo"]
        lacks_groups = self.unit.staff.groups and self.unit.sign_in.groups_claim not in claims
        # Some providers put little more than the subject in the token.
        if ("email" not in claims or lacks_groups) and "userinfo_endpoint" in client.server_metadata:
            more = await client.userinfo(token=token)
            # An address and the word that it is verified must come from one place.
            if "email" in claims:
                more.pop("email_verified", None)
            return {**more, **claims} if more.get("sub") == claims["sub"] else claims
        return claims

    def _admit(self, claims: Mapping[str, Any], page: str) -> Response:
        person = self.unit.person(claims, session=secrets.token_hex(16))
        with acting_as(person):
            if not self.unit.admits(claims):
                audit.record("refused", why=(why := self.unit.why_refused(claims)))
                return _notice(why)
            data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        response = RedirectResponse(self.unit.address + page, status_code=303)
        cookie = self.sessions.begin(person).cookie
        # A strict cookie would be withheld on the way back from the provider.
        response.set_cookie(
            self._cookie, cookie, httponly=True, samesite="lax", secure=self.unit.is_encrypted
        )
        return response

    async def _signed_out(self, request: Request) -> Response:
        """Never said to someone who is still signed in."""
        return RedirectResponse(self.unit.address, 303) if self.session_of(request) else _notice("signed out")


def _failure(notice: str, error: Exception) -> Response:
    """IT is told the kind of fault, but no text that may hold a code or a token."""
    code = f" {str(error.error)[:40]!r}" if isinstance(error, OAuthError) else ""
    cause = f": {error}" if isinstance(error, InputError) else ""
    logging.getLogger("gravida").warning("Signing in failed: %s%s%s", type(error).__name__, code, cause)
    return _notice(notice)


def _notice(name: str) -> Response:
    status, heading, text = NOTICES[name]
    return HTMLResponse(render("notice.html", heading=heading, text=text, start=START), status)
