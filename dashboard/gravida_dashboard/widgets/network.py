"""The network on the page: pyvis's data, drawn by the vis-network that pyvis bundles."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import streamlit as st

from gravida.reporting.network.figures import Drawing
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


def show_network(
    drawing: Drawing, description: str, key: str, chosen: Sequence[int] = (), explorable: bool = True
) -> None:
    """Rings the first of `chosen` and joins her to the rest. The widget's value holds the last `click`."""
    height = 450 if explorable else 290
    display = {"chosen": chosen, "description": description, "height": height, "explorable": explorable}
    component = st.components.v2.component(
        "network", html=HTML, css=asset("styles/network.css"), js=_script()
    )
    component(key=key, data=vars(drawing) | display, on_click_change=lambda: None)


@cache
def _script() -> str:
    library = files("pyvis").joinpath("lib/vis-9.1.2/vis-network.min.js").read_text("utf-8")
    return f"{library}\n;{asset('scripts/network.js')}"
