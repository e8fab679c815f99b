"""Answering every question about a file as a user would who takes the answer that is offered first."""

from functools import reduce

from gravida import ReadingChoices, read_table
from gravida.reading.questions import OpenQuestion


def first_answers(source, use, choices=None):
    """The table that `use` accepts, and the columns that were asked about."""
    choices, asked = choices or ReadingChoices(), []
    for _ in range(10):
        table = read_table(source, choices=choices)
        try:
            use(table)
        except OpenQuestion as open_question:
            questions = (open_question.question, *open_question.others)
            asked += [question.column for question in questions]
            choices = reduce(ReadingChoices.answer, (question.answers[0] for question in questions), choices)
        else:
            return table, asked
    raise AssertionError(f"The questions never end: {asked}")
