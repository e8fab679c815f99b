"""The figures are those of Robinson and Fleming, INTERGROWTH-21st and ACOG's Committee Opinion 700."""

import io
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from gravida import CrossValidation, make_cohort, read_table, score, screen, validate
from gravida.clinical.dating import FORMULAS, Dating
from gravida.clinical.form import for_models, read_visit
from gravida.clinical.policy import Policy
from gravida.reading.questions import OpenQuestion
from tests.cli.commands import gravida

SEEN = date(2026, 12, 20)


def ago(days, since=SEEN):
    return str(since - timedelta(days))


def visit(rule="scan", formula="robinson", **answers):
    return read_visit({"visit_date": str(SEEN), **answers}, Policy(dating=Dating(rule, formula)))


@pytest.mark.parametrize(
    ("formula", "days"), [("robinson", (78.7, 87.2, 98.9)), ("intergrowth", (78.2, 86.8, 99.7))]
)
def test_a_crown_rump_length_gives_the_published_days(formula, days):
    assert FORMULAS[formula](np.array([45, 60, 84])) == pytest.approx(days, abs=0.05)
    assert [visit(formula=formula, crl=crl).days[0] for crl in (45, 60, 84)] == list(map(round, days))


@pytest.mark.parametrize(
    ("rule", "answers", "days", "basis"),
    [
        ("scan", {"last_period": ago(67)}, 67, "period"),
        ("scan", {"last_period": ago(85), "crl": 60}, 87, "scan"),
        ("scan", {"last_period": ago(100), "crl": 85}, 100, "period"),
        ("scan", {"crl": 60, "scan_date": ago(10)}, 97, "scan"),
        ("acog", {"last_period": ago(78), "crl": 60}, 87, "scan"),
        ("acog", {"last_period": ago(80), "crl": 60}, 80, "period"),
        # A length of 20 mm is 60 days. Up to 8+6, on the day of the scan, 5 days are allowed.
        ("acog", {"last_period": ago(55 + 20), "crl": 20, "scan_date": ago(20)}, 75, "period"),
        ("acog", {"last_period": ago(54 + 20), "crl": 20, "scan_date": ago(20)}, 80, "scan"),
        ("scan", {"transfer_date": ago(66), "embryo_days": 5, "crl": 60}, 280 - 261 + 66, "transfer"),
        ("scan", {"transfer_date": ago(66), "embryo_days": 3}, 280 - 263 + 66, "transfer"),
        ("scan", {"gestation": "12+1", "crl": 60}, 85, "gestation"),
    ],
)
def test_which_source_dates_her(rule, answers, days, basis):
    calendar = visit(rule, **answers).calendar
    assert (calendar.days[0], calendar.dated_by[0]) == (days, basis)


@pytest.mark.parametrize(
    "answers",
    [
        {"last_period": ago(-3)},
        {"last_period": ago(365 + 84)},
        {"last_period": "31 Feb 2026"},
        {"last_period": "7/10/2026"},
        {"scan_date": ago(-1), "crl": 60},
        {"scan_date": "soon", "crl": 60},
        {"transfer_date": ago(-2), "embryo_days": 5},
    ],
)
def test_a_date_that_cannot_be_right_is_named_and_not_used(answers):
    hers = visit(**answers)
    assert (hers.is_faulty(next(iter(answers)))[0], hers.is_unknown("gestation")[0]) == (True, True)


@pytest.mark.parametrize(
    ("answers", "code"),
    [
        ({"crl": 90}, "crl_too_long"),
        ({"transfer_date": ago(60)}, "embryo_age_unknown"),
        ({"crl": 30, "last_period": ago(88)}, "dates_disagree"),
        ({"crl": 6.2}, "crl_may_be_cm"),
        ({"gestation": "9+0", "scan_date": ago(21)}, "scan_date_unused"),
        ({"age": "3 Mar 1991"}, "age_needs_dates"),
    ],
)
def test_what_is_unused_or_doubtful_has_a_note(answers, code):
    assert [note.code for note in visit(**answers).calendar.notes.of(0)] == [code]


def test_a_short_length_is_in_doubt_unless_it_has_its_unit_or_her_period_bears_it_out():
    women = visit(crl="6"), visit(crl="6 cm"), visit(crl="6", last_period=ago(46))
    assert [(hers.days[0], hers.calendar.in_doubt[0]) for hers in women] == [
        (44, True),
        (87, False),
        (44, False),
    ]


