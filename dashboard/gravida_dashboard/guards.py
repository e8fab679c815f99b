"""What stands between a request and Streamlit."""

from collections.abc import Sequence

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gravida_dashboard.classroom import is_classroom

# The browser may fetch nothing from elsewhere, whatever a column's name makes it try.
CONTENT_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; form-action 'self'; frame-ancestors 'self'; base-uri 'self'"
)


def guards(hosts: Sequence[str]) -> list[Middleware]:
    return [Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False), Middleware(Gate)]


class Gate:
    """Refuses a classroom's uploads, and another site's page before Streamlit looks up its own address."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update({"Content-Security-Policy": CONTENT_POLICY, "Referrer-Policy": "no-referrer"})
                if scope["path"].startswith("/media/"):
                    # A download is patient data, and the browser's cache outlives the visit.
                    headers["Cache-Control"] = "no-store"
            await send(message)

        if (refusal := _refusal(scope)) is None:
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(refusal, status_code=403)(scope, receive, send)


def _refusal(scope: Scope) -> str | None:
    headers = Headers(raw=scope.get("headers", []))
    if headers.get("origin") not in (None, f"http://{headers.get('host')}"):
        return "Foreign origin"
    if is_classroom() and scope.get("method", "GET") not in ("GET", "HEAD"):
        return "Uploading is off in the classroom"
    return None
