"""The network on the page: pyvis's data, drawn by the vis-network that pyvis bundles."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

from gravida.reporting.network.figures import Drawing
from gravida_dashboard.assets import asset
from gravida_dashboard.state.workspace import widget_value

HTML = """
<div class="network">
  <ul aria-label="Legend"></ul>
  <div class="frame" role="img"></div>
  <div class="zoom">
    <button value="1.6" aria-label="Zoom in" title="Or hold Ctrl and turn the wheel">+</button>
    <button value="0.625" aria-label="Zoom out">−</button>
    <button>Fit</button>
  </div>
</div>
"""


def show_network(
    drawing: Drawing,
    description: str,
    key: str,
    chosen: Sequence[dict[str, Any]],
    on_click: Callable[[str], None],
) -> None:
    """Rings the first of the `chosen` marks, and joins her to the rest. `on_click` hears a mark's label."""
    display = {"chosen": chosen, "description": description}
    component = st.components.v2.component(
        "network", html=HTML, css=asset("styles/network.css"), js=_script()
    )

    def clicked() -> None:
        if click := (widget_value(key) or {}).get("click"):
            on_click(str(click["label"]))

    component(key=key, data=vars(drawing) | display, on_click_change=clicked)


@cache
def _script() -> str:
    library = files("pyvis").joinpath("lib/vis-9.1.2/vis-network.min.js").read_text("utf-8")
    return f"{library}\n;{asset('scripts/network.js')}"
