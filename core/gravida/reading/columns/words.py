"""One column's distinct texts, and the record of what reading them changed or could not settle."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gravida.arrays import Flags, Floats, Ints
from gravida.reading.choices import ColumnChoices
from gravida.reading.formats.grid import TEXT
from gravida.reading.notation import GAPS, YES_NO, folded
from gravida.reading.questions import Answer, Change, Question
from gravida.wording import in_rows, listed, quoted

_PLAIN = r"^-?(\d+\.?\d*|\.\d+)([eE][+-]?\d\d?)?$"


class Words:
    """Arrays here run over the distinct texts; `codes` spreads one over the rows.

    Arrow reads the plain numbers, so that Python sees only the rest, and each of them once.
    """

    def __init__(self, name: str, cells: pa.Array, rows: Ints, choices: ColumnChoices) -> None:
        self.name, self.rows, self.choices = name, rows, choices
        self.changes: list[Change] = []
        self.questions: list[Question] = []
        self.faults: dict[int, str] = {}
        # Numbers that hardly repeat cost more to gather than to read.
        head = pc.unique(cells[:5000])
        if len(head) > 4000 and np.isfinite(_plain_numbers(head)).mean() > 0.99:
            self.texts, self.codes = cells, np.arange(len(cells))
        else:
            encoded = cells.dictionary_encode()
            self.texts, self.codes = encoded.dictionary, encoded.indices.to_numpy().astype(np.intp)
        self.texts = pc.utf8_trim_whitespace(self.texts)
        self.counts = np.bincount(self.codes, minlength=len(self.texts))
        self._apply_labels()
        self._apply_choices()
        self.plain = _plain_numbers(self.texts)
        self.present: Flags = pc.not_equal(self.texts, "").to_numpy(zero_copy_only=False)
        odd = np.flatnonzero(self.present & np.isnan(self.plain))
        self.odd = dict(zip(odd.tolist(), map(folded, self.texts.take(odd).to_pylist()), strict=True))
        """The folded text of each word that is not a plain number."""
        # Beside "+", a dash is a negative result.
        signs = {"-"} if any(word.endswith("+") and len(word) < 5 for word in self.odd.values()) else set()
        marks = (GAPS | {""}) - signs - set(map(folded, choices.genuine))
        self.drop([place for place, word in self.odd.items() if word in marks])

    def _apply_labels(self) -> None:
        labels = {_same(code): label for code, label in self.choices.value_labels.items()}
        if not labels:
            return
        texts = self.texts.to_pylist()
        codes = [_same(text) for text in texts]
        # A code that was chosen to be missing or replaced is still there to be found.
        spared = set(map(_same, (*self.choices.missing, *self.choices.replacements)))
        if 0 in codes and 0 not in {*labels, *spared} and YES_NO.get(folded(labels.get(1, ""))) == 0:
            usual = self.answer("0 is no and 1 is yes", "value_labels", (("0", "No"), ("1", "Yes")))
            places = [place for place, code in enumerate(codes) if code in (0, 1)]
            self.ask(
                "value_labels", places, "may not follow the labels, by which 1 is no and 0 is unused", usual
            )
        labelled = labels.keys() - spared
        places = [at for at, code in enumerate(codes) if code in labelled and at not in self.faults]
        for place in places:
            texts[place] = labels[codes[place]]
        self.note(places, "Read codes as their value labels")
        self.texts = pa.array(texts, TEXT)

    def _apply_choices(self) -> None:
        wanted = {**dict.fromkeys(self.choices.missing, ""), **self.choices.replacements}
        if not wanted:
            return
        swaps = {_same(old): new.strip() for old, new in wanted.items()}
        texts = self.texts.to_pylist()
        for place, text in enumerate(texts):
            if (new := swaps.get(_same(text))) is not None:
                texts[place] = new
                self.note([place], f"Read {quoted(text)} as {quoted(new) if new else 'missing'}, as chosen")
        self.texts = pa.array(texts, TEXT)

    def text(self, place: int) -> str:
        return self.texts[place].as_py()

    def count(self, places: Iterable[int]) -> int:
        return int(self.counts[list(places)].sum())

    def note(self, places: Iterable[int], message: str) -> None:
        if count := self.count(places):
            self.changes.append(Change(self.name, message, count))

    def drop(self, places: list[int], what: str = "") -> None:
        what = what or listed(
            sorted(map(quoted, pc.unique(self.texts.take(pa.array(places, "int64"))).to_pylist()))
        )
        self.note(places, f"Read {what} as missing")
        self.present[places], self.plain[places] = False, np.nan
        for place in places:
            self.odd.pop(place, None)

    def read_shorthand(self, shorthand: Mapping[str, str]) -> None:
        for pattern, number in shorthand.items():
            for place, word in list(self.odd.items()):
                if found := re.fullmatch(pattern, word):
                    self.plain[place] = float(found.expand(number))
                    del self.odd[place]
                    self.note([place], f"Read {quoted(self.text(place))} as {self.plain[place]:g}")

    def answer(self, label: str, setting: str, value: object) -> Answer:
        return Answer(label, setting, value, self.name)

    def ask(self, code: str, places: list[int], fault: str | Callable[[int], str], *answers: Answer) -> None:
        """`fault` says what is wrong with a cell, and follows its text."""
        if not places:
            return
        for place in places:
            said = fault if isinstance(fault, str) else fault(place)
            self.faults.setdefault(place, f"{quoted(self.text(place))} {said}")
        where = np.flatnonzero(np.isin(self.codes, places))
        shown = [f"{quoted(self.text(self.codes[at]))} in row {self.rows[at]}" for at in where[:9]]
        first = fault if isinstance(fault, str) else fault(self.codes[where[0]])
        more = f" and {len(where) - 9:,} more" if len(where) > 9 else ""
        others = f" See also {', '.join(shown[1:])}{more}." if shown[1:] else ""
        if others and len(places) == 1:
            others = f" It is also in {in_rows(self.rows[where[1:]].tolist())}."
        message = (
            f"In {quoted(self.name)}, {shown[0]} {first}.{others} Say how to read it, or correct the file."
        )
        self.questions.append(Question(code, self.name, message, tuple(self.rows[where].tolist()), answers))

    def strays(self, places: list[int], fault: str | Callable[[int], str], *answers: Answer) -> None:
        if self.choices.stray_text == "missing":
            self.drop(places, "stray text, as chosen,")
        else:
            missing = self.answer("Read such text as missing", "stray_text", "missing")
            category = self.answer("Read the column as categories", "kind", "category")
            self.ask("stray_text", places, fault, *answers, missing, category)


def _same(text: str) -> str | float:
    """Equal for 999 and 999.0, and for Lost and lost."""
    with suppress(ValueError):
        if np.isfinite(number := float(text.replace(",", "."))) and "_" not in text:
            return number if text.count(",") == 0 or not text[-4:].startswith(",") else folded(text)
    return folded(text)


def _plain_numbers(texts: pa.Array) -> Floats:
    try:
        numbers = texts.cast(pa.float64())
    except pa.ArrowInvalid:
        numbers = pc.if_else(pc.match_substring_regex(texts, _PLAIN), texts, None).cast(pa.float64())
    values = numbers.to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(values), values, np.nan)
