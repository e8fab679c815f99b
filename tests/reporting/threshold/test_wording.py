import pytest

from gravida.decisions.rules import Rule
from gravida.errors import InputError
from gravida.metrics.confusion import Confusion
from gravida.reporting.threshold.wording import (
    consequences,
    full_consequences,
    in_force,
    typed_prevalence,
    typed_rule,
)


def test_a_worked_table():
    words = consequences(0.01, Confusion(30.0, 170.0, 10.0, 1790.0))
    assert [words[name] for name in ("women", "cost-ratio", "shift")] == ["100", "99", "+49%"]
    assert [words[name] for name in ("sensitivity", "specificity")] == ["75.0%", "91.3%"]
    assert [words[name] for name in ("ppv", "npv")] == ["15.0%", "99.4%"]
    assert [words[name] for name in ("flagged-per-1000", "missed-per-1000")] == ["100", "5"]


def test_a_predictive_value_of_nobody_is_a_dash():
    assert consequences(0.9, Confusion(0.0, 0.0, 10.0, 90.0))["ppv"] == "–"
    assert consequences(0.001, Confusion(10.0, 90.0, 0.0, 0.0))["npv"] == "–"


def test_halves_are_not_both_rounded_up():
    words = consequences(0.1, Confusion(1.5, 3.5, 1.5, 5.5))
    assert (int(words["tp"]) + int(words["fn"]), int(words["fp"]) + int(words["tn"])) == (3, 9)


def test_a_rare_miss_is_not_none():
    assert consequences(0.1, Confusion(9.0, 0.0, 1.0, 49_990.0))["missed-per-1000"] == "0.02"


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("risk", "100", 0.01),
        ("risk", "1,000", 0.001),
        ("risk", "2,5", 0.4),
        ("risk", "5%", 0.05),
        ("risk", "0,5 %%", 0.005),
        ("sensitivity", " 12.5 %", 0.125),
        ("cost-ratio", "9", 9),
    ],
)
def test_typed_values(name, typed, value):
    assert typed_rule(name, typed) == Rule(name, value)


def test_a_shift_is_typed_with_or_without_its_sign():
    assert [typed_rule("shift", typed).value for typed in ("40", "+49,5%", "−20", "-20")] == [
        0.1,
        0.005,
        0.7,
        0.7,
    ]


@pytest.mark.parametrize(
    ("name", "typed"), [("shift", "50"), ("shift", "-50"), ("cost-ratio", "0"), ("shift", "")]
)
def test_a_shift_or_cost_ratio_that_gives_no_risk_is_refused(name, typed):
    with pytest.raises(InputError, match="type a"):
        typed_rule(name, typed)


@pytest.mark.parametrize("name", ["risk", "sensitivity", "false-positive-rate"])
@pytest.mark.parametrize("typed", ["", "ten", "0", "-5", "nan", "1,2,3", "20000", "%", "100%"])
def test_anything_else_is_refused_with_what_to_type(name, typed):
    with pytest.raises(InputError, match="type a"):
        typed_rule(name, typed)


def test_an_interval_is_shown_only_where_its_rate_exists():
    words = full_consequences(0.9, Confusion(0.0, 0.0, 20.0, 80.0), None)
    assert (words["sensitivity-interval"], words["ppv-interval"]) == ("(0.0% to 16.1%)", "")


def test_a_prevalence_is_typed_in_per_cent():
    assert [typed_prevalence(typed) for typed in ("2,5", " 2.5 %", " ")] == [0.025, 0.025, None]


@pytest.mark.parametrize("typed", ["0", "100", "-2", "1 in 40", "nan", "0.001"])
def test_a_prevalence_that_is_none_is_refused(typed):
    with pytest.raises(InputError, match="type a percentage"):
        typed_prevalence(typed)


def test_a_recalibration_is_not_called_a_correction():
    assert in_force(0.025, "b.csv") == "Risks recalibrated to b.csv, with a prevalence of 2.5% (1 in 40)"
