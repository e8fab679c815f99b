"""Risks written as 1 in 20 or 1:20, told apart from clock times and titres."""

import re

import numpy as np

from gravida.reading.columns.words import Words

RATIO = re.compile(r"(\d+) ?(in|:|/) ?(?:([1-9]\d{0,2}(?:[,.' ]\d{3})+)|(\d+(?:[.,]\d\d?)?))")
_RISK = re.compile(r"ris[kicq]|riesgo|chance|probab", re.IGNORECASE)
_TITRE = re.compile(r"tit(re|er)|dilution", re.IGNORECASE)
_CLOCK = re.compile(r"1:[0-5]\d")


def read_ratios(words: Words, unit: str) -> None:
    """Beside a bare 250 or a 5%, nothing says which scale the column is on, so they stay text."""
    found = {place: match for place, word in words.odd.items() if (match := RATIO.fullmatch(word))}
    if not found or unit not in ("", "%"):
        return
    if not unit and (np.any(words.plain > 1) or any(word.endswith("%") for word in words.odd.values())):
        return
    marks = _marks_of_risk(words, list(found.values()))
    read = []
    for place, match in found.items():
        if match[2] in marks and 0 < int(match[1]) <= _denominator(match):
            words.plain[place] = int(match[1]) / _denominator(match) * (100 if unit else 1)
            del words.odd[place]
            read.append(place)
    words.note(read, f"Read risks such as 1 in 20 as {'5%' if unit else '0.05'}")


def _denominator(match: re.Match[str]) -> float:
    return float(re.sub(r"\D", "", match[3]) if match[3] else match[4].replace(",", "."))


def _marks_of_risk(words: Words, matches: list[re.Match[str]]) -> tuple[str, ...]:
    if _TITRE.search(words.name):
        return ()
    signed = [match for match in matches if match[2] != "in"]
    if any(match[1] != "1" or not _denominator(match) for match in signed):
        return ("in",)
    if _RISK.search(words.name):
        return ("in", ":", "/")
    clock = all(_CLOCK.fullmatch(match[0]) for match in matches)
    doublings = np.log2([_denominator(match) or 1 for match in matches])
    titres = np.allclose(doublings - doublings[0], np.round(doublings - doublings[0]))
    return ("in",) if clock or (titres and words.choices.kind != "number") else ("in", ":")
