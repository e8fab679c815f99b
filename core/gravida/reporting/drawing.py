"""Matplotlib's settings. They are global, so one figure is drawn at a time."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from matplotlib import rc_context

# Text stays text, to be edited or searched, and a dollar sign is not mathematics.
STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "gravida", "text.parse_math": False, "font.size": 9}
STYLE |= {"axes.spines.top": False, "axes.spines.right": False, "font.family": "sans-serif"}
_DRAWING = Lock()


@contextmanager
def drawing() -> Iterator[None]:
    with _DRAWING, rc_context(STYLE), warnings.catch_warnings():
        # The viewer's own fonts draw an SVG's text, so a glyph that Matplotlib's lacks is no fault.
        warnings.filterwarnings("ignore", "Glyph")
        yield
