"""A column that was confirmed as the wrong thing can be put right."""

from functools import reduce

from gravida import ReadingChoices, read_table, screen
from gravida.matching import corrections
from gravida.matching.columns import match_columns
from gravida.reading.questions import Answer

LIST = b"Age,Hb (g/L),Peso,Stick\n28,121,140,120\n36,118,180,62\n22,130,132,128"


def answered(matching, answers):
    choices = reduce(ReadingChoices.answer, answers, matching.table.choices)
    return match_columns(read_table(LIST, choices=choices))


def mistaken():
    answers = [Answer("", "also", "haemoglobin:g/L", "Peso"), Answer("", "measure", "", "Stick")]
    return answered(match_columns(read_table(LIST)), answers)


def test_it_does_not_keep_the_unit_of_what_it_was_taken_for():
    matching = mistaken()
    [weight] = corrections.rows(matching, ["weight"])
    matching = answered(matching, corrections.choose_column(weight, "Peso"))
    [question] = matching.questions
    matching = answered(matching, [a for a in question.answers if a.value == "weight:lb"])
    assert matching.known["weight"].read.values.round(1).tolist() == [63.5, 81.6, 59.9]
    assert matching.further == ()


def test_a_column_that_was_left_out_can_become_a_further_reading():
    matching = mistaken()
    matching = answered(matching, corrections.choose_column(matching.further[0], "Stick"))
    matching = answered(matching, [question.answers[0] for question in matching.questions])
    assert screen(matching.table)["alerts"].tolist() == ["", "severe_anaemia", ""]
