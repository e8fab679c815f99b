"""What stands between a request and Streamlit."""

from collections.abc import Sequence
from hashlib import sha256
from urllib.parse import quote, urlencode

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gravida_dashboard.context import context
from gravida_dashboard.serving.key import Key

# The browser may fetch nothing from elsewhere, whatever a column's name makes it try.
CONTENT_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; form-action 'self'; frame-ancestors 'self'; base-uri 'self'"
)
LOCAL_HOSTS = ("localhost", "127.0.0.1")
KEY_PARAMETER = "key"
# The longest that browsers keep a cookie.
COOKIE_SECONDS = 400 * 24 * 60 * 60
NO_KEY = "Gravida needs its key. Open the whole address that it printed in the terminal where you started it."
NOT_CACHED = {"Cache-Control": "no-store"}


def guards(hosts: Sequence[str], key: Key | None) -> list[Middleware]:
    """Only a classroom has no key."""
    always = [Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False), Middleware(Gate)]
    return always if key is None else [*always, Middleware(Lock, key)]


class Gate:
    """Refuses a classroom's uploads, and another site's page before Streamlit looks up its own address."""

    def __init__(self, app: ASGIApp, origin: str | None = None) -> None:
        """`origin` is the address that browsers use, where a proxy may stand between."""
        self.app, self.origin = app, origin

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update({"Content-Security-Policy": CONTENT_POLICY, "Referrer-Policy": "no-referrer"})
                if scope["path"].startswith("/media/"):
                    # A download is patient data, and the browser's cache outlives the visit.
                    headers.update(NOT_CACHED)
            await send(message)

        if (refusal := _refusal(scope, self.origin)) is None:
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(refusal, status_code=403)(scope, receive, send)


def _refusal(scope: Scope, origin: str | None) -> str | None:
    headers = Headers(raw=scope.get("headers", []))
    if headers.get("origin") not in (None, origin or f"http://{headers.get('host')}"):
        return "Foreign origin"
    if not context().may_use_real_data and scope.get("method", "GET") not in ("GET", "HEAD"):
        return "Uploading is off in the classroom"
    return None


class Lock:
    """Lets in the browser that holds the key. An address that carries it is exchanged for a cookie."""

    def __init__(self, app: ASGIApp, key: Key) -> None:
        self.app, self.key = app, key
        # A host's ports share their cookies, so each key has a cookie of its own.
        self.cookie = f"gravida-{sha256(key.secret.encode()).hexdigest()[:12]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        await answer(scope, receive, send)

    def _answer(self, request: HTTPConnection) -> ASGIApp:
        admitted = self.key.matches(request.cookies.get(self.cookie, ""))
        offered = request.query_params.get(KEY_PARAMETER) if request.scope["type"] == "http" else None
        if offered is not None and (admitted or self.key.matches(offered)):
            return self._exchange(request)
        return self.app if admitted else PlainTextResponse(NO_KEY, status_code=403, headers=NOT_CACHED)

    def _exchange(self, request: HTTPConnection) -> Response:
        rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != KEY_PARAMETER])
        # With its host, or a path that starts with // would lead to another.
        address = request.base_url.replace(path=quote(request.scope["path"]), query=rest)
        response = RedirectResponse(address, status_code=303, headers=NOT_CACHED)
        lifetime = COOKIE_SECONDS if self.key.kept else None
        # A strict cookie would be withheld on the way in from the file that opens the browser.
        response.set_cookie(self.cookie, self.key.secret, max_age=lifetime, httponly=True, samesite="lax")
        return response
