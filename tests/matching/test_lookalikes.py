"""Vital signs beside columns that look like them, under misleading headers and in other notations."""

# ruff: noqa: RUF001 (other alphabets)

import numpy as np
import pandas as pd
import pytest

from gravida import read_table, screen
from gravida.clinical.plausible import in_cell, in_text
from gravida.matching.columns import match_columns
from tests.matching.answering import first_answers
from tests.shared_files import shared

BP, HB, SUGAR = "severe_hypertension", "severe_anaemia", "overt_diabetes"


def alerts(header, *rows):
    text = "\n".join([f"Age;{header}", *(f"30;{row}" for row in rows)])
    table, _ = first_answers(text.encode(), screen)
    return [codes.replace("check_value", "").strip() for codes in screen(table)["alerts"]]


def suspected(text):
    return {suspect.column: suspect for suspect in match_columns(read_table(text.encode())).suspects}


@pytest.mark.parametrize(
    "header",
    [
        "Presión arterial sistólica;Presión arterial diastólica",
        "Arterial max;Arterial min",
        "PAS gestante;PAD gestante",
        "Upper 12 weeks;Lower 12 weeks",
    ],
)
def test_a_word_that_only_qualifies_a_pressure_does_not_hide_it(header):
    assert alerts(header, "120;80", "150;112", "110;70") == ["", BP, ""]


@pytest.mark.parametrize(
    "cells",
    [
        ("120x80", "150x115", "110x70"),
        ("120/80/72", "150/112/90", "110/70/66"),
        ("120|80", "150|112", "110|70"),
        ("١٢٠/٨٠", "١٧٢/١١٢", "١١٠/٧٠"),
        ("12/8", "16,5/9", "11,5/7"),
    ],
)
def test_other_ways_to_write_a_pressure(cells):
    assert alerts("Tensão", *cells) == ["", BP, ""]


@pytest.mark.parametrize(
    "remark", ["BP-170/110", "seen.172/112", "再検１７２／１１２", "rpt BP 168", "150/100-170/115"]
)
def test_a_pressure_in_a_remark(remark):
    assert alerts("BP;Notes", "120/80;well", f"120/80;{remark}", "120/80;") == ["", BP, ""]


@pytest.mark.parametrize(
    "remark", ["glucose 2+", "glucose 2 hr test", "BP 24 hour monitor", "ref 170/110/2024"]
)
def test_a_remark_with_no_reading(remark):
    assert all(key == "fasting_glucose" and value < 7 for key, value in in_text(remark))


def test_a_date_is_no_pressure():
    assert list(in_cell("17/11/2024", "systolic", "mmHg")) == []


@pytest.mark.parametrize("header", ["Fasting glucose (g/L)", "Glycémie à jeun (g/L)"])
def test_glucose_in_grams_a_litre(header):
    """1.26 g/L is 126 mg/dL."""
    assert alerts(header, "0,82", "1,26", "0,79", "1,24") == ["", SUGAR, "", ""]


def test_a_white_cell_count_does_not_hide_the_haemoglobin():
    found = suspected("Age,Leuko,Farbstoff\n28,9.8,12.1\n36,11.2,6.2\n22,10.4,11.9\n25,12.0,12.3")
    assert found["Farbstoff"].key == "haemoglobin"


def test_a_blank_column_does_not_hide_the_one_that_was_filled_in():
    assert alerts("Hb (g/dL);Vérkép", ";12.1", ";6.2", ";11.9", ";12.3") == ["", HB, "", ""]


def test_a_question_offers_a_further_reading_of_what_has_a_column():
    [suspect] = suspected("Age,Hb (g/dL),Stick\n28,12.1,\n36,,6.2\n22,11.5,\n25,,12.3").values()
    assert ("also", "haemoglobin:g/dL") in [(a.setting, a.value) for a in suspect.question.answers]


def test_a_fetal_heart_rate_is_not_paired_with_the_systolic_pressure():
    found = suspected("KTG,Horní,Dolní\n140,120,80\n145,138,114\n138,110,70\n148,112,70")
    assert (found["Horní"].key, found["Dolní"].key) == ("systolic", "diastolic")


def test_pressures_that_were_rounded_to_tens_are_found():
    low = np.resize([60, 60, 70, 80], 40)
    found = suspected(pd.DataFrame({"Ylä": low + 40, "Ala": low}).to_csv(index=False))
    assert [suspect.key for suspect in found.values()] == ["systolic", "diastolic"]


def test_an_assay_at_its_limit_of_detection_is_no_glucose():
    assert match_columns(read_table(shared("data/opt_trial.csv"))).suspects == ()
