"""What a header says: a unit, a known measure, an identifier. A measure must match the whole header."""

import re
from dataclasses import dataclass
from functools import lru_cache
from unicodedata import normalize

import pyarrow as pa

from gravida.reading.notation import folded, unit_of
from gravida.variables.known import MEASURES, Measure

_REWORDINGS = (
    (r"\b(before pregnancy|pre ?pregnancy|pre ?gestational|pre$)", " before "),
    (r"\bat (an earlier visit|([4-9]|10) weeks)\b", " earlier "),
    (r"\b(at 1[1-4] weeks|(at )?booking|(in the )?first trimester)\b", " "),
    (r"\b(mother s|mothers|maternal|current|mean|blood pressure|pressure|bp)\b", " "),
    (r"\bpre eclampsia\b", "preeclampsia"),
    (r"\b(prev|prior)\b", "previous"),
)
_PERSON = r"(patient|pat|pt|mother|mothers|maternal|woman|subject|participant|study|record|donor)( s)?"
_IDENTIFIER = re.compile(
    rf"^(({_PERSON}|first|last|full|given|family|middle|maiden|partner|husband) ?)?(name|initials)$|^patient$"
    r"|\b(contact|kin|doctor|midwife|baby|father)( s)? name\b|^name of\b|\b(surname|forename|nombre|nom)\b"
    rf"|\b(id|pid|uid|uuid|identifier|mrn|ssn)$|^id\b|^{_PERSON}id$|^(number|no|nr|#|record|subject)$"
    rf"|\b({_PERSON}|hospital|nhs|chi|case|chart|file|serial|insurance|security) (number|no|num|nr|code|#)$"
    r"|\b(phone|telephone|tel|mobile|fax|e ?mail|address|post ?code|postal code|zip ?code)( number| no| \d)?$"
    r"|\b(hosp|unit|ur|mr|id|identification|identity|contact|registration) (number|no|num|nr|#)$|^nhs$"
    r"|^zip$|\b(dob|d o b|dofb|birth ?date|birthday|date of birth|(day|month) (of )?birth)\b"
)
_CONTACT = re.compile(r"[^@\s]+@[^@\s]+\.\w+|(\+\d{1,3}[ -]?|\(\d{2,5}\) ?|0\d{2,4}[ -]|\d{3}-)[\d -]{7,14}")
_RECORD_NUMBER = re.compile(r"0\d{3,}|\d{9,}|[a-z]{1,4}[-_/]?\d{3,}")

_HER_NUMBER = re.compile(r"(id|identifier|mrn|ssn|record|number|num|\bno|\bnr)\b|#|^subject$|^nhs$")
_NOT_HERS = re.compile(r"phone|tel\b|contact|mobile|fax|site|cent(re|er)|clinic id|doctor|midwife|ward")


@dataclass(frozen=True)
class Header:
    unit: str
    measure: Measure | None


def header_words(header: str) -> str:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)", " ", header)
    return " ".join(re.findall(r"[^\W_]+|[#%]", folded(spaced)))


def _gist(words: str) -> frozenset[str]:
    for pattern, replacement in _REWORDINGS:
        words = re.sub(pattern, replacement, words)
    return frozenset(words.split())


_GISTS = [
    (
        measure,
        {_gist(header_words(name)) for name in (key, measure.label, *measure.aliases.split(",")) if name},
    )
    for key, measure in MEASURES.items()
]


@lru_cache(maxsize=4096)
def read_header(header: str, unit: str = "") -> Header:
    """`unit` is one stated elsewhere: in a row of units, in the cells, or by the user."""
    words = header_words(header)
    if bracket := re.fullmatch(r"(.*)[(\[]([^()\[\]]*)[)\]]", normalize("NFKC", header)):
        stems = [(header_words(bracket[1]), unit_of(bracket[2]))]
    else:
        parts = words.split()
        stems = [(" ".join(parts[:-n]).removesuffix(" in"), unit_of("".join(parts[-n:]))) for n in (3, 2, 1)]
    # "At 12 weeks" is a time, not a unit.
    stems = [
        (stem, own) for stem, own in stems if stem and own and (bracket or not re.search(r"\b\d+$", stem))
    ]
    for stem, own in [*stems, (words, "")]:
        gist, stated = _gist(stem), unit or own
        for measure, gists in _GISTS:
            if gist in gists and (not stated or stated in measure.units):
                return Header(stated, measure)
    return Header(unit or (stems[0][1] if bracket and stems else ""), None)


def hinted_measure(header: str) -> Measure | None:
    """What a yes-or-no column may be, where its header is too loose to settle it."""
    words = header_words(header)
    return next((m for m in MEASURES.values() if m.hint and re.fullmatch(m.hint, words)), None)


def is_record_number(header: str) -> bool:
    """Whether an identifier is one woman's own, as a name or a birth date is not."""
    words = header_words(header)
    return bool(_HER_NUMBER.search(words)) and not _NOT_HERS.search(words)


def looks_like_identifier(header: str, cells: pa.Array) -> bool:
    words = header_words(re.sub(r" \(\d+\)$", "", header))
    sample = [word for cell in cells[:200].to_pylist() if (word := folded(cell))]
    if _IDENTIFIER.search(words):
        # "Has a phone" answered yes or no identifies nobody.
        return not (len(sample) > 2 and set(sample) <= {"0", "1", "yes", "no", "y", "n"})
    if 2 * sum(bool(_CONTACT.fullmatch(word)) for word in sample) > len(sample):
        return True
    numbered = all(_RECORD_NUMBER.fullmatch(word) for word in sample)
    return numbered and len(set(sample)) > max(2, 0.8 * len(sample))