def test_only_a_transfer_that_can_be_of_this_pregnancy_means_ivf():
    assert [visit(transfer_date=ago(days), embryo_days=5, ivf="no")["ivf"][0] for days in (60, 900)] == [1, 0]


def test_she_is_35_from_her_birthday():
    # Due on 1 July 2027.
    ages = [visit(last_period="2026-09-24", age=f"{day} July 1992")["age"][0] for day in (1, 2)]
    assert 34.99 < ages[1] < 35 <= ages[0] < 35.01


def test_the_form_takes_a_date_with_no_year_and_follows_the_units_order():
    period = date.today() - timedelta(80)
    assert read_visit({"last_period": f"{period:%d %b}"}).days[0] == 80
    for day_first, form in ((True, "%d/%m"), (True, "%d%m%y"), (False, "%m/%d/%y")):
        assert read_visit({"last_period": f"{period:{form}}"}, Policy(day_first=day_first)).days[0] == 80


@pytest.mark.parametrize(
    "period",
    ["2026-10-07", "7 Oct 2026", "07-OCT-26", "October 7th, 2026", "20261007", "46302", "07.10.2026"],
)
def test_a_list_takes_dates_as_they_are_spelled(period):
    lines = f'id,last_period,visit_date\nA,"{period}",20/12/2026\n'
    [row] = screen(read_table(lines.encode())).to_dict("records")
    assert (row["gestation_days"], row["due_date"]) == (74, "2027-07-14")


def test_an_ambiguous_order_is_asked_about_without_repeating_a_birth_date(tmp_path):
    (path := tmp_path / "list.csv").write_text("id,DOB,gestation,visit_date\nA,03/04/1992,12+0,2026-09-01\n")
    with pytest.raises(OpenQuestion) as asked:
        screen(read_table(path))
    assert (asked.value.question.code, "1992" in str(asked.value)) == ("day_first", False)
    # Due on 16 March 2027, she is 35 only if she was born in March.
    women = pd.read_csv(path).assign(parity=0)
    women.to_csv(path, index=False)
    rows = [pd.read_csv(io.StringIO(gravida("screen", path, "--day-first", a).out)) for a in ("yes", "no")]
    assert [row["acog"][0] for row in rows] == ["undetermined", "positive"]


def test_a_date_that_nothing_depends_on_asks_nothing():
    lines = b"id,DOB,age,LMP,gestation\nA,03/04/1992,30,07/10/2026,12+0\n"
    assert screen(read_table(lines))["gestation_days"].tolist() == [84]


@pytest.mark.parametrize("born", ["3 Mar 1891", "33 Mar 1991", "3/4/1991", "19911399"])
def test_no_message_repeats_a_birth_date(born):
    hers = visit(gestation="12+0", age=born)
    assert (hers.is_unknown("age")[0], "91" in hers.faults["birth_date"][0]) == (True, False)


def test_a_local_model_gets_her_age_and_never_her_birth_date():
    rng = np.random.default_rng(0)
    women = pd.DataFrame({"Age (years)": rng.uniform(18, 45, 200), "ill": rng.random(200) < 0.3})
    model = validate(
        make_cohort(read_table(women), "ill", ["Age (years)"]), ["logistic"], CrossValidation(2, 1)
    )
    by_dates = b"birth_date,last_period,visit_date\n1992-07-01,2026-09-24,2026-12-20\n"
    risks = [
        score(model["logistic"], read_table(lines))["risk"] for lines in (by_dates, b"Age (years)\n35\n")
    ]
    assert risks[0].tolist() == pytest.approx(risks[1].tolist(), rel=1e-3)
    answers = {"age": "1 July 1992", "gestation": "12+0"}
    assert "1992" not in for_models(answers, read_visit(answers), Policy()).cells.to_csv()


def test_a_list_takes_several_pressures_and_both_uterine_indices_as_the_form_does():
    history = pd.read_csv(__file__.replace("test_dating.py", "cases.csv"), dtype=str).head(1)
    history = history.drop(columns=["systolic", "diastolic", "uterine_pi"])
    several = history.assign(systolic="105/70, 145/90", uterine_pi_left="1.53", uterine_pi_right="1.93")
    [row] = screen(read_table(several)).to_dict("records")
    # Their means are those of case A.
    assert (row["preterm_preeclampsia_risk"], row["alerts"]) == (
        pytest.approx(0.033699, rel=1e-4),
        "hypertension",
    )
