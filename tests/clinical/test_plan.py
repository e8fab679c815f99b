import numpy as np
import pytest

from gravida import read_table, screen
from gravida.assessment.visit import assess_visit
from gravida.clinical.dating import Dating
from gravida.clinical.plan import make_plan, with_aspirin
from gravida.clinical.policy import Policy
from gravida.clinical.published.registry import MODELS
from gravida.errors import InputError
from gravida.matching.columns import match_columns
from gravida.reporting.clinic.card_wording import RiskCard, chance
from gravida.reporting.clinic.form_layout import form_fields
from gravida.reporting.clinic.form_reading import in_same_units, read_form
from gravida.reporting.clinic.list_wording import screened_list
from gravida.reporting.clinic.pictures import Thousand
from gravida.reporting.clinic.visit_pages import visit_pages
from gravida.reporting.clinic.visit_wording import visit_words
from gravida.storage.policy import load_policy, save_policy
from tests.clinical.test_screening import CASES, woman

BIRTH = {"parity": 1, "previous_delivery_weeks": 40, "interval": 2}
FIELDS = form_fields((), Policy().units)


def words(policy=None, **changes):
    return visit_words(assess_visit(woman(visit_date="2027-01-01", **changes), policy))


@pytest.mark.parametrize(
    ("changes", "acog", "nice", "fmf"),
    [
        ({}, "no", "no", "no"),
        ({"age": 36}, "offer", "no", "no"),
        ({"gestation": "9+4"}, "no", "no", "await_markers"),
        ({"kidney_disease": "yes"}, "offer", "offer", "high_factor"),
        ({"other_autoimmune": "yes"}, "high_factor", "offer", "high_factor"),
        ({"other_autoimmune": ""}, "no", "open", "no"),
        (BIRTH | {"fetuses": 2}, "offer", "high_factor", "high_factor"),
        (BIRTH | {"low_income": "yes"}, "consider", "no", "no"),
        (BIRTH | {"systolic": 141, "diastolic": 60}, "open", "open", "open"),
        ({"kidney_disease": "yes", "gestation": "28+0"}, "offer", "offer", "high_factor"),
        ({"kidney_disease": "yes", "gestation": "28+1"}, "late", "late", "high_factor"),
        ({"plgf_mom": 0.2, "uterine_pi": 2.8}, "no", "no", "offer"),
    ],
)
def test_what_each_rule_advises_about_aspirin(changes, acog, nice, fmf):
    assert [code for [code] in make_plan(woman(**changes), Policy()).aspirin.values()] == [acog, nice, fmf]


@pytest.mark.parametrize(
    ("changes", "nice", "us"),
    [
        ({}, "no", "routine"),
        ({"weight": 90}, "routine", "routine"),
        ({"relative_with_diabetes": ""}, "open", "routine"),
        (BIRTH | {"previous_gdm": "yes"}, "early", "early"),
        ({"fasting_glucose": 5.6}, "review", "routine"),
        ({"fasting_glucose": 6.1}, "review", "review"),
        ({"hba1c": 5.9}, "no", "review"),
        ({"hba1c": 6.5}, "confirm", "confirm"),
        ({"diabetes": "type 1"}, "has_diabetes", "has_diabetes"),
    ],
)
def test_what_each_rule_advises_about_glucose(changes, nice, us):
    assert [code for [code] in make_plan(woman(**changes), Policy()).glucose.values()] == [nice, us]


def test_the_cutoff_is_the_units_own():
    # From her history alone, 1 in 172.
    hers = woman(systolic="", diastolic="")
    codes = [make_plan(hers, Policy(cutoff=n)).aspirin["competing_risks"][0] for n in (170, 175)]
    assert codes == ["no", "offer"]


def test_the_plan_has_her_own_dates():
    # At 9+4 on 1 January, 11+0 is 10 days on, 12+0 is 17, 14+1 is 32, 24+0 is 101 and 28+0 is 129.
    hers = words(Policy("nice_preeclampsia", glucose="nice"), gestation="9+4", age=41, weight=90)
    assert "18 Jan" in hers.aspirin[0].headline
    assert "12 Apr to 10 May" in hers.glucose[0].headline
    assert "11 Jan to 2 Feb" in hers.risks[0].remark
    assert "11 Jan to 2 Feb" in visit_pages(words(gestation="9+4", kidney_disease="yes"))["note"]


