"""Who is signed in. It is held in memory alone, so a restart signs everyone out."""

import asyncio
import secrets
from dataclasses import dataclass, field

from gravida.errors import InputError
from gravida.storage import audit
from gravida.storage.people import Person, acting_as
from gravida_dashboard.faults import log_fault
from gravida_dashboard.serving.closed_tabs import end_tabs
from gravida_dashboard.serving.patches import tabs_of

# However busy she is, the provider is asked again after a long shift, in case she has lost her access.
LONGEST_SECONDS = 13 * 60 * 60


@dataclass(eq=False)
class Session:
    person: Person
    began: float
    cookie: str = field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    timer: asyncio.TimerHandle | None = None
    last_download: tuple[str, float] = ("", 0)
    """Its address, and when it was recorded."""
    downloading: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def seconds_left(self) -> float:
        return self.timer.when() - asyncio.get_running_loop().time() if self.timer else 0


@dataclass(eq=False)
class Sessions:
    idle_seconds: float
    _by_cookie: dict[str, Session] = field(default_factory=dict)

    def find(self, cookie: str | None) -> Session | None:
        return self._by_cookie.get(cookie or "")

    def person(self, name: str) -> Person | None:
        """For the thread that draws a page, which knows her session by its name."""
        return next((s.person for s in [*self._by_cookie.values()] if s.person.session == name), None)

    def begin(self, person: Person) -> Session:
        with acting_as(person):
            audit.record("signed in", role="lead" if person.is_lead else "staff")
        session = Session(person, asyncio.get_running_loop().time())
        self._by_cookie[session.cookie] = session
        self.prolong(session)
        return session

    def prolong(self, session: Session) -> None:
        """Only for her own keys, clicks and touches. What a page asks by itself is no sign of her."""
        loop = asyncio.get_running_loop()
        if session.timer:
            session.timer.cancel()
        deadline = min(loop.time() + self.idle_seconds, session.began + LONGEST_SECONDS)
        session.timer = loop.call_at(deadline, self.end, session, "timed out")

    def end(self, session: Session, event: str) -> None:
        if self._by_cookie.pop(session.cookie, None) is None:
            return
        if session.timer:
            session.timer.cancel()
        session.ended.set()
        end_tabs(tabs_of(session.person))
        # Last, since she must be signed out even if the disk is full.
        try:
            with acting_as(session.person):
                audit.record(event)
        except InputError as error:
            log_fault(error)
