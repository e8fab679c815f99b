"""Starting the dashboard, closed to everything but this machine's own browser."""

import socket
import tomllib
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gravida.errors import InputError
from gravida_dashboard import app

LOCAL_HOSTS = ("localhost", "127.0.0.1")
# The browser may fetch nothing from elsewhere, whatever a column's name makes it try.
CONTENT_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; form-action 'self'; frame-ancestors 'self'; base-uri 'self'"
)


class SameOriginOnly:
    """Refuses requests that another site's page makes, before Streamlit can look up its own address."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = {"Content-Security-Policy": CONTENT_POLICY, "Referrer-Policy": "no-referrer"}
                MutableHeaders(scope=message).update(policy)
            await send(message)

        headers = Headers(raw=scope.get("headers", []))
        if headers.get("origin") in (None, f"http://{headers.get('host')}"):
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse("Foreign origin", status_code=403)(scope, receive, send)


def settings() -> dict[str, Any]:
    """The packaged config.toml, which Streamlit would ignore outside the project's folder."""
    return dict(_dotted(tomllib.loads(files("gravida_settings").joinpath("config.toml").read_text("utf-8"))))


def _dotted(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in section.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def serve(port: int | None, open_browser: bool) -> None:
    config: dict[str, Any] = settings() | {"server.headless": not open_browser}
    if port is not None:
        _require_free(config["server.address"], port)
        config["server.port"] = port
    guards = [
        Middleware(TrustedHostMiddleware, allowed_hosts=LOCAL_HOSTS, www_redirect=False),
        Middleware(SameOriginOnly),
    ]
    st.App(app.main, middleware=guards, lifespan=_loading_libraries).run(config=config)


@asynccontextmanager
async def _loading_libraries(_: st.App) -> AsyncIterator[None]:
    # Not sooner: the views register their components with the running server.
    app.LIBRARIES.start()
    yield


def _require_free(address: str, port: int) -> None:
    try:
        socket.create_server((address, port)).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"Port {port} cannot be used ({error}). Choose another with --port.") from None
