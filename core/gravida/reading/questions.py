"""What the reader tells the user, and what it asks her."""

from dataclasses import dataclass
from typing import Any

from gravida.errors import InputError


@dataclass(frozen=True)
class Change:
    """Something done to the file in reading it. `count` is in cells, or in rows for a change to rows."""

    column: str
    message: str
    count: int
    may_be_women: bool = False
    """Of rows that were left out by their look alone."""


@dataclass(frozen=True)
class Answer:
    """A value for one field of a column's choices, or of the file's where `column` is empty."""

    label: str
    setting: str
    value: Any
    column: str = ""


@dataclass(frozen=True)
class Question:
    """An ambiguity. It blocks the use of its column, or of the whole file where `column` is empty."""

    code: str
    column: str
    message: str
    rows: tuple[int, ...] = ()
    answers: tuple[Answer, ...] = ()


class OpenQuestion(InputError):
    """Input that can be used once its question is answered, and any `others` that are already known."""

    def __init__(self, question: Question, *others: Question) -> None:
        super().__init__(question, *others)
        self.question, self.others = question, others

    def __str__(self) -> str:
        return self.question.message
