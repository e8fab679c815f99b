import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gravida_dashboard.widgets.text import WORD_JOINER, plain

MARKDOWN = MarkdownIt("commonmark").enable(["strikethrough", "table"])


def assert_reads_as(text):
    """To an independent parser: one paragraph, of nothing but the same text."""
    blocks = MARKDOWN.parse(plain(text))
    assert [block.type for block in blocks] == ["paragraph_open", "inline", "paragraph_close"]
    assert {part.type for part in blocks[1].children} == {"text"}
    shown = "".join(part.content for part in blocks[1].children)
    assert shown.replace(WORD_JOINER, "") == " ".join(text.split())


@pytest.mark.parametrize(
    "text",
    ["> 50", "**a**", "![x](y.png)", "<b>a</b>", "# births", "- 1", "1. one", "2)", "&amp;", "a\n===", "`a`"],
)
def test_markdown_stays_text(text):
    assert_reads_as(text)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text("a1 \n!#$&()*+-.:<=>@[\\]^_`{|}~", min_size=1, max_size=12).filter(str.strip))
def test_any_run_of_marks_stays_text(text):
    assert_reads_as(text)


@pytest.mark.parametrize("mark", ["$a$", ":smile:", ":red[a]", "->", "www.a", "http://a", "a@b"])
def test_streamlits_own_marks_are_broken_up(mark):
    assert mark not in re.sub(r"\\", "", plain(f"see {mark} here"))


def test_ordinary_words_are_left_for_screen_readers():
    assert plain("Pre-eclampsia: BMI (kg/m²), 2.5%") == "Pre-eclampsia: BMI (kg/m²), 2.5%"
