"""The pages, and the ways between them. A page's view is the module of its name in `views`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

import streamlit as st

from gravida_dashboard.context import context


@dataclass(frozen=True)
class Page:
    name: str
    group: str
    for_everyone: bool = False

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()


PAGES = (
    Page("start", "", for_everyone=True),
    Page("assess", "Clinic", for_everyone=True),
    Page("clinic_list", "Clinic"),
    Page("cohort", "Research"),
    Page("models", "Research", for_everyone=True),
    Page("threshold", "Research", for_everyone=True),
    Page("network", "Research", for_everyone=True),
    Page("report", "Research"),
    Page("studies", "Research"),
    Page("lessons", "Teaching", for_everyone=True),
    Page("library", "Clinic"),
)


def served_pages() -> list[Page]:
    """No address leads to any other."""
    return [page for page in PAGES if page.for_everyone or context().may_use_real_data]


def register(page: Page, show: Callable[[], None]) -> st.Page:
    return st.Page(show, title=page.title, url_path=page.name, default=page is PAGES[0])


def link_to(name: str, label: str) -> None:
    st.page_link(_address(name), label=label, icon=":material/arrow_forward:", icon_position="right")


def go_to(name: str) -> NoReturn:
    st.switch_page(_address(name))


def _address(name: str) -> st.Page:
    """Streamlit knows a page by its URL path, so a link needs no view."""
    return register(next(page for page in PAGES if page.name == name), lambda: None)
