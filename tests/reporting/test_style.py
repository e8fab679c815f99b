import numpy as np
import pytest
from plotly.colors import hex_to_rgb

from gravida.models.catalogue import MAIN_KINDS
from gravida.reporting import style
from gravida.reporting.exhibits import exhibit_figure
from gravida.storage.ready.studies import ready_study

NAMES = [*style.NAMED, "logistic-2", "PlGF"]


def looks(names):
    return [(style.line(place)["color"], style.line(place)["dash"]) for place in style.places(names)]


def test_a_model_looks_the_same_in_any_company_and_like_no_other():
    assert looks(NAMES) == [looks([name])[0] for name in NAMES] == looks(NAMES[::-1])[::-1]
    assert len({*looks(style.NAMED)}) == len(style.NAMED)
    colours = [colour for colour, _ in looks(NAMES)]
    assert [colours.count(colour) for colour, _ in looks(MAIN_KINDS)] == [1] * 5
    assert not {*colours} & {style.AFFECTED, style.UNAFFECTED, style.FALSE_ALARM, style.MISSED}


def test_a_users_own_columns_never_look_alike():
    assert len({*looks([f"marker {number}" for number in range(12)])}) == 12


def luminance(colour):
    """As WCAG 2 defines it."""
    rgb = np.array(hex_to_rgb(colour)) / 255
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("page", ["#ffffff", "#11181d"])
def test_every_colour_stands_out_from_the_page(page):
    for colour in (*style.MAIN_COLOURS, *style.COLOURS):
        darker, lighter = sorted([luminance(colour), luminance(page)])
        assert (lighter + 0.05) / (darker + 0.05) >= 3


def test_a_study_draws_a_model_in_its_own_colour():
    curves = next(each for each in ready_study("hypertension").results.exhibits if "ROC" in each.title)
    drawn = {line.name: (line.line.color, line.line.dash) for line in exhibit_figure(curves, True).data}
    assert [drawn["Logistic regression"], drawn["ACOG rule"]] == looks(["logistic", "acog"])
