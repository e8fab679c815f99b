"""What every lesson is: a question, something to move, and a picture and a sentence for each place it stops."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from gravida.lessons.pictures import Panel


@dataclass(frozen=True)
class Control:
    name: str
    """In a link."""
    label: str
    """The stop takes the place of {}."""
    stops: tuple[float | str, ...]
    start: float | str

    def position(self, link: Mapping[str, str]) -> int:
        """The stop that a link names, or else the opening one."""
        names = [str(stop) for stop in self.stops]
        return names.index(link[self.name]) if link.get(self.name) in names else self.stops.index(self.start)


@dataclass(frozen=True)
class Frame:
    panels: Sequence[Panel]
    takeaway: str


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    question: str
    basis: str
    controls: tuple[Control, ...]
    frames: Callable[[int], list[Frame]]
    """From a seed, a frame for each combination of stops. The last control's stops change fastest."""
