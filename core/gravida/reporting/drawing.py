"""Matplotlib's settings. They are global, so one figure is drawn at a time."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from matplotlib import font_manager, rc_context

# For the scripts that Matplotlib's own font lacks, where the computer has one of them.
FALLBACKS = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "Malgun Gothic", "Arial Unicode MS")
FONTS = ["sans-serif", *(name for name in FALLBACKS if name in font_manager.get_font_names())]
# Text stays text, to be edited or searched, and a dollar sign is not mathematics.
STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "gravida", "text.parse_math": False, "font.size": 9}
STYLE |= {"axes.spines.top": False, "axes.spines.right": False, "font.family": FONTS}
_DRAWING = Lock()


@contextmanager
def drawing() -> Iterator[None]:
    with _DRAWING, rc_context(STYLE), warnings.catch_warnings():
        # The viewer's own fonts draw an SVG's text, so a glyph that Matplotlib's lacks is no fault.
        warnings.filterwarnings("ignore", "Glyph")
        yield
