"""What every lesson is: a question, something to move, and a picture and a sentence for each stop."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from gravida.lessons.pictures import Panel


@dataclass(frozen=True)
class Control:
    name: str
    """In a link."""
    label: str
    """A format string, for the stop."""
    stops: tuple[float, ...]
    start: float

    @property
    def names(self) -> list[str]:
        """Of the stops, in a link."""
        return [str(stop) for stop in self.stops]

    def position(self, link: Mapping[str, str]) -> int:
        """The stop that a link names, or else the opening one."""
        named = link.get(self.name, "")
        return self.names.index(named) if named in self.names else self.stops.index(self.start)


@dataclass(frozen=True)
class Frame:
    panels: Sequence[Panel]
    takeaway: str


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    question: str
    guess: str
    """What to try, and to guess, before the answer is revealed."""
    basis: str
    controls: tuple[Control, ...]
    frames: Callable[[int], list[Frame]]
    """From a seed, a frame for each combination of stops. The last control's stops change fastest."""
