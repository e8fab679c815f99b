import math
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gravida.lessons.course import LESSONS, frames_html, lesson_named
from gravida.lessons.pictures import Icons, found_and_missed

GUIDE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")
EACH = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)


@EACH
def test_visitors_share_one_drawing_with_a_frame_for_each_stop(lesson):
    with ThreadPoolExecutor(3) as visitors:
        first, *others = visitors.map(frames_html, [lesson] * 3)
    assert all(other is first for other in others)
    assert len(set(first)) == math.prod(len(control.stops) for control in lesson.controls)
    assert not re.search(r"nan(?![a-z])", "".join(first))


@EACH
def test_the_guides_bold_figures_are_on_the_screen(lesson):
    row = next(line for line in GUIDE.splitlines() if f" {lesson.title} |" in line)
    text = re.sub(r"<[^>]+>", " ", "".join(frames_html(lesson)))
    figures = re.findall(r"\*\*(.+?)\*\*", row)
    assert figures
    assert [figure for figure in figures if figure not in text] == []


@pytest.mark.parametrize("garbage", ["", "nan", "-1", "3", "1e999", "<b>", "2,4"])
def test_a_link_names_a_stop_or_falls_back(garbage):
    (control,) = lesson_named(garbage).controls
    assert control.stops[control.position({"prevalence": garbage})] == 2.4
    assert control.stops[control.position({"prevalence": "20"})] == 20


def test_icons_fill_rows_in_order():
    paths = re.findall(r' d="(.*?)"', Icons("", found_and_missed(5, 11), columns=4).html())
    assert paths == ["M0 0h3.1M0 1h0.1", "M1 1h2.1M0 2h2.1"]
