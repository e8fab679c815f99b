"""The network on the page: pyvis's data, drawn by the vis-network that pyvis bundles."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import pandas as pd
import streamlit as st

from gravida.assessment.network import surroundings
from gravida.reporting.network.figures import Drawing, surroundings_drawing
from gravida.reporting.network.wording import describe_similar
from gravida.validation.analysis import ValidatedModel
from gravida_dashboard.assets import asset

HTML = """
<div class="network">
  <ul aria-label="Legend"></ul>
  <div class="frame" role="img"></div>
  <div class="zoom">
    <button value="1.6" aria-label="Zoom in">+</button>
    <button value="0.625" aria-label="Zoom out">−</button>
    <button>Fit</button>
  </div>
</div>
"""


def show_network(drawing: Drawing, chosen: Sequence[int], description: str, key: str) -> None:
    """Rings the first of `chosen` and joins her to the rest. The widget's value holds the last `click`."""
    _mount(drawing, key, chosen=chosen, description=description, height=450, explorable=True)


def show_her_place(validated: ValidatedModel, values: pd.DataFrame, key: str) -> None:
    """One woman among those most like her, with their outcomes and none of their records."""
    around = surroundings(validated.model, values)
    description = describe_similar(around.similar)
    _mount(
        surroundings_drawing(around), key, chosen=[], description=description, height=290, explorable=False
    )


def _mount(drawing: Drawing, key: str, **display: object) -> None:
    component = st.components.v2.component(
        "network", html=HTML, css=asset("styles/network.css"), js=_script()
    )
    component(key=key, data=vars(drawing) | display, on_click_change=lambda: None)


@cache
def _script() -> str:
    library = files("pyvis").joinpath("lib/vis-9.1.2/vis-network.min.js").read_text("utf-8")
    return f"{library}\n;{asset('scripts/network.js')}"