def test_a_policy_shows_one_rule_and_names_the_one_that_disagrees():
    assert [advice.rule for advice in words(age=36).aspirin] == ["ACOG", "NICE", "FMF"]
    [advice] = words(Policy("nice_preeclampsia"), age=36).aspirin
    assert (advice.code, "ACOG" in advice.also, "FMF" in advice.also) == ("no", True, False)
    [advice] = words(Policy("competing_risks"), kidney_disease="yes").aspirin
    assert "Kidney disease" in advice.headline


def test_a_policy_does_not_hide_an_unanswered_high_risk_factor():
    each = [words(Policy("competing_risks"), kidney_disease=answer).aspirin[0] for answer in ("", "no")]
    assert [(advice.code, "Kidney" in advice.also) for advice in each] == [("no", True), ("no", False)]


def test_a_list_says_when_to_start_and_what_to_look_at_again():
    women = CASES[CASES["id"] == "low_risk"].iloc[[0, 0, 0]].reset_index(drop=True)
    women = women.assign(
        kidney_disease="yes", gestation=["8+0", "13+0", "30+0"], hba1c=["6.2%", "5.2%", "5.2%"]
    )
    rows = screened_list(match_columns(read_table(women))).everyone
    assert [("Offer" in said, "12" in said) for said in rows["Aspirin"]] == [(1, 1), (1, 0), (0, 0)]
    assert ["review" in said for said in rows["Glucose"]] == [True, False, False]


def test_her_handout_says_when_her_dates_are_in_doubt():
    handouts = [visit_pages(words(gestation="", crl=crl))["handout"] for crl in ("6.2", "62")]
    assert ["may change" in handout for handout in handouts] == [True, False]


@pytest.mark.parametrize(
    ("risk", "usual", "said"),
    [(0.05, 0.0058, "1 in 172"), (0.3, 0.08, "8 in 100"), (0.3, 0.004, "under 1 in 100")],
)
def test_the_usual_risk_has_the_form_of_hers_and_is_never_rounded_to_none(risk, usual, said):
    assert RiskCard("", "", chance(risk), "", (), risk=risk, usual=usual).usual_answer == said


def test_aspirins_benefit_is_the_trials_and_only_for_women_like_its_own():
    assert with_aspirin(woman(), 0.1) == pytest.approx((0.041, 0.022, 0.076), abs=5e-4)
    unlike = [{"chronic_hypertension": "yes"}, {"systolic": 150}, {"gestation": "16+0"}]
    assert {with_aspirin(woman(), 0.009), *(with_aspirin(woman(**hers), 0.1) for hers in unlike)} == {None}


def test_the_picture_has_a_dot_for_each_of_a_thousand_women():
    paths = Thousand(83, (33, 18, 63), "").paths.values()
    dots = [sum(int(float(row.split("h")[1])) + 1 for row in path.split("M")[1:]) for path in paths]
    assert dots == [33, 50, 917]


@pytest.mark.parametrize(("risk", "said"), [(0.752, "75 in 100"), (0.166, "1 in 6"), (1 / 38, "1 in 38")])
def test_a_risk_in_whole_women_agrees_with_its_percentage(risk, said):
    assert chance(risk) == said


def test_other_autoimmune_disease_withholds_the_hypertension_figure_and_a_list_need_not_ask_it():
    assert np.isnan(MODELS["us-gestational-hypertension"].risks(woman(other_autoimmune="yes")).risk[0])
    low_risk = CASES[CASES["id"] == "low_risk"]
    lists = (low_risk, *(low_risk.assign(other_autoimmune=answer) for answer in ("yes", "")))
    assert [screen(women)["nice_preeclampsia"].item() for women in lists] == [
        "negative",
        "positive",
        "undetermined",
    ]


def test_with_no_cohort_she_gets_both_us_risks_and_the_real_women_most_like_her():
    hers = words()
    assert [card.risk > 0 for card in hers.risks] == [True] * 3
    for women in hers.neighbours:
        assert women.count == f"{[kind for *_, kind in women.dots].count('affected')} of 100"
    assert len(hers.neighbours) == 2


