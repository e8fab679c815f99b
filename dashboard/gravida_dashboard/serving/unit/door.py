"""What stands between a request and Streamlit on a unit's server. Without a session, nothing gets by."""

import asyncio
from contextlib import suppress
from hashlib import sha256
from pathlib import PurePosixPath
from time import monotonic
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import runtime
from streamlit.runtime.media_file_storage import MediaFileKind

from gravida.errors import InputError
from gravida.storage import audit
from gravida.storage.library import SUFFIX
from gravida.storage.people import acting_as
from gravida.storage.writing import require_writable
from gravida_dashboard.serving.guards import LOCAL_HOSTS, NOT_CACHED, Gate
from gravida_dashboard.serving.patches import SESSION_HEADER, tabs_of
from gravida_dashboard.serving.unit.sessions import Session, Sessions
from gravida_dashboard.serving.unit.settings import Unit
from gravida_dashboard.serving.unit.sign_in import CALLBACK, PAGE_PATHS, SIGNED_OUT, START, SignIn

HEALTH, MEDIA, UPLOADS = "/health", "/media/", "/_stcore/upload_file/"
ONE_CLICK_SECONDS = 3
# What leaves a page without asking the server for anything. The page's script reports it.
BROWSER_EXPORTS = {f"/session/exported/{what}": what for what in ("printout", "picture", "table", "copy")}


def unit_guards(unit: Unit, sessions: Sessions) -> list[Middleware]:
    hosts = [*LOCAL_HOSTS, str(urlsplit(unit.address).hostname)]
    return [
        Middleware(Health),
        Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False),
        Middleware(Gate, unit.address),
        Middleware(Door, unit, sessions),
    ]


def require_working_disk() -> None:
    audit.require_writable()
    require_writable(audit.path())


class Health:
    """For a monitor, under any host name. It tells nothing but whether the server can work."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if scope["type"] == "http" and scope["path"] == HEALTH:
            try:
                await run_in_threadpool(require_working_disk)
                answer = PlainTextResponse("ok", headers=NOT_CACHED)
            except InputError:
                answer = PlainTextResponse("The data folder cannot be written", 503, NOT_CACHED)
        await answer(scope, receive, send)


class Door:
    def __init__(self, app: ASGIApp, unit: Unit, sessions: Sessions) -> None:
        self.app, self.unit, self.sessions = app, unit, sessions
        self.sign_in = SignIn(unit, sessions)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_uncached(message: Message) -> None:
            # Streamlit's own scripts and fonts are the same for everyone.
            if message["type"] == "http.response.start" and not scope["path"].startswith("/static/"):
                MutableHeaders(scope=message).update(NOT_CACHED)
            await send(message)

        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif scope["type"] == "http" and scope["path"] in (START, CALLBACK, SIGNED_OUT):
            await self.sign_in.app(scope, receive, send_uncached)
        elif session := self.sign_in.session_of(HTTPConnection(scope)):
            with acting_as(session.person):
                answer = await self._answer(scope, session)
                await answer(scope, receive, send_uncached)
        elif scope.get("method") == "GET" and scope["path"] in PAGE_PATHS:
            start = f"{self.unit.address}{START}?to={scope['path']}"
            await RedirectResponse(start, 303)(scope, receive, send_uncached)
        else:
            await PlainTextResponse("You are not signed in.", 401)(scope, receive, send_uncached)

    async def _answer(self, scope: Scope, session: Session) -> ASGIApp:
        path, method = scope["path"], scope.get("method")
        if not _is_hers(path, session):
            return PlainTextResponse("Not found", 404)
        try:
            if path.startswith("/session"):
                return await self._about_session(path, method, session)
            if path.startswith(MEDIA) and method == "GET":
                await _record_once(path.removeprefix(MEDIA), session)
        except InputError as error:
            return PlainTextResponse(str(error), 503)
        # Whatever the browser or the proxy sent. Streamlit resumes a tab only under the same name.
        MutableHeaders(scope=scope).update(
            {SESSION_HEADER: session.person.session, "host": urlsplit(self.unit.address).netloc}
        )
        return _UntilEnded(self.app, session)

    async def _about_session(self, path: str, method: str | None, session: Session) -> Response:
        if (method, path) == ("POST", "/session/end"):
            self.sessions.end(session, "signed out")
        elif (method, path) == ("POST", "/session/active"):
            self.sessions.prolong(session)
        elif method == "POST" and path in BROWSER_EXPORTS:
            await run_in_threadpool(audit.record, "exported", what=BROWSER_EXPORTS[path])
        elif (method, path) != ("GET", "/session"):
            return PlainTextResponse("Not found", 404)
        return JSONResponse({"session": session.person.session, "seconds_left": session.seconds_left})


class _UntilEnded:
    """Cuts off a WebSocket, or a file on its way, when her session ends."""

    def __init__(self, app: ASGIApp, session: Session) -> None:
        self.app, self.session = app, session

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        serving = asyncio.ensure_future(self.app(scope, receive, send))
        ending = asyncio.ensure_future(self.session.ended.wait())
        try:
            await asyncio.wait((serving, ending), return_when=asyncio.FIRST_COMPLETED)
        finally:
            ending.cancel()
            is_cut_off = serving.cancel()
        with suppress(asyncio.CancelledError):
            await serving
        if is_cut_off and scope["type"] == "websocket":
            # The browser may be closing it at the same moment.
            with suppress(RuntimeError, OSError):
                await send({"type": "websocket.close", "code": 1008})


def _is_hers(path: str, session: Session) -> bool:
    if path.startswith(MEDIA):
        return path.startswith(MEDIA + session.person.session)
    if path.startswith(UPLOADS):
        return path.removeprefix(UPLOADS).partition("/")[0] in tabs_of(session.person)
    # These figures are of everyone's use.
    return not path.startswith("/_stcore/metrics")


async def _record_once(name: str, session: Session) -> None:
    """For one click, Streamlit's page asks for the file twice."""
    async with session.downloading:
        last, when = session.last_download
        if name != last or monotonic() - when > ONE_CLICK_SECONDS:
            await run_in_threadpool(_record_download, name)
            session.last_download = (name, monotonic())


def _record_download(name: str) -> None:
    """Here, so that no page can offer a download that goes unrecorded."""
    file = runtime.get_instance().media_file_mgr.read_file(name)
    if file and file.kind == MediaFileKind.DOWNLOADABLE:
        # She named a saved analysis herself, and might have named a patient. Gravida names all the rest.
        what = "saved analysis" if PurePosixPath(file.filename or "").suffix == SUFFIX else file.filename
        audit.record("exported", what=what or "file", sha256=sha256(file.content).hexdigest())
