"""The woman on the clinic form. She is only ever in memory."""

from __future__ import annotations

from collections.abc import Mapping, MutableMapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gravida.clinical.policy import Policy

LIST_BY = "list-by"
# Among her answers, so that the mark stays exactly as long as they do.
INVENTED = "invented"
LONGEST_ANSWER = 200


@dataclass
class FormState:
    _widgets: MutableMapping[Any, Any]
    answers: Mapping[str, str] = field(default_factory=dict)
    """By box, as they were typed."""
    typing: str = ""
    """The box that she has changed, and has yet to leave."""
    edition: int = 0
    """Counts the times that the server has changed the answers. The browser then takes them over."""
    edits: int = 0
    """Counts the browser's changes, so that it can tell whether a result is of the latest."""
    typed_under: Policy | None = None
    """The policy in whose units the answers are."""
    own_policy: Policy | None = None
    """Where she may not change the unit's, one that she is trying out."""
    _list_by: str | None = None

    @property
    def invented(self) -> str:
        """The example from which the form was filled."""
        return self.answers.get(INVENTED, "")

    def receive(self, sent: Mapping[str, Any]) -> bool:
        """Whether the browser's message is news. A restarted server takes it too."""
        if (sent["edition"], sent["edits"]) <= (self.edition, self.edits):
            return False
        self.answers = {str(box): str(text)[:LONGEST_ANSWER] for box, text in sent["answers"].items() if text}
        self.edition, self.edits, self.typing = int(sent["edition"]), int(sent["edits"]), str(sent["typing"])
        return True

    def fill(self, answers: Mapping[str, str]) -> None:
        self.answers, self.typing, self.edition = answers, "", self.edition + 1

    def start_from(self, name: str, invented_woman: Mapping[str, str]) -> None:
        self.fill({**invented_woman, INVENTED: name})

    def note_answers(self) -> None:
        """A reload starts a session whose widgets know nothing."""
        self._list_by = self._widgets.get(LIST_BY, self._list_by)

    def put_back(self) -> None:
        """The reloaded page has drawn an empty form by now."""
        self.fill(self.answers)
        if self._list_by:
            self._widgets[LIST_BY] = self._list_by