def test_her_papers_name_the_policy_and_hold_no_birth_date_or_remark_on_race():
    policy = Policy("acog", glucose="us")
    pages = visit_pages(words(policy, age="3 Mar 1991", ethnicity="black"))
    for paper in ("note", "record", "handout"):
        assert (policy.version in pages[paper], "1991" in pages[paper], "racism" in pages[paper]) == (
            True,
            False,
            False,
        )
    assert "racism" in pages["result"]
    assert len(pages["note"].splitlines()) == 6


def test_a_policy_is_kept_and_a_damaged_one_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAVIDA_DATA", str(tmp_path / "new"))
    assert load_policy() == Policy()
    save_policy(policy := Policy("acog", 150, "us", Dating("acog"), ("weight",), False, ("Ours",)))
    assert (load_policy(), load_policy().version != Policy().version) == (policy, True)
    for damaged in (
        "{",
        '{"aspirin": "who"}',
        '{"cutoff": 0}',
        '{"dating": {"rule": "moon"}}',
        '{"dose": 1}',
    ):
        (tmp_path / "new" / "policy.json").write_text(damaged)
        with pytest.raises(InputError):
            load_policy()


def test_changing_units_leaves_what_is_typed_as_it_was():
    before, now = Policy(other_units=("weight",)), Policy(other_units=("haemoglobin",))
    # That haemoglobin was impossible in its unit, so the change of unit is its remedy.
    kept = in_same_units({"weight": "121", "haemoglobin": "118"}, before, now)
    hers = read_form(kept, FIELDS, now).woman
    assert (hers["weight"][0], hers["haemoglobin"][0]) == pytest.approx((54.88, 11.8), abs=0.01)


def test_an_answer_whose_box_has_gone_is_not_read():
    typed = {"previous_gdm": "yes", "diabetes": "no", "diabetes_type": "type_1"}
    women = [read_form(typed | {"parity": births}, FIELDS, Policy()).woman for births in ("1", "0")]
    assert [(hers["previous_gdm"][0], hers["diabetes"][0]) for hers in women] == [(1, 0), (0, 0)]


@pytest.mark.parametrize(
    ("text", "typing", "alerts", "is_refused"),
    [
        ("16", "systolic", [], False),
        ("170/1", "systolic", ["severe_hypertension", "check_value"], False),
        ("1", "", ["check_value"], True),
        ("136.112", "", ["severe_hypertension", "check_value"], True),
        ("136 112", "", ["severe_hypertension", "check_value"], True),
        ("130/80 136/11", "", ["check_value"], True),
        ("130/80 170/11O", "", ["severe_hypertension", "check_value"], True),
    ],
)
def test_a_pressure_is_refused_only_once_it_is_finished_and_alerts_either_way(
    text, typing, alerts, is_refused
):
    form = read_form({"systolic": text}, FIELDS, Policy(), typing=typing)
    assert ([alert.code for alert in assess_visit(form.woman).alerts], bool(form.faults)) == (
        alerts,
        is_refused,
    )


def test_whatever_is_typed_gives_pages_and_no_traceback():
    rng, boxes = np.random.default_rng(0), [field for found in FIELDS.values() for field in found]
    texts = [
        "",
        " ",
        "0",
        "1",
        "12",
        "30",
        "62",
        "164",
        "-1",
        "1e99",
        "nan",
        "12+3",
        "30+0",
        "7 Oct",
        "1/2/3",
    ]
    texts += [
        "0001-01-01",
        "9999-12-31",
        "170/115 1",
        "90/120",
        "1.9/",
        "2 3",
        "<b>",
        "٣",
        "=1",
        "5 ft 4",
        "7 kg",
    ]
    for _ in range(60):
        typed = {box.name: str(rng.choice([v for v, _ in box.options] or texts)) for box in boxes}
        form = read_form(typed, FIELDS, policy := Policy(str(rng.choice(["", "acog", "competing_risks"]))))
        pages = visit_pages(visit_words(assess_visit(form.woman, policy)))
        assert set(form.faults) <= set(typed)
        assert ("<b>" in pages["result"], " nan" in pages["note"], len(form.table)) == (False, False, 1)
