"""Small whole numbers may be amounts, or codes for categories that have no order, such as race."""

import re
from dataclasses import dataclass

import numpy as np

from gravida.arrays import Ints
from gravida.reading.columns.numbers import OBSTETRIC_COUNT, Numbers
from gravida.reading.columns.words import Words
from gravida.reading.headers import header_words
from gravida.reading.questions import Question
from gravida.wording import quoted

HIGHEST_CODE = 12
_AMOUNT = re.compile(r"\b(n|number|no of|count|total|score)\b|apgar|cig|f[oe]+tus|per (day|week)")
_ANCESTRY = re.compile(r"\brace\b|ethnic")


@dataclass(frozen=True)
class PossibleCodes:
    question: Question
    likely: bool
    """Whether it is too likely to be codes for a model to use it before the question is answered."""


def possible_codes(words: Words, numbers: Numbers) -> PossibleCodes | None:
    known = ~np.isnan(numbers.values)
    values, header = numbers.values[known], header_words(words.name)
    if words.choices.kind or numbers.unit or numbers.likely or len(values) < 3:
        return None
    low, high = values.min(), values.max()
    if low not in (0, 1) or high > HIGHEST_CODE or (values % 1).any():
        return None
    if OBSTETRIC_COUNT.search(header) or _AMOUNT.search(header):
        return None
    women = np.bincount(values.astype(int), words.counts[known]).astype(np.int64)
    women = women[women > 0]
    if len(women) < max(3, (high - low + 1) / 2):
        return None
    likely = _has_two_peaks(women) or bool(_ANCESTRY.search(header))
    meanwhile = "" if likely else " Until you say, they are read as amounts."
    message = (
        f"{quoted(words.name)} holds only whole numbers from {low:g} to {high:g}. "
        f"Are they codes for categories, or amounts?{meanwhile}"
    )
    answers = (
        words.answer("Codes for categories", "kind", "category"),
        words.answer("Amounts, or steps on a scale", "kind", "number"),
    )
    return PossibleCodes(Question("codes", words.name, message, (), answers), likely)


def _has_two_peaks(women: Ints) -> bool:
    """Counts and grades thin out from their commonest value. Arbitrary codes seldom do."""
    rim = np.minimum(np.maximum.accumulate(women), np.maximum.accumulate(women[::-1])[::-1])
    beyond_chance = rim - women > 3 * np.sqrt(rim + women)
    return bool((beyond_chance & (women < rim / 2)).any())
