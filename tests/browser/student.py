"""A visitor without a browser, who speaks Streamlit's protocol. Thirty of them cost little."""

import json
from contextlib import contextmanager
from time import perf_counter

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

PATIENCE_SECONDS = 60


class Student:
    """Each action waits for the page to be drawn, and returns the seconds that this took."""

    def __init__(self, connection):
        self._connection, self._page, self._query, self._cache = connection, "", "", {}
        self.session, self.pages, self.elements = None, [], []
        self._fragments = {}

    def open(self, page, query=""):
        self._page, self._query = page, query
        return self._rerun()

    def click(self, label):
        return self._rerun(id=self._widget("button", label).id, trigger_value=True)

    def type(self, label, text):
        return self._rerun(id=self._widget("text_input", label).id, string_value=text)

    def fill(self, **answers):
        """Boxes of the form on Assess."""
        [form] = [part for part in self.shown("bidi_component") if part.component_name == "visit"]
        data = json.loads(form.json)
        sent = {"edition": data["edition"], "edits": data["edits"] + 1, "typing": "", "action": ""}
        value = json.dumps({"sent": sent | {"answers": data["answers"] | answers}})
        return self._rerun(self._fragments[form.id], id=form.id, json_value=value)

    def shown(self, kind):
        return [getattr(element, kind) for element in self.elements if element.HasField(kind)]

    def labels(self, kind):
        return [widget.label for widget in self.shown(kind)]

    @property
    def text(self):
        bodies = [part.body for kind in ("heading", "markdown", "html", "alert") for part in self.shown(kind)]
        return " ".join([*bodies, *(part.json for part in self.shown("bidi_component"))])

    def _widget(self, kind, label):
        found = [widget for widget in self.shown(kind) if label in widget.label]
        assert found, f"no {label} among {self.labels(kind)}"
        return found[0]

    def _rerun(self, fragment="", **changed):
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string = self._page, self._query
        if fragment:
            state.fragment_id, state.page_script_hash = fragment, self._page_hash
        state.cached_message_hashes.extend(self._cache)
        if changed:
            state.widget_states.widgets.add(**changed)
        started = perf_counter()
        self._connection.send(request.SerializeToString())
        while not self._hear(ForwardMsg.FromString(self._connection.recv(PATIENCE_SECONDS))):
            pass
        return perf_counter() - started

    def _hear(self, message):
        """Whether the page is now complete."""
        if message.HasField("ref_hash"):
            message = self._cache[message.ref_hash]
        if message.HasField("new_session"):
            self.session, self.elements, self._drawn = message.new_session, [], {}
        elif message.HasField("navigation"):
            pages = {page.page_script_hash: page.url_pathname for page in message.navigation.app_pages}
            self.pages = [page.page_name for page in message.navigation.app_pages]
            self._page_hash = message.navigation.page_script_hash
            self._page = pages[self._page_hash]
        elif message.HasField("page_info_changed"):
            self._query = message.page_info_changed.query_string
        elif message.delta.HasField("new_element"):
            self.elements.append(message.delta.new_element)
            self._fragments[message.delta.new_element.bidi_component.id] = message.delta.fragment_id
            if message.metadata.cacheable:
                self._drawn[message.hash] = message
        elif message.HasField("script_finished") and message.script_finished == message.FINISHED_SUCCESSFULLY:
            self._cache = self._drawn
            return True
        return message.script_finished == message.FINISHED_FRAGMENT_RUN_SUCCESSFULLY


@contextmanager
def student(server):
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    plain = {"max_size": None, "proxy": None, "compression": None}
    with connect(address, origin=server.url, additional_headers=server.cookie, **plain) as connection:
        yield Student(connection)
