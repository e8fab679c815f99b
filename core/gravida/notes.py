"""What must be said about each woman of a list, kept as records until it is shown."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Ints


@dataclass(frozen=True)
class Note:
    code: str
    variable: str = ""
    value: str = ""
    detail: str = ""
    """Why a value cannot be read, or the column in which it was found."""


@dataclass(frozen=True, eq=False)
class Notes:
    """Each note with the places of the women whom it is about, so that a long list needs no loop."""

    women: int
    marks: tuple[tuple[Note, Ints], ...] = ()

    @classmethod
    def where(cls, women: int, flags: Mapping[Note, Flags]) -> "Notes":
        noted = ((note, whom) for note, whom in flags.items() if np.count_nonzero(whom) and women)
        return cls(women, tuple((note, np.flatnonzero(np.broadcast_to(whom, women))) for note, whom in noted))

    @classmethod
    def at(cls, women: int, notes: Mapping[int, Note]) -> "Notes":
        places = defaultdict(list)
        for place, note in notes.items():
            places[note].append(place)
        return cls(women, tuple((note, np.array(whom)) for note, whom in places.items()))

    @classmethod
    def unreadable(cls, women: int, variable: str, faults: Mapping[int, str]) -> "Notes":
        return cls.at(women, {at: Note("unreadable", variable, detail=why) for at, why in faults.items()})

    def __add__(self, other: "Notes") -> "Notes":
        return Notes(self.women, self.marks + other.marks)

    @property
    def noted(self) -> Flags:
        flags = np.zeros(self.women, bool)
        for _, places in self.marks:
            flags[places] = True
        return flags

    def only(self, whom: Flags) -> "Notes":
        marks = ((note, places[whom[places]]) for note, places in self.marks)
        return Notes(self.women, tuple((note, places) for note, places in marks if len(places)))

    def of(self, place: int) -> tuple[Note, ...]:
        return tuple(note for note, places in self.marks if place in places)

    def worded(self, say: Callable[[Sequence[Note]], str]) -> np.ndarray:
        """A text for each woman. Those who have the same notes are worded once."""
        sets: list[tuple[Note, ...]] = [()]
        hers = np.zeros(self.women, int)
        for note, places in self.marks:
            grown, before = pd.factorize(hers[places])
            hers[places] = len(sets) + grown
            sets += [(*sets[earlier], note) for earlier in before]
        codes, held = pd.factorize(hers)
        return np.array([say(sets[place]) for place in held], object)[codes]
