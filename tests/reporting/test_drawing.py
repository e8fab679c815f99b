import numpy as np
import plotly.graph_objects as go
import pytest

from gravida.reporting.report.drawing import Drawing


def test_panels_bars_and_points_land_where_plotly_puts_them():
    plot = (
        go.Figure().set_subplots(2, 2, shared_xaxes=True, row_heights=[3, 1]).update_layout(barmode="stack")
    )
    points = {"color": [0.1, 0.9], "colorscale": "Blues", "size": [4, 9], "symbol": ["circle-open", "x"]}
    plot.add_scatter(x=[1, 10], y=[2, 3], mode="markers+text", text=["a", "b"], marker=points, row=1, col=1)
    plot.add_scatter(x=[1, 2, None, 3, 4], y=[1, 2, None, 2, 1], mode="lines", fill="tozeroy", row=1, col=2)
    for heights in ([1, 2], [3, 4]):
        plot.add_bar(x=[1, 10], y=heights, marker_color="rgba(0, 90, 200, 0.5)", row=2, col=1)
    plot.add_bar(y=["&lt;8", "9"], x=[5, 6], orientation="h", row=2, col=2)
    plot.add_vline(3, row=1, col=2).add_hrect(2, 2.5, fillcolor="grey", row=1, col=1)
    drawing = Drawing(plot.update_yaxes(type="log", range=[0, 1], row=1, col=1))
    assert drawing.png().startswith(b"\x89PNG")
    dots, lines, stacked, lying = drawing._figure.axes
    assert dots.get_ylim() == pytest.approx((1, 10))
    assert np.vstack([each.get_offsets() for each in dots.collections]).tolist() == [[1, 2], [10, 3]]
    assert [bar.get_y() + bar.get_height() for bar in stacked.patches] == [1, 2, 4, 6]
    assert [label.get_text() for label in lying.get_yticklabels()] == ["<8", "9"]
    assert list(lines.lines[-1].get_xdata()) == [3, 3]
    assert dots.get_position().height == pytest.approx(3 * stacked.get_position().height, rel=0.05)
    assert dots.get_xlim() == stacked.get_xlim()
